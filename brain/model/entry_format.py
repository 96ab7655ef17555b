"""An entry file's text: parsing it, writing a new one, and changing one without disturbing the rest.

Writing a new one needs neither YAML nor pydantic, which are slow to import, so they are loaded where they are used.
"""

import io
import json
import re
from dataclasses import replace
from functools import cache
from typing import Any

from brain.model.entry import DATES, FORMAT_VERSION, NOT_IN_FRONTMATTER, Entry, Kind
from brain.model.errors import BrainError, Conflicted, require_version
from brain.model.text import has_conflict_markers

# How deep the lists and mappings in frontmatter may nest.
MAX_NESTING = 20
MAX_FRONTMATTER = 50_000  # characters; YAML takes hundreds of times its size to read, and longer still to edit

# A check's `command` has a key of its own in a file, because the first release refuses any other key inside `check`.
COMMAND_KEY = "forbid_command"
_DEFAULTS = vars(Entry(title="")) | {COMMAND_KEY: ""}
_LONGEST_BARE_KEY = 1_000  # bytes; beyond 1,024 YAML wants a `?` before it
_ESCAPED_IN_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")  # though not in JSON


@cache
def _handler() -> Any:
    from frontmatter.default_handlers import YAMLHandler

    return YAMLHandler(fm_boundary=re.compile(r"^-{3,}[ \t]*$", re.MULTILINE))


def split(text: str) -> tuple[str, str]:
    """A file's frontmatter and its body."""
    text = text.lstrip()
    if not _handler().detect(text):
        raise BrainError("it has no frontmatter: start it with three lines, `---`, `title: ...` and `---`")
    try:
        header, body = _handler().split(text)
    except ValueError:
        raise BrainError("its frontmatter has no closing `---`") from None
    return header, body.strip("\n").rstrip()


def load_fields(header: str) -> dict[str, Any]:
    """Frontmatter as strings, lists and mappings."""
    import yaml

    from brain.model import yaml_text

    check_length(header)
    header = _with_plain_spaces(header)
    try:
        _check_shape(header)
        fields = _handler().load(yaml_text.quoted(header), Loader=yaml_text.LOADER)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BrainError(f"its frontmatter is not valid YAML{line} ({error.problem}); try quoting the value") from None
    except yaml.YAMLError as error:
        raise BrainError(f"its frontmatter is not valid YAML ({str(error).splitlines()[0]})") from None
    if not isinstance(fields, dict | None):
        raise BrainError("its frontmatter is not a list of `key: value` lines")
    return fields or {}


def check_length(header: str) -> None:
    if len(header.strip()) > MAX_FRONTMATTER:
        raise BrainError(f"its frontmatter is longer than the limit of {MAX_FRONTMATTER:,} characters")


def _with_plain_spaces(header: str) -> str:
    """Replace the tabs and no-break spaces that pasted text is indented with, which YAML does not accept."""
    return re.sub(r"(?m)^[ \t\xa0]*(?:-\xa0|\w+:\xa0)?", lambda m: m[0].replace("\xa0", " ").expandtabs(2), header)


def _check_shape(header: str) -> None:
    """Refuse, before anything is built, the YAML that can take unbounded memory or stack."""
    import yaml

    from brain.model import yaml_text

    if "*" not in header and _most_levels(header) <= MAX_NESTING:
        return
    depth = 0
    for event in yaml.parse(header, Loader=yaml_text.LOADER):
        if isinstance(event, yaml.AliasEvent):
            raise BrainError("its frontmatter uses a YAML alias; quote values that start with `*`")
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_NESTING:
            raise BrainError(f"its frontmatter nests deeper than {MAX_NESTING} levels")


def _most_levels(header: str) -> int:
    """How deep it could nest. A `[` can open two levels, as in `[a: b]`. All keys at the margin share one."""
    marks = len(re.findall(r"[-?:](?!\S)", re.sub(r"(?m)^\w+:", "", header)))
    return 1 + marks + header.count("{") + 2 * header.count("[")


