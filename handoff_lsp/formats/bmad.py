"""The handoff from one BMAD agent to the next, kept as a Serena memory."""

import re

from handoff_lsp.formats import template
from handoff_lsp.formats.format import Format, Origin, Slot, placeholder
from handoff_lsp.model.draft import Content, Draft
from handoff_lsp.model.handoff import Part, Reading, Section
from handoff_lsp.syntax.document import Document
from handoff_lsp.syntax.labels import scan_labels, words_of
from handoff_lsp.syntax.text import Span, one_line

TEMPLATE = (
    Slot("done", "Work Just Completed", "what was finished", aliases=("What Was Just Completed",)),
    Slot("status", "Current Project State", "the phase, and how far along it is", required=False),
    Slot("task", "Your Task", "what the next agent is to do"),
    Slot("context", "Key Context You Need", "three to five things to know", required=False, aliases=("Key Context",)),
    Slot("files", "Files to Review", "files grouped as PRIMARY, REFERENCE and CONTEXT", required=False),
    Slot("success", "Success Criteria", "measurable signs that the task is done"),
    Slot("next", "Next Steps", "the first actions, in order", required=False),
)
FILE_GROUPS = {
    "primary": "PRIMARY (Must read)",
    "reference": "REFERENCE (For context)",
    "context": "CONTEXT (For understanding)",
}
DEFAULT_COMMAND = "Begin next phase"

_REMINDERS = Slot("reminders", "Important Reminders", "what must not be forgotten", required=False)
_NESTED: dict[Part, Part] = {"decisions": "context", "blockers": "status", "command": "task"}
_TELLING_HEADINGS = {"work just completed", "current project state", "key context you need"}
_NAME = re.compile(r"(\w[\w-]*?)-handoff-\d{4}-\d\d-\d\d(?:-\d{6})?\.md", re.I)
_PHASE_AGENTS = {
    r"story.?mapping": "sm",
    r"implement|develop": "dev",
    r"solution|architect": "architect",
    r"plan": "pm",
    r"analy": "analyst",
}
PHASES = {"1": "Analysis", "2": "Planning", "3": "Solutioning", "4": "Implementation"}


def agent_in_name(name: str) -> str | None:
    match = _NAME.fullmatch(name)
    return match[1].lower() if match and match[1].lower().split("-")[-1] != "session" else None


def agent_of_phase(phase: str) -> str | None:
    number = re.search(r"\b[1-4]\b", phase)
    for text in (phase, PHASES[number[0]] if number else ""):
        for pattern, agent in _PHASE_AGENTS.items():
            if re.search(pattern, text, re.I):
                return agent
    return None


def agent_slug(agent: str | None) -> str:
    """Letters, digits and hyphens only, so that no agent's name can leave the store."""
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*|\s+agent\s*$", "", (agent or "").lower()))
    return "-".join(words)[:40].strip("-") or "unknown"


def recognise(origin: Origin, document: Document) -> bool:
    if origin.in_serena and agent_in_name(origin.path.name):
        return True
    headings = {words_of(heading.title) for heading in document.headings}
    return len(headings & _TELLING_HEADINGS) >= 2 or {"handoff received", "what was just completed"} <= headings


def read(document: Document) -> Reading:
    labels = document.scan(scan_labels)
    footer = next((label for label in reversed(labels) if label.key == "ready for" and not label.listed), None)
    sections = template.read_sections(document, (*TEMPLATE, _REMINDERS), footer.span.start if footer else None)
    header_end = sections[0].heading.start if sections else len(document.text)
    summary = next((each.value for each in labels if each.key == "summary" and each.span.end <= header_end), None)
    command = next((label for label in labels if label.key in ("command", "command to run")), None)
    if command and not any(section.part == "command" for section in sections):
        sections.append(
            Section("command", "Command", Span(command.span.start, command.value_span.start), command.value_span)
        )
    return Reading(sections, summary)


def grouped_files(groups: dict[str, Content]) -> str:
    listed = ((title, groups[group]) for group, title in FILE_GROUPS.items() if groups.get(group))
    return "\n\n".join(f"**{title}:**\n\n{template.as_markdown(files)}" for title, files in listed)


def render(draft: Draft) -> str:
    fields, status = draft.fields, draft.status
    project = fields.project or status.project or placeholder("the project's name")
    phase = fields.phase or status.phase or placeholder("the current phase")
    receiver = fields.receiver or status.next_agent
    # The status file's command and action are meant for the agent that it names.
    for_receiver = status.next_agent is None or agent_slug(receiver) == agent_slug(status.next_agent)
    known: dict[Part, Content | None] = {
        "done": list(status.completed) or template.recent_commits(draft.work),
        "status": [f"Project: {project}", f"Phase: {phase}", *status.progress],
        "task": status.action if for_receiver else None,
        "files": template.changed_files(draft.work),
        "command": (status.command if for_receiver else None) or DEFAULT_COMMAND,
    }
    parts = {part: content for part, content in known.items() if content} | fields.parts
    if isinstance(files := parts.get("files"), list) and files:
        parts["files"] = grouped_files({"primary": files})
    command = template.as_markdown(parts["command"])
    if command == one_line(command) and "<!--" not in command:
        del parts["command"]
    else:
        command = "see Command, under Your Task"
    agent = agent_slug(receiver).upper()
    header = {
        "Date": f"{draft.created:%Y-%m-%d %H:%M:%S}",
        "From": fields.sender or status.current_agent or phase,
        "To": receiver or placeholder("the next agent"),
        "Phase": phase,
        "Command": command,
        "Summary": fields.summary,
    }
    labels = "  \n".join(f"**{key}:** {value}" for key, value in header.items() if value)
    sections = template.render_sections((*TEMPLATE, _REMINDERS), {"reminders": "None", **parts}, _NESTED)
    blocks = [f"# {agent} Agent Handoff - {project}\n\n{labels}", *sections, f"**Ready for:** {agent} agent"]
    return "\n\n---\n\n".join(blocks) + "\n"


FORMAT = Format("bmad", recognise, read, render, TEMPLATE)
