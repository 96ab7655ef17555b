"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CHOOSING = "Checking the best against today's code"  # what `learn` does after reading


@contextmanager
def bar(label: str, then: str = "") -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how many are done, and of how many. `then` names the work that follows them.

    A bar is drawn by a thread. One with `then` appears at the first call, so that `learn` can copy its process before.
    """
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), "{task.fields[count]}", TimeElapsedColumn())
    shown = Progress(*columns, console=Console(stderr=True), transient=True)
    counted = shown.add_task(label, total=None, count="")
    following = shown.add_task(then, total=None, count="", visible=False)

    def advance(done: int, total: int) -> None:
        moved_on = bool(then) and done == total
        shown.update(counted, completed=done, total=total, count=f"{done:,} of {total:,}", visible=not moved_on)
        shown.update(following, visible=moved_on)
        shown.start()

    if not then:
        shown.start()
    try:
        yield advance
    finally:
        shown.stop()
