"""What was served, why and at what cost; and narrowing the entries that are served in vain."""

import json
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from brain import api
from brain.recall.bundle import tokens
from brain.views import status as views

BODY = "A forked child inherits the open sockets, so parent and child read each other's replies."
FILES = ["src/db/pool.py", "src/db/query.py", "src/web/page.py", "src/web/form.py", "docs/guide.md"]


@pytest.fixture
def repo(plain):
    plain.brain("init")
    plain.commit("Add code", dict.fromkeys(FILES, "SIZE = 1\n"))
    return plain


def serve(repo, session, verdict=None, *, task="", path=None):
    """Serve the entry `a` to a conversation, which then judges it."""
    project = api.open_project(repo.root, session=session)
    answer = api.conversation_start(project, task=task, paths=[path] if path else [])
    assert "a" in [entry.id for entry in answer.entries]
    return api.feedback(project, "a", verdict).candidates if verdict else []


def test_stats_and_the_journal_account_for_what_hooks_said(repo):
    repo.entry("rule", "Write British English", kind="convention", always=True)
    repo.entry("pool", "Close the pool before forking", BODY, paths=["src/db/pool.py"])
    repo.entry("long", "Escape every form field", "Browsers differ. " * 600, paths=["src/web/form.py"])
    for number in range(8):  # a smaller memory is served whole at the start
        repo.entry(f"other{number}", f"Another matter {number}", paths=["docs/guide.md"])
    repo.commit_all()
    said = [
        repo.hook("SessionStart", "dear"),
        repo.hook("PreToolUse", "dear", tool_name="Read", tool_input={"file_path": "src/db/pool.py"}),
        repo.context("--session", "dear", "--path", "src/web/form.py"),
    ]
    repo.hook("SessionStart", "cheap")
    repo.hook("SessionStart", "cheap too")

    cost = repo.json("stats")["cost"]
    assert cost["conversations"] == 3
    assert cost["worst_session"] == "dear"
    assert cost["worst"] + cost["always"] == sum(map(tokens, said))
    assert cost["median"] + cost["always"] == tokens(said[0])
    assert cost["moments"]["read"] == {"whole": 1, "by_title": 0, "tokens": tokens(said[1])}
    assert cost["moments"]["asked for"] == {"whole": 0, "by_title": 1, "tokens": tokens(said[2])}
    assert {one["id"] for one in cost["costliest"]} == {"pool", "long"}  # and not the `always` rule

    journal = repo.brain("journal", "--session", "dear").out
    assert "whole at the start, 11 tokens: it always applies" in journal
    assert "by title on request" in journal
    assert "whole with a read" in repo.brain("journal", "--entry", "pool").out
    screen = repo.brain("stats").out.splitlines()
    assert "          worst: brain journal --session dear" in screen
    assert len(screen) < 24
    assert max(map(len, screen)) <= 80


def test_a_prompt_is_not_kept_and_a_reason_is_redacted(repo):
    secret = "ghp_" + "a1B2" * 9
    repo.entry("a", "Close the pool before forking", BODY, paths=["src"])
    repo.entry("b", "Keep keys out of the tree", paths=[f"docs/{secret}"])
    repo.write(f"docs/{secret}", "")
    serve(repo, "s", task=f"close the pool before forking for Zanzibar with {secret}")
    kept = (repo.root / ".git/brain/conversations.db").read_bytes().lower()
    assert b"zanzibar" not in kept
    assert secret.lower().encode() not in kept
    repo.context("--session", "t", "--path", f"docs/{secret}")
    assert "docs/[REDACTED]" in repo.brain("journal", "--entry", "b").out
    assert secret.encode() not in (repo.root / ".git/brain/conversations.db").read_bytes()


def test_the_released_database_keeps_its_conversations_and_events(repo):
    repo.entry("a", "Close the pool before forking", BODY)
    seen = {"a": [api.show(api.open_project(repo.root), ["a"]).entries[0].digest, "a", "Close the pool before forking"]}
    known = {"asked": time.time_ns(), "seen": seen, "started": 0, "began": time.time(), "told": {}}
    with closing(sqlite3.connect(repo.root / ".git/brain/conversations.db")) as db, db:
        db.executescript("""
            CREATE TABLE conversations (session TEXT PRIMARY KEY, asked INTEGER, json TEXT);
            CREATE TABLE events (
                time REAL NOT NULL, what TEXT NOT NULL, id TEXT, title TEXT, detail TEXT, session TEXT
            );
            PRAGMA user_version = 3""")
        db.execute("INSERT INTO conversations VALUES ('old', ?, ?)", [known["asked"], json.dumps(known)])
        db.execute("INSERT INTO events VALUES (?, 'served', 'a', 'Close the pool', '', 'old')", [time.time()])
    assert "1× a Close the pool" in repo.brain("stats").out
    assert repo.json("conversation-start", "--session", "old", "--task", "close the pool")["action"] == "skip"
    serve(repo, "new", task="close the pool")
    assert [event["session"] for event in repo.json("journal", "--entry", "a")["events"]] == ["old", "new"]
    assert repo.json("stats")["cost"]["conversations"] == 1


WEB, DB = {"path": "src/web/page.py"}, {"path": "src/db/pool.py"}


