import re
import secrets
import time

import pytest

from tests.support.repo import freeform, memory_text, source


def test_the_first_ten_lines_say_what_to_do_and_what_is_no_longer_true(repo):
    repo.write("src/old.py", source("old"))
    repo.commit()
    repo.create(next=["Fix `src/auth.py:42`", "Read `src/old.py` and `README.md`"])
    repo.write("src/auth.py", "import os\n" + repo.read("src/auth.py"))
    repo.git("rm", "-q", "src/old.py")
    repo.commit("Tidy")
    briefing = repo.run("receive").out
    head = "\n".join(briefing.split("\n")[:10])
    assert re.search(
        r"Login rate limit.*active handoff.*Do first.*now `src/auth.py:43`.*old.py is gone.*now line 43", head, re.S
    )
    assert "1 citation still holds." in briefing
    assert not re.search("verified|safe|Blockers", briefing)


def test_a_handoff_that_fits_is_shown_as_its_author_wrote_it(repo):
    text = (
        "# Import\n\nOpening words\n\n## Root cause\nA lock\n\n## Next\n1. Run `psql app <schema.sql`\n\n"
        "## Waiting on the user\nA key\n\n## What failed\n    retry --all\n\n## Done\n" + "- More\n" * 99
    )
    repo.write("HANDOFF.md", text)
    assert text in repo.run("receive").out


def test_only_comments_are_withheld(repo):
    repo.write("HANDOFF.md", "---\nticket: ENG-7\n---\n## Next\n- Go <!-- aside -->\n\n<!-- never closed\nLast words\n")
    briefing = repo.run("receive").out
    assert "ticket: ENG-7" in briefing
    assert "aside" not in briefing
    assert "Last words" in briefing


def test_a_template_has_a_place_for_every_section(repo):
    text = memory_text().replace("## Key context", "## Wire protocol\n\nFrames\n\n## Key context: staging only")
    repo.write("handoff.md", text.replace("## In-progress", "Read this slowly.\n\n## In-progress"))
    briefing = repo.run("receive").out
    assert re.search(r"Read this slowly.*Your Task.*staging only.*Next Steps.*Wire protocol\n\nFrames", briefing, re.S)


@pytest.mark.parametrize("format_name", ["memory", "bmad", "block"])
def test_what_was_tried_and_how_to_verify_come_back(repo, format_name):
    given = {"tried": ["A mutex deadlocks"], "verify": "`make test` passes", "success": ["Green"], "to": "dev"}
    repo.create("--format", format_name, "--save", "--project", "Shop", "--phase", "Build", **given)
    received = repo.json("receive")
    assert "A mutex deadlocks" in received["handoff"]["parts"]["tried"]
    assert received["handoff"]["parts"]["verify"] == "`make test` passes"
    assert re.search("What Was Tried.*A mutex deadlocks.*How to Verify", received["briefing"], re.S)


def test_a_log_is_shown_whole_and_names_its_newest_entry(repo):
    repo.write("HANDOFF.md", "# Log\n" + "".join(f"## 2024-01-0{day}\n### Next\nShip {day}\n" for day in (1, 2, 3)))
    briefing = repo.run("receive").out
    assert "**Do first:** Ship 3" in briefing
    assert 'Its newest entry is "2024-01-03", and it has 2 older ones.' in briefing
    assert "Ship 1" in briefing


def test_first_has_its_text_and_line(repo):
    repo.write("HANDOFF.md", "# Handoff\n\n## Next\n- [x] Build\n- [ ] Ship it\n")
    assert repo.json("receive")["first"] == {"text": "Ship it", "line": 5}


def test_a_banner_comes_first_and_the_handoff_is_not_called_pending(repo):
    text = "# Plan\n\n> **Obsolete.** Do not run the plan below.\n\n## Next\n1. Drop the table\n"
    repo.write("HANDOFF.md", text, modified=time.time() - 273 * 86400)
    received = repo.json("receive")
    assert received["first"] is None
    assert re.search(r"Obsolete.*Do first:\*\* nothing", received["briefing"], re.S)
    assert "pending for" not in received["briefing"]


def test_a_handoff_that_a_newer_one_supersedes_is_not_called_pending(repo):
    repo.write(".handoffs/2024-01-01.md", freeform())
    repo.write(".handoffs/2024-02-01.md", freeform())
    assert "pending for" not in repo.run("receive", "2024-01-01").out


def test_what_touches_the_next_steps_leads_and_the_rest_is_one_line(repo):
    names = [f"src/part{number}.py" for number in range(13)]
    for name in names:
        repo.write(name, source(name))
    repo.commit()
    repo.create(next=["Finish `src/part12.py`"], files=[f"`{name}`" for name in names[:12]])
    for name in names:
        repo.write(name, source(name) + "more = 1\n")
    repo.commit("Grow")
    listed = repo.run("receive").out.split("to recheck:**\n")[1].split("\n\n")[0].split("\n")
    assert len(listed) == 2
    assert listed[0].startswith("- src/part12.py has changed")
    assert re.fullmatch(r"- Changed: `src/part0.py`.* and 7 more\.", listed[1])


@pytest.mark.parametrize("command", ["mysql -u root -p{} app", "curl -s -u admin:{} localhost"])
def test_a_password_in_a_command_is_withheld(repo, command):
    password = secrets.token_hex(9)
    repo.write("HANDOFF.md", f"## Next\n- Go\n## Setup\n`{command.format(password)}`, `{command.format('$PASSWORD')}`")
    briefing = repo.run("receive").out
    assert password not in briefing
    assert command.format("$PASSWORD") in briefing


def test_the_authors_title_heads_it_rather_than_a_line_of_the_status(repo):
    repo.write("HANDOFF.md", "# Session Handoff — 2026-03-01\n## Status\nTests pass.\n## Next\n- Ship it\n")
    assert repo.run("receive").out.startswith("# 📬 Handoff Received: Session Handoff — 2026-03-01\n")


def test_the_bare_word_is_no_title(repo):
    repo.write("HANDOFF.md", "# Handoff\n## Status\nThe export is half done.\n## Next\n- Ship it\n")
    assert repo.run("receive").out.startswith("# 📬 Handoff Received: The export is half done.\n")


def test_what_the_checks_need_is_not_folded_away(repo):
    names = [f"src/part{number}.py" for number in range(8)]
    for name in (*names, "tests/check.py"):
        repo.write(name, f"print({name!r})\n")
    done = "".join(f"- Wrote `{name}`\n" for name in names)
    repo.write("HANDOFF.md", f"## Done\n{done}## Verify\nRun `tests/check.py`\n## Next steps\n1. Ship it\n")
    repo.commit()
    repo.git("rm", "-q", *names, "tests/check.py")
    repo.commit()
    first_doubt = repo.run("receive").out.partition("to recheck:**\n")[2].partition("\n")[0]
    assert "tests/check.py" in first_doubt
    assert "part0" not in first_doubt