def parse(text: str, kind: Kind, stem: str = "") -> Entry:
    """The entry in a file's text. `stem` is its id if it names none."""
    from brain.model import yaml_text
    from brain.model.schema import validate

    if has_conflict_markers(text):
        raise Conflicted("it has merge conflict markers")
    header, body = split(text)
    fields = load_fields(header)
    if re.fullmatch(r"[0-9]{1,9}", str(fields.get("version"))):
        require_version(int(fields["version"]), FORMAT_VERSION, "it")
    if repeated := yaml_text.repeated_key(_with_plain_spaces(header)):
        raise BrainError(f"its frontmatter gives `{repeated[0]}` a second value at line {repeated[1]}; keep one")
    entry = validate(fields, kind, body)
    if "\b" in entry.check.get("forbid", ""):
        raise BrainError("`check`: between double quotes YAML reads `\\b` as a backspace; use single quotes")
    commands = fields.get(COMMAND_KEY)
    if isinstance(commands, list) and all(isinstance(one, str) for one in commands):
        commands = ", ".join(commands)
    if commands and isinstance(commands, str):
        entry = replace(entry, check=entry.check | {"command": commands})
    return entry if entry.id else replace(entry, id=re.sub(r"[^\w-]+", "-", stem))


def frontmatter_of(entry: Entry) -> dict[str, Any]:
    """The fields that differ from their defaults, in the fixed order."""
    fields = vars(entry).items()
    return {name: value for name, value in fields if name not in NOT_IN_FRONTMATTER and value != _DEFAULTS[name]}


def _as_stored(fields: dict[str, Any]) -> dict[str, Any]:
    """Fields under the keys that a file has for them."""
    stored = {}
    for name, value in fields.items():
        if name == "check":
            stored[name] = {key: text for key, text in value.items() if key != "command"}
            stored[COMMAND_KEY] = value.get("command", "")
        else:
            stored[name] = value
    return stored


def render(entry: Entry) -> str:
    """A new file's text.

    No YAML library emits this: two people who approve the same candidate must write the same bytes,
    whichever versions they have installed.
    """
    fields = _as_stored(frontmatter_of(entry))
    return _join(_lines({name: value for name, value in fields.items() if value != _DEFAULTS[name]}), entry.body)


def _lines(fields: dict[str, Any]) -> str:
    return "".join(f"{name}: {value if name in DATES else _flow(value)}\n" for name, value in fields.items())


def _join(header: str, body: str) -> str:
    check_length(header)
    return f"---\n{header}---\n" + (f"{body}\n" if body else "")


def _flow(value: Any) -> str:
    """A value as YAML on one line."""
    if isinstance(value, list):
        return f"[{', '.join(_scalar(item, inside=True) for item in value)}]"
    if isinstance(value, dict):
        pairs = ((key, _flow(v) if isinstance(v, list) else _scalar(v, inside=True)) for key, v in value.items())
        return "{" + ", ".join(f"{_key(key)}: {text}" for key, text in pairs) + "}"
    return _scalar(value, inside=False) if isinstance(value, str) else json.dumps(value)


def _key(text: str) -> str:
    key = _scalar(text, inside=True)
    return f"? {key} " if len(key.encode()) > _LONGEST_BARE_KEY else key


def _scalar(text: str, *, inside: bool) -> str:
    """A string as YAML, quoted unless every YAML reader would read the bare text as this same string.

    `inside` says that it stands in a list or a mapping, where fewer characters are safe.
    """
    retyped = re.fullmatch(
        r"[-+.\d_:eE]+|0[xob]\w+|\d{4}-\d.*|y|n|yes|no|on|off|true|false|null|\.inf|\.nan", text, re.I
    )
    shape = r"[\w.][\w./*@+-]*" if inside else r"(?!.*(?:: | #))\w.*(?<![: ])"
    bare = re.fullmatch(shape, text) and text.isprintable() and not retyped
    return text if bare else _ESCAPED_IN_YAML.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(text, ensure_ascii=False))


def update(text: str, changes: dict[str, Any], body: str | None = None) -> str:
    """An existing file's text with some fields changed. Other keys, their spelling and comments are kept."""
    header, old_body = split(text)
    changes = _as_stored(changes)
    kept = {name: value for name, value in load_fields(header).items() if name not in changes}
    wanted = kept | load_fields(_lines({name: value for name, value in changes.items() if value != _DEFAULTS[name]}))
    by_hand = "Make the change by hand, or write the frontmatter as plain `key: value` lines."
    # The library that keeps comments is not the one that reads entries, and on rare YAML the two disagree.
    try:
        header = _with_fingerprints(header, changes) or _edit_header(header, changes)
    except Exception as error:  # it raises many kinds besides its own
        raise BrainError(f"its frontmatter cannot be edited ({getattr(error, 'problem', error)})", by_hand) from None
    edited = _join(header, old_body if body is None else body)
    if _unordered(load_fields(split(edited)[0])) != _unordered(wanted):
        raise BrainError("its frontmatter cannot be edited without changing what else it says", by_hand)
    return edited


