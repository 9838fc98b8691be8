from argparse import Namespace

from handoff_lsp.agents import hook


def run(arguments: Namespace) -> int:
    return hook.run(arguments.agent)
