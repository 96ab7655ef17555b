"""Reading single keys.

The terminal stays in one mode for the whole review, so keys typed ahead are neither echoed nor dropped.
`typer.getchar` changes mode for each key, and discards them.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import typer


@contextmanager
def _mode(*, lines: bool) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import termios

    # In these lists, item 3 holds the local modes and item 6 the control characters.
    before, wanted = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    flags = termios.ICANON | termios.ECHO
    wanted[3] = wanted[3] | flags if lines else wanted[3] & ~flags
    if not lines:
        wanted[6][termios.VMIN], wanted[6][termios.VTIME] = 1, 0
    termios.tcsetattr(sys.stdin, termios.TCSANOW, wanted)
    try:
        yield
    finally:
        # Keys that are left over at the end must not reach the shell.
        termios.tcsetattr(sys.stdin, termios.TCSANOW if lines else termios.TCSAFLUSH, before)


def single_keys() -> AbstractContextManager[None]:
    return _mode(lines=False)


def whole_lines() -> AbstractContextManager[None]:
    """The usual mode again, for an editor or a question."""
    return _mode(lines=True)


def is_idle(seconds: float) -> bool:
    """Whether no key comes within this time. Windows cannot wait for one without reading it, so there it is false."""
    if sys.platform == "win32":
        return False
    import select

    return not select.select([sys.stdin], [], [], seconds)[0]


def read_key() -> str:
    """One key. An arrow key's sequence comes whole, so that the `A` in it approves nothing."""
    if sys.platform == "win32":
        return typer.getchar()
    import select

    key = os.read(sys.stdin.fileno(), 1)
    if key in (b"", b"\x04"):  # the terminal has closed, or Ctrl-D
        raise EOFError
    while key.startswith(b"\x1b") and select.select([sys.stdin], [], [], 0.02)[0]:
        key += os.read(sys.stdin.fileno(), 1)
        if len(key) > 2 and key[-1] >= 0x40:  # the last byte of an escape sequence
            break
    return key.decode(errors="replace")
