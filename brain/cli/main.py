"""The entry point. A hook runs for every tool call of an agent, so it starts before anything else is imported."""

import errno
import gc
import io
import os
import sys
from contextlib import suppress
from itertools import pairwise
from typing import NoReturn

from brain.model.errors import BrainError
from brain.model.text import repair

_WARM_READS = ("hook", "conversation-start", "search", "check")
_NEW_OBJECTS = 50_000  # between two searches for garbage; Python's own figure is 700


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Programs expect UTF-8. Only a terminal that says it wants something else gets that.
            wanted = stream.encoding if stream.isatty() and stream.encoding != "ascii" else "utf-8"
            stream.reconfigure(encoding=wanted, errors="replace")
    argv = sys.argv[1:]
    command = next(iter(argv), "")
    if command in _WARM_READS:
        gc.disable()  # it is over before its garbage matters
    else:
        # Imports make many objects and little garbage, and Python would look through them again and again.
        gc.set_threshold(_NEW_OBJECTS)
    if command in ("conversation-start", "search"):
        from brain.store import listing

        listing.start_early(".")
    if command != "hook":  # most hooks end before they need these
        from brain import stand_ins

        stand_ins.load_standard_modules()
    code = main(argv)
    if command not in (*_WARM_READS, "status", "review"):
        gc.freeze()  # nor need it look once more on the way out
        sys.exit(code)
    # These leave nothing open, and tidying up would be a tenth of their time.
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(code)


def _is_hook(argv: list[str]) -> bool:
    return len(argv) > 1 and argv[0] == "hook" and not any(word.startswith("-") for word in argv)


def main(argv: list[str]) -> int:
    """Run one command, and return its exit code."""
    argv = [repair(word) for word in argv]
    if _is_hook(argv):
        from brain.hook import main as hook

        # Windows' `cmd` does not end a command at `;`, so `; exit 0` comes to us as arguments.
        hook.run(*" ".join(argv[1:]).partition(";")[0].split()[:2] or [""])
        return 0
    from brain.cli import fast, output

    as_json = "--format=json" in argv or ("--format", "json") in pairwise(argv)
    try:
        if not fast.run(argv):
            from brain.cli import app

            app.run(argv, as_json=as_json)
        sys.stdout.flush()
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else int(done.code is not None)
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename:
            return 0  # this is how Windows reports a closed pipe
        explained = _explain(error)
        output.fail(explained, as_json=as_json)
        return explained.exit_code
    return 0


def _explain(error: Exception) -> BrainError:
    """Any error as one that a user can read. The traceback of an unexpected one goes to the log."""
    if isinstance(error, BrainError):
        return error
    if isinstance(error, OSError):
        return BrainError(f"{error.filename or 'A file'}: {error.strerror}.", "Check permissions and the free space.")
    from brain import api
    from brain.model.secrets import redact

    log = api.log_failure(error)
    details = f" The details are in {log}." if log else ""
    return BrainError(redact(f"Unexpected {type(error).__name__}: {error}"), f"This is a bug in brain.{details}")
