"""One change to the code, as files' texts before and after: a commit, a range, uncommitted work or an agent's edit."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from brain.code import commented_out
from brain.code.marks import COMMENT, RUN, Text, text_of, tokens
from brain.model.paths import FOLDER

if TYPE_CHECKING:
    from brain.git.repo import Repo

_MAX_CONTEXT = 40  # lines that are searched for the tokens beside a region


class Region:
    """Some adjacent lines that a change replaces, removes or adds."""

    def __init__(self, before: list[bytes], after: list[bytes], old: range, new: range) -> None:
        self.old, self.new = old, new  # lines, from 0
        self.old_lines, self.new_lines = before[old.start : old.stop], after[new.start : new.stop]
        was, now = _with_context(before, old).hashes, _with_context(after, new).hashes
        self.went, self.came = was - now, now - was  # hashes of runs, as marks are

    @cached_property
    def old_code(self) -> Counter[bytes]:
        """The tokens that it had outside comments."""
        return _code(self.old_lines)

    @cached_property
    def new_code(self) -> Counter[bytes]:
        return _code(self.new_lines)

    @cached_property
    def words_lost(self) -> set[bytes]:
        return {token for token in self.old_code - self.new_code if len(token) > 1}

    @cached_property
    def words_gained(self) -> set[bytes]:
        return {token for token in self.new_code - self.old_code if len(token) > 1}

    @property
    def writes_code(self) -> bool:
        """Whether it has a token that it lacked. Python's `pass` only fills a block that has been emptied."""
        return bool((self.new_code - self.old_code).keys() - {b"pass"})


class ChangedFile:
    """What is worked out about it is kept, as many entries may ask."""

    def __init__(self, path: str, before: bytes, after: bytes, old_path: str = "") -> None:
        self.path, self.old_path = path, old_path or path
        self.before, self.after = before, after

    @cached_property
    def _lines(self) -> tuple[list[bytes], list[bytes]]:
        """Both versions without indentation. A line that the change turns into a comment is as good as deleted."""
        before, after = (list(map(bytes.strip, text.split(b"\n"))) for text in (self.before, self.after))
        return before, commented_out.blanked(before, after)

    @cached_property
    def regions(self) -> list[Region]:
        return [Region(*self._lines, old, new) for old, new in _differences(*self._lines)]

    @cached_property
    def went(self) -> set[int]:
        return set().union(*(region.went for region in self.regions))

    @cached_property
    def came(self) -> set[int]:
        return set().union(*(region.came for region in self.regions))

    # These read the whole file, so ask only once a region has given cause.
    @cached_property
    def was(self) -> Text:
        return text_of(self.before)

    @cached_property
    def now(self) -> Text:
        return Text(b"\n".join(self._lines[1]))


class Change:
    def __init__(self, texts: Mapping[str, tuple[bytes, bytes]], renamed: Mapping[str, str] | None = None) -> None:
        """`texts` has each file before and after, empty where there is none. `renamed` has old names by new ones."""
        self.files = [
            ChangedFile(path, before, after, (renamed or {}).get(path, ""))
            for path, (before, after) in texts.items()
            if before != after and not path.startswith(f"{FOLDER}/")
        ]

    @classmethod
    def between(cls, repo: "Repo", old: str, new: str) -> "Change":
        """What differs between two commits. For one commit's own change, give `f"{commit}^"` and `commit`."""
        from brain.git import contents  # an edit hook has the texts already

        files = [file for file in contents.changed(repo, [old, new]) if not file.path.startswith(f"{FOLDER}/")]
        return cls(contents.texts(repo, files, lambda _: b"")[0], {file.path: file.old_path for file in files})

    @property
    def paths(self) -> list[str]:
        """Its files, under their new and old names."""
        return list(dict.fromkeys(path for file in self.files for path in (file.path, file.old_path)))

    @cached_property
    def went(self) -> set[int]:
        return set().union(*(file.went for file in self.files))

    @cached_property
    def came(self) -> set[int]:
        return set().union(*(file.came for file in self.files))


def is_code(line: bytes) -> bool:
    """Whether a line without its indentation has tokens, and is no comment."""
    return not COMMENT.match(line) and bool(tokens(line))


def _code(lines: Iterable[bytes]) -> Counter[bytes]:
    return Counter(tokens(b"\n".join(line for line in lines if not COMMENT.match(line))))


def _with_context(lines: list[bytes], part: range) -> Text:
    """Some lines with just enough tokens on either side to make every run that touches them."""
    above: list[bytes] = []
    for line in reversed(lines[max(part.start - _MAX_CONTEXT, 0) : part.start]):
        if len(above := tokens(line) + above) >= RUN - 1:
            break
    below: list[bytes] = []
    for line in lines[part.stop : part.stop + _MAX_CONTEXT]:
        if len(below := below + tokens(line)) >= RUN - 1:
            break
    return Text(b"\n".join([b" ".join(above[1 - RUN :]), *lines[part.start : part.stop], b" ".join(below[: RUN - 1])]))


def _differences(before: list[bytes], after: list[bytes]) -> Iterator[tuple[range, range]]:
    """A patience diff: the lines that differ, between those that each text has once. `difflib` can take minutes."""
    old, new = _trimmed(before, after, range(len(before)), range(len(after)))
    starts = (old.start, new.start)
    for stops in [*_anchors(before, after, old, new), (old.stop, new.stop)]:
        if stops != starts and any(found := _trimmed(before, after, *map(range, starts, stops))):
            yield found
        starts = (stops[0] + 1, stops[1] + 1)


def _trimmed(before: list[bytes], after: list[bytes], old: range, new: range) -> tuple[range, range]:
    """The two ranges without the lines that they start and end with alike."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if before[old.start + n] != after[new.start + n]), most)
    tail = next((n for n in range(most - head) if before[old.stop - 1 - n] != after[new.stop - 1 - n]), most - head)
    return range(old.start + head, old.stop - tail), range(new.start + head, new.stop - tail)


def _anchors(before: list[bytes], after: list[bytes], old: range, new: range) -> list[tuple[int, int]]:
    """Where the lines stand that both ranges have once: the longest series of them that is in the same order."""
    had, has = Counter(before[old.start : old.stop]), Counter(after[new.start : new.stop])
    place = {after[at]: at for at in new if has[after[at]] == 1 == had.get(after[at]) and len(after[at]) > 2}
    ends: list[int] = []  # for each length, the earliest line of `after` on which a series of it ends
    links: dict[int, tuple[int, int]] = {}  # for a line of `after`: its line in `before`, and the one before it
    for at in old:
        if (to := place.get(before[at])) is not None:
            length = bisect_left(ends, to)
            links[to] = (at, ends[length - 1] if length else -1)
            ends[length : length + 1] = [to]
    series, to = [], ends[-1] if ends else -1
    while to >= 0:
        series.append((links[to][0], to))
        to = links[to][1]
    return series[::-1]
