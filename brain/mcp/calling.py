"""What all tools share: their annotations, and finding the project."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from brain import api

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)

Opener = Callable[[], api.Project]


@contextmanager
def opened(open_project: Opener, failure: type[Exception] = ToolError) -> Iterator[api.Project]:
    """The project, found afresh for each call. The SDK passes on only the messages of its own errors."""
    try:
        yield open_project()
    except api.BrainError as error:
        raise failure(str(error)) from None
    except OSError as error:
        raise failure(f"{error.filename}: {error.strerror}") from None
