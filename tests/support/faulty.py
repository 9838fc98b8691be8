"""Runs `handoff`, and kills it or fails it at its Nth file operation: `faulty.py kill|error N ARGUMENTS…`."""

import errno
import os
import sys

from handoff_lsp.cli.main import run

NOT_REACHED = 77
_OPERATIONS = ("os.rename", "os.link", "os.remove", "os.mkdir", "os.chmod", "os.utime")


def main(mode, step, *arguments):
    remaining, sync = int(step), os.fsync

    def count():
        nonlocal remaining
        remaining -= 1
        if remaining == 0 and mode == "kill":
            os._exit(9)
        if remaining == 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(event, details):
        if event in _OPERATIONS or (
            event == "open" and not isinstance(details[0], int) and details[2] & (os.O_WRONLY | os.O_RDWR)
        ):
            count()

    sys.dont_write_bytecode = True
    os.fsync = lambda descriptor: (count(), sync(descriptor))
    sys.addaudithook(audit)
    code = run(list(arguments))
    sys.exit(NOT_REACHED if remaining > 0 else code)


if __name__ == "__main__":
    main(*sys.argv[1:])
