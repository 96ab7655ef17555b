"""The change that an agent's tool call makes, worked out from the texts that it replaces and writes."""

from collections.abc import Callable, Sequence

from brain.code.change import Change
from brain.model.tool_use import FileUse

MAX_BYTES = 1_000_000  # of an edit's files; a larger one is left to `brain check`
_MAX_REPLACED = 50  # texts of one edit

Reader = Callable[[str], bytes]


def change_of(files: Sequence[FileUse], read: Reader, read_earlier: Reader) -> Change:
    """`read` gives a file as it is on the disk, and `read_earlier` as it was before it was written whole."""
    texts: dict[str, tuple[bytes, bytes]] = {}
    room = MAX_BYTES
    for use in files:
        if use.edits and use.written and room > 0:
            before, after = _texts(use, read(use.path).replace(b"\r\n", b"\n"), read_earlier)
            if (room := room - max(len(before), len(after))) > 0:
                texts[use.path] = (before, after)
    return Change(texts)


def _texts(use: FileUse, on_disk: bytes, read_earlier: Reader) -> tuple[bytes, bytes]:
    replaced, written = (
        [text.encode(errors="replace").replace(b"\r\n", b"\n") for text in texts[:_MAX_REPLACED]]
        for texts in (use.replaced, use.written)
    )
    if not replaced:
        return (read_earlier(use.path), on_disk) if use.done else (on_disk, written[0])
    before = after = on_disk
    pairs = list(zip(replaced, written, strict=False))
    for old, new in reversed(pairs) if use.done else pairs:
        if use.done and new.strip() and before.count(new) == 1:
            before = before.replace(new, old)
        elif not use.done and old.strip() and old in after and after.count(old) * len(new) < MAX_BYTES:
            after = after.replace(old, new)
        elif use.done or not old:  # nothing shows where in the file it is, so it is judged as if at the end
            before, after = before + b"\n" + old, after + b"\n" + new
    return before, after
