"""Commands that change entries."""

from typing import Annotated, Any, NoReturn

import typer

from brain import api
from brain.cli import editor, output, queue_views
from brain.cli.options import Due, EntryId, EntryIds, Forbid, Form, InScope, Reason, Requires
from brain.model.entry import Importance, Status, differences
from brain.model.links import RELATIONS
from brain.views import records

tags = typer.Typer(no_args_is_help=True, help="List and merge tags.")
Added = Annotated[list[str] | None, typer.Option(help="Add one. Repeatable.")]


def done(result: "api.Promotion", verb: str, form: str) -> NoReturn:
    output.report(result, form, lambda result: queue_views.promotion(result, verb))
    raise typer.Exit(bool(result.refused))


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def edit(
    id_: EntryId,
    title: Annotated[str | None, typer.Option(help="Its new title.")] = None,
    body: Annotated[str | None, typer.Option(help="Its new text.")] = None,
    kind: Annotated[str | None, typer.Option(help="Its file moves to that folder.")] = None,
    state: Annotated[
        str | None, typer.Option(help="A decision: proposed, accepted, rejected. A gotcha: open, fixed.")
    ] = None,
    status: Annotated[Status | None, typer.Option(help="`active` brings a retired entry back.")] = None,
    importance: Annotated[Importance | None, typer.Option(help="Weightier entries are served first.")] = None,
    always: Annotated[bool | None, typer.Option("--always/--no-always", help="Serve it whatever the task.")] = None,
    urgent: Annotated[bool | None, typer.Option("--urgent/--no-urgent", help="For a plan.")] = None,
    due: Due = None,
    expires: Due = None,
    target: Annotated[str | None, typer.Option(help="For a preference: the skill or workflow.")] = None,
    stance: Annotated[str | None, typer.Option(help="For a preference: require, prefer, avoid or ask.")] = None,
    forbid: Forbid = None,
    requires: Requires = None,
    path: Added = None,
    symbol: Added = None,
    tag: Added = None,
    trigger: Added = None,
    alias: Added = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="Take out a path, symbol, tag, trigger or alias. Repeatable."),
    ] = None,
    clear: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Empty a field. Repeatable.")] = None,
    reason: Reason = "",
    form: Form = "text",
) -> None:
    """Change an entry: by options, or without any in your editor."""
    project = api.open_project()
    fields = dict.fromkeys(clear or []) | _given(title=title, body=body, kind=kind, state=state, status=status)
    fields |= _given(importance=importance, always=always, urgent=urgent, due=due, expires=expires)
    fields |= _given(target=target, stance=stance, check=_given(forbid=forbid, requires=requires) or None)
    add = _given(paths=path and project.relatives(path), symbols=symbol, tags=tag, triggers=trigger, aliases=alias)
    if fields or add or remove:
        done(api.edit(project, id_, fields, add=add, remove=remove or [], reason=reason), "edited", form)
    if not editor.available():
        raise api.UsageError("Say what to change.", "Use options such as --title, or set EDITOR.")
    done(_in_editor(project, api.entry_as_stored(project, id_), reason), "edited", form)


def _in_editor(project: "api.Project", entry: "api.Entry", reason: str) -> "api.Promotion":
    """Only the fields that were changed are set, so that a change made meanwhile to another is kept."""
    unchanged = api.Promotion(held_back="Nothing was changed.")
    before = api.parse_draft(api.draft_text(entry))

    def save(after: "api.Entry") -> "api.Promotion":
        fields = {name: getattr(after, name) for name in differences(before, after)}
        return api.edit(project, entry.id, fields, reason=reason) if fields else unchanged

    return editor.edit(entry, save) or unchanged


def supersede(
    old: EntryId,
    new: Annotated[
        str | None, typer.Argument(metavar="NEW", help="The entry that replaces it, if that exists.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(help="Of a new entry, which keeps the old one's kind, paths and tags.")
    ] = None,
    body: Annotated[str | None, typer.Option(help="Its new text.")] = None,
    state: Annotated[str | None, typer.Option(help="`proposed` leaves the old one in force for now.")] = None,
    label: Annotated[str | None, typer.Option(help="Such as ADR-43.")] = None,
    reason: Reason = "",
    form: Form = "text",
) -> None:
    """Replace an entry by another, or by a new one."""
    fields = _given(title=title, body=body, state=state, label=label)
    if bool(new) == bool(fields) or not (new or title):
        raise api.UsageError("Name the entry that replaces it, or give the --title of a new one, but not both.")
    done(api.supersede(api.open_project(), old, new or fields, reason=reason), "successor", form)


def retire(
    ids: EntryIds,
    hard: Annotated[bool, typer.Option("--hard", help="Delete their files. `brain undo` brings them back.")] = False,
    reason: Reason = "",
    form: Form = "text",
) -> None:
    """Stop serving entries."""
    done(api.retire(api.open_project(), ids, reason=reason, hard=hard), "deleted" if hard else "retired", form)


def label(
    id_: EntryId,
    name: Annotated[str | None, typer.Argument(metavar="LABEL", help="Such as ADR-42.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take its label away.")] = False,
    form: Form = "text",
) -> None:
    """Give an entry a name that commands accept."""
    if bool(name) == remove:
        raise api.UsageError("Give either a label or --remove.")
    done(api.label(api.open_project(), id_, name), "labelled" if name else "edited", form)


def link(
    source: EntryId,
    relation: Annotated[str, typer.Argument(metavar="RELATION", help=f"{', '.join(RELATIONS)}.")],
    target: Annotated[str, typer.Argument(metavar="OTHER", help="The entry at its other end.")],
    remove: Annotated[bool, typer.Option("--remove", help="Take the link away.")] = False,
    form: Form = "text",
) -> None:
    """Link two entries: brain link A fixes B."""
    done(
        api.link(api.open_project(), source, relation, target, remove=remove), "unlinked" if remove else "linked", form
    )


@tags.command("list")
def tags_list(form: Form = "text") -> None:
    """List the tags, with how many entries have each."""
    found = api.list_tags(api.open_project())
    output.report({"tags": found}, form, lambda _: records.tags(found))


@tags.command("merge")
def tags_merge(
    names: Annotated[list[str], typer.Argument(metavar="TAG", help="The tags to replace.")],
    into: Annotated[str | None, typer.Option(help="The tag that replaces them; by default the last one named.")] = None,
    form: Form = "text",
) -> None:
    """Replace several tags by one."""
    done(api.merge_tags(api.open_project(), names if into else names[:-1], into or names[-1]), "edited", form)


def define(
    words: Annotated[list[str] | None, typer.Argument(metavar="WORD", help="Without one, the whole glossary.")] = None,
    meaning: Annotated[str | None, typer.Option(metavar="MEANING", help="Define it, or change its meaning.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="Give it another name. Repeatable.")] = None,
    scope: InScope = None,
    form: Form = "text",
) -> None:
    """Look a word up in the glossary, or define it."""
    project, word = api.open_project(), " ".join(words) if words else None
    if meaning is None and not alias:
        output.report(api.define(project, word), form, records.terms)
    elif not word:
        raise api.UsageError("Name the word to define.")
    else:
        done(api.set_definition(project, word, meaning or "", aliases=alias or [], scope=scope), "defined", form)
