"""Names in backticks that have left the code."""

import pytest

from tests.support.claims import briefing_of, commit_file, git_calls, messages
from tests.support.repo import Repo, freeform, source

USERS = "class UserStore:\n    def load_user(self):\n        pass\n"
RENAMED = USERS.replace("load_user", "load_users")


@pytest.fixture(autouse=True)
def users(repo):
    commit_file(repo, "src/users.py", USERS, "Add users")


def missing(repo):
    return messages(repo, "missing-symbol")


@pytest.mark.parametrize("name", ["load_user()", "load_user(id, cache=True)", "UserStore.load_user()"])
def test_a_removed_name_and_its_commit(repo, write, name):
    write(f"Test `{name}`")
    commit_file(repo, "src/other.py", source("other"), "Before")
    removal = commit_file(repo, "src/users.py", RENAMED, "Load in bulk")
    commit_file(repo, "src/users.py", RENAMED + "\n", "After")
    assert missing(repo) == [f"`load_user()` is gone: removed in {removal} (Load in bulk)."]
    assert f"`{name}` (gone)" in briefing_of(repo)


def test_removed_in_uncommitted_work(repo, write):
    write("Test `load_user`")
    repo.write("src/users.py", RENAMED)
    assert missing(repo) == ["`load_user` is gone: removed in uncommitted work."]


def test_a_name_that_moved_is_gone_only_when_it_leaves_there_too(repo, write):
    write("Test `load_user()`")
    repo.write("src/users.py", RENAMED)
    repo.write("src/loading.go", "func load_user() {}\n")
    assert missing(repo) == []
    repo.commit("Move")
    assert missing(repo) == []
    removal = commit_file(repo, "src/loading.go", "package loading\n", "Drop")
    assert missing(repo) == [f"`load_user()` is gone: removed in {removal} (Drop)."]


def test_documents_do_not_keep_a_name_alive(repo, write):
    write("Test `load_user()`")
    repo.write("CHANGELOG.md", "Dropped load_user\n")
    commit_file(repo, "src/users.py", RENAMED, "Drop")
    assert len(missing(repo)) == 1


def test_a_name_that_was_only_planned_or_only_in_documents(repo, write):
    commit_file(repo, "PLAN.md", "save_user\n", "Plan")
    write("Write `save_user()` and `find_user()`")
    commit_file(repo, "src/finding.py", "find_user = 1\n", "Try")
    repo.git("rm", "-q", "PLAN.md", "src/finding.py")
    repo.commit()
    assert missing(repo) == []


@pytest.mark.parametrize(
    "text",
    [
        "Remove `load_user()`",
        "Rename\n  `load_user()` for good",
        "`load_user` → `load_users`",
        "To delete:\n  - `load_user()`",
        "`load_user()` entfernen",
        "删除 `load_user()`",
    ],
)
def test_a_name_that_is_meant_to_go(repo, write, text):
    write(text, "Test `load_user()`")
    commit_file(repo, "src/users.py", RENAMED, "Drop")
    assert missing(repo) == []


def test_another_items_words_do_not_silence_it(repo, write):
    write("Remove the flag", "Test `load_user()` and `remove_user()`")
    commit_file(repo, "src/users.py", RENAMED, "Drop")
    assert len(missing(repo)) == 1


def test_a_name_that_had_gone_before_the_handoff_was_written(repo, write):
    repo.write("src/users.py", RENAMED)
    write("Tell the team about `load_user()`")
    assert missing(repo) == []
    repo.commit()
    commit_file(repo, "src/users.py", RENAMED + "\n", "More")
    assert missing(repo) == []


def test_an_untracked_handoff_that_saw_the_uncommitted_removal(repo):
    repo.write("src/users.py", RENAMED)
    repo.write("HANDOFF.md", freeform("Tell the team about `load_user()`"))
    assert missing(repo) == []
    repo.commit()
    assert missing(repo) == []


def test_an_old_line_of_a_handoff_that_was_committed_again(repo):
    commit_file(repo, "HANDOFF.md", freeform("Test `load_user()`"), "Hand off")
    repo.write("src/users.py", RENAMED)
    repo.write("HANDOFF.md", repo.read("HANDOFF.md") + "- Release\n")
    repo.commit()
    commit_file(repo, "src/users.py", RENAMED + "\n", "More")
    assert missing(repo) == []


def test_a_name_that_went_before_the_handoff_was_moved(repo):
    repo.write("HANDOFF.md", freeform("Test `load_user`"))
    repo.commit("Hand over")
    removal = commit_file(repo, "src/users.py", RENAMED, "Load in bulk")
    repo.git("mv", "HANDOFF.md", "session-handoff.md")
    repo.commit("Tidy up")
    assert missing(repo) == [f"`load_user` is gone: removed in {removal} (Load in bulk)."]


def test_a_name_that_was_uncommitted_then(repo):
    repo.write("src/saving.py", "save_user = 1\n")
    repo.create(next=["Test `save_user`"])
    repo.commit()
    removal = commit_file(repo, "src/saving.py", "store = 1\n", "Drop")
    assert missing(repo) == [f"`save_user` is gone: removed in {removal} (Drop)."]


def test_a_name_of_another_branch(repo):
    repo.git("switch", "-qc", "topic")
    commit_file(repo, "src/users.py", USERS + "save_user = 1\n", "Save")
    repo.create(next=["Test `save_user`"])
    repo.git("switch", "-q", "main")
    commit_file(repo, "src/users.py", USERS + "\n", "Other work")
    assert missing(repo) == []


def test_a_module_that_is_no_longer_imported(repo, write):
    commit_file(repo, "src/rate_limit.py", "pass\n", "Add")
    commit_file(repo, "src/main.py", "import rate_limit\n", "Import")
    write("Test `rate_limit`")
    commit_file(repo, "src/main.py", "pass\n", "Stop importing")
    assert missing(repo) == []


def test_a_shallow_clone(repo):
    commit_file(repo, "HANDOFF.md", freeform("Test `load_user()`"), "Hand off")
    commit_file(repo, "src/users.py", RENAMED, "Drop")
    clone = Repo(repo.root.parent / "clone")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(clone.root))
    assert missing(clone) == []


def test_fixing_does_not_hide_it(repo, write):
    write("Test `load_user()`")
    commit_file(repo, "src/users.py", RENAMED, "Drop")
    repo.run("check", "--fix")
    assert len(missing(repo)) == 1


def test_the_users_grep_settings_do_not_matter(repo, write):
    for key, value in {"grep.lineNumber": "true", "grep.column": "true", "color.grep": "always"}.items():
        repo.git("config", key, value)
    write("Test `load_user()` and `UserStore`")
    repo.write("src/users.py", "")
    repo.write("src/store.py", "class UserStore: pass\n")
    assert missing(repo) == ["`load_user()` is gone: removed in uncommitted work."]


def test_nothing_is_searched_while_the_names_stay_in_their_files(repo, write):
    write("Test `load_user()`")
    commit_file(repo, "src/users.py", USERS + "\n", "More")
    assert [call for call in git_calls(repo) if "grep" in call] == []


def test_git_calls_do_not_grow_with_names(repo, write):
    calls = []
    # The first round gives the other two a like predecessor.
    for count in (2, 3, 40):
        for number in range(count):
            repo.write(f"lib/{count}_{number}.py", f"name_{count}_{number} = 1\n")
        repo.commit()
        write("Test " + " ".join(f"`name_{count}_{number}`" for number in range(count)))
        repo.git("rm", "-qr", "lib")
        repo.commit()
        assert len(missing(repo)) == count
        calls.append(len(git_calls(repo)))
    assert calls[2] <= calls[1]
