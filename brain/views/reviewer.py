"""A person's review of the queue: the decisions, the steps to undo, and what to say after each.

`brain review` and the terminal browser both use this, so a key does and says the same in each. They only read keys
and draw. A request that cannot be carried out at all raises `BrainError`; any other returns an `Outcome` to show.
"""

from __future__ import annotations

import shlex
import threading
from dataclasses import dataclass, field, replace
from typing import Literal

from brain import api
from brain.model.entry import EDITABLE, Kind
from brain.model.text import counted, shorten
from brain.views import still_true
from brain.views.review import already_approved, exported_again
from brain.views.sitting import Sitting, reasons

Verdict = Literal["approved", "dismissed", "skipped", "changed", "confirmed", "reworded", "replaced", "retired"]
# A person's answers to whether an entry is still true
ANSWERED: tuple[Verdict, ...] = ("confirmed", "reworded", "replaced", "retired")
# Unfolding puts look-alikes next to each other, but not among more than this many: it would take seconds.
_MOST_TO_ORDER = 100
_ONE_BY_ONE = "whether an entry is still true is answered on its own card"

KEYS = {
    "a": "approve it (y too)",
    "d": "dismiss it for good (n too)",
    "e": "edit it in your editor",
    "k": "change its kind",
    "t": "set the paths that it applies to",
    "w": "turn `always` on or off: serve it whatever the task",
    "b": "go back to its original words, before an agent or a model changed it",
    "r": "approve it as the replacement of a look-alike entry, which is superseded",
    "y n": "for an entry in doubt: still true, or retire it; e rewords it, and r takes the commit's lesson",
    "Y N": "the same for every entry that its commit put in doubt",
    "A": "approve the rest of this section of its rule file (D dismisses it)",
    "F": "approve the rest of its rule file, folded or not (X dismisses it)",
    "s": "skip it for now (space too)",
    "m": "more: unfold the rest of the queue",
    "u": "undo your last step",
    "q": "quit; the rest stay in the queue",
}


@dataclass(frozen=True)
class Outcome:
    """What to tell the person after a key."""

    done: str = ""  # empty if nothing was, as when every candidate is refused
    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what else changed

    def lines(self) -> list[tuple[str, str]]:
        """Each sentence with its style for rich. The weightiest come first, as a small screen may cut the rest."""
        lines = [(self.done, "")] if self.done else []
        lines += [(refusal, "red") for refusal in self.refusals]
        lines += [(f"Warning: {warning}", "yellow") for warning in self.warnings]
        lines += [(note, "") for note in self.notes]
        return lines


@dataclass(frozen=True)
class Step:
    """What one key decided. An undo takes back one step."""

    verdict: Verdict
    ids: list[str]
    subject: str  # the candidates in words: a title, or how many they are
    result: api.Promotion | None = None  # of an approval
    retouch: api.Retouch | None = None  # of a change to a candidate that still waits
    changed: list[str] = field(default_factory=list)  # the entries that an answer wrote


def _subject(entries: list[api.Entry]) -> str:
    return f'"{shorten(entries[0].title, 50)}"' if len(entries) == 1 else counted(len(entries), "candidate")


def _facts(candidate: api.Candidate) -> tuple[object, ...]:
    """What a decision on it rests on."""
    return candidate.entry, candidate.question, candidate.diff, candidate.concerns, candidate.look_alikes


def _check_not_asked(shown: api.Candidate) -> None:
    if shown.question:
        raise api.BrainError("This asks whether an entry is still true.", "To change the entry and keep it, press e.")


def replaceable(candidate: api.Candidate) -> list[api.LookAlike]:
    """The look-alikes that are entries, and not other candidates. Only those can be superseded."""
    return [other for other in candidate.look_alikes if other.approved]


