import os
import sys
from argparse import Namespace

from handoff_lsp.lsp.server import serve


def run(arguments: Namespace) -> int:
    if arguments.memory_dir:
        os.environ["HANDOFF_MEMORY_DIR"] = os.path.abspath(arguments.memory_dir)
    # Not returned: the server has closed standard output, which `main` would flush.
    sys.exit(serve())
