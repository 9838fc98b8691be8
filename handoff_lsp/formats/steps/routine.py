"""Finding one's bearings, which every session does unasked."""

import re

from handoff_lsp.syntax.patterns import lazy_pattern

_STEP_NUMBER = lazy_pattern(r"(?i)^(?:step )?\d{1,2}[.):] ")
_READING = lazy_pattern(
    r"""
    (?:always\ )?start\ by\ reading:
    | (?:(?:always\ )?start\ by\ reading|(?:first,?\ )?(?:re-?)?(?:read|skim|load|open))\b
      (?!.*\b(?:and|then)\ (?!read|skim|the\b|`|[\w./-]+\.md))                           # unless it goes on to more
      .*(?:\bthis\ (?:file|doc|handoff|note)(?!['’]s)|\bhand-?off|\.md\b|\bmemor(?:y|ies)\b|\breadme\b|\.claude/)
    | (?:re-?)?read\b(?:(?!\b(?:and|then|to)\b)[^.;]){0,60}
      \b(?:docs|documents?|spec|plan|files|context|codebase)\b(?!.*\band\b)[^.;]{0,20}\.?$
    | (?:lire|leer?|ler|lê|leia|lies|lees|läs|leggi|đọc|przeczytaj|прочита\w+|прочти|先?阅?[读讀閱]取?)
      \W.{0,60}\.md\b[^.;。]{0,90}\.?$
    | (?:re-?)?read\ this\ (?:file|hand-?off)\b.{0,150}\bthen\ `?git\ (?:status|log)
    | (?:review|check|consult|see|look\ at)\b(?!.*\b(?:and|then)\ (?!read|the\b|`|[\w./-]+\.md))
      (?: .{0,80}\.md\b.{0,20}\b(?:for\ (?:\w+\ ){0,2}(?:context|background|status|overview|details|conventions))\b
        | \ `?(?:claude|agents|gemini)\.md\b
        | \ (?:the\ )?(?:docs|documentation):\ start\ with
      )
    | (?:understand|familiari[sz]e\ yourself\ with|load)\ (?:the\ )?(?:current\ |project\ )?(?:state|context|codebase)
      (?:\W*$|\ \()
    | review\ (?:this|the)\ (?:file|doc\w*|hand-?off)\b(?!\ (?!doc|file|note|and|for|first|to|in|above)\w)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LOOKING_AROUND = lazy_pattern(
    r"""
    (?:run\ |check\ (?:the\ \w+\ with\ )?)?`?(?:git\ (?:status|log|pull|fetch|branch)|cd\ \S+`?$|/clear`?$)[^`]*`?
      (?:\W*$|\ (?:to\ (?:see|confirm)|for)\b)
    | (?:start|open|launch)\ (?:an?\ )?(?:new|fresh)\ (?:\w+\ ){0,2}(?:session|chat|conversation)
      (?:\W*$|\ in\ (?!.*\band\b))
    | check\ git\ stat\w+: | check\ (?:the\ |your\ )?(?:\w+\ )?inbox\b(?!.*\band\b)
    | start\ from\ a\ (?:fresh|clean)\ (?:clone|pull|checkout)
    | work\ in\ `?[\w~.:-]*[/\\]\S*$
    | open\ (?:an?\ |the\ |this\ )?(?:new\ )?(?:terminal|project|repo\w*|workspace|folder)(?:\W*$|\ in\b)
    | (?: start\ (?:the\ |your\ )?(?:dev(?:elopment)?\ |local\ )?servers?
        | (?:check|verify|confirm)\ (?:the\ )?(?:current\ )?
          (?:(?:git\ )?branch(?:\ and\ (?:git\ )?status)?|git\ stat\w+)
        | review\ git\ (?:status|log)(?:\ and\ continue)?
        | pull\ (?:the\ )?latest(?:\ \w+)?
        | activate\ (?:the\ )?(?:venv|virtual\ env\w*)
      )\W*(?:`[^`]+`\W*|source\ \S+)?$                                                   # perhaps with its command
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ONLY_COMMANDS = lazy_pattern(r"`[^`]+`(?:(?:,| and|,? then) `[^`]+`)*\.?")
_SETTING_UP = lazy_pattern(
    r"""
    (?:cd|ls|cat|source|claude|pwd|git\ (?:checkout|switch|diff)|\w*(?:read_memory|list_memories|activate_project)
      |/(?:resume(?:[_-]handoff)?|init|clear|prime|resync)|(?:npm|pnpm|yarn|bun)\ (?:install|ci|start|(?:run\ )?dev))\b
    """,
    re.VERBOSE,
)


def is_routine(text: str) -> bool:
    action = _STEP_NUMBER.sub("", text[:300])
    if _ONLY_COMMANDS.fullmatch(action) and all(map(only_sets_up, action.split("`")[1::2])):
        return True
    return bool(_READING.match(action) or _LOOKING_AROUND.match(action))


def only_sets_up(command: str) -> bool:
    """A command that opens or starts the project, and does none of its work."""
    return all(is_routine(part) or _SETTING_UP.match(part) for part in command.strip().split(" && "))


def heads_only_reading(title: str) -> bool:
    """Such as `First action: read the index`."""
    return bool(re.search(r"(?i)\b(?:first|start)\b[^:]*: read (?!.*\b(?:and|then)\b)", title))
