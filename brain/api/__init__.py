"""The library: every operation that the command line and the MCP server offer, as typed functions.

    project = api.open_project("path/to/repo")
    api.capture(project, "gotcha: close the pool before forking")
    api.approve(project, safe=True)
    api.search(project, "pool").entries

A failure that a user can mend raises `BrainError`. Names load on first use, so that a read imports no writer.

The modules here are thin: each function checks its arguments, opens what it needs, calls the package that does the
work, and returns the result. `__init__.pyi` lists the public names. A module whose name clashes with a function or
argument here is imported with a leading underscore, as in `status as _status`.
"""

from itertools import pairwise as _pairwise

import lazy_loader


def _names_by_module() -> dict[str, list[str]]:
    """Read from the stub. `lazy_loader.attach_stub` would do that with `ast`, for a twentieth of a read's time."""
    with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as stub:
        imports = [one.replace(",", " ").split() for one in stub.read().split("\nfrom .")[1:]]
    return {module: [name for word, name in _pairwise(words) if word == "as"] for module, *words in imports}


__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs=_names_by_module())
