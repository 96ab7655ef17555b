"""What follows each change that a person makes to the repository's entries."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from brain.api.project import Project
from brain.model.errors import BrainError
from brain.store import config

P = ParamSpec("P")
T = TypeVar("T")


def re_exports(change: Callable[Concatenate[Project, P], T]) -> Callable[Concatenate[Project, P], T]:
    """Bring the targets of the `export` setting up to date afterwards. A result's `exported` names their files."""

    @wraps(change)
    def changing(project: Project, /, *args: P.args, **options: P.kwargs) -> T:
        result = change(project, *args, **options)
        if getattr(result, "files", result) and config.load(project.places).export != "none":
            from brain.api.exporting import export

            try:
                getattr(result, "exported", []).extend(export(project).changed)
            except BrainError as error:  # the change itself stands
                getattr(result, "warnings", []).append(f"Could not export: {error.message} {error.hint}".strip())
        return result

    return changing
