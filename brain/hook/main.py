"""`brain hook HOST [EVENT]`. Whatever goes wrong, it says nothing and exits 0: a host must never be held up."""

import json
import sys
from contextlib import suppress

from brain.hook import events
from brain.hook.events import Event
from brain.hosts.host import Reply
from brain.model.errors import BrainError
from brain.recall import silence

_MAX_INPUT = 20_000_000  # bytes


def run(host: str, name: str = "") -> None:
    """Answer one event from an agent host. The hooks that `brain setup` installs run this.

    It reads the event as JSON on standard input. HOST is the host's name, such as claude, and NAME is the event's.
    """
    reply = _silence(events.read(host, name, {}))
    try:
        event = events.read(host, name, _fields())
        reply = _silence(event)
        if _calls_for_work(event) and not _is_of_no_concern(event):
            _prepare(event)
            from brain.hook import answers  # it loads the library, which is most of a hook's time

            reply = answers.reply(event, host)
    except (BrainError, OSError):
        pass  # brain is not set up here, or the fault is one that `brain doctor` reports
    except Exception as error:
        from brain import api

        api.log_failure(error)
    if reply != "":
        with suppress(OSError):
            # JSON is kept to ASCII, which no shell between us and the host can garble.
            print(reply if isinstance(reply, str) else json.dumps(reply))


def _prepare(event: Event) -> None:
    """Save time on the long way."""
    from brain import stand_ins
    from brain.store import listing

    if not event.commit_command:  # after which memory may change
        listing.start_early(event.folders[0])
    stand_ins.load_standard_modules()


def _fields() -> dict[str, object]:
    given = sys.stdin.buffer.read(_MAX_INPUT) if sys.stdin else b""
    try:
        fields = json.loads(given.decode("utf-8-sig", errors="replace"))  # PowerShell puts a byte order mark first
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _silence(event: Event) -> Reply:
    return event.hooks.reply(event.name, event.moment, "")


def _is_of_no_concern(event: Event) -> bool:
    """Most tool calls touch nothing that memory speaks of, and that can be told without loading the library."""
    is_tool_call = event.moment in ("guard", "before tool", "after tool")
    return is_tool_call and not event.commit_command and silence.is_certain(event.folders, event.session, event.use)


def _calls_for_work(event: Event) -> bool:
    if event.moment == "guard":
        return bool(event.use.command) or any(file.edits for file in event.use.files)
    if event.moment in ("before tool", "after tool"):
        return bool(event.use.files or event.use.command or event.commit_command)
    if event.moment == "prompt" and not event.prompt.strip():
        return False
    return bool(event.moment and event.session)