def _unordered(fields: dict[str, Any]) -> dict[str, Any]:
    """Fields with their lists as sets, for comparing: an edited list that has comments keeps its old order."""
    return {name: set(map(repr, value)) if isinstance(value, list) else value for name, value in fields.items()}


def _with_fingerprints(header: str, changes: dict[str, Any]) -> str | None:
    """A quick way for "still true", which replaces lines that we wrote. None for any other change."""
    if not changes or not changes.keys() <= {"anchors", "imprint"} or not all(changes.values()):
        return None
    lines = header.lstrip("\n").split("\n")
    for name, value in changes.items():
        ours = [n for n, line in enumerate(lines) if re.fullmatch(rf"{name}: \{{[^#{{}}]*\}}", line)]
        if len(ours) != 1:
            return None
        lines[ours[0]] = _lines({name: value}).removesuffix("\n")
    return "\n".join(lines)


def _edit_header(header: str, changes: dict[str, Any]) -> str:
    """Apply the changes with ruamel.yaml, which keeps comments, quotes and indentation."""
    from ruamel.yaml import YAML
    from ruamel.yaml.resolver import BaseResolver
    from ruamel.yaml.util import load_yaml_guess_indent

    from brain.model import yaml_text

    class NoRetyping(BaseResolver):
        """Leaves every scalar as the text it is."""

        processing_version = (1, 2)

        def __init__(self, version: object = None, loader: object = None) -> None:
            super().__init__(loader)

    editor = YAML()
    editor.Resolver = NoRetyping
    editor.preserve_quotes = True
    editor.width = 1_000_000
    as_read = yaml_text.quoted(_with_plain_spaces(header))
    document, indent, offset = load_yaml_guess_indent(as_read.lstrip("\n"), yaml=editor)
    editor.indent(sequence=max(indent or 2, (offset or 0) + 2), offset=offset or 0)
    for name, value in changes.items():
        if value == _DEFAULTS[name]:
            document.pop(name, None)
            continue
        new = editor.load(_lines({name: value}))[name]
        if isinstance(value, list) and isinstance(items := document.get(name), list) and items.ca.items:  # type: ignore[attr-defined]
            _change_items(items, new)
        elif isinstance(value, dict) and isinstance(pairs := document.get(name), dict) and pairs.ca.items:  # type: ignore[attr-defined]
            _change_pairs(pairs, new)
        elif name in document:
            document[name] = new
        else:
            document.insert(_place_for(name, list(document), header), name, new)
    out = io.StringIO()
    editor.dump(document, out)
    return _with_comments(out.getvalue(), header)


def _change_items(items: list[str], wanted: list[str]) -> None:
    """Edit a list in place, because its comments are attached to its items."""
    for number in reversed(range(len(items))):
        if items[number] not in wanted:
            del items[number]
    items.extend(item for item in wanted if item not in items)


def _change_pairs(pairs: dict[str, Any], wanted: dict[str, Any]) -> None:
    """The same for a mapping."""
    for key in pairs.keys() - wanted.keys():
        del pairs[key]
    for key, value in wanted.items():
        if pairs.get(key) != value:
            pairs[key] = value


def _with_comments(edited: str, original: str) -> str:
    """Put back the lines of comment that went with a value above them. Each goes before the line that it preceded."""
    lines, old = edited.splitlines(keepends=True), original.split("\n")
    for number, comment in enumerate(old):
        if comment.lstrip().startswith("#") and comment.strip() not in map(str.strip, lines):
            later = (line.strip().partition(": ")[0] for line in old[number + 1 :] if line.strip())
            starts = [line.strip().partition(": ")[0] for line in lines]
            lines.insert(next((starts.index(start) for start in later if start in starts), len(lines)), f"{comment}\n")
    return "".join(lines)


def _place_for(name: str, present: list[str], header: str) -> int:
    """Where to insert a new key: after the keys that precede it in the fixed order.

    Two branches that add different keys then seldom touch the same line, and merge cleanly.
    """
    earlier = list(_DEFAULTS)[: list(_DEFAULTS).index(name)]
    place = max((place for place, key in enumerate(present, 1) if key in earlier), default=0)
    explained = re.findall(r"(?m)^#.*\n(\w+):", header)  # these stay next to their comments
    while 0 < place < len(present) and present[place] in explained:
        place += 1
    return place
