"""What was decided under release 0.2.0 holds, though the network now cuts other words from the same sources."""

import pytest

from brain.capture.pull_requests import rulings
from brain.capture.pull_requests.discussion import Comment, PullRequest, Thread

LONG = """\
Write the export to a temporary file first

## Background

The nightly export used to open its target directly. Customers read that file from a network share as soon as it
appears. The share's client caches a file's size when it first sees it, so a reader that came early got a truncated
report. Nothing failed on our side, and the logs showed a complete export.

## Changes

We now write to a temporary file in the same folder and rename it. The folder must be the same, because a rename across
file systems is a copy. The temporary name starts with a dot, so the customers' importers skip it. The file is
flushed before the rename, since a crash would otherwise leave an empty report. Old temporary files are deleted at the
start of each run, as nobody else knows that they are there. The progress bar has moved to its own module. The export's
tests no longer need a real share, and run in half the time.
"""
RUNS_ON = """\
Close the idle sockets of the pool before the supervisor
forks a worker.

A forked child inherits the open sockets, so parent and child silently read each other's replies.
"""
REMARKS = [
    ("reviewer", "We don't import the settings here on purpose, since the parser also runs in the sandbox."),
    ("maintainer", "Our convention is to pass limits in as arguments."),
]

# The files with which that release shared the dismissal of each message's candidate: the id, and a hash of the words.
RELEASED = [
    pytest.param(LONG, "zwrv538a-s79s1dja", id="long"),
    pytest.param(RUNS_ON, "qes03vhb-tatbfxmw", id="runs on"),
]


@pytest.mark.parametrize(("message", "fingerprint"), RELEASED)
def test_a_shared_dismissal_holds(repo, message, fingerprint):
    repo.commit(message)
    [today] = repo.json("learn", "--dry-run")["candidates"]
    assert not fingerprint.startswith(today["id"])
    repo.write(f".brain/dismissed/{fingerprint}", "")
    assert repo.json("learn")["candidates"] == []
    assert repo.json("extract-commit")["candidates"] == []


def test_a_ruling_is_also_known_by_the_remark_that_it_quoted():
    comments = [Comment(who, "member", text, f"https://example.org/1#{n}") for n, (who, text) in enumerate(REMARKS)]
    [candidate] = rulings.proposals([PullRequest(1, "", "merged", threads=[Thread(comments, "src/parser.py")])])
    assert candidate.quote == REMARKS[1][1]
    assert candidate.former_quotes == [REMARKS[0][1]]
