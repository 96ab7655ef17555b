"""Asking the networks. They are loaded only when there is something for them to read, as numpy is slow to import."""

import os
from types import ModuleType

from brain.capture.commits.scoring.passages import Opinion, Passage, is_english


def of(passage: Passage) -> Opinion | None:
    """None for a passage in another language."""
    return _networks().shipped().read(passage) if is_english(passage) else None


def worth_of(message: Passage) -> float | None:
    """The judge's log-odds that a commit's message holds a lesson. None for one in another language."""
    return _networks().judge().read(message).worth if is_english(message) else None


def _networks() -> ModuleType:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for matrices this small, further threads only cost time
    from brain.capture.commits.scoring import network

    return network
