"""Changes to memory as Markdown, for whoever reviews a branch. An entry's words cannot format, link or mention."""

import re
from collections.abc import Iterator

from brain import api
from brain.model.entry import differences
from brain.model.text import counted, one_line, shorten

_MOST = 50_000  # characters; GitHub refuses a comment of over 65,536


def _plain(text: str) -> str:
    escaped = re.sub(r"[\\`*_{}\[\]()<>#+!|~&$-]", r"\\\g<0>", one_line(text))
    # A backslash stops neither a mention nor an automatic link. A code span stops both.
    return re.sub(r"\S*(?:@\w|://|www\.|#\d)\S*", lambda word: _code(re.sub(r"\\(.)", r"\1", word[0])), escaped)


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {one_line(text)} {fence}" if "`" in text else f"`{one_line(text)}`"


def _value(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name} {', '.join(one) if isinstance(one, list) else one}" for name, one in value.items()]
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return _plain(shorten(text, 400)) if value not in (None, "", []) else "none"


def _item(entry: "api.Entry", old: "api.Entry | None", *, whole: bool) -> Iterator[str]:
    yield f"- **{_plain(entry.title)}** ({_plain(entry.sort)}, {_code(entry.label or entry.id)})"
    if old:
        changed = [name for name in differences(old, entry) if name not in ("anchors", "source")]
        yield from (f"  - {name}: {_value(getattr(old, name))} → {_value(getattr(entry, name))}" for name in changed)
        yield from ["  - confirmed against the code or its source"] * (not changed)
    elif whole:
        yield from [f"  - {_plain(shorten(entry.detail, 600))}"] * bool(entry.detail)
        yield from [f"  - on {', '.join(map(_code, [*entry.paths, *entry.symbols][:10]))}"] * bool(
            entry.paths or entry.symbols
        )
        yield from ["  - **served for every task**"] * entry.always
        yield from (
            f"  - {name}: {_value(getattr(entry, name))}" for name in ("check", "links") if getattr(entry, name)
        )
    if entry.why_changed and (whole or old) and entry.why_changed != (old and old.why_changed):
        yield f"  - because: {_plain(entry.why_changed)}"


def summary(found: "api.Diff") -> Iterator[str]:
    parts = {
        "Added": found.added,
        "Changed": found.changed,
        "Retired or superseded": found.retired,
        "Removed": found.removed,
    }
    counts = [f"{len(some)} {name.lower()}" for name, some in parts.items() if some]
    counts += [
        counted(n, f"shared {noun}")
        for n, noun in ((found.shared_dismissals, "dismissal"), (found.shared_candidates, "candidate"))
        if n
    ]
    yield from ("## Memory", "", f"{', '.join(counts) or 'No entry has changed'}.")
    yield from ["", "### Broken, and not served", ""] * bool(found.problems)
    yield from (f"- {_code(problem.file)}: {_plain(problem.reason)}" for problem in found.problems[:20])
    yield from ["", f"Also changed: {', '.join(map(_code, found.other_files[:20]))}."] * bool(found.other_files)
    room = _MOST
    for name, some in parts.items():
        yield from ["", f"### {name}", ""] * bool(some)
        for number, entry in enumerate(some):
            text = "\n".join(_item(entry, found.before.get(entry.id), whole=name == "Added"))
            if (room := room - len(text)) < 0:
                yield f"- and {len(some) - number} more"
                break
            yield text
