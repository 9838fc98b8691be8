from argparse import Namespace
from difflib import get_close_matches

from handoff_lsp.app.shapes import VERSION
from handoff_lsp.cli.terminal import say, show_json, show_markdown
from handoff_lsp.model.errors import HandoffError
from handoff_lsp.rules.reference import explanation, reference
from handoff_lsp.rules.registry import RULES


def run(arguments: Namespace) -> int:
    code = arguments.code
    if code and code not in RULES:
        close = "".join(f" Did you mean {each}?" for each in get_close_matches(code, RULES, 1))
        raise HandoffError(f'There is no rule "{code}".{close} `handoff rule` lists them.')
    rules = [RULES[code]] if code else RULES.values()
    if arguments.json:
        keys = ("code", "severity", "summary", "explanation")
        show_json(VERSION | {"rules": [{key: getattr(each, key) for key in keys} for each in rules]})
    elif code:
        show_markdown(explanation(RULES[code]))
    elif arguments.markdown:
        print(reference(), end="")
    else:
        for each in rules:
            say((f"{each.code:<22}", "bold"), (f"{each.severity:<9}", "dim"), each.summary)
    return 0
