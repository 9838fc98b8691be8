"""What a file's name says. The hook asks this about every edit of an agent, so it imports nothing."""

CONTINUE_HERE = ".continue-here.md"
GSD_STATE = ".planning/HANDOFF.json"
YAML_SUFFIXES = (".yaml", ".yml")
FIXED_PATHS = (GSD_STATE, ".remember/remember.md", "memory-bank/activeContext.md")
"""Where GSD, claude-remember and Cline each keep their one handoff."""
DOCUMENT_KINDS = "(?:templates?|protocols?|runbooks?|readme|skills?)"
"""A pattern for the other documents that are kept among handoffs."""

_WORDS = ("handoff", "hand-off", "hand_off", "handover", "hand-over", "hand_over")
_FOR_NEXT_TIME = (
    "nextsession",
    "continuehere",
    "resumehere",
    "whatsnext",
    "continuationprompt",
    "restartprompt",
    "resumeprompt",
)
_OF_A_SESSION = ("state", "status", "context", "notes", "log", "progress", "prompt")
_SEPARATORS = str.maketrans("-_.'", "    ")
_ENDINGS = tuple(f"/{name.lower()}" for name in (CONTINUE_HERE, *FIXED_PATHS))


def says_handoff(path: str) -> bool:
    """Other words count only in the file's own name: a folder `next-session` is as likely to hold code."""
    return _has_the_word(path) or has_another_name(path)


def has_another_name(path: str) -> bool:
    """Many other documents have such a name too, so only the text can tell."""
    return is_for_next_time(path) or is_a_session_record(path)


def is_for_next_time(path: str) -> bool:
    """Such as `NEXT_SESSION.md` or `whats-next.md`."""
    letters = "".join(_words_in_name(path))
    return not _has_the_word(path) and any(name in letters for name in _FOR_NEXT_TIME)


def is_a_session_record(path: str) -> bool:
    """Such as `SESSION_SUMMARY.md`. It serves as a handoff where people write no other."""
    if "session" not in path.lower() or _has_the_word(path) or is_for_next_time(path):
        return False
    words = [word for word in _words_in_name(path) if word.isalpha() and word != "md"]
    if "session" not in words:
        return False
    # `session-state-design.md` is about a feature.
    ends_with_its_kind = words[-1] in _OF_A_SESSION or words[-2:] in (["last", "session"], ["current", "session"])
    return "summary" in words or ends_with_its_kind


def _has_the_word(path: str) -> bool:
    path = path.lower()
    return any(word in path for word in _WORDS)


def _words_in_name(path: str) -> list[str]:
    name = path.lower().replace("\\", "/").rpartition("/")[2]
    return name.translate(_SEPARATORS).split()


def is_a_tools_own(path: str) -> bool:
    """Whether it is a path at which a tool keeps nothing but handoffs."""
    path = "/" + path.lower().replace("\\", "/")
    is_yaml_handoff = path.endswith(YAML_SUFFIXES) and "/thoughts/" in path and "/handoffs/" in path
    return is_yaml_handoff or path.endswith(_ENDINGS)


def might_be_handoff(path: str) -> bool:
    """By its name, or by the folders in the path. Only discovery can say that it is one."""
    return is_a_tools_own(path) or (path.lower().endswith(".md") and says_handoff(path))
