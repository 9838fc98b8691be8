"""Runs `handoff` on a real pseudo-terminal."""

import os
import re
import subprocess
from contextlib import suppress

from tests.support.repo import HANDOFF, Result


def on_terminal(repo, *arguments, answers=(), plain=True):
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    process = subprocess.Popen(
        [*HANDOFF, *arguments], cwd=repo.root, env=environment, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    os.write(ours, "".join(f"{answer}\n" for answer in answers).encode() + b"\x04\x04")
    output = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            output += chunk
    os.close(ours)
    text = output.decode().replace("\r\n", "\n")
    return Result(process.wait(), re.sub(r"\x1b\[[\d;]*m", "", text) if plain else text, "")
