"""How a function of the library changes memory: under the write lock, with the exports brought up to date last."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from brain.api._project import Project
from brain.capture import pending
from brain.model.errors import BrainError
from brain.recall import always
from brain.review.gate import Promotion
from brain.review.transaction import Transaction, open_transaction
from brain.store import config
from brain.store.places import Places


class Change(Protocol):
    """What the result of every change to entries can report."""

    @property
    def files(self) -> list[str]: ...
    @property
    def exported(self) -> list[str]: ...
    @property
    def warnings(self) -> list[str]: ...


C = TypeVar("C", bound=Change)


def transaction(project: Project) -> AbstractContextManager[Transaction]:
    """Open a transaction for work on the queue that changes no file in `.brain/`."""
    places = project.places
    return open_transaction(places, config.load(places)) if project.in_review else pending.transaction(places)


def write(project: Project, change: Callable[[Transaction], C]) -> C:
    """Make a change to entries. If it touched `.brain/`, export again before the lock is released."""
    with transaction(project) as txn:
        result = change(txn)
        if isinstance(result, Promotion) and any(entry.always for entry in result.entries):
            result.warnings.extend(always.warnings(txn.index, txn.settings.budget))
        if result.files:
            export_again(project.places, result.exported, result.warnings)
        return result


def export_again(places: Places, exported: list[str], warnings: list[str]) -> None:
    """Write the targets of the `export` setting. A failure is only a warning, as the change itself has been made."""
    if config.load(places).export == "none":
        return
    from brain.export import exports  # most changes need no exporter

    try:
        exported += exports.export(places).changed
    except BrainError as error:
        warnings.append(f"Could not export: {error.message} {error.hint}".strip())
