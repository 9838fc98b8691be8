"""The process's output and Ctrl+C. Neither a reader that leaves nor an interruption is worth a traceback."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

INTERRUPTED = 130


class _Outlet(io.FileIO):
    """Once the reader has seen enough, as `head` does, the rest is dropped and the command goes on to its end."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Python would try again on its way out, complain, and change the exit code.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            is_standard_error = self.fileno() == 2
            if is_standard_error or _has_reader_left(error):
                return len(data)
            raise OSError(f"Cannot write to standard output: {error.strerror}.") from error


def _has_reader_left(error: OSError) -> bool:
    return isinstance(error, ConnectionError) or (os.name == "nt" and error.errno == errno.EINVAL)


def prepare_output() -> None:
    """A stream that a caller has put in place of the process's own is left as it is."""
    for name, own in (("stdout", sys.__stdout__), ("stderr", sys.__stderr__)):
        if own is not None and getattr(sys, name) is own:
            setattr(sys, name, _prepared(own))


def _prepared(stream: io.TextIOWrapper) -> TextIO:
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
    # Whatever reads a pipe expects UTF-8, also under a Windows code page.
    return io.TextIOWrapper(outlet, "utf-8", "replace", line_buffering=stream.line_buffering or stream.write_through)


@contextmanager
def ending_at_once_on_ctrl_c() -> Iterator[None]:
    """For where an exception would not do: an import may wrap it, and a server would wait for its reading thread."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # a background job ignores it
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def end_on_ctrl_c_while_waiting() -> None:
    """Python runs a handler only once the main thread wakes, and an idle server's may have just gone to sleep."""
    import socket
    import threading

    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.fileno())

    def listen() -> None:
        with heard, told:
            while heard.recv(1)[0] != signal.SIGINT:
                pass
            os._exit(INTERRUPTED)

    threading.Thread(target=listen, daemon=True).start()
