"""Sharing work with a second process."""

import os
import time
from functools import partial

import pytest

from brain.capture.second_process import SecondProcess


@pytest.fixture
def second(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with SecondProcess() as second:
        yield second


def test_work_is_shared_and_answered_in_order(second, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")  # a repository's files are not imported
    monkeypatch.chdir(tmp_path)
    second.start()
    assert list(second.map(str.upper, "abcdefg")) == list("ABCDEFG")
    shared = second.share(partial(dict, a=1, b=2))
    assert list(shared.map(dict.get, "abcab")) == [1, 2, None, 1, 2]
    assert shared.later(dict.pop, "a")() == 1
    assert "a" in shared.own  # it left the other process's
    assert second.later(os.getpid)() != os.getpid()


def test_work_does_not_wait_for_a_process_that_is_busy(second):
    second.start()
    second.later(partial(time.sleep, 600))
    assert list(second.map(str.upper, "abcdefg")) == list("ABCDEFG")


def test_an_error_is_raised_here_and_the_rest_is_done_here(second):
    second.start()
    with pytest.raises(ValueError, match="'x'"):
        second.later(partial(int, "x"))()
    assert list(second.map(int, "123")) == [1, 2, 3]
    assert second.later(os.getpid)() == os.getpid()
