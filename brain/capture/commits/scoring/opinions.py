"""Asking the network. It is loaded only when there is something for it to read, as numpy is slow to import."""

import os

from brain.capture.commits.scoring.passages import Opinion, Passage, is_english


def of(passage: Passage) -> Opinion | None:
    """None for a passage in another language."""
    if not is_english(passage):
        return None
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for matrices this small, further threads only cost time
    from brain.capture.commits.scoring import network

    return network.shipped().read(passage)