@pytest.mark.parametrize(
    ("fields", "useful", "vain", "proposal", "after"),
    [
        ({"always": True}, None, {}, "drop `always`", {"always": False}),
        (
            {"triggers": ["ship it", "new worker"]},
            {"task": "a new worker"},
            {"task": "ship it"},
            'remove the trigger "ship it"',
            {"triggers": ["new worker"]},
        ),
        ({"paths": ["src"]}, DB, WEB, "narrow src to src/db", {"paths": ["src/db"]}),
        ({"paths": ["**/*.py"]}, DB, WEB, "narrow **/*.py to src/db/*.py", {"paths": ["src/db/*.py"]}),
        ({"paths": ["src"]}, DB, {"path": FILES[1]}, "narrow src to src/db/pool.py", {"paths": [FILES[0]]}),
        ({"paths": ["src/db", "src/web"]}, None, WEB, "remove the path src/web", {"paths": ["src/db"]}),
    ],
)
def test_an_entry_served_in_vain_is_narrowed_through_the_gate(repo, fields, useful, vain, proposal, after):
    repo.entry("a", "Close the pool before forking", BODY, **fields)
    serve(repo, "first", "helped" if useful else None, **(useful or vain))
    assert serve(repo, "second", "irrelevant", **vain) == []
    [candidate] = serve(repo, "third", "irrelevant", **vain)
    assert fields.items() <= repo.shown("a").items(), "it changed before approval"

    stats = api.stats(api.open_project(repo.root))
    [noisy] = stats.noisy
    assert noisy.proposal == proposal
    assert noisy.command == f"brain approve {candidate.id}"
    assert noisy.command in "\n".join(views.stats(stats))
    assert "brain approve" not in "\n".join(views.stats(stats, for_agent=True))

    repo.brain("approve", candidate.id)
    assert after.items() <= repo.shown("a").items()
    assert repo.json("stats")["noisy"] == []


def test_without_a_candidate_stats_gives_a_command_that_works(repo):
    repo.entry("a", "Close the pool before forking", BODY, paths=["src"])
    serve(repo, "first", "irrelevant", **WEB)
    serve(repo, "second", "irrelevant", **WEB)
    assert repo.json("stats")["noisy"] == []  # twice is not often
    serve(repo, "third", **DB)
    assert repo.json("stats")["noisy"][0]["command"] == "brain edit a --remove src --path FILE"

    repo.brain("feedback", "a", "helped")  # outside any conversation, so it is about the last serving
    [noisy] = repo.json("stats")["noisy"]
    assert repo.queue() == []
    repo.brain(*shlex.split(noisy["command"])[1:])
    assert repo.shown("a")["paths"] == ["src/db"]


@pytest.mark.parametrize(
    ("fields", "command"),
    [
        ({}, "brain retire a --reason irrelevant"),
        ({"paths": ["src/db/pool.py"]}, "brain edit a"),
        ({"state": "open"}, "brain edit a --state fixed"),
    ],
)
def test_an_entry_that_its_words_bring_in_vain_is_left_to_a_person(repo, fields, command):
    repo.entry("a", "Close the pool before forking", BODY, **fields)
    for session in "xyz":
        assert serve(repo, session, "irrelevant", task="close the pool") == []
    assert repo.json("stats")["noisy"][0]["command"] == command


def test_a_dismissed_narrowing_is_not_proposed_again(repo):
    repo.entry("a", "Close the pool before forking", always=True)
    [candidate] = [one for session in "xyz" for one in serve(repo, session, "irrelevant")]
    repo.brain("dismiss", candidate.id)
    assert serve(repo, "later", "irrelevant") == []
    assert "--no-always" not in repo.brain("stats").out


def test_stats_says_where_the_rest_of_the_entries_to_narrow_are(repo):
    repo.entry("a", "Close the pool before forking", always=True)
    for session in "xyz":
        serve(repo, session, "irrelevant")
    stats = api.stats(api.open_project(repo.root))
    screen = "\n".join(views.stats(replace(stats, noisy=stats.noisy * 5)))
    assert screen.count("drop `always`") == 3
    assert "and 2 more, with their proposals, in `brain stats --format json`" in screen


def test_the_benchmark_replays_both_hosts_in_this_repository(repo, tmp_path):
    repo.entry("pool", "Close the pool before forking", BODY, paths=["src/db/pool.py"])
    for number in range(8):
        repo.entry(f"other{number}", f"Another matter {number}", paths=["docs/guide.md"])
    read = {"type": "tool_use", "id": "1", "name": "Read", "input": {"file_path": "/far/away/src/db/pool.py"}}
    called = {"type": "assistant", "cwd": "/far/away/src", "message": {"content": [read]}}
    patch = "*** Begin Patch\n*** Update File: src/db/pool.py\n@@\n-SIZE = 1\n+SIZE = 2\n*** End Patch"
    transcripts = {
        "claude": [
            {"type": "user", "cwd": "/far/away", "message": {"content": "hello"}},
            *(called, called, {"type": "system", "subtype": "compact_boundary"}, called),
        ],
        "codex": [
            {"type": "session_meta", "payload": {"cwd": "/else/where"}},
            {"type": "event_msg", "payload": {"type": "user_message", "message": "hello"}},
            {"type": "response_item", "payload": {"type": "custom_tool_call", "name": "apply_patch", "input": patch}},
        ],
    }
    (tmp_path / "transcripts").mkdir()
    for name, rows in transcripts.items():
        (tmp_path / f"transcripts/{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    script = Path(__file__).parents[2] / "scripts/benchmarks/conversations.py"
    command = [sys.executable, script, repo.root, tmp_path / "transcripts", "-v", "--least", "1"]
    printed = subprocess.check_output(command, text=True)
    assert "2 conversations (1 claude, 1 codex)" in printed
    of_claude, of_codex = printed.split("codex (codex)")
    assert of_claude.count("[pool]") == 2  # once, and again after compaction
    assert of_codex.count("[pool]") == 1
    assert repo.json("stats")["cost"] is None
