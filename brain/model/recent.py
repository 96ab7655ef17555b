"""A cache for things of very different sizes, such as files, where a limit on their number would not limit memory."""

from collections.abc import Callable
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Keeps the values that were last asked for, as long as their sizes add up to `room` at most."""

    def __init__(self, make: Callable[[Key], Value], size_of: Callable[[Value], int], room: int) -> None:
        self._make = make
        self._size_of = size_of
        self._room = room  # what is left of it
        self._kept: dict[Key, Value] = {}  # the latest last

    def __call__(self, key: Key) -> Value:
        if key in self._kept:
            value = self._kept.pop(key)
        else:
            value = self._make(key)
            self._room -= self._size_of(value)
        while self._room < 0 and self._kept:  # the latest stays, however large it is
            self._room += self._size_of(self._kept.pop(next(iter(self._kept))))
        self._kept[key] = value
        return value
