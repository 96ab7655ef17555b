"""Sharing work with a second process."""

import os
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
    assert list(second.share(partial(dict, a=1, b=2)).map(dict.get, "abcab")) == [1, 2, None, 1, 2]
    assert second.later(os.getpid)() != os.getpid()


def test_an_error_is_raised_here_and_the_rest_is_done_here(second):
    second.start()
    with pytest.raises(ValueError, match="'x'"):
        second.later(partial(int, "x"))()
    assert list(second.map(int, "123")) == [1, 2, 3]
    assert second.later(os.getpid)() == os.getpid()
