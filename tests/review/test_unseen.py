"""Ranking by what the code does not show."""

from dataclasses import replace

import pytest
from sandbox import titles

from brain.code import passages
from brain.model.candidate import Candidate, LookAlike, Statement
from brain.model.entry import Entry
from brain.review import order, spread

FORK = (
    "Close the pool before forking\n\nGotcha: A forked child inherits the open sockets and reads its parent's replies."
)
COMMENT = "Sockets are inherited by a child, which would read the replies to its parent."
CODE = "def spawn(pool):\n    pool.close_every_connection()\n"
RETRY = "Retry uploads because S3 returns 503 under load"


def candidate(title, *, origin="commit", confidence=0.8, entry=None, **fields):
    drafted = Entry(kind="gotcha", title=title, **entry or {})
    return Candidate(id=title, entry=drafted, quote=title, origin=origin, reason="", confidence=confidence, **fields)


def ordered(*candidates):
    return [one.id for one in order.best_first(list(candidates), assess=lambda one: one)]


@pytest.fixture
def commented(repo):
    repo.commit(RETRY, {"upload.py": "retries = 3\n"})
    repo.commit(FORK, {"pool.py": f"import os\n\n# {COMMENT}\n{CODE}"})
    return repo


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("a.c", "#include <a.h>\n/* one\n * two */\n*p = 1;", "one two"),
        ("a.py", 'def f():\n    """One\n    two."""\nx = """\n# data\n"""', "One two."),
        ("a.lua", "-- one\n-- two\nx = 1", "one two"),
        ("a.go", "func TestChildClosesSockets(t *testing.T) {", "TestChildClosesSockets"),
        ("a.rb", "raise 'close the pool first'", "close the pool first"),
        ("NEWS", "One\ntwo", "One two"),
    ],
)
def test_passages_are_found_in_any_language(path, text, said):
    assert [passage.text for passage in passages.of(path, text)] == [said]


def test_a_stated_lesson_goes_last_and_review_shows_where(commented):
    assert titles(commented.json("learn")["candidates"])[0] == RETRY
    first, last = commented.queue()
    assert first["stated"] is None
    assert last["stated"] == {"file": "pool.py", "line": 3, "words": COMMENT}
    assert last["safe"]
    assert f"already stated in pool.py:3: {COMMENT}" in commented.brain("review", "--list", "--unfold").out


def test_it_is_no_longer_stated_once_the_comment_is_gone(commented, monkeypatch):
    monkeypatch.setattr("brain.store.stamps._SETTLED_NS", 0)  # so that the first reading is cached
    commented.brain("learn")
    commented.write("pool.py", CODE)
    assert [one["stated"] for one in commented.queue()] == [None, None]


def test_a_note_is_followed_into_the_change_log(repo):
    repo.commit(FORK, {"pool.py": CODE, "changelog.d/7.md": f"{COMMENT}\n"})
    repo.git("rm", "-q", "changelog.d/7.md")
    repo.commit("Release", {"CHANGELOG.md": f"# 1.0\n\n- {COMMENT}\n"})
    [found] = repo.json("learn")["candidates"]
    assert found["stated"]["file"] == "CHANGELOG.md"


def test_a_note_is_followed_into_its_own_packages_change_log(repo):
    others = {f"packages/p{n}/CHANGELOG.md": "# 1.0\n\n- Another fix.\n" * 50 for n in range(12)}
    repo.commit(FORK, {"packages/db/pool.py": CODE, ".changeset/7.md": f"{COMMENT}\n"})
    repo.git("rm", "-q", ".changeset/7.md")
    repo.commit("Release", {"packages/db/CHANGELOG.md": f"# 1.0\n\n- {COMMENT}\n"} | others)
    [found] = repo.json("learn")["candidates"]
    assert found["stated"]["file"] == "packages/db/CHANGELOG.md"


def test_a_long_change_log_counts_only_while_it_has_a_line_of_the_commit(repo):
    older = "".join(f"- Mend widget number {n}.\n" for n in range(300))
    repo.commit("Start a log", {"CHANGELOG.md": older})
    repo.commit(FORK, {"pool.py": CODE, "CHANGELOG.md": f"- Close the pool first, as 7 asked.\n{older}"})
    repo.commit("Release", {"CHANGELOG.md": f"- {COMMENT}\n{older}"})
    assert [one["stated"] for one in repo.json("learn")["candidates"]] == [None]
    repo.commit("Shorten the log", {"CHANGELOG.md": f"- {COMMENT}\n"})
    assert [one["stated"]["file"] for one in repo.queue()] == ["CHANGELOG.md"]


def test_a_rule_is_not_stated_by_its_own_file(repo):
    repo.commit("Rules", {"AGENTS.md": "- Never log whole request bodies, because they hold passwords.\n"})
    repo.brain("import")
    assert [one["stated"] for one in repo.queue()] == [None]


def test_a_twin_waits_for_the_next_batch(repo):
    repo.commit(FORK, {"pool.py": CODE})
    repo.commit(FORK.replace("open sockets", "open database sockets"), {"old/pool.py": CODE})
    assert len(repo.json("learn")["candidates"]) == 1
    repo.brain("dismiss", "--all")
    assert len(repo.json("learn")["candidates"]) == 1


def test_one_commit_does_not_fill_a_batch():
    many = [spread.Ranked(9, candidate(name, entry={"source": {"commit": "a"}})) for name in ("x", "y", "z")]
    other = spread.Ranked(1, candidate("other", entry={"source": {"commit": "b"}}))
    assert [one.id for one in spread.batch([*many, other], 3)] == ["x", "y", "other"]


def test_the_queue_rises_with_repetition_and_falls_with_statement():
    assert ordered(
        candidate("stated", confidence=0.95, stated=Statement("a.py", 1, "words")),
        candidate("plain", confidence=0.9),
        candidate("ruled out", entry={"state": "rejected"}),
        candidate("ruling", origin="pull-request", evidence=[{}, {}]),
        candidate("correction", origin="transcript", confidence=0.5, evidence=[{}]),
    ) == ["correction", "ruling", "ruled out", "plain", "stated"]


def test_the_queue_keeps_the_order_of_learn():
    assert ordered(candidate("a", picked=True), candidate("b", confidence=0.9, picked=True)) == ["a", "b"]


def test_a_rule_file_stays_whole_and_after_the_lessons():
    rule = candidate("a", origin="file", entry={"source": {"file": "AGENTS.md"}})
    first = replace(rule, look_alikes=[LookAlike("alike", "", "", approved=False, may_conflict=False, same_code=False)])
    second = replace(rule, id="b", confidence=0.9, evidence=[{}])
    assert ordered(candidate("other"), candidate("alike"), first, second) == ["other", "alike", "a", "b"]


@pytest.mark.parametrize(("others", "file"), [(2, "src/bank/d.py"), (40, None)])
def test_only_a_small_folder_is_searched(repo, others, file):
    said = "The bank rejects files that end with a newline, so strip it."
    files = {f"src/{number}.py": CODE for number in range(others)}
    repo.commit("Add the export", files | {"src/bank/d.py": f"# {said}\n{CODE}"})
    repo.brain("capture", f"Gotcha: {said}", "--path", "src/")
    assert (repo.queue()[0]["stated"] or {}).get("file") == file
