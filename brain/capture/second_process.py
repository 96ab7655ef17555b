"""Sharing long work with a second Python process, so that it uses two cores. The answers are the same without one.

`multiprocessing` would import from the current folder, which is someone's repository, and would run the script of a
program that uses our library a second time. So the process is a copy of this one where that is safe, and else is
started plainly. Either way it is sent pickles through a pipe.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any, Generic, Self, TypeVar

from brain import forks

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Tool = TypeVar("Tool")

_BACKLOG = 3  # items that are kept waiting for the second process, so that it does not run out
# Seconds for which a busy thread may keep Python from the one that feeds the second process. The default is 0.005.
_SWITCH_INTERVAL = 0.0005
_NEW_OBJECTS = 50_000  # between two searches for garbage, as on the command line


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def shrinking_batches(items: Sequence[Item], least: int) -> Iterator[Sequence[Item]]:
    """Long ones first, as each has a fixed cost, and short ones last, so that both processes end together."""
    while items:
        size = max(least, len(items) // 5)
        yield items[:size]
        items = items[size:]


@dataclass
class Task(Generic[Answer]):
    """Work that the second process was asked to do."""

    asked: Future[Answer]
    here: Callable[[], Answer]  # the same work, for this process

    @property
    def is_waiting(self) -> bool:
        return not self.asked.running() and not self.asked.done()

    @property
    def is_done(self) -> bool:
        return self.asked.done()

    def take_back(self) -> None:
        """Do it here, unless the second process has begun it."""
        if self.asked.cancel():
            self._do_here()

    def answer(self) -> Answer:
        # The second process ends at any error. If the work is at fault, this raises that error with its traceback.
        if self.asked.exception():
            self._do_here()
        return self.asked.result()

    def _do_here(self) -> None:
        done: Future[Answer] = Future()
        done.set_result(self.here())
        self.asked = done


class _Copy:
    """A copy of this process that serves it, with the parts of `subprocess.Popen` that we use."""

    def __init__(self) -> None:
        (tasks, to_copy), (from_copy, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(to_copy, "wb"), os.fdopen(from_copy, "rb")
        with open(tasks, "rb") as given, open(answers, "wb") as sent:
            self._id = forks.start(partial(self._serve, given, sent))

    def _serve(self, tasks: IO[bytes], answers: IO[bytes]) -> None:
        self.stdin.close()  # or the pipe would stay open after the first process has gone
        self.stdout.close()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        _serve(tasks, answers)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._id, signal.SIGKILL)

    def wait(self) -> None:
        forks.wait_for(self._id)


def _new_process() -> "subprocess.Popen[bytes]":
    """Its imports take about half a second."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # so that it runs the same code
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


class SecondProcess:
    """Until it is started, and if it fails, all the work is done in this process."""

    def __init__(self) -> None:
        self._process: Any = None
        self._feeder = ThreadPoolExecutor(1)  # gives the process one task at a time, and waits for its answer
        self._switch_interval = sys.getswitchinterval()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._feeder.shutdown(cancel_futures=True)
            sys.setswitchinterval(self._switch_interval)
            self._process.stdout.close()
            with suppress(OSError):  # something may be left to write
                self._process.stdin.close()
            self._process.wait()
            gc.unfreeze()

    def start(self) -> None:
        """This pays only for longer work. No database may be open, and no lock held."""
        if not self._process and (os.cpu_count() or 1) > 1:
            gc.freeze()  # a search for garbage writes to every object, and the two could then share none
            self._process = _Copy() if forks.are_safe() else _new_process()
            sys.setswitchinterval(_SWITCH_INTERVAL)

    def later(self, work: Callable[[], Answer]) -> Callable[[], Answer]:
        """Hand over some work, and return a function that waits for its answer."""
        return self._promised(work, work)

    def meanwhile(self, work: Callable[[], Answer]) -> Task[Answer]:
        """Like `later`, for a caller that has other work until it is done. Without a second process it is done now."""
        task = Task(self._ask(work) if self._process else Future(), work)
        if not self._process:
            task.take_back()
        return task

    def map(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """The answer for each item, in order. Some items may be worked on before their answers are asked for."""
        return self._divided(work, work, items)

    def share(self, make: Callable[[], Tool]) -> "Shared[Tool]":
        """Make a tool in each process, for work that keeps what it has read. It replaces any earlier one."""
        self.later(partial(_make_tool, make))
        return Shared(make(), self)

    def _promised(self, here: Callable[[], Answer], there: Callable[[], Answer]) -> Callable[[], Answer]:
        return Task(self._ask(there), here).answer if self._process else here

    def _divided(
        self, here: Callable[[Item], Answer], there: Callable[[Item], Answer], items: Iterable[Item]
    ) -> Iterator[Answer]:
        """Each item waits for the second process, and is done here if too many wait, or if nothing else is left."""
        if not self._process:
            yield from map(here, items)
            return
        tasks: deque[Task[Answer]] = deque()
        try:
            for item in items:
                tasks.append(Task(self._ask(partial(there, item)), partial(here, item)))
                waiting = [task for task in tasks if task.is_waiting]
                if len(waiting) > _BACKLOG:
                    waiting[0].take_back()
                while tasks and tasks[0].is_done:
                    yield tasks.popleft().answer()
            while tasks:
                for task in tasks:
                    if not tasks[0].is_done:
                        task.take_back()
                yield tasks.popleft().answer()
        finally:  # the caller may not want all the answers
            for task in tasks:
                task.asked.cancel()

    def _ask(self, work: Callable[[], Answer]) -> Future[Answer]:
        def exchange() -> Any:
            _send(pickle.dumps(work), self._process.stdin)
            return pickle.load(self._process.stdout)

        return self._feeder.submit(exchange)


@dataclass
class Shared(Generic[Tool]):
    own: Tool  # this process's
    second: SecondProcess

    def map(self, method: Callable[[Tool, Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """Like `SecondProcess.map`, for a method of the tool."""
        return self.second._divided(partial(method, self.own), partial(_use_tool, method), items)

    def later(self, method: Callable[[Tool, Item], Answer], item: Item) -> Callable[[], Answer]:
        """Like `SecondProcess.later`, for a method of the tool."""
        return self.second._promised(partial(method, self.own, item), partial(_use_tool, method, item))


def _send(pickled: bytes, pipe: IO[bytes]) -> None:
    pipe.write(pickled)
    pipe.flush()


# What follows runs in the second process.

_tool: Any = None


def _make_tool(make: Callable[[], Any]) -> None:
    global _tool
    _tool = make()


def _use_tool(method: Callable[[Any, Item], Answer], item: Item) -> Answer:
    return method(_tool, item)


def _serve(tasks: IO[bytes], answers: IO[bytes]) -> None:
    gc.set_threshold(_NEW_OBJECTS)
    with suppress(EOFError):  # the pipe closes when the first process ends, however that happens
        while True:
            _send(pickle.dumps(pickle.load(tasks)()), answers)


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
