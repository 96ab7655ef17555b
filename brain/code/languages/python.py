"""Python."""

import posixpath
import re
from collections.abc import Collection, Iterator

from brain.code.languages.language import Grammar, Language
from brain.code.sources import Sources

_QUERY = """
(function_definition) @function
(class_definition) @class
(call function: [(identifier) (attribute)] @call)
[(import_statement) (import_from_statement)] @import
"""
_IMPORT = re.compile(r"(?:from (?P<dots>\.*) ?(?P<module>[\w.]*) )?import (?P<names>.*)")
_DEFINED = re.compile(rb"(?:def|class)(?=[\s\\]+(\w+))")
# A definition, and the decorators of the next one in the same block.
_UP_TO_NEXT = re.compile(
    rb"\n( *)(?:async def|def|class) .*(?:\n\1[ )@].*|\n\r?(?=\n))*+\n(?=(?P<next>\1(?:async def|def|class) \w+))"
)


def _resolve_import(sources: Sources, importer: str, text: str) -> list[str]:
    statement = _IMPORT.match(text)
    if not statement:
        return []
    module = (statement["module"] or "").replace(".", "/")
    found = []
    for name in re.findall(r"([\w.]+|\*)(?: as \w+)?", statement["names"]):
        # In `from a import b`, b is a module of its own, or else something that a defines.
        stems = [posixpath.join(module, name.replace(".", "/"))]
        if statement["module"] is not None:
            stems.append(module)
        endings = [ending for stem in stems for ending in (f"{stem}.py", posixpath.join(stem, "__init__.py"))]
        if dots := statement["dots"]:
            package = posixpath.dirname(importer) + "/.." * (len(dots) - 1)
            found += sources.first(posixpath.join(package, ending) for ending in endings)
        else:
            found += _absolute(sources, importer, endings)
    return found


def _absolute(sources: Sources, importer: str, endings: list[str]) -> list[str]:
    for ending in endings:
        for path in sources.nearest(importer, ending):
            # `import json` does not mean a json.py inside some package.
            if f"{path.removesuffix(ending)}__init__.py" not in sources.paths:
                return [path]
    return []


def _skippable(data: bytes, names: Collection[str]) -> Iterator[range]:
    """The definitions that another follows, where neither defines any of the names.

    That other one is left with the wrong decorators, so it must not be wanted either.
    """
    if not all(name.isascii() for name in names):
        return
    wanted = {name.encode() for name in names}
    place = 0
    while found := _UP_TO_NEXT.search(data, place):
        text = data[found.start() : found.end("next")]
        is_wanted = any(name in text for name in wanted) and not wanted.isdisjoint(_DEFINED.findall(text))
        # A docstring may show a function. An odd number of quotes means that only one of the two is in it.
        if is_wanted or text.count(b'"""') % 2 or text.count(b"'''") % 2:
            place = found.start() + 1  # those inside it may still be skipped
        else:
            yield range(found.start() + 1, found.end())
            place = found.end() - 1


LANGUAGE = Language(
    grammars=(Grammar((".py", ".pyi"), "tree_sitter_python", _QUERY),),
    resolve_import=_resolve_import,
    wrapper_nodes=("decorated_definition",),
    string_nodes=("string",),
    comments=r""""{3}.*?"{3}|'{3}.*?'{3}|#[^\n]*""",  # docstrings too
    skippable=_skippable,
    front_files=("__init__.py",),
    manifests=("pyproject.toml",),
)
