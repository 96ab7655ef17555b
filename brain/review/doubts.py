"""Why an entry may no longer be true: a commit has undone it, or the code that it is about has changed or gone.

Serving, `sweep`, `stats` and `learn` all ask here, so they agree. While an entry's lines stand, no git is started.
The modules that judge a loss are slow to import and their answers are cached, so they load only when one is judged.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from brain.code import anchors, marks
from brain.code.anchors import Finding, Verdict
from brain.code.whereabouts import Whereabouts
from brain.git import file_log
from brain.git.repo import Repo
from brain.model.entry import Entry
from brain.model.text import printable, shorten
from brain.review.losses import File, Loss, files_of, head, last_commit

if TYPE_CHECKING:
    from brain.code.change import Change, Region
    from brain.review.arrival import Arrival

_VERSION = "5"  # of the answers that are cached
_SUSPECTS = 6  # commits that are read whole for one file of one entry
_DID = {  # what a commit did to all of an entry's change, and to a part
    "removed": ("removed its lines from", "removed some of its lines from"),
    "put back": ("took its change back in", "took part of its change back in"),
    "came back": ("brought it back in", "brought it back in"),
    "rewritten": ("rewrote its lines in", "rewrote some of its lines in"),
    "deleted": ("deleted code with its lines from", "deleted code with some of its lines from"),
}


class Undone(NamedTuple):
    """A commit that undid an entry or rewrote its lines, and has not been taken back."""

    commit: str
    subject: str
    path: str
    how: str  # an `undoing.How`, "rewritten" or "deleted"
    is_partial: bool = False

    @property
    def is_erasure(self) -> bool:
        """Whether its lines went with the code around them, which says less than taking them back does."""
        return self.how in ("rewritten", "deleted")

    @property
    def warning(self) -> str:
        return f'commit {self.commit[:7]} ("{self.subject}") {_DID[self.how][self.is_partial]} {self.path}'


class Doubt(NamedTuple):
    verdict: Verdict
    undone: Undone | None = None
    # For each file that its code has left, the file that has it now. None if there was nothing to look for.
    moves: Mapping[str, str] | None = None

    @property
    def is_reversal(self) -> bool:
        """Whether the commit says more than the anchors do."""
        return bool(self.undone and (not self.undone.is_erasure or not self.verdict.warning))

    @property
    def warning(self) -> str:
        return self.undone.warning if self.undone and self.is_reversal else self.verdict.warning


def about(
    where: Whereabouts, entry: Entry, matches_any: Callable[[str], bool] | None = None, intact: Collection[str] = ()
) -> Doubt:
    """`intact` are files that are known to have all that the entry's commit wrote."""
    verdict = anchors.judge(where, entry, matches_any)
    moves = _moves(where, entry, verdict)
    if moves:
        verdict = Verdict(list(_followed(where, entry, verdict, moves)))
    if verdict.dead:
        return Doubt(verdict, moves=moves)
    found = _weightiest(
        one for one in _commits(where, entry, intact) if not (one.is_erasure and moves and one.path in moves)
    )
    if not found and verdict.having("rewritten") and lines_stand(where, entry):
        # The function around them has changed, but that is not what the entry is about.
        verdict = Verdict([one._replace(fate="same") if one.fate == "rewritten" else one for one in verdict.findings])
    return Doubt(verdict, found, moves)


def _moves(where: Whereabouts, entry: Entry, verdict: Verdict) -> dict[str, str] | None:
    gone = verdict.having("gone")
    if not gone or entry.scope == "user":
        return None

    @cache
    def work() -> "Arrival | None":
        from brain.review import arrival

        return arrival.of(where, entry, gone, {file.path: file.written for file in files_of(where, entry)})

    stamp = stamp_of(where, entry, verdict)
    found = where.remembered(["arrival", entry.key], stamp, work)
    if not found or not is_in_history(where, found[0]):
        found = where.remembered(["arrival", entry.key, "at HEAD"], f"{stamp} {head(where)}", work)
    if not found:
        return None
    moves = {old: now for old, new in found[1].items() if (now := where.now(new))}
    for old, new in moves.items():
        for path in entry.paths:
            if old in (path, where.now(path)):
                where.note_origin(new, path)
    return moves


def _followed(where: Whereabouts, entry: Entry, verdict: Verdict, moves: dict[str, str]) -> Iterator[Finding]:
    """The findings, with a file that is gone moved to where its code is, and without the symbols that went along."""
    for finding in verdict.findings:
        path = finding.old if finding.field == "paths" else finding.old.rpartition("::")[0]
        if finding.fate != "gone" or (path and (where.now(path) or path) not in moves):
            yield finding
        elif finding.field == "paths":
            yield finding._replace(fate="moved", new=moves[path])


def stamp_of(where: Whereabouts, entry: Entry, verdict: Verdict) -> str:
    """For an answer about how an entry's code went. It changes when more goes, or some comes back and goes again."""
    files = [_stamp_of_loss(where, entry, file, lost) for file in files_of(where, entry) if (lost := file.lost(where))]
    paths = [last_commit(where, one.old) for one in verdict.having("gone") if one.field == "paths"]
    return f"{_VERSION} {entry.digest} {verdict.warning} {files} {paths}"


def undone(where: Whereabouts, entry: Entry, intact: Collection[str] = ()) -> Undone | None:
    """The commit that undid the entry, or failing that, one that rewrote what it is about."""
    return _weightiest(_commits(where, entry, intact))


