"""With a large memory, a copy of the process looks at the entry files. Reads still match them."""

import os
import sys

import pytest
from sandbox import titles

from brain import api, forks
from brain.store import early_scan, entry_files, stamps

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux makes copies"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


@pytest.fixture
def large(repo, monkeypatch):
    monkeypatch.setattr(early_scan, "_LARGE", 0)
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(forks, "are_safe", lambda: True)  # pytest has threads, which are idle
    repo.entry("pool", "Close the pool before forking")
    repo.brain("reindex")
    return repo


def found(repo):
    return titles(repo.json("search", "pool")["entries"])


def only_works_in(monkeypatch, *, copy):
    ours, scan_all = os.getpid(), entry_files.scan_all

    def scan(places):
        assert (os.getpid() != ours) == copy
        return scan_all(places)

    monkeypatch.setattr(entry_files, "scan_all", scan)


def test_unchanged_files_are_looked_at_by_the_copy_alone(large, monkeypatch):
    only_works_in(monkeypatch, copy=True)
    assert found(large) == ["Close the pool before forking"]
    assert "Close the pool" in large.context("--task", "close the pool before forking")


def test_an_edit_and_a_removal_are_seen(large):
    large.entry("pool", "Drain the pool before forking")
    assert found(large) == ["Drain the pool before forking"]
    next(large.root.glob(".brain/*/*pool.md")).unlink()
    assert found(large) == []


def test_a_copy_that_fails_changes_nothing(large, monkeypatch):
    only_works_in(monkeypatch, copy=False)
    assert found(large) == ["Close the pool before forking"]


def test_its_answer_serves_one_read(large):
    project = api.open_project(large.root)
    api.look_ahead(project)
    assert len(api.search(project, "pool").entries) == 1
    large.entry("size", "The pool's size is per process")
    assert len(api.search(project, "pool").entries) == 2
