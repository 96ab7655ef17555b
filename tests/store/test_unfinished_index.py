"""An index that is far behind the files: hooks answer without it, it gets finished, and nobody reads half of it."""

import signal
import sqlite3
import sys
from contextlib import closing, suppress

import pytest
from sandbox import hook

from brain import api
from brain.recall import cold
from brain.store import entry_files, index_excerpt, index_sync, stamps
from brain.store.index import Index

FILLERS = 40
READ_POOL = {"tool_name": "Read", "tool_input": {"file_path": "src/pool.py"}}


@pytest.fixture
def woken(monkeypatch):
    """Hooks get one batch of two files and an excerpt of six. Returns the jobs for which they start no worker."""
    jobs = []
    monkeypatch.setattr(index_sync, "BATCH", 2)
    monkeypatch.setattr(index_sync, "LAST_STRETCH", 0)
    monkeypatch.setattr(cold, "INDEXING_SECONDS", 0)
    monkeypatch.setattr(cold, "MOST_FILES", 6)
    monkeypatch.setattr(cold, "TELLING_SECONDS", 600)
    monkeypatch.setattr(cold, "CHECKING_SECONDS", 600)
    monkeypatch.setattr(index_excerpt, "PARSING_SECONDS", 600)
    monkeypatch.setattr(cold, "wake_worker", lambda _places, job: jobs.append(job))
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)
    return jobs


@pytest.fixture
def large(repo, woken):
    fill(repo, "Filler")
    repo.entry("rule", "Write in the imperative", kind="convention", always=True)
    repo.entry("onfile", "The size is per process", paths=["src/pool.py"])
    repo.entry("utc", "Daylight saving repeats an hour", "Store timestamps in UTC.")
    return repo


def fill(repo, title):
    for number in range(FILLERS):
        repo.entry(f"filler{number}", f"{title} number {number}")


def database(repo):
    return closing(sqlite3.connect(repo.root / ".git/brain/index.db", isolation_level=None))


def indexed(repo):
    with database(repo) as db:
        return db.execute("SELECT count(*) FROM files").fetchone()[0]


def is_whole(repo):
    with database(repo) as db:
        return index_sync.is_whole(db)


def count_parses(monkeypatch):
    names, parse = [], entry_files.parse
    monkeypatch.setattr(entry_files, "parse", lambda *args: names.append(args[2]) or parse(*args))
    return names


def test_cold_hooks_tell_what_matters_to_each_and_a_real_worker_finishes(large, woken):
    assert "[rule]" in large.hook("SessionStart")
    assert "[utc]" in large.hook("UserPromptSubmit", prompt="Why does daylight saving repeat an hour?")
    assert "[onfile]" in large.hook("PreToolUse", **READ_POOL)
    large.entry("nopip", "Never run `pip install`", kind="convention")
    assert "[nopip]" in large.hook("PreToolUse", tool_name="Bash", tool_input={"command": "pip install requests"})
    assert woken == ["--index"] * 4
    assert not is_whole(large)
    assert not (large.root / ".git/brain/watchlist.json").exists()

    large.run(sys.executable, "-m", "brain.worker", "--index")
    assert is_whole(large)
    assert indexed(large) == FILLERS + 4
    assert large.hook("PreToolUse", **READ_POOL) == ""


def test_hooks_finish_it_where_no_worker_survives(large, monkeypatch):
    monkeypatch.setattr(index_sync, "BATCH", 10)
    monkeypatch.setattr(index_sync, "LAST_STRETCH", 15)
    progress = []
    for _ in range(3):
        large.hook("SessionStart")
        progress.append(indexed(large))
    assert progress == [10, 20, FILLERS + 3]
    assert is_whole(large)


def test_a_hook_leaves_it_to_the_process_that_is_at_work(large, woken):
    large.hook("SessionStart", session="first")
    with database(large) as db:
        db.execute("BEGIN IMMEDIATE")
        assert "[onfile]" in large.hook("PreToolUse", **READ_POOL)
    assert woken == ["--index"]
    assert indexed(large) == 2


def test_the_worker_also_takes_the_files_that_come_while_it_works(large, monkeypatch):
    parse = entry_files.parse
    monkeypatch.setattr(entry_files, "parse", lambda *args: write_once(large) or parse(*args))
    api.finish_index(api.open_project(large.root))
    assert indexed(large) == FILLERS + 4


def write_once(repo):
    if not (repo.root / ".brain/gotchas/late.md").exists():
        repo.entry("late", "It came late")


@pytest.mark.parametrize("limit", [(cold, "TELLING_SECONDS"), (index_excerpt, "PARSING_SECONDS")])
def test_what_a_cold_start_had_no_time_for_comes_with_the_next_hook(large, monkeypatch, limit):
    monkeypatch.setattr(*limit, -1)
    monkeypatch.setattr(index_excerpt, "FEWEST_FILES", 0)
    assert large.hook("SessionStart") == ""
    api.finish_index(api.open_project(large.root))
    assert "[rule]" in large.hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})


@pytest.mark.parametrize(
    "header",
    [
        "id: onfile",
        '"id": !!str ONFILE',
        r'"i\x64": "\u006fnfile"',
        "links: {supersedes: [other, onfile]}",
        'links:\n  "super\\x73edes": "on\\\n    file"',
    ],
)
def test_an_excerpt_has_the_twin_or_successor_of_each_entry(large, monkeypatch, header):
    monkeypatch.setattr(cold, "MOST_FILES", 2)
    large.write(".brain/notes/unrelated.md", f"---\ntitle: Something else\n{header}\n---\n".encode("utf-16"))
    told = large.hook("PreToolUse", **READ_POOL)
    assert "[rule]" in told
    assert "[onfile]" not in told
    assert "The size is per process" not in large.listed()


