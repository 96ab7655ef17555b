"""Sharing long work with a second Python process, so that it uses two cores. The answers are the same without one.

`multiprocessing` would import from the current folder, which is someone's repository, and would run the script of a
program that uses our library a second time. So the process is started plainly, and is sent pickles through a pipe.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any, Generic, Self, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Tool = TypeVar("Tool")

_BACKLOG = 2  # items that the second process is given at once, so that it does not wait for the next
_NEW_OBJECTS = 50_000  # between two searches for garbage, as on the command line


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


@dataclass
class _Task(Generic[Answer]):
    """Work that the second process was asked to do."""

    asked: Future[Answer]
    here: Callable[[], Answer]  # the same work, for this process

    def answer(self) -> Answer:
        # The second process ends at any error. If the work is at fault, this raises that error with its traceback.
        return self.here() if self.asked.exception() else self.asked.result()


class SecondProcess:
    """Until it is started, and if it fails, all the work is done in this process."""

    def __init__(self) -> None:
        self._process: Any = None
        # One thread writes and another reads, so that neither process waits on a full pipe.
        self._writer, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._unanswered: list[Future[Any]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._writer.shutdown()
            self._reader.shutdown()
            with suppress(OSError), self._process:  # this closes its pipes, in which something may be left to write
                pass

    def start(self) -> None:
        """Its imports take about half a second, so this pays only for longer work."""
        if not self._process and (os.cpu_count() or 1) > 1:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # so that it runs the same code
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )

    def later(self, work: Callable[[], Answer]) -> Callable[[], Answer]:
        """Hand over some work, and return a function that waits for its answer."""
        return _Task(self._ask(work), work).answer if self._process else work

    def map(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """The answer for each item, in order. Some items may be worked on before their answers are asked for."""
        return self._divided(work, work, items)

    def share(self, make: Callable[[], Tool]) -> "Shared[Tool]":
        """Make a tool in each process, for work that keeps what it has read. It replaces any earlier one."""
        self.later(partial(_make_tool, make))
        return Shared(make(), self)

    def _divided(
        self, here: Callable[[Item], Answer], there: Callable[[Item], Answer], items: Iterable[Item]
    ) -> Iterator[Answer]:
        """Give an item to the second process if that is short of work, and otherwise do it here."""
        tasks: deque[_Task[Answer]] = deque()
        for item in items:
            self._unanswered = [asked for asked in self._unanswered if not asked.done()]
            if self._process and len(self._unanswered) < _BACKLOG:
                answer = self._ask(partial(there, item))
            else:
                answer = Future()
                answer.set_result(here(item))
            tasks.append(_Task(answer, partial(here, item)))
            while tasks and tasks[0].asked.done():
                yield tasks.popleft().answer()
        for task in tasks:
            yield task.answer()

    def _ask(self, work: Callable[[], Answer]) -> Future[Answer]:
        self._writer.submit(_send, pickle.dumps(work), self._process.stdin)
        asked = self._reader.submit(pickle.load, self._process.stdout)
        self._unanswered.append(asked)
        return asked


@dataclass
class Shared(Generic[Tool]):
    own: Tool  # this process's
    second: SecondProcess

    def map(self, method: Callable[[Tool, Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """Like `SecondProcess.map`, for a method of the tool."""
        return self.second._divided(partial(method, self.own), partial(_use_tool, method), items)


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


if __name__ == "__main__":
    gc.set_threshold(_NEW_OBJECTS)
    with suppress(EOFError):  # the pipe closes when the first process ends, however that happens
        while True:
            _send(pickle.dumps(pickle.load(sys.stdin.buffer)()), sys.stdout.buffer)
