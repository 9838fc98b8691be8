"""Starts the bundled `handoff`. Run with `python -I`, so that nothing the user has installed can get in the way."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from handoff_lsp.__main__ import main

    main()
