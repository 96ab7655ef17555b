"""`brain review` in a terminal: one candidate at a time, one key for each decision.

This module reads the keys and draws. `brain.views.reviewer` carries the decisions out and words what they did.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.console import Console
from rich.segment import SegmentLines
from rich.text import Text

from brain import api
from brain.cli import editor, keyboard
from brain.model.entry import KINDS
from brain.views import rewording, still_true
from brain.views.card import card, text
from brain.views.entries import joined
from brain.views.review import other_branches
from brain.views.reviewer import ANSWERED, KEYS, Outcome, Reviewer, replaceable

_SAME_AS = {"y": "a", "n": "d", " ": "s"}
_NOT_DECISIONS = ("s", " ", "u", "m")  # these do not rest on what the card says
_KEY_STYLE = "bold blue"
_READING_SECONDS = 0.3  # without a key, after which the person is taken to be reading

# What a key does. It takes the candidate on the screen, and returns None if the person cancels.
Action = Callable[["api.Candidate"], Outcome | None]


def _keys(words: str) -> Text:
    """A prompt of words that each have their key in brackets."""
    prompt = Text(f"{words} ? ")
    prompt.highlight_regex(r"\[\w\]", _KEY_STYLE)
    return prompt


class Session:
    def __init__(self, reviewer: Reviewer) -> None:
        """The reviewer has read the queue."""
        self.reviewer = reviewer
        self.sitting = reviewer.sitting
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.actions: dict[str, Action] = {
            "a": self.reviewer.approve,
            "d": lambda shown: self.reviewer.dismiss([shown.id]),
            "e": self._edit,
            "k": self._change_kind,
            "t": self._set_paths,
            "w": self.reviewer.toggle_always,
            "b": self.reviewer.restore_original,
            "m": lambda _: self.reviewer.unfold(),
            "r": self._supersede,
            "s": self.reviewer.skip,
            "u": lambda _: self.reviewer.undo(),
            "A": lambda shown: self.reviewer.approve(shown, self._rest_of(shown, section=True)),
            "D": lambda shown: self.reviewer.dismiss(self._rest_of(shown, section=True)),
            "F": lambda shown: self.reviewer.approve(shown, self._rest_of(shown, section=False)),
            "X": lambda shown: self.reviewer.dismiss(self._rest_of(shown, section=False)),
        }
        self.answers: dict[str, Action] = {
            "y": self.reviewer.confirm,
            "r": self.reviewer.replace_by_lesson,
            "n": self.reviewer.retire,
            "Y": self.reviewer.confirm_all,
            "N": self.reviewer.retire_all,
        }

    def run(self) -> None:
        if self.sitting.in_view and (count := self.sitting.count()):
            self.console.print(text(f"{len(self.sitting.in_view)} to review. {count} m shows them."))
        try:
            with keyboard.single_keys():
                while self._decide(candidate) if (candidate := self._next_card()) else self._offer_more():
                    pass
        except (KeyboardInterrupt, EOFError):
            self.console.print()
        self._sum_up()
        self.reviewer.queue.close()

    def _current(self) -> api.Candidate | None:
        """The first in the original order that still waits. Another terminal may have decided some."""
        passed = self.reviewer.passed()
        return next((candidate for candidate in self.sitting.in_view if candidate.id not in passed), None)

    def _next_card(self) -> api.Candidate | None:
        """The current candidate, assessed afresh: look-alikes and safety change with each decision."""
        # Which one is current is known only after the refresh, so we guess, and refresh again if that was wrong.
        current = self._current()
        guess = self.reviewer.just_undone or (current.id if current else "")
        while True:
            try:
                self.reviewer.refresh(guess)
            except api.BrainError as error:  # the review goes on with the queue as it was last read
                self.console.print(text(str(error), "red"))
                return self._current()
            found = self._current()
            if not found or found.id == guess:
                return found
            guess = found.id

    def _offer_more(self) -> bool:
        """When none is left in view, ask whether to go on with the folded ones. Returns False to quit."""
        if not (count := self.sitting.count()):
            return False
        lead = "That is all for now." if self.sitting.order else "Nothing pressing."
        self.console.print(text(f"\n{lead} {count}"))
        steps = {"m": self.reviewer.unfold} | ({"u": self.reviewer.undo} if self.reviewer.steps else {})
        prompt = _keys("[m]ore [u]ndo [q]uit" if "u" in steps else "[m]ore [q]uit")
        while (key := self._ask(prompt)) not in steps:
            if key in ("q", "\n", "\r"):
                return False
        self._act(steps[key])
        return True

    def _rest_of(self, shown: api.Candidate, *, section: bool) -> list[str]:
        return self.reviewer.rest_of(shown, list(self.sitting.waiting.values()), section=section)

    def _decide(self, shown: api.Candidate) -> bool:
        """Show a candidate, and act on keys until there is something else to show. Returns False to quit."""
        self._draw(shown)
        listed = self.reviewer.also_in_doubt(shown)
        while (key := self._ask(self._prompt(shown), meanwhile=partial(self._prepare_next, shown))) != "q":
            action = (shown.question and self.answers.get(key)) or self.actions.get(_SAME_AS.get(key, key))
            if not action:
                keys = self._help(shown)
                self.console.print(*(f"  {name}  {does}" for name, does in keys.items()), sep="\n", style="dim")
                continue
            done = self._act(partial(self._carry_out, action, shown, decides=key not in _NOT_DECISIONS))
            if done or self.sitting.waiting.get(shown.id) != shown or self.reviewer.also_in_doubt(shown) != listed:
                return True
        return False

    def _help(self, shown: api.Candidate) -> dict[str, str]:
        """What each key does. For a question, only the answers that this one can have."""
        if not shown.question:
            return KEYS
        answers = {"t", *still_true.keys(shown.question), *self._keys_for_all(shown)}
        return {key: does for key, does in still_true.HELP.items() if key in answers} | {
            key: KEYS[key] for key in "suq"
        }

    def _keys_for_all(self, shown: api.Candidate) -> dict[str, str]:
        return still_true.keys_for_all([shown, *self.reviewer.also_in_doubt(shown)])

    def _carry_out(self, action: Action, shown: api.Candidate, *, decides: bool) -> Outcome | None:
        if decides:
            self.reviewer.check_current(shown)
        return action(shown)

    def _act(self, step: Callable[[], Outcome | None]) -> bool:
        """Carry a key out and say what came of it. Returns whether anything was done."""
        try:
            outcome = step() or Outcome()
        except api.BrainError as error:
            outcome = Outcome(refusals=[str(error)])
        for words, style in outcome.lines():
            self.console.print(text(words, style))
        return bool(outcome.done)

    def _draw(self, candidate: api.Candidate) -> None:
        order = self.sitting.order
        position = f"{order.index(candidate.id) + 1}/{len(order)}"
        lines = self.console.render_lines(card(candidate, position, self.reviewer.also_in_doubt(candidate)), pad=False)
        self.console.print(SegmentLines(lines, new_lines=True))
        if len(lines) >= self.console.height:
            self.console.print(text(f"↑ {position} is longer than the screen: {candidate.entry.title}", "bold"))

    def _prompt(self, shown: api.Candidate) -> Text:
        """The keys that apply to this candidate."""
        changes = ["[e]dit", "[k]ind", "pa[t]hs", "al[w]ays"]
        if rewording.can_be_restored(shown):
            changes.append("[b]ack")
        if replaceable(shown):
            changes.append("[r]eplace")
        moves = ["[s]kip"]
        if self.sitting.folded:
            moves.append("[m]ore")
        if self.reviewer.steps:
            moves.append("[u]ndo")
        if shown.question:
            answers = [f"[{key}] {still_true.ANSWERS[key]}" for key in still_true.keys(shown.question)]
            lines = [" ".join(answers), " ".join([*moves, "[q]uit"])]
            fits = len(" ".join(lines)) + len(" ? y") <= self.console.width
            above = " ".join(f"[{key}] {does}" for key, does in self._keys_for_all(shown).items())
            return _keys(joined("\n", above, (" " if fits else "\n").join(lines)))
        line = " ".join(["[a]pprove [d]ismiss", *changes, *moves, "[q]uit"])
        if len(line) + len(" ? a") > self.console.width:
            line = " ".join(changes) + "\n" + " ".join(["[a]pprove [d]ismiss", *moves, "[q]uit"])
        return (self._bulk_keys(shown) if shown.origin == "file" else Text()) + _keys(line)

    def _bulk_keys(self, shown: api.Candidate) -> Text:
        """A line with the keys for a rule's section and file, where those would decide more than this one rule."""
        in_section, in_file = (self._rest_of(shown, section=section) for section in (True, False))
        out_of_view = {candidate.id for candidate in self.sitting.folded}

        def how_many(ids: list[str]) -> str:
            folded = len(out_of_view.intersection(ids))
            return f"{len(ids)} ({folded} folded)" if folded else str(len(ids))

        file_keys = ("[F] [X]", _KEY_STYLE)
        if 1 < len(in_section) < len(in_file):
            section = f" approve, dismiss this section's {how_many(in_section)}  "
            return Text.assemble(("[A] [D]", _KEY_STYLE), section, file_keys, f" this file's {how_many(in_file)}\n")
        if len(in_file) > 1:
            return Text.assemble(file_keys, f" approve, dismiss this file's {how_many(in_file)}\n")
        return Text()

    def _prepare_next(self, shown: api.Candidate) -> None:
        """Assess the next card while this one is read. That is slow the first time, when git's history is searched."""
        passed = self.reviewer.passed() | {shown.id}
        if coming := next((one for one in self.sitting.in_view if one.id not in passed), None):
            with suppress(api.BrainError):  # the next key will meet it again, and say so
                self.reviewer.refresh(coming.id)

    def _ask(self, prompt: Text | str, meanwhile: Callable[[], None] | None = None) -> str:
        self.console.print(prompt, end="")
        if meanwhile and keyboard.is_idle(_READING_SECONDS):
            meanwhile()
        key = keyboard.read_key()
        self.console.print(key if key.isprintable() else "")
        return key

    def _choose(self, question: str, choices: list[str]) -> int | None:
        self.console.print(*(text(f"  {number}  {choice}") for number, choice in enumerate(choices, 1)), sep="\n")
        key = self._ask(f"{question} (any other key cancels) ")
        return int(key) - 1 if key.isdecimal() and 1 <= int(key) <= len(choices) else None

    def _edit(self, shown: api.Candidate) -> Outcome | None:
        with keyboard.whole_lines():
            return editor.edit(shown.entry, partial(self.reviewer.revise, shown))

    def _change_kind(self, shown: api.Candidate) -> Outcome | None:
        chosen = self._choose("Which kind?", list(KINDS))
        return None if chosen is None else self.reviewer.change_kind(shown, KINDS[chosen])

    def _set_paths(self, shown: api.Candidate) -> Outcome | None:
        with keyboard.whole_lines():
            self.console.print("Paths or globs, from the root. + before them adds, - clears, Enter keeps.", style="dim")
            typed = self.console.input("paths: ")
        return self.reviewer.set_paths(shown, typed) if typed.strip() else None

    def _supersede(self, shown: api.Candidate) -> Outcome | None:
        entries = self.reviewer.replacements(shown)
        chosen = 0 if len(entries) == 1 else self._choose("Replace which?", [f"{e.id}  {e.title}" for e in entries])
        return None if chosen is None else self.reviewer.supersede(shown, entries[chosen].id)

    def _sum_up(self) -> None:
        approved = len(self.reviewer.ids_with("approved"))
        dismissed = len(self.reviewer.ids_with("dismissed"))
        summary = f"{approved} approved, {dismissed} dismissed, {len(self.sitting.waiting)} waiting."
        if answered := len(self.reviewer.ids_with(*ANSWERED)):
            summary = f"{answered} answered, {summary}"
        if approved or dismissed or answered:
            summary += " `brain undo` takes back the last one."
        for line in ["", summary, *self.reviewer.closing_words(), *other_branches(self.reviewer.queue.last_read)]:
            self.console.print(text(line))