class Reviewer:
    """One person's review of one project."""

    def __init__(self, project: api.Project, *, unfolded: bool = False, queue: api.LiveQueue | None = None) -> None:
        self.queue = queue or api.LiveQueue(project)
        self.project = project
        self.sitting = Sitting(unfolded=unfolded)
        self.steps: list[Step] = []
        self.just_undone = ""  # the first candidate of a step that was undone since the last refresh
        self._reading = threading.Lock()  # the browser reads in the background

    def read(self, *, explain: bool = True) -> api.Review:
        """List the whole queue. Those that are folded away are assessed only briefly."""
        with self._reading:
            found = self.queue.read(brief=not self.sitting.unfolded, explain=explain)
            self.sitting.update(found.candidates)
        return found

    def refresh(self, *ids: str) -> None:
        """Take in what has changed in the queue, and assess these candidates afresh."""
        with self._reading:
            self.just_undone = ""
            self.queue.refresh(ids)
            self.sitting.update(list(self.queue.waiting.values()))

    def check_current(self, shown: api.Candidate) -> None:
        """Refuse a decision if another process has changed what the card on the screen says."""
        listed = [other.id for other in self.also_in_doubt(shown)]
        self.refresh(shown.id)
        now = self.sitting.waiting.get(shown.id)
        if not now:
            raise api.Refused("Nothing was done, as that one has been decided or withdrawn meanwhile.")
        if _facts(now) != _facts(shown) or listed != [other.id for other in self.also_in_doubt(now)]:
            raise api.Refused("Nothing was done, as that card has changed meanwhile.", "Read it again.")

    def ids_with(self, *verdicts: Verdict) -> set[str]:
        """The candidates that got one of these verdicts in this review."""
        return {id_ for step in self.steps if step.verdict in verdicts for id_ in step.ids}

    def passed(self) -> set[str]:
        """The candidates that the person has decided or skipped."""
        return self.ids_with("approved", "dismissed", "skipped", *ANSWERED)

    def rest_of(self, shown: api.Candidate, waiting: list[api.Candidate], *, section: bool) -> list[str]:
        """The ids of `shown` and of the others from its rule file, or its section, that have not been passed."""
        if shown.origin != "file":
            raise api.BrainError("It is not from a rule file.")
        passed = self.passed() - {shown.id}
        file = shown.entry.source.get("file")
        rest = [other for other in waiting if other.origin == "file" and other.entry.source.get("file") == file]
        if section:
            rest = [other for other in rest if other.section == shown.section]
        return [other.id for other in rest if other.id not in passed]

    def also_in_doubt(self, shown: api.Candidate) -> list[api.Candidate]:
        """The other questions that the same commit has raised, and that have not been passed."""
        if not shown.question or not (commit := shown.question.commit):
            return []
        passed = self.passed() | {shown.id}
        asked = [one for one in self.sitting.waiting.values() if one.question and one.question.commit == commit]
        return sorted((one for one in asked if one.id not in passed), key=lambda one: (one.entry.title, one.id))

    def replacements(self, shown: api.Candidate) -> list[api.LookAlike]:
        """The entries that `shown` could replace. There is at least one."""
        entries = replaceable(shown)
        if not entries:
            raise api.BrainError("No entry looks like it, so there is none to replace.")
        return entries

    def approve(self, shown: api.Candidate, ids: list[str] | None = None) -> Outcome:
        """Approve the candidate on the screen, or else `ids`.

        Candidates that the person has not seen one by one count as a bulk approval, which a preset may forbid.
        """
        if shown.question and ids in (None, [shown.id]):
            return self.confirm(shown)
        if ids is None or ids == [shown.id]:
            return self._approved([shown.id], api.approve_shown(self.queue.project, shown))
        return self._with_folded(ids, self._approved(ids, api.approve_together(self.queue.project, ids)))

    def confirm(self, shown: api.Candidate) -> Outcome:
        """Answer that the entry in question is still true."""
        if shown.question and shown.question.dead:
            raise api.BrainError("All its code is gone.", "To keep it, give it other paths with t.")
        return self._answered("confirmed", [shown], api.confirm(self.queue.project, [shown.entry.id]))

    def retire(self, shown: api.Candidate) -> Outcome:
        return self._answered("retired", [shown], api.retire(self.queue.project, [shown.entry.id], reason=shown.reason))

    def confirm_all(self, shown: api.Candidate) -> Outcome:
        """Answer that every entry that the commit put in doubt is still true."""
        asked = self._all_of_commit(shown)
        if not still_true.can_all_hold(asked):
            raise api.BrainError("The commit undid one of them, or all its code is gone.", "Answer each on its card.")
        return self._answered("confirmed", asked, api.confirm(self.queue.project, [one.entry.id for one in asked]))

    def retire_all(self, shown: api.Candidate) -> Outcome:
        """Retire every entry that the commit put in doubt."""
        asked = self._all_of_commit(shown)
        reason = still_true.common_reason(shown.question) if shown.question else ""
        ids = [one.entry.id for one in asked]
        return self._answered("retired", asked, api.retire(self.queue.project, ids, reason=reason))

    def _all_of_commit(self, shown: api.Candidate) -> list[api.Candidate]:
        if not (others := self.also_in_doubt(shown)):
            raise api.BrainError("No other question about the same commit waits.")
        return [shown, *others]

    def replace_by_lesson(self, shown: api.Candidate) -> Outcome:
        if not shown.question or not shown.question.lesson_id:
            raise api.BrainError("No commit's lesson could take its place.", "Reword it with e, or retire it with n.")
        result = api.supersede_by_commit(self.queue.project, shown.entry.id, shown.question.commit)
        return self._answered("replaced", [shown], result)

    def _reword(self, shown: api.Candidate, entry: api.Entry) -> Outcome:
        fields = {name: getattr(entry, name) for name in EDITABLE if getattr(entry, name) != getattr(shown.entry, name)}
        if not fields:
            return Outcome(notes=["Nothing was changed, so the question stands."])
        if shown.question and shown.question.dead:
            fields.setdefault("symbols", [])
        return self._answered("reworded", [shown], api.confirm(self.queue.project, [shown.entry.id], fields))

    def _answered(self, verdict: Verdict, asked: list[api.Candidate], result: api.Promotion) -> Outcome:
        if result.refused and not result.entries:
            raise api.Refused(f"Nothing was changed: {result.refused[0].reason}.")
        changed = [entry.id for entry in result.entries]
        if result.refused and len(asked) > 1:
            asked = [one for one in asked if one.entry.id in changed]
        if verdict == "confirmed":  # an answer that changed no entry is kept as the question's dismissal
            changed += [one.id for one in asked if one.entry.id not in changed]
        subject = _subject([asked[0].entry]) if len(asked) == 1 else counted(len(asked), "entry", "entries")
        done = self._record(Step(verdict, [one.id for one in asked], subject, result, changed=changed))
        refusals = [f"One was left as it is: {refusal.reason}." for refusal in result.refused]
        return Outcome(done, refusals, result.warnings, [exported_again(result.exported)] if result.exported else [])

    def _with_folded(self, ids: list[str], outcome: Outcome) -> Outcome:
        """Say how many of the candidates that one key decided were out of view."""
        decided = self.ids_with("approved", "dismissed").intersection(ids)
        if folded := self.sitting.folds(decided):
            outcome.notes.insert(0, f"That includes {folded.total()} folded: {reasons(folded)}.")
        return outcome

    def supersede(self, shown: api.Candidate, old_id: str) -> Outcome:
        """Approve the candidate as the replacement of an entry."""
        result = api.approve_shown(self.queue.project, shown, supersedes=old_id)
        outcome = self._approved([shown.id], result)
        if result.entries:
            outcome.notes.insert(0, f"It supersedes {old_id}.")
        return outcome

    def _approved(self, ids: list[str], result: api.Promotion) -> Outcome:
        # One that was approved meanwhile in another terminal is not ours to undo.
        untouched = {refusal.id for refusal in result.refused} | {candidate.id for candidate in result.already}
        untouched |= {candidate.id for candidate in result.skipped}
        written = [id_ for id_ in ids if id_ not in untouched]
        done = self._record(Step("approved", written, _subject(result.entries), result))
        refusals = [f"Refused {refusal.id}: {refusal.reason.removesuffix('.')}." for refusal in result.refused]
        notes = [already_approved(candidate) for candidate in result.already]
        notes += [f"Skipped {one.id}: {one.why_outdated or _ONE_BY_ONE}." for one in result.skipped]
        if result.exported:
            notes.append(exported_again(result.exported))
        return Outcome(done, refusals, result.warnings, notes)

    def dismiss(self, ids: list[str]) -> Outcome:
        dismissed = api.dismiss(self.queue.project, ids)
        subject = _subject([candidate.entry for candidate in dismissed])
        if len(dismissed) == 1 and dismissed[0].question:
            subject = f"the question about {subject}, which stays in memory"
        step = Step("dismissed", [candidate.id for candidate in dismissed], subject)
        return self._with_folded(ids, Outcome(self._record(step)))

    def skip(self, shown: api.Candidate) -> Outcome:
        return Outcome(self._record(Step("skipped", [shown.id], _subject([shown.entry]))))

    def _record(self, step: Step) -> str:
        """Keep a step that decided anything, and put it into words."""
        if not step.ids:
            return ""
        self.steps.append(step)
        return f"{step.verdict.capitalize()} {step.subject}; u undoes."

    def revise(self, shown: api.Candidate, entry: api.Entry, done: str = "Your edit is saved") -> Outcome:
        """Change what the candidate would write. It still waits. To change an entry in question answers that."""
        if shown.question:
            return self._reword(shown, entry)
        retouch = api.revise_shown(self.queue.project, shown, entry)
        now = retouch.candidate
        warnings = []
        if now.entry.paths != shown.entry.paths:
            self.refresh(now.id)
            concerns = self.sitting.waiting.get(now.id, now).concerns or []
            warnings += [f"{concern.detail}." for concern in concerns if concern.condition == "paths"]
        if shown.entry.state == "rejected" and now.entry.state != "rejected":
            warnings.append("It is no longer served as ruled out, so check that its title says what to do.")
        if now.entry.always and not shown.entry.always:
            warnings += api.always_warnings(self.queue.project, [now.entry])
        return Outcome(self._changed(shown, retouch, done), warnings=warnings)

    def _changed(self, shown: api.Candidate, retouch: api.Retouch, done: str) -> str:
        self.steps.append(Step("changed", [shown.id], _subject([shown.entry]), retouch=retouch))
        return f"{done}; u undoes."

    def change_kind(self, shown: api.Candidate, kind: Kind) -> Outcome:
        _check_not_asked(shown)
        state = shown.entry.state if kind == shown.entry.kind else None  # each kind has its own states
        return self.revise(shown, replace(shown.entry, kind=kind, state=state), f"It is now a {kind}")

    def toggle_always(self, shown: api.Candidate) -> Outcome:
        _check_not_asked(shown)
        always = not shown.entry.always
        done = "It will be served whatever the task" if always else "It will be served only where it applies"
        return self.revise(shown, replace(shown.entry, always=always), done)

    def set_paths(self, shown: api.Candidate, typed: str) -> Outcome:
        """Set its paths from a line: some from the root, `+` and some more, or nothing or `-` for none."""
        typed = typed.strip()
        kept = shown.entry.paths if typed.startswith("+") else []
        try:
            given = shlex.split(typed.removeprefix("+").replace("\\", "/"))
        except ValueError:
            raise api.UsageError("A quotation mark is not closed.", "The paths stay as they were.") from None
        paths = list(dict.fromkeys([*kept, *(word.rstrip(",") for word in given if word not in ("-", ","))]))
        if paths == shown.entry.paths:
            return Outcome(notes=["The paths stay as they were."])
        done = f"It now applies to {', '.join(paths)}" if paths else "It now has no paths"
        return self.revise(shown, replace(shown.entry, paths=paths), done)

    def restore_original(self, shown: api.Candidate) -> Outcome:
        retouch = api.restore_shown(self.queue.project, shown)
        waiting = [candidate.id for candidate in retouch.after if candidate.standing == "waiting"]
        self.sitting.reveal(waiting, after=shown.id)
        notes = []
        if unmerged := sum(old.standing == "merged" and old.id in waiting for old in retouch.before):
            notes.append(f"{counted(unmerged, 'candidate')} that had been merged into it will come next.")
        if gone := len(retouch.before) - len(retouch.after):
            notes.append(f"It is no longer split, so {counted(gone, 'part is', 'parts are')} gone.")
        return Outcome(self._changed(shown, retouch, "It is as it was captured"), notes=notes)

    def unfold(self) -> Outcome:
        folded = len(self.sitting.folded)
        if not folded:
            raise api.BrainError("Nothing is folded.")
        self.sitting.unfolded = True
        if folded <= _MOST_TO_ORDER:
            self.read()
        else:
            self.refresh()
        return Outcome(f"Unfolded {counted(folded, 'candidate')}.")

    def undo(self) -> Outcome:
        """Take back the last step, its last candidate first.

        If one is refused, as when its file has been edited since, the step stays with those that are still decided.
        """
        if not self.steps:
            raise api.BrainError("There is nothing to undo in this review.")
        step = self.steps[-1]
        self.just_undone = step.ids[0]
        results = []
        if step.retouch:
            try:
                api.undo_retouch(self.queue.project, step.retouch)
            except api.Refused:  # it never can be now, and must not bar the way to the steps before it
                self.steps.pop()
                raise
        elif step.verdict != "skipped":
            decided = step.changed if step.verdict in ANSWERED else step.ids
            while decided:
                results.append(api.undo(self.queue.project, decided[-1]))
                decided.pop()
        self.steps.pop()
        exported = _exported(results)
        return Outcome(
            f"Took back the change to {step.subject}."
            if step.retouch
            else f"No longer {step.verdict}: {step.subject}.",
            warnings=_warnings(results),
            notes=[exported_again(exported)] if exported else [],
        )

    def closing_words(self, *, name_project: bool = False) -> list[str]:
        """For the end of the review: what there is to commit, and the warnings of the approvals that stand.

        The warnings come again because the next key, which may be typed at once, can push them off the screen.
        """
        results = [step.result for step in self.steps if step.result]
        lines = [f"Warning: {warning}" for warning in _warnings(results)]
        place = f" in {self.project.root}" if name_project else ""
        if any(result.files and not result.ignored for result in results):
            lines.append(f"To commit the new entries{place}:\n    {api.commit_command(self.project)}")
        elif any(step.verdict == "dismissed" for step in self.steps) and (command := api.commit_command(self.project)):
            lines.append(f"To keep the dismissals{place} in other clones too:\n    {command}")
        if exported := _exported(results):
            lines.append(exported_again(exported))
        return lines


def _warnings(results: list[api.Promotion] | list[api.Undone]) -> list[str]:
    """Each warning once, in order. Of those that differ only in the details after a colon, the last."""
    return list({warning.partition(": ")[0]: warning for result in results for warning in result.warnings}.values())


def _exported(results: list[api.Promotion] | list[api.Undone]) -> list[str]:
    return sorted({file for result in results for file in result.exported})