def still_undone(where: Whereabouts, entry: Entry, doubt: Doubt) -> str:
    """What to tell a person who says that an entry holds, if the code goes against it."""
    from brain.code import undoing

    found = doubt.undone if doubt.undone and not doubt.undone.is_erasure else undoing.today(where, entry)
    if not found:
        return ""
    if anchors.is_ruled_out(entry):
        return f"{entry.id} holds, but what it rules out is still in {found.path}."
    return f"{entry.id} holds, but its {'fix' if entry.kind == 'gotcha' else 'change'} is missing from {found.path}."


def _weightiest(found: Iterator[Undone]) -> Undone | None:
    return min(found, key=lambda one: one.is_erasure, default=None)


def _commits(where: Whereabouts, entry: Entry, intact: Collection[str]) -> Iterator[Undone]:
    """Work that is not committed never counts: an agent that undoes a fix must not be told that the fix is in doubt."""
    if entry.kind == "plan" or entry.scope == "user":
        return
    for file in files_of(where, entry):
        if file.path not in intact and (lost := file.lost(where)) and (found := _landed(where, entry, file, lost)):
            yield found


def lines_stand(where: Whereabouts, entry: Entry) -> bool:
    """Whether the work tree has most of what the entry's commit wrote."""
    files = files_of(where, entry)
    return 2 * sum(len(file.written - file.lost(where)) for file in files) > sum(len(file.written) for file in files)


def _landed(where: Whereabouts, entry: Entry, file: File, lost: set[int]) -> Undone | None:
    """The commit, of those that lost these marks, that undid the entry or rewrote what it is about."""
    repo = where.repo

    @cache
    def work() -> tuple[bool, Undone | None]:
        """Whether every loss is committed, and the answer."""
        from brain.code import undoing
        from brain.code.change import Change
        from brain.code.departure import change_of
        from brain.review import erasure

        committed = lost & file.contradicted_at_head(where)
        losses = list(islice(file.losses(repo, entry, committed), _SUSPECTS)) if committed else []
        written = set().union(*(one.written for one in files_of(where, entry)))
        for loss in losses:
            # The rest of a commit can only show that the lines were moved, so it is read only if its hunks give cause.
            sides = [b"\n".join(hunk.side(sign) for hunk in sorted(loss.hunks, key=_start)) for sign in (b"-", b"+")]
            hunks = Change({file.path: (sides[0], sides[1])}, {file.path: file.old_path})
            share = len(loss.marks & written) / len(written) if written and not anchors.is_ruled_out(entry) else 1
            is_suspect = erasure.may_bear(entry, share, loss.hunks) and undoing.by(where, entry, hunks)
            if is_suspect and (found := undoing.by(where, entry, change := change_of(repo, loss.commit))):
                if found.how == "replaced":  # that is a rewrite, which is judged below
                    continue
                regions = _regions(change, found.path, file)
                if anchors.is_ruled_out(entry) or erasure.bears(entry, share, regions, change):
                    return True, _named(repo, loss.commit, found.path, found.how, share)
        for loss in losses:
            if _rewrites(repo, entry, written, loss):
                regions = _regions(change_of(repo, loss.commit), file.path, file)
                how = "rewritten" if any(region.new_code for region in regions) else "deleted"
                return True, _named(repo, loss.commit, file.path, how, len(loss.marks & written) / len(written))
        return committed == lost, None

    question = ["undone", file.path, entry.key, entry.source.get("commit", ""), marks.encode(file.hunks)]
    stamp = f"{_VERSION} {entry.digest} {_stamp_of_loss(where, entry, file, lost)}"
    settled, found = where.remembered(question, stamp, work)
    # The answer lasts, unless some of the loss was not committed yet, or a rebase has replaced the commit.
    if not settled or (found and not is_in_history(where, found[0])):
        _, found = where.remembered([*question, "at HEAD"], f"{stamp} {file_log.head_stamp(repo)}", work)
    return Undone(*found) if found else None


def _regions(change: "Change", path: str, file: File) -> "list[Region]":
    """Those in which a change takes marks of an entry's file out, or brings them back."""
    written, removed = file.written, file.removed
    regions = (region for one in change.files if path in (one.path, one.old_path) for region in one.regions)
    return [region for region in regions if region.went & written or region.came & removed]


def _stamp_of_loss(where: Whereabouts, entry: Entry, file: File, lost: set[int]) -> str:
    """The lost marks, and the commit that has lost any of them anew since they were first seen to be lost."""
    last = last_commit(where, file.path)
    question = ["loss", file.path, entry.key]
    first = where.remembered([*question, "seen"], str(sorted(lost)), lambda: last)

    def again() -> str:
        steps = file_log.since(where.repo, first, [file.path, file.old_path])
        return next((step.commit for step in steps if lost & file.lost_by(step.hunks)), "")

    return f"{sorted(lost)} {'' if first == last else where.remembered(question, f'{sorted(lost)} {last}', again)}"


def is_in_history(where: Whereabouts, commit: str) -> bool:
    def work() -> bool:
        return where.repo.ask("merge-base", "--is-ancestor", commit, "HEAD") is not None

    return bool(where.remembered(["in history", commit], str(file_log.head_stamp(where.repo)), work))


def _start(hunk: file_log.Hunk) -> int:
    return hunk.old_lines.start


def _named(repo: Repo, commit: str, path: str, how: str, share: float) -> Undone:
    from brain.model.secrets import redact
    from brain.review import erasure

    subject = repo.ask("log", "-1", "--format=%s", "--no-show-signature", commit, "--") or ""
    return Undone(commit, shorten(redact(printable(subject)), 60), path, how, share < erasure.MOST)


def _rewrites(repo: Repo, entry: Entry, written: set[int], loss: Loss) -> bool:
    from brain.code.departure import change_of
    from brain.review import erasure

    if anchors.is_ruled_out(entry) or not written or len(loss.marks & written) < erasure.SOME * len(written):
        return False
    return erasure.erases(entry, written, change_of(repo, loss.commit))
