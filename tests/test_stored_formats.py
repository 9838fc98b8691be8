"""What users have stored must open in every later release. Never regenerate these literals."""

from tests.support.repo import ACTIVE, freeform, memory_text, source

STAMP_V1 = '<!-- handoff:v1 {"created":"2025-01-02T03:04:05.678+01:00","repo":null,"branch":"main","commit":null,"cites":{"src/auth.py:42-43":{"path":"src/auth.py","file":"c5724137","length":60,"lines":[["4ee63385","2d421a7a","854391ed251771dcd8d216e4",-1]]}}} -->'


def test_a_version_1_stamp_still_finds_its_lines(folder):
    folder.write(
        ACTIVE,
        memory_text(next="1. Fix `src/auth.py:42-43`") + f"\n{STAMP_V1}\n\nA stamp starts <!-- handoff:v1 like this.\n",
    )
    folder.write("src/auth.py", source("new", 15) + source("auth"))
    received = folder.json("receive")
    assert (received["handoff"]["created"], received["handoff"]["branch"]) == ("2025-01-02T03:04:05+01:00", "main")
    assert [each["now"] for each in received["findings"] if each["now"]] == [{"path": "src/auth.py", "line": 57}]


def test_a_mark_keeps_its_name(folder, home):
    folder.write("HANDOFF.md", freeform())
    folder.run("resume")
    assert [path.name for path in home.rglob("*.resumed")] == ["7c15f8063f840d8d93f3b273.resumed"]