def test_a_checkout_that_changes_every_file_retires_nothing_and_serves_no_old_text(large, monkeypatch):
    large.listed()
    assert "[utc]" in large.hook("UserPromptSubmit", prompt="Why does daylight saving repeat an hour?")
    assert "[onfile]" in large.hook("PreToolUse", **READ_POOL)
    monkeypatch.setattr(cold, "MOST_FILES", 2)
    with Index(api.open_project(large.root).places) as opened_before:
        assert len(opened_before.served()) == FILLERS + 3
        fill(large, "Changed")
        large.entry("onfile", "The size is per thread", paths=["src/pool.py"])
        large.entry("utc", "Daylight saving skips an hour too")
        told = large.hook("PreToolUse", **READ_POOL)
        assert "per thread" in told
        assert "no longer applies" not in told
        assert not is_whole(large)
        assert len(opened_before.served()) == FILLERS + 3
        assert len(opened_before.before(0)) >= FILLERS + 2
    assert "skips an hour" in large.hook("PreToolUse", **READ_POOL)


def test_a_checkout_that_removes_most_files_is_caught_up_with_in_batches_too(large, woken):
    large.listed()
    for file in (large.root / ".brain/gotchas").iterdir():
        file.unlink()
    told = large.hook("PreToolUse", **READ_POOL)
    assert "[rule]" in told
    assert "[onfile]" not in told
    assert woken == ["--index"]
    assert large.listed() == ["Write in the imperative"]


def test_an_index_of_another_version_is_replaced_in_the_same_way(large, woken):
    large.listed()
    with database(large) as db:
        db.execute("PRAGMA user_version = 19")
    assert "[rule]" in large.hook("SessionStart")
    assert woken == ["--index"]
    assert len(large.listed()) == FILLERS + 3


def test_every_check_refuses_before_it_is_indexed(large, monkeypatch):
    monkeypatch.setattr(cold, "MOST_FILES", 1)
    large.write(".brain/config.toml", 'enforce = ["edits"]\n')
    for number in range(4):
        large.entry(f"tool{number}", "Use the wrapper", forbid_command=f"tool{number} run")
        large.entry(f"call{number}", "Use the logger", check={"forbid": f"shout{number}"})
    write = {"file_path": "src/new.py", "content": "shout3()\n"}
    for tool, given, rule in (("Bash", {"command": "tool3 run"}, "tool3"), ("Write", write, "call3")):
        reply = hook(large, "claude", "PreToolUse", tool_name=tool, tool_input=given)["hookSpecificOutput"]
        assert reply["permissionDecision"] == "deny"
        assert rule in reply["permissionDecisionReason"]
    assert not is_whole(large)


def test_a_cold_hook_hides_no_rename_and_no_doubt_from_later_reads(large, monkeypatch):
    large.commit("Add", {"src/clock.py": "ZONE = 'UTC'\n"})
    large.entry("utc", "Daylight saving repeats an hour", paths=["src/clock.py"])
    large.write(".brain/config.toml", 'enforce_undone = ["edits"]\n')
    assert "[utc]" in large.hook("PreToolUse", tool_name="Read", tool_input={"file_path": "src/clock.py"})
    large.git("mv", "src/pool.py", "src/workers.py")
    large.git("rm", "src/clock.py")
    large.commit("Move one and remove another", {})
    monkeypatch.setattr(cold, "MOST_FILES", 1)
    monkeypatch.setattr("brain.recall.conversation._TICK_NS", 0)
    large.hook("PreToolUse", tool_name="Write", tool_input={"file_path": "src/new.py", "content": "x = 1\n"})
    assert not is_whole(large)
    large.listed("--limit", "1", "--kind", "convention")
    told = large.hook("PreToolUse", tool_name="Read", tool_input={"file_path": "src/workers.py"})
    assert "[onfile]" in told
    assert "[utc] may be out of date" in told


def test_where_no_index_can_be_kept_a_hook_answers_and_starts_no_worker(large, woken):
    (large.root / ".git/brain/index.db").unlink(missing_ok=True)
    (large.root / ".git/brain/index.db").mkdir(parents=True)
    assert "[onfile]" in large.hook("PreToolUse", **READ_POOL)
    assert woken == []
    assert len(large.listed()) == FILLERS + 3


def test_a_killed_process_loses_only_its_batch(large, monkeypatch):
    script = """
import itertools, os, signal
from brain import worker
from brain.store import entry_files, index_sync
index_sync.BATCH, parse, calls = 10, entry_files.parse, itertools.count(1)
entry_files.parse = lambda *args: os.kill(os.getpid(), signal.SIGKILL) if next(calls) == 27 else parse(*args)
worker.main("--index")
"""
    large.run(sys.executable, "-c", script, code=-signal.SIGKILL)
    assert indexed(large) == 20
    parsed = count_parses(monkeypatch)
    assert len(large.listed()) == FILLERS + 3
    assert len(parsed) == FILLERS + 3 - 20
    assert [entry["id"] for entry in large.json("search", "dayligth")["entries"]] == ["utc"]


def test_two_processes_that_take_turns_parse_no_file_twice(large, monkeypatch):
    places, parsed = api.open_project(large.root).places, count_parses(monkeypatch)
    large.hook("SessionStart")
    parsed.clear()

    def let_another_do_a_batch(_left):
        with database(large) as other, suppress(index_sync.Unfinished):
            index_sync.refresh(other, places, lambda _left: False)
        return True

    with database(large) as db:
        index_sync.refresh(db, places, let_another_do_a_batch)
    assert len(parsed) == len(set(parsed)) == FILLERS + 3 - 2
    assert len(large.listed()) == FILLERS + 3
