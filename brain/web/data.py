"""What the page is given, in three parts, so that it can draw before the slower two are ready."""

import json
import re
from collections.abc import Callable

from brain import api
from brain.model.entry import describe_source
from brain.model.text import HIDDEN, repair

_FIELDS = """id kind title body status state label importance always urgent due expires created scope paths symbols tags
triggers aliases target stance check why_changed expired""".split()


def _memory(project: api.Project, *, own: bool = True) -> object:
    found = api.survey(project)
    entries = [
        {name: value for name in _FIELDS if (value := getattr(entry, name))}
        | {"source": describe_source(entry.source), "anchors": list(entry.anchors)}
        for entry in found.entries
        if own or entry.scope != "user"
    ]
    ids = {entry["id"] for entry in entries}
    links = [[link.source, link.relation, link.target] for link in found.links if {link.source, link.target} <= ids]
    problems = [str(problem) for problem in found.problems if own or problem.file.startswith(".brain/")]
    return {"name": found.name, "branch": found.branch, "entries": entries, "links": links, "problems": problems}


def _coverage(project: api.Project) -> object:
    found = api.coverage(project)
    return vars(found) | {"files": [[file.path, file.entries, file.fixes] for file in found.files]}


PARTS: dict[str, Callable[[api.Project], object]] = {"memory": _memory, "doubts": api.doubts, "coverage": _coverage}


def for_export(project: api.Project) -> dict[str, object]:
    """The file may be passed on, so the user's own entries stay out of it."""
    own = {entry.id for entry in api.survey(project).entries if entry.scope == "user"}
    doubts = {id_: doubt for id_, doubt in api.doubts(project).items() if id_ not in own}
    return {"memory": _memory(project, own=False), "doubts": doubts, "coverage": _coverage(project)}


def encoded(value: object) -> str:
    """JSON that is safe inside a script element, and whose text shows as it reads."""
    text = repair(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=vars))
    return re.sub(HIDDEN, "", text).replace("<", "\\u003c")
