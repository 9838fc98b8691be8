"""Whose step it is."""

import re
from collections.abc import Iterable

from handoff_lsp.formats.steps.orders import has_an_order_in_it
from handoff_lsp.syntax.patterns import lazy_pattern

_HUMAN = r"(?:the\s|a\s)?(?:user|human|operator|owner|maintainer|founder)s?"
_WILL = r"(?:to|must|will|should|needs?\ to|has\ to)"
_FOR_A_HUMAN = lazy_pattern(
    rf"""
    ^\W*(?:{_HUMAN}|用户|人工|ユーザー)(?:[ -](?:action|task|step|only|decision)s?(?:\ required|\ needed)?)?
      \s*(?:[:：\])]|[—–-]\ )
    | (?:^\W*|[(\[]){_HUMAN}\ {_WILL}\b(?!\ (?:be|see|get|not|never|only)\b)
    | ^\W*(?:the\ )?user\ (?:installs|runs|tests|reviews|provides|decides|confirms|approves|verifies|creates
      |configures|chooses|picks|signs|deletes|restarts|merges|pushes|deploys|pastes|supplies|clicks
      |(?:review|approval|sign-off)(?=\ (?:of|on|needed|required)\b)|(?:is|was)\ (?:about|going)\ to)\b
    | ^(?-i:[A-Z][a-z]+)\ (?:approves|decides|signs\ off|(?:needs\ to|will)\ (?:approve|decide|sign\ off|review))\b
    | [(\[](?:needs\ |requires?\ )?(?:user|human)(?:[ -](?:action|task|only))?(?:\ required|\ needed)?[)\]]
    | ^\W*user\ (?:在|去|到|手[动動]) | ^\W*human\ (?:\w+\ ){{1,2}}(?:must|should|needs?\ to)\b
    | \b(?:left\ (?:to|for)|(?:blocked|waiting)\ (?:on|for))\ {_HUMAN}\b(?!\ (?:model|table|input|service))
    | ^\W*(?:waiting\ (?:on|for)|awaiting)\b
    | ^@(?!claude|codex|agent)[\w-]+: | \(\w+\ is\ (?:doing|handling|on)\ (?:this|it)\)
    | \b(?:{_HUMAN}|(?-i:(?!Claude|Codex|You|We|This|That|It)[A-Z][a-z]+))\ will\ (?:do|handle)\ (?:this|it)\b
    | [(—–-]\ ?assigned\ to\ (?-i:(?!Claude|Codex)[A-Z@]) | ^👤 | ^\W*you\ \(manual\w*\):
    | \b(?:another\ (?:agent|session)|someone\ else)\ is\ (?:already\ )?(?:working\ )?on\ (?:this|it)\b
    | ^restart\ (?:claude(?:\ code)?|codex)(?:\W*$|\ (?:in|so|to)\b)                    # an agent cannot
    | ^I(?:['’]ll|\ will)\ .*\bmyself\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LEFT_TO_A_HUMAN = lazy_pattern(
    rf"(?ix)[:;—–-]\ {_HUMAN}\ {_WILL}\ (?:test|verify|confirm|try|review|run|decide|choose|approve|check|restart)\b"
)
_NAMED_OWNER = lazy_pattern(r"(?i)\b(?:owner|assignee): ?(?P<owner>[^,;()]+)")
_TITLE_FOR_A_HUMAN = lazy_pattern(
    rf"(?i)\b(?:for|on|from|(?<!ed )by|(?<=blocked )by|needs?|requires?) {_HUMAN}\W*(?:\(|$)"
    rf"|^\W*{_HUMAN}(?:['’]s)?[ -](?:action|task|step|to-?do|only|side)(?!s? (?:menu|list|page|log)\b)"
    rf"|^\W*{_HUMAN}(?<!users)\W*$|\b{_HUMAN} actions\b(?! (?:menu|list|page|log)\b)"
    rf"|^\W*manual\b.{{0,20}}\(you\)|\((?-i:[A-Z]\w+)['’]s (?:side|end|part)\)"
    rf"|(?:^|[—–:-] )\W*{_HUMAN} (?:review|approval)\W*$|\bwhat (?:the )?human \w+ {_WILL}\b"
    rf"|^\W*awaiting {_HUMAN}\b|\bwhat {_HUMAN} (?:still )?{_WILL}\b|\b{_HUMAN} follow-?ups?\b"
    r"|사용자 작업|(?-i:\bUSER\b)|ユーザー(?:作業|対応|判断|側)|(?:用户|用戶|使用者)(?:操作|手[动動])"
)
_NOT_A_NAME = "Dev|Implement|Next|New|This|Today|Tomorrow|Phase|Sprint|Production|Release|Launch"
_TITLE_FOR_A_NAME = lazy_pattern(rf"\b[Ff]or (?!{_NOT_A_NAME})[A-Z][a-z]+\W*(?:\(|$)")
_HUMAN_OWNER = lazy_pattern(rf"(?i)\b(?:{_HUMAN}|me|manual)\b|用户")
_AGENT = lazy_pattern(r"(?i)\b(?:agents?|ai|claude|codex|gemini|cursor|copilot|assistant|next session|anyone|any)\b")
_ROLE = lazy_pattern(r"(?i)\W*|.*\b(?:reviewer|dev|developer|implementer|both|team|you|tbd)\b.*")


def is_for_a_human(text: str) -> bool:
    named = _NAMED_OWNER.search(text)
    if (left := _LEFT_TO_A_HUMAN.search(text)) and not has_an_order_in_it(text[: left.start()]):
        return True
    return bool(_FOR_A_HUMAN.search(text) or (named and is_someone_else(named["owner"], others_are_an_agents=True)))


def is_title_for_a_human(title: str, other_titles: Iterable[str] = ()) -> bool:
    if is_an_agent(title):
        return False
    is_for_a_name = _TITLE_FOR_A_NAME.search(title) and any(map(is_an_agent, other_titles))
    return bool(_TITLE_FOR_A_HUMAN.search(title) or is_for_a_name)


def is_an_agent(owner: str) -> bool:
    return bool(_AGENT.search(owner))


def is_someone_else(owner: str, others_are_an_agents: bool) -> bool:
    """A name stands for a person only where other steps say that they are an agent's."""
    if is_an_agent(owner):
        return False
    return bool(_HUMAN_OWNER.search(owner)) or (others_are_an_agents and not _ROLE.fullmatch(owner))
