"""A large memory is listed by a copy of the process, while the library loads."""

import json
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux makes copies")

# Any memory counts as large here, and each folder that the command lists for itself is named on standard error.
PROGRAM = """
import os, sys
from brain.cli.main import run
from brain.store import listing

os.cpu_count, listing._LARGE, read, command = lambda: 2, 0, listing._read, os.getpid()

def named(path):
    if os.getpid() != command:
        {in_the_copy}
    found = read(path)
    print("listed", os.path.basename(path), file=sys.stderr)
    return found

listing._read = named
run()
"""


def run(repo, *args, in_the_copy="return read(path)", stdin=""):
    return repo.run(sys.executable, "-P", "-c", PROGRAM.format(in_the_copy=in_the_copy), *args, stdin=stdin)


@pytest.fixture
def indexed(repo, monkeypatch):
    monkeypatch.setattr("brain.store.stamps._SETTLED_NS", 0)  # so that the index trusts the file's status
    repo.entry("pool", "Close the pool before forking", paths=["src/pool.py"], always=True)
    repo.write("src/pool.py", "x = 1\n")
    repo.brain("list")
    return repo


@pytest.mark.parametrize("command", [["search", "pool"], ["conversation-start", "--task=fork the pool"]])
def test_the_command_does_not_list_it_again(indexed, command):
    result = run(indexed, *command)
    assert "Close the pool" in result.out
    assert "listed gotchas" not in result.err


def test_a_hook_does_the_same(indexed):
    event = {"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(indexed.root)}
    result = run(indexed, "hook", "claude", stdin=json.dumps(event))
    assert "Close the pool" in result.out
    assert "listed gotchas" not in result.err


def test_an_edit_is_seen(indexed):
    indexed.entry("pool", "Drain the pool before forking")
    assert "Drain the pool" in run(indexed, "search", "pool").out


def test_if_the_copy_fails_the_command_lists_it(indexed):
    result = run(indexed, "search", "pool", in_the_copy="raise MemoryError")
    assert "Close the pool" in result.out
    assert "listed gotchas" in result.err
    assert "MemoryError" not in result.err
