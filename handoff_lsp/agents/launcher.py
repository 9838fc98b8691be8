"""A `handoff` command at a fixed place, for someone who has none on PATH.

The VS Code extension's folder changes with every version, so its libraries are copied out of it.
"""

import os
import shlex
import shutil
import sys
from pathlib import Path

import handoff_lsp
from handoff_lsp.stores.files import explained, replace_file
from handoff_lsp.stores.state import locked

_BUNDLE_ID = "bundle-id"


def launcher_path() -> Path:
    import platformdirs

    return platformdirs.user_data_path("handoff-lsp", appauthor=False) / (
        "handoff.cmd" if os.name == "nt" else "handoff"
    )


def quoted(path: Path | str) -> str:
    """Forward slashes and double quotes are what both cmd and Git Bash accept."""
    if os.name != "nt":
        return shlex.quote(str(path))
    text = Path(path).as_posix()
    return f'"{text}"' if any(char in text for char in " &()^") else text


def install_launcher() -> None:
    launcher, bundle = launcher_path(), _bundle()
    with locked(launcher.parent), explained("write", launcher):
        runtime = _copy_of(bundle, launcher.parent) if bundle else None
        arguments = ["-I", str(runtime / "run.py")] if runtime else ["-P", "-m", "handoff_lsp"]
        script, old = (
            _script(launcher, [sys.executable, *arguments]),
            launcher.read_bytes() if launcher.exists() else None,
        )
        if script != old:
            replace_file(launcher, script, old)
        launcher.chmod(0o755)
        for outdated in set(launcher.parent.glob("runtime-*")) - {runtime}:
            shutil.rmtree(outdated, ignore_errors=True)


def refresh_launcher() -> None:
    """A new version of the extension brings the hooks along."""
    if _bundle() and any(launcher_path().parent.glob("runtime-*")):
        install_launcher()


def _bundle() -> Path | None:
    folder = Path(handoff_lsp.__file__).parent.parent
    return folder if (folder / _BUNDLE_ID).is_file() else None


def _copy_of(bundle: Path, home: Path) -> Path:
    runtime = home / f"runtime-{(bundle / _BUNDLE_ID).read_text(encoding='ascii').strip()}"
    if not runtime.is_dir():
        partial = runtime.with_name("runtime-partial")
        shutil.copytree(bundle, partial, dirs_exist_ok=True)
        partial.rename(runtime)
    return runtime


def _script(launcher: Path, command: list[str]) -> bytes:
    if os.name == "nt":
        # cmd reads a script in the console's code page; variables keep a non-ASCII user name out of it.
        line = " ".join(f'"{word}"' for word in command).replace(str(Path.home()), "%USERPROFILE%")
        return f'@echo off\r\nsetlocal\r\nset HANDOFF_COMMAND="%~f0"\r\n{line} %*\r\n'.encode("oem", "replace")
    return os.fsencode(f'#!/bin/sh\nHANDOFF_COMMAND={shlex.quote(quoted(launcher))} exec {shlex.join(command)} "$@"\n')
