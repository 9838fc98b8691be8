import os
from argparse import Namespace

from handoff_lsp.lsp.server import serve


def run(arguments: Namespace) -> int:
    if arguments.memory_dir:
        os.environ["HANDOFF_MEMORY_DIR"] = os.path.abspath(arguments.memory_dir)
    serve()
    return 0
