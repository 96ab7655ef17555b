"""Sharing work with a second process."""

import os
import select
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from brain import forks
from brain.capture import second_process
from brain.capture.second_process import SecondProcess

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(params=["a copy", "a new process"])
def second(request, monkeypatch):
    if request.param == "a copy" and sys.platform != "linux":
        pytest.skip("only Linux makes copies")
    monkeypatch.setattr(forks, "are_safe", lambda: request.param == "a copy")  # pytest has threads, which are idle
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


def test_work_goes_on_meanwhile(second):
    assert second.meanwhile(os.getpid).is_done  # as it has not started
    second.start()
    assert second.meanwhile(os.getpid).answer() != os.getpid()
    assert not second.meanwhile(partial(time.sleep, 600)).is_done


def test_work_that_the_second_process_failed_at_is_done_here_once(second):
    second.start()
    second.meanwhile(partial(os._exit, 1))
    task = second.meanwhile(list)
    assert task.answer() is task.answer()


def test_batches_shrink_and_leave_nothing_out():
    found = list(second_process.shrinking_batches(range(100), 8))
    assert [item for batch in found for item in batch] == list(range(100))
    assert [len(batch) for batch in found[:5]] == [20, 16, 12, 10, 8]


def test_an_error_is_raised_here_and_the_rest_is_done_here(second):
    second.start()
    with pytest.raises(ValueError, match="'x'"):
        second.later(partial(int, "x"))()
    assert list(second.map(int, "123")) == [1, 2, 3]
    assert second.later(os.getpid)() == os.getpid()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux makes copies")
def test_a_copy_ends_with_a_process_that_is_killed_and_repeats_none_of_its_output():
    program = """
import os, signal
from brain.capture.second_process import SecondProcess
from brain import forks
os.cpu_count = lambda: 2
print("safe:", forks.are_safe())
second = SecondProcess()
second.start()
print(second.later(os.getpid)(), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60).stdout
    safe, copy = said.splitlines()
    assert safe == "safe: True"
    with suppress(ProcessLookupError), open(os.pidfd_open(int(copy))) as ended:
        assert select.select([ended], [], [], 60)[0]


def test_a_process_with_another_thread_is_not_copied():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(forks.are_safe).result() is False
