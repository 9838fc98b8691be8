"""Plays an evening and the next morning in a scratch repository: `python3 .ci/dev.py demo`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FIELDS = {
    "summary": "Login rate limit",
    "task": "Adding a token bucket to the login handler",
    "done": ["Merged the limiter in PR #12"],
    "next": ["Call `src/limits.py` from `src/auth.py:42`", "Remove the old check in `src/legacy.py`"],
    "context": ["The clock is injected, because the tests freeze time"],
    "command": "Continue with the limiter's tests",
}


def git(*arguments: str) -> None:
    subprocess.run(["git", "-c", "user.name=Demo", "-c", "user.email=demo@example.com", *arguments], check=True)


def handoff(*arguments: str, stdin: str = "") -> None:
    print(f"\n$ handoff {' '.join(arguments)}", flush=True)
    subprocess.run([sys.executable, "-m", "handoff_lsp", *arguments], input=stdin.encode(), check=True)


def play() -> None:
    Path("src").mkdir()
    for name in ("auth", "limits", "legacy"):
        Path(f"src/{name}.py").write_text("".join(f"def {name}_{line}(): ...\n" for line in range(1, 61)))
    git("init", "-q", "-b", "main")
    git("remote", "add", "origin", "git@github.com:acme/app.git")
    git("add", ".")
    git("commit", "-qm", "Add the limiter")
    handoff("create", "--from-json", "-", stdin=json.dumps(FIELDS))

    print("\n# Overnight, someone adds 15 lines to one file, renames another and deletes a third.")
    Path("src/auth.py").write_text("import time\n" * 15 + Path("src/auth.py").read_text())
    git("mv", "src/limits.py", "src/rate_limit.py")
    git("rm", "-q", "src/legacy.py")
    git("commit", "-qam", "Tidy the auth module")
    handoff("receive")
    handoff("resume")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Nothing of the user's own is read or written.
        for name in [
            name for name in os.environ if name.startswith(("GIT_", "XDG_", "CLAUDE_", "HANDOFF_", "SERENA_"))
        ]:
            del os.environ[name]
        os.environ.update(HOME=scratch, USERPROFILE=scratch)
        Path(scratch, "app").mkdir()
        os.chdir(Path(scratch, "app"))
        play()
        os.chdir(Path(__file__).parent)
