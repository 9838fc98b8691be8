"""Runs a development task in `.venv`, which it first sets up from `requirements.lock`. It needs only Python 3.11+.

python3 .ci/dev.py demo | test [PYTEST ARGUMENTS] | lint | bench | lock
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"

_COMPILE = ("uv", "pip", "compile", "-q", "--universal", "--no-header", "--python-version=3.11")
TASKS = {
    "demo": [["python", "docs/demo.py"]],
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "bench": [["python", "-m", "tests.bench"]],
    # Versions only, so that the lock works with any package index.
    "lock": [[*_COMPILE, "--group=dev", "--group=bench", "--output-file", LOCK.name, "pyproject.toml"]],
}


def run(*command: str | Path) -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(code)


def set_up() -> None:
    installed, wanted = VENV / "installed.lock", LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    if installed.exists() and installed.read_bytes() == wanted:
        return
    print("Setting up .venv", file=sys.stderr)
    uv, packages = shutil.which("uv"), ("-q", "-r", LOCK, "-e", ".")
    run(sys.executable, "-m", "venv", *(["--without-pip"] if uv else []), VENV)
    if uv:
        run(uv, "pip", "install", "--python", VENV, *packages)
    else:
        run(BIN / "python", "-m", "pip", "install", *packages)
    installed.write_bytes(wanted)


def main(task: str = "", *arguments: str) -> None:
    if task not in TASKS:
        sys.exit(__doc__)
    set_up()
    for program, *given in TASKS[task]:
        run(BIN / program, *given, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
