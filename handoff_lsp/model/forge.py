"""Where a remote's issues and pull requests are on the web."""

import re
from typing import NamedTuple

from handoff_lsp.syntax.references import Reference

_REMOTE = re.compile(
    r"(?P<scheme>https?|ssh|git|git\+ssh)://(?:[^/]*@)?(?P<host>[\w.-]+)(?P<port>:\d+)?/(?P<path>[\w./~-]+)"
    r"|(?:[^/@]+@)?(?P<scp_host>[\w.-]{2,}):/?(?P<scp_path>[\w~-][\w./~-]*)"
)
_PUBLIC_HOSTS = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
# A word in the host's name -> the paths of a pull request and of an issue.
_ROUTES = {
    "github": ("pull", "issues"),
    "gitlab": ("-/merge_requests", "-/issues"),
    "bitbucket": ("pull-requests", "issues"),
    "codeberg": ("pulls", "issues"),
    "gitea": ("pulls", "issues"),
    "forgejo": ("pulls", "issues"),
}


class Forge(NamedTuple):
    origin: str
    repository: str
    software: str | None
    """None when the host's name does not say; GitHub's paths are then the best guess."""

    def url(self, reference: Reference) -> str:
        repository = reference.repository or self.repository
        if "/" not in repository:
            repository = f"{self.repository.rpartition('/')[0]}/{repository}"
        pull, issue = _ROUTES[self.software or "github"]
        return f"{self.origin}/{repository}/{pull if reference.kind == 'pull' else issue}/{reference.number}"


def forge_of(remote: str) -> Forge | None:
    """Credentials and SSH ports are dropped. A local path is no forge."""
    match = _REMOTE.fullmatch(remote.strip())
    if not match:
        return None
    host = (match["host"] or match["scp_host"]).lower()
    repository = (match["path"] or match["scp_path"]).strip("/").removesuffix(".git")
    on_web = match["scheme"] in ("http", "https")
    if not on_web:
        # `ssh.github.com`, and aliases from an SSH config such as `github.com-work` or `github-work`.
        for public in _PUBLIC_HOSTS:
            if re.fullmatch(rf"(?:(?:alt)?ssh\.)?{re.escape(public)}(?:-\w+)?|{public.split('.')[0]}[\w-]*", host):
                host = public
    if "/" not in repository or ("." not in host and not on_web):
        return None
    software = next((name for name in _ROUTES if name in host), None)
    if software == "bitbucket" and host != "bitbucket.org":
        project, _, name = repository.removeprefix("scm/").partition("/")
        repository = f"projects/{project.upper()}/repos/{name}"
    origin = f"{match['scheme']}://{host}{match['port'] or ''}" if on_web else f"https://{host}"
    return Forge(origin, repository, software)
