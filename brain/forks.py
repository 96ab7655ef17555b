"""Copying this process. The copy has all that was imported, so it starts at once and shares most of the memory."""

import os
from collections.abc import Callable
from contextlib import suppress


def are_safe() -> bool:
    """Only a process with one thread is copied, as another may hold a lock that the copy needs. Only Linux tells."""
    try:
        return len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def start(work: Callable[[], object]) -> int:
    """Do some work in a copy, and return the copy's id. It ends silently, whatever happens.

    The copy must not use a database that is open here, nor be made while a lock is held.
    """
    if copy := os.fork():
        return copy
    try:
        work()
    finally:
        os._exit(0)


def wait_for(copy: int) -> None:
    with suppress(ChildProcessError):  # whoever started us may have had the system clear children away
        os.waitpid(copy, 0)
