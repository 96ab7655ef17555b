"""The browser's screen: tabs above a list, with a row's details and its context beside it."""

import asyncio
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events, on, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, VerticalScroll
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Input, OptionList, Static, Tab, Tabs
from textual.widgets.option_list import Option

from brain import api
from brain.tui import details, pages
from brain.tui.dialogs import plain
from brain.tui.pages import TABS, UNINDEXED_TABS, Page, Row
from brain.views import card, rewording, still_true
from brain.views.card import text
from brain.views.reviewer import Reviewer, replaceable
from brain.views.sitting import Sitting

_PAGE = 150  # rows that are put in the list at a time
_WIDE = 130  # columns, from which there are three panes side by side
_ROOM_FOR_TABS = 92  # columns, from which every tab has its full name
_SHORT_NAMES = {"convention": "Conv", "preference": "Pref"}


class Panes(App[None]):
    CSS_PATH = Path(__file__).with_suffix(".tcss")
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,ctrl+c", "quit"),
        Binding("left", "turn(-1)", priority=True),
        Binding("right", "turn(1)", priority=True),
        Binding("slash", "search", priority=True),  # at once: the keys typed after it must not decide on candidates
        Binding("enter", "done_typing", priority=True),
        Binding("escape", "clear"),
        Binding("down", "focus('list')"),
        Binding("x", "mark"),
        Binding("asterisk", "mark_all"),
        Binding("z", "zoom"),
        Binding("ctrl+r", "reload"),
    ]

    def __init__(self, folder: Path) -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)  # the terminal's own background, too
        self.folder = folder
        self.reviewers: dict[Path, Reviewer] = {}
        self.reviewer: Reviewer | None = None  # of the open project
        self.tab = "queue"
        self.limit = _PAGE  # how many rows are in the list; it grows as the cursor nears the end
        self.arriving = True  # until a project's first page has loaded: an empty queue then gives way to All
        self.page = Page([], "")
        self.rows: list[Row] = []  # those of the page that the search leaves
        self.marks: dict[str, set[str]] = defaultdict(set)  # for each tab
        self.saying: Timer | None = None  # runs while a message is in the place of the keys
        self.beside_of: str | None = None  # the candidate whose source is on the screen
        self.on_card: tuple[api.Candidate, list[api.Candidate]] | None = None  # so that it is not drawn twice
        self.wanted: str | None = None  # the row to go to when the page has loaded

    def get_default_screen(self) -> Screen[None]:
        screen = Screen[None](id="_default")
        screen.AUTO_FOCUS = "#list"  # type: ignore[misc]
        return screen

    def compose(self) -> ComposeResult:
        self.options, self.search = OptionList(id="list"), Input(placeholder="/ to search", compact=True, id="search")
        self.tabs = Tabs(*(Tab(name.capitalize(), id=name) for name in TABS))
        self.tabs.can_focus = False
        self.search.select_on_focus = False
        self.panes = {name: VerticalScroll(Static(), id=name) for name in ("detail", "beside")}
        self.name_bar, self.status = Static(id="name"), Static(id="status")
        self.folds = Static(id="folds")
        yield Horizontal(self.name_bar, self.search, id="top")
        yield self.tabs
        yield Horizontal(self.options, Container(*self.panes.values(), id="right"), id="panes")
        yield self.folds
        yield self.status

    def on_mount(self) -> None:
        if self.no_color:
            self.theme = "ansi-dark"
        self.open(self.folder)

    def on_resize(self, event: events.Resize) -> None:
        if not self.is_running or not hasattr(self, "tabs"):  # the first resize can come before `compose`
            return
        short_names = _SHORT_NAMES if event.size.width < _ROOM_FOR_TABS else {}
        for tab in self.tabs.query(Tab):
            name = tab.id or ""
            tab.label = short_names.get(name, name.capitalize())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual asks this before it runs a binding. On False, the key goes to the widget that has the focus."""
        if action == "done_typing":
            return self.search.has_focus and len(self.screen_stack) == 1
        if action in ("turn", "search"):
            return len(self.screen_stack) == 1 and not self.search.has_focus
        if action == "review_paths":  # it has priority, and would take the letter from whatever is being typed
            return self.tab == "queue" and len(self.screen_stack) == 1 and not self.search.has_focus
        return self.tab == "queue" or not action.startswith("review")

    def open(self, folder: Path) -> None:
        self.folder, self.arriving, self.reviewer = folder, True, None
        self.marks.clear()
        try:
            project = api.open_project(folder)
            self.reviewer = self.reviewers.setdefault(project.root, Reviewer(project))
            self.reviewer.sitting = Sitting()
            self.name_bar.update(text(f"{project.root.name} · {project.places.repo.branch() or 'detached'}"))
        except api.BrainError:  # loading says why
            self.name_bar.update("brain")
        self.turn_to(self.tab)

    # Listing

    def say(self, words: str | Text = "", style: str = "") -> None:
        """Show a message in place of the keys, for about as long as it takes to read. Without one, show the keys."""
        if self.saying:
            self.saying.stop()
            self.saying = None
        if words:
            self.status.update(text(words, style) if isinstance(words, str) else words)
            self.saying = self.set_timer(4 + len(words) / 15, self.say)
        else:
            self.status.update(Text(self.key_hints(), "dim"))

    def key_hints(self) -> str:
        if self.tab != "queue":
            return "←→ tabs  / search  x mark  o export  p project  z zoom  ? keys  q quit"
        item = self.current and self.current.item
        if isinstance(item, api.Candidate) and item.question:
            answers = [f"{key} {still_true.ANSWERS[key]}" for key in still_true.keys(item.question)]
            for_all = still_true.keys_for_all([item, *self.also_in_doubt(item)])
            return self.fitted([*answers, *(f"{key} {does}" for key, does in for_all.items()), "s skip", "u undo"])
        hints = ["a approve", "d dismiss"]
        if self.reviewer and self.reviewer.sitting.folded:
            hints.append("m more")
        if isinstance(item, api.Candidate) and rewording.can_be_restored(item):
            hints.append("b original")
        if isinstance(item, api.Candidate) and replaceable(item):
            hints.append("r replace")
        hints += ["e edit", "u undo", "t paths", "w always", "k kind", "s skip", "x mark"]
        return self.fitted(hints)

    def also_in_doubt(self, shown: api.Candidate) -> list[api.Candidate]:
        return self.reviewer.also_in_doubt(shown) if self.reviewer else []

    def fitted(self, hints: list[str]) -> str:
        while len(line := "  ".join([*hints, "? keys", "q quit"])) > self.size.width - 2 and len(hints) > 2:
            hints.pop()  # the least needed are last, and ? lists them all
        return line

    def turn_to(self, tab: str) -> None:
        self.tab, self.tabs.active, self.limit = tab, tab, _PAGE
        self.show(Page([], "loading"))
        self.say()
        self.load()

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if self.tab != event.tab.id == self.tabs.active:  # by the mouse
            self.arriving = False
            self.turn_to(self.tabs.active)

    def action_turn(self, by: int) -> None:
        self.arriving = False
        self.turn_to(TABS[(TABS.index(self.tab) + by) % len(TABS)])

    @work(exclusive=True, group="page")
    async def load(self, pause: float = 0) -> None:
        """A newer load cancels this one, so a pause gathers a burst of keys into one."""
        await asyncio.sleep(pause)
        tab, query, limit = self.tab, self.search.value, self.limit
        try:
            project = self.reviewer.project if self.reviewer else api.open_project(self.folder)
            if tab == "queue" and (reviewer := self.reviewer):
                # On arriving, an empty queue gives way to another tab, so it need not be explained.
                await asyncio.to_thread(reviewer.read, explain=not self.arriving)
                page = pages.queue(reviewer)
            else:
                page = await asyncio.to_thread(pages.load, project, tab, query, limit)
        except (api.BrainError, OSError) as error:
            page, self.arriving = Page([], "", f"{error}\n\np opens another project."), False
        arriving, self.arriving = self.arriving, False
        if arriving and tab == "queue" and not page.rows:
            self.turn_to("all")
            return
        self.show(page)
        if page.warnings and not pause and not self.saying:  # never over what a decision has just said
            self.say(page.warnings[0], "yellow")

    @work(exclusive=True, group="near")
    async def assess_near_rows(self) -> None:
        """Once the keys have come to rest, bring the notes of the rows on the screen up to date, such as "safe"."""
        await asyncio.sleep(0.5)
        top = int(self.options.scroll_y)
        with suppress(api.BrainError, OSError):  # the next key will meet it again, and say so
            await self.assess(*(row.key for row in self.rows[top : top + self.options.size.height]))

    async def assess(self, *ids: str) -> None:
        """Assess some candidates afresh, and show the queue again if anything in it has changed."""
        if self.tab == "queue" and (reviewer := self.reviewer):
            await asyncio.to_thread(reviewer.refresh, *ids)
            page = pages.queue(reviewer)
            if self.tab == "queue" and self.reviewer is reviewer and (self.wanted or page.rows != self.page.rows):
                self.show(page)

    def show(self, page: Page) -> None:
        """Fill the list, keeping the cursor on its row, or else in its place."""
        was = self.wanted or (self.current and self.current.key)
        place = self.options.highlighted or 0
        self.page, self.wanted = page, None
        self.rows = self.rows_in_view()
        place = next((n for n, row in enumerate(self.rows) if row.key == was), min(place, len(self.rows) - 1))
        self.limit = max(self.limit, place + _PAGE // 2)
        top = self.options.scroll_y
        self.options.set_options(Option(self.line(row), disabled=not row.item) for row in self.rows[: self.limit])
        self.options.scroll_y = top
        selectable = [n for n, row in enumerate(self.rows[: self.limit]) if row.item]
        self.options.highlighted = next((n for n in selectable if n >= place), None)
        self.title_list()
        self.describe()

    def rows_in_view(self) -> list[Row]:
        rows = self.page.rows
        if self.tab == "queue" and self.reviewer:
            # In the sitting's order, so that no row moves while one reviews. A search finds the folded ones too.
            places = {id_: place for place, id_ in enumerate(self.reviewer.sitting.order)}
            rows = [row for row in rows if row.key in places or self.search.value.strip()]
            rows.sort(key=lambda row: places.get(row.key, len(places)))
        return pages.narrowed(rows, self.search.value) if self.tab in UNINDEXED_TABS else rows

    def folded_count(self) -> str:
        """What the queue's tab says about the candidates that are out of view."""
        folding = self.tab == "queue" and self.page.rows and not self.search.value.strip()
        count = self.reviewer.sitting.count() if folding and self.reviewer else ""
        return count and f"{count} m shows them."

    def line(self, row: Row) -> Text:
        return details.line(
            row,
            marked=row.key in self.marked,
            with_kind=self.tab in ("queue", "all", "health"),
            wide=self.size.width >= _WIDE or self.no_color,
        )

    def title_list(self) -> None:
        title = self.page.summary
        if len(self.rows) < len(self.page.rows):
            title = f"{len(self.rows)} of {title}"
        if self.marked:
            title += f", {len(self.marked)} marked"
        self.options.border_title = plain(title)
        self.folds.update(text(count := self.folded_count(), "dim"))
        self.folds.display = bool(count)

    @property
    def marked(self) -> set[str]:
        return self.marks[self.tab]

    @property
    def current(self) -> Row | None:
        place = self.options.highlighted
        return self.rows[place] if place is not None and place < len(self.rows) else None

    @on(OptionList.OptionHighlighted, "#list")
    def moved(self, event: OptionList.OptionHighlighted) -> None:
        self.describe()
        # Near the end of the list, make it longer.
        if event.option_index > self.limit - 20 and (self.page.more or len(self.rows) > self.limit):
            self.limit += max(_PAGE, self.limit // 2)
            if self.page.more:
                self.load(0.01)
            else:
                self.show(self.page)

    @on(OptionList.OptionSelected, "#list")
    def entered(self) -> None:
        self.panes["detail"].focus()

    def action_search(self) -> None:
        self.screen.set_focus(self.search)

    @on(Input.Changed, "#search")
    def searched(self) -> None:
        self.options.highlighted, self.limit = None, _PAGE
        if self.tab in UNINDEXED_TABS:
            self.show(self.page)
        else:
            self.load(0.06)

    def action_done_typing(self) -> None:
        self.screen.set_focus(self.options)

    def action_clear(self) -> None:
        """Esc clears the search. With no search, it clears the marks."""
        if not self.search.value and not self.search.has_focus:
            self.marked.clear()
        self.search.value = ""
        self.options.focus()
        self.show(self.page)
        self.say()

    def action_reload(self) -> None:
        self.load()

    # The panes

    def fill(self, name: str, title: str, content: RenderableType | None) -> None:
        if name == "detail":
            self.on_card = None
        pane = self.panes[name]
        pane.display = content is not None
        if pane.border_title != (shown := plain(title)).markup:
            pane.scroll_home(animate=False, immediate=True)
        pane.border_title = shown
        pane.query_one(Static).update(content or "")

    def describe(self) -> None:
        """Fill the panes with what is already known about the row under the cursor."""
        item = self.current and self.current.item
        if isinstance(item, api.Candidate):
            if (on_card := (item, self.also_in_doubt(item))) != self.on_card:
                self.fill("detail", f"{card.heading(item)} · {item.id}", card.content(*on_card))
                self.on_card = on_card
        elif isinstance(item, api.Entry):
            self.fill("detail", f"{item.sort} · {item.label or item.id}", details.entry(item, {}))
        elif item:
            self.fill("detail", item.name, details.check(item))
        elif self.folded_count():
            self.fill("detail", "", text("Nothing pressing."))
        else:
            self.fill("detail", "", text("Nothing here matches." if self.page.rows else self.page.if_empty))
        if isinstance(item, api.Candidate):
            if self.beside_of != item.id:
                self.beside_of = None
                self.fill("beside", "", "")
        else:
            self.beside_of = None
            self.fill("beside", self.tab, details.beside(self.page.beside) if self.page.beside else None)
        self.look_closer(item)
        if not self.saying:
            self.say()

    @work(exclusive=True, group="row")
    async def look_closer(self, item: object) -> None:
        """Fill in what needs git or the index, once the cursor has come to rest."""
        await asyncio.sleep(0.04)
        with suppress(api.BrainError, OSError):  # it has gone meanwhile, and the next load will show that
            if self.reviewer and isinstance(item, api.Candidate) and self.beside_of != item.id:
                await self.assess(item.id)  # decisions since it was listed may have changed its look-alikes
                found = await asyncio.to_thread(api.evidence, self.reviewer.project, item)
                self.fill("beside", found.title, details.evidence(found))
                self.beside_of = item.id
            elif self.reviewer and isinstance(item, api.Entry):
                [whole] = (await asyncio.to_thread(api.show, self.reviewer.project, [item.id])).entries
                near = []
                if whole.all_links:
                    near = (await asyncio.to_thread(api.graph, self.reviewer.project, item.id)).entries
                content = details.entry(replace(whole, flags=item.flags), {entry.key: entry for entry in near})
                self.fill("detail", f"{item.sort} · {item.label or item.id}", content)

    def action_zoom(self) -> None:
        self.screen.toggle_class("zoomed")

    # Marks

    def action_mark(self) -> None:
        if (row := self.current) and not isinstance(row.item, api.Check):
            self.marked.symmetric_difference_update({row.key})
            self.options.replace_option_prompt_at_index(self.options.highlighted or 0, self.line(row))
            self.step_down()
            self.title_list()

    def action_mark_all(self) -> None:
        keys = {row.key for row in self.rows if isinstance(row.item, api.Candidate | api.Entry)}
        self.marks[self.tab] = self.marked - keys if keys <= self.marked else self.marked | keys
        self.show(self.page)

    def step_down(self) -> None:
        if self.current is not self.rows[-1]:
            self.options.action_cursor_down()
