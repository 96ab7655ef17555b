"""The browser: its panes, with the keys of `brain review` on the queue, and the dialogs."""

import asyncio
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import SuspendNotSupported
from textual.binding import Binding, BindingType

from brain import api
from brain.model.entry import KINDS
from brain.model.text import one_line
from brain.tui import dialogs, pages
from brain.tui.panes import Panes
from brain.views.card import text
from brain.views.reviewer import ANSWERED, KEYS, Outcome, Reviewer

Save = Callable[["api.Entry"], Outcome]
Editor = Callable[["api.Entry", Save], Outcome | None]

_BROWSER_KEYS = {
    "← →": "previous and next tab",
    "↑ ↓": "previous and next row; Tab moves to the other panes",
    "/": "search as you type; Esc clears it",
    "x  *": "mark a row, or all, for a, d or the export",
    "z": "hide the list, to see the panes side by side",
    "p  o": "switch project; export",
    "Ctrl-R": "read everything again",
}


class Browser(Panes):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "switch_project"),
        Binding("o", "export"),
        Binding("question_mark,h", "keys"),
        Binding("a,y", "review('approve')"),
        Binding("d", "review('dismiss')"),
        Binding("n", "review_no"),
        Binding("Y", "review_all(True)"),
        Binding("N", "review_all(False)"),
        Binding("A", "review('approve', 'section')"),
        Binding("D", "review('dismiss', 'section')"),
        Binding("F", "review('approve', 'file')"),
        Binding("X", "review('dismiss', 'file')"),
        Binding("s,space", "review_skip"),
        Binding("e", "review_edit"),
        Binding("k", "review_kind"),
        Binding("t", "review_paths", priority=True),  # at once: the path typed after it must not decide on candidates
        Binding("w", "review_always"),
        Binding("b", "review_original"),
        Binding("m", "review_more"),
        Binding("r", "review_replace"),
        Binding("u", "undo"),
    ]

    def __init__(self, folder: Path, editor: Editor | None = None) -> None:
        super().__init__(folder)
        self.editor = editor

    def farewell(self) -> list[str]:
        """What to print once the screen is gone, for each project that was reviewed."""
        for reviewer in self.reviewers.values():
            reviewer.queue.close()
        return [line for reviewer in self.reviewers.values() for line in reviewer.closing_words(name_project=True)]

    def in_view(self) -> "tuple[Reviewer, api.Candidate] | None":
        """The open project's reviewer and the candidate under the cursor, if there is one."""
        item = self.current and self.current.item
        return (self.reviewer, item) if self.reviewer and isinstance(item, api.Candidate) else None

    def tell(self, outcome: Outcome) -> None:
        self.say(Text(" ").join(text(one_line(words), style) for words, style in outcome.lines()))

    async def act(
        self, step: Callable[[], Outcome], shown: "api.Candidate | None" = None, stay: str | None = None
    ) -> None:
        """Run a step of the reviewer's on the candidate that is `shown`, and show what came of it.

        The next key waits for this, and finds the cursor already on the next candidate, or on the one to `stay` with.
        """
        if not (reviewer := self.reviewer):
            return
        self.workers.cancel_group(self, "near")
        place = self.options.highlighted or 0
        coming = [stay] if stay else [row.key for row in self.rows[place : place + 2]]
        try:
            if shown:
                await asyncio.to_thread(reviewer.check_current, shown)
            self.tell(await asyncio.to_thread(step))
        except (api.BrainError, OSError) as error:
            self.tell(Outcome(refusals=[str(error)]))
        if self.tab != "queue":
            self.load(0.001)  # with a pause, the page's warnings do not hide what was just said
            return
        self.marked.difference_update(reviewer.ids_with("approved", "dismissed", *ANSWERED))
        self.wanted = stay
        try:
            await self.assess(*coming)
        except (api.BrainError, OSError) as error:
            self.tell(Outcome(refusals=[str(error)]))
        self.assess_near_rows()

    async def action_review(self, verdict: str, reach: str = "") -> None:
        """Approve or dismiss the marked candidates, or else the one in view. `reach` takes its section or its file."""
        if not (found := self.in_view()):
            self.say("Clear the search to act on the marked rows." if self.marked else "", "yellow")
            return
        reviewer, shown = found
        waiting = [row.item for row in self.page.rows if isinstance(row.item, api.Candidate)]
        marked = [candidate.id for candidate in waiting if candidate.id in self.marked]

        def decide() -> Outcome:
            ids = reviewer.rest_of(shown, waiting, section=reach == "section") if reach else marked or [shown.id]
            return reviewer.dismiss(ids) if verdict == "dismiss" else reviewer.approve(shown, ids)

        await self.act(decide, shown)

    async def action_review_no(self) -> None:
        """Retire the entry in question, or else dismiss."""
        found = self.in_view()
        if found and found[1].question and not self.marked:
            await self.act(partial(found[0].retire, found[1]), found[1])
        else:
            await self.action_review("dismiss")

    async def action_review_all(self, still_true: bool) -> None:
        """Answer all the questions that one commit has raised."""
        if found := self.in_view():
            reviewer, shown = found
            await self.act(partial(reviewer.confirm_all if still_true else reviewer.retire_all, shown), shown)

    def action_review_skip(self) -> None:
        if found := self.in_view():
            reviewer, shown = found
            reviewer.skip(shown)
            self.say()  # the cursor's move shows the skip, so the keys can stay on the screen
            self.step_down()

    async def action_undo(self) -> None:
        if reviewer := self.reviewer:
            await self.act(reviewer.undo, stay=reviewer.steps[-1].ids[0] if reviewer.steps else None)

    async def action_review_always(self) -> None:
        if found := self.in_view():
            reviewer, shown = found
            await self.act(partial(reviewer.toggle_always, shown), shown, stay=shown.id)

    async def action_review_original(self) -> None:
        if found := self.in_view():
            reviewer, shown = found
            await self.act(partial(reviewer.restore_original, shown), shown, stay=shown.part_of or shown.id)

    def action_review_paths(self) -> None:
        if not (found := self.in_view()):
            return
        reviewer, shown = found

        async def typed(line: str | None) -> None:
            if line is not None:
                await self.act(partial(reviewer.set_paths, shown, line), shown, stay=shown.id)

        self.push_screen(dialogs.Line("Paths or globs, from the root", shlex.join(shown.entry.paths)), typed)

    async def action_review_more(self) -> None:
        if reviewer := self.reviewer:
            await self.act(reviewer.unfold)
            self.show(pages.queue(reviewer))

    async def action_review_edit(self) -> None:
        """Edit in the person's own editor if they have named one and the terminal allows it, or else in a dialog."""
        if not (found := self.in_view()):
            return
        reviewer, shown = found
        save = partial(reviewer.revise, shown)

        async def edited(outcome: Outcome | None) -> None:
            await self.act(lambda: outcome or Outcome())

        if self.editor and (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
            with suppress(SuspendNotSupported):
                await edited(self._edit_outside(self.editor, shown.entry, save))
                return
        self.push_screen(dialogs.Draft(shown.entry, save), edited)

    def _edit_outside(self, editor: Editor, entry: "api.Entry", save: Save) -> Outcome | None:
        with self.suspend():
            try:  # inside `suspend`, because Textual does not take the terminal back if an error leaves it
                return editor(entry, save)
            except (api.BrainError, OSError) as error:
                return Outcome(refusals=[str(error)])

    def action_review_kind(self) -> None:
        if not (found := self.in_view()):
            return
        reviewer, shown = found

        async def chosen(number: int | None) -> None:
            if number is not None:
                await self.act(partial(reviewer.change_kind, shown, KINDS[number]), shown, stay=shown.id)

        self.push_screen(dialogs.Choice("Which kind?", list(KINDS), KINDS.index(shown.entry.kind)), chosen)

    async def action_review_replace(self) -> None:
        if not (found := self.in_view()):
            return
        reviewer, shown = found
        if shown.question:
            await self.act(partial(reviewer.replace_by_lesson, shown), shown)
            return
        try:
            entries = reviewer.replacements(shown)
        except api.BrainError as error:
            self.say(str(error), "red")
            return

        async def chosen(number: int | None) -> None:
            if number is not None:
                await self.act(partial(reviewer.supersede, shown, entries[number].id), shown)

        if len(entries) == 1:
            await chosen(0)
        else:
            self.push_screen(dialogs.Choice("Replace which?", [f"{one.id}  {one.title}" for one in entries]), chosen)

    async def action_switch_project(self) -> None:
        roots = [known.root for known in await asyncio.to_thread(api.list_projects) if not known.problem]
        if not roots:
            self.say("No project is known yet. Run `brain setup` in one.", "yellow")
            return
        here = str(self.reviewer.project.root) if self.reviewer else ""
        choice = dialogs.Choice("Open which project?", roots, roots.index(here) if here in roots else 0)
        self.push_screen(choice, lambda number: None if number is None else self.open(Path(roots[number])))

    def action_export(self) -> None:
        if self.reviewer:
            ids = sorted(self.marked) if self.tab != "queue" else []
            dialog = dialogs.Export(self.reviewer.project, self.tab if self.tab in KINDS else None, ids)
            self.push_screen(dialog, lambda said: self.say(said or ""))

    def action_keys(self) -> None:
        keys = Table.grid(padding=(0, 2))
        for key, what in [*_BROWSER_KEYS.items(), ("", ""), *KEYS.items()]:
            keys.add_row(Text(key, "bold"), what)
        self.push_screen(dialogs.Notice("Keys", keys))
