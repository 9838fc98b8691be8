"""Fuzzes the parsers. With atheris installed: `python -m tests.fuzz -max_total_time=300 [CORPUS_FOLDER]`."""

import sys

import atheris

with atheris.instrument_imports(include=["handoff_lsp"]):
    from handoff_lsp.syntax.encoding import decode
    from tests.support.whole import NAMES, read_everything


def try_bytes(data):
    if source := decode(data):
        read_everything(source.raw, NAMES[len(data) % len(NAMES)])


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_bytes)
    atheris.Fuzz()
