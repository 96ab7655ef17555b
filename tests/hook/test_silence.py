"""A hook that has nothing to say finds that out from the watchlist, and never stays silent for want of looking."""

import json
import sys
import time

import pytest
from sandbox import BRAIN, POOL, hook

from brain.hook import answers
from brain.store import stamps

CACHE = "def fetch(key):\n    return load(key)\n"
CACHED = "def fetch(key):\n    if key not in memo:\n        memo[key] = load(key)\n    return memo[key]\n"


class Agent:
    """Each call gives what the hook said, or None if it did not even load the library."""

    def __init__(self, clone, looks):
        self.clone, self.looks = clone, looks

    def call(self, tool, session="s", **arguments):
        time.sleep(0.01)  # a file's time may lag behind the clock by a tick
        self.looks.clear()
        said = hook(self.clone, "claude", "PreToolUse", session_id=session, tool_name=tool, tool_input=arguments)
        return json.dumps(said) if said else "" if self.looks else None

    def read(self, path="src/other.py", **options):
        return self.call("Read", file_path=str(self.clone.root / path), **options)

    def edit(self, new="B = 2", path="src/other.py"):
        return self.call("Edit", file_path=str(self.clone.root / path), old_string="B = 1", new_string=new)

    def run(self, command="ls -l"):
        return self.call("Bash", command=command)

    def settle(self):
        """The first call may hear news, and the second finds that there is no more."""
        self.read(), self.read()
        assert self.read() is None


@pytest.fixture
def agent(repo, monkeypatch):
    repo.commit("Add", {"src/other.py": "B = 1\n"})
    repo.entry("pool", "Close the pool before forking", paths=["src/pool.py"])
    repo.commit_all()
    looks, reply = [], answers.reply
    monkeypatch.setattr(answers, "reply", lambda *given: looks.append(1) or reply(*given))
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)  # or each step would have to wait two seconds
    agent = Agent(repo, looks)
    agent.settle()
    return agent


def test_calls_that_memory_does_not_speak_of_load_no_library(agent):
    assert agent.edit() is None
    assert agent.run("cd src && pytest -q | tail") is None
    assert agent.read(session="new") is None

    event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}}
    run = agent.clone.run(sys.executable, "-X", "importtime", *BRAIN[1:], "hook", "claude", stdin=json.dumps(event))
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert "brain.recall.silence" in imported
    assert not imported & {"brain.api", "dataclasses", "pathlib"}


def test_an_entry_is_told_once_and_then_costs_nothing(agent):
    assert "[pool]" in agent.read("src/pool.py")
    agent.settle()
    assert agent.read("src/pool.py") is None
    assert "[pool]" in agent.read("src/pool.py", session="new")

    agent.clone.hook("PreCompact")
    assert "[pool]" in agent.read("src/pool.py")


def test_each_change_to_memory_is_heard_at_the_next_call(agent):
    repo = agent.clone
    repo.entry("glob", "Keep modules short", kind="convention", paths=["src/oth*.py"])
    assert "[glob]" in agent.edit()
    agent.settle()
    repo.entry("glob", "Keep modules small", kind="convention", paths=["src/oth*.py"])
    assert "Keep modules small" in agent.run()
    agent.settle()
    (repo.root / ".brain/conventions/glob.md").unlink()
    assert "no longer applies" in agent.run()
    agent.settle()
    repo.brain("add", "Write plainly", "--kind", "convention", "--scope", "user", "--always")
    assert "Write plainly" in agent.read(session="first")
    assert "Write plainly" in agent.read(session="second")
    assert "Write plainly" in agent.read()
    agent.settle()
    repo.brain("claim", "src/other.py", "--session", "another")
    assert "claim" in agent.edit()


def test_rules_on_commands_and_code_arrive_and_deny(agent):
    repo = agent.clone
    repo.entry("push", "Never run `git push --force`", kind="convention")
    repo.entry("mock", "Never mock the database in tests", kind="convention")
    repo.entry("eval", "Keep it plain", kind="convention", check={"forbid": r"\bexecfile\b"})
    agent.settle()
    assert agent.run("git push") is None
    assert "[push]" in agent.run("git push --force")
    agent.settle()
    assert agent.edit("B = 3", "tests/test_a.py") is None
    assert "[mock]" in agent.edit("db = mock.Mock()", "tests/test_a.py")
    agent.settle()
    repo.brain("config", "enforce", "edits")
    agent.settle()
    assert "deny" in agent.edit("execfile(B)")


def test_a_ban_that_was_told_still_reminds(agent):
    agent.clone.entry("lock", "Never edit other.py by hand", kind="convention", paths=["src/other.py"])
    agent.clone.entry("push", "Never run `git push --force`", kind="convention", always=True)
    agent.settle()
    assert "reminder" in agent.edit()
    agent.settle()
    assert "reminder" in agent.run("git push --force")


def test_code_that_was_ruled_out_is_noticed_in_any_file(agent):
    repo = agent.clone
    repo.commit("Add", {"src/cache.py": CACHE})
    tried = repo.commit("Cache what is fetched", {"src/cache.py": CACHED})
    why = "The cache gave stale values, because other processes write the same keys."
    repo.commit(f'Revert "Cache what is fetched"\n\nThis reverts commit {tried}.\n\n{why}', {"src/cache.py": CACHE})
    repo.brain("extract-commit")
    repo.brain("approve", "--all")
    agent.settle()
    assert agent.edit() is None
    assert "comes back" in agent.edit(CACHED)


def test_an_entry_follows_its_file_and_another_worktree_has_its_own(agent):
    repo = agent.clone
    other = repo.worktree("other")
    other.entry("there", "Keep B small", paths=["src/other.py"])
    repo.git("mv", "src/pool.py", "src/moved.py")
    repo.commit_all(f"Move\n\n{POOL}")
    agent.settle()
    assert "[pool]" in agent.read("src/moved.py")
    agent.settle()
    assert "[there]" in agent.read(other.root / "src/other.py")


def test_a_damaged_list_is_made_again(agent):
    agent.clone.write(".git/brain/watchlist.json", "[1")
    assert agent.read() == ""
    assert agent.read() is None
