"""Agents' rule files (AGENTS.md, CLAUDE.md) as a source: one candidate for each rule."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from brain.capture import markers, message, wording
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.entry import Entry, Kind, utc_date
from brain.model.errors import BrainError
from brain.model.secrets import redact
from brain.model.text import decode, printable
from brain.store.places import FOLDER

NAMES = ("AGENTS.md", "CLAUDE.md")
MAX_BYTES = 5_000_000


@dataclass
class _Rule:
    heading: str
    text: str
    first: int
    last: int


def discover(repo: Repo) -> list[str]:
    """The repository's rule files. Where one is a link to another, only its target."""
    found = [path for path in repo.files(untracked=True) if posixpath.basename(path) in NAMES]
    present = [path for path in found if repo.path(path).is_file() and not path.startswith(f"{FOLDER}/")]
    by_target = {
        repo.path(path).resolve(): path for path in sorted(present, key=lambda p: not repo.path(p).is_symlink())
    }
    return sorted(by_target.values())


def propose(repo: Repo, path: str, kind: Kind | None = None) -> list[Candidate]:
    created = utc_date(repo.last_changed(path))
    folder = posixpath.dirname(path) if posixpath.basename(path) in NAMES else ""
    paths = [folder] if folder and not folder.startswith(".") else []
    candidates = []
    for rule in _rules(_read(repo, path)):
        marker = markers.MARKER.match(rule.text)
        text = rule.text[marker.start(2) :] if marker and marker[2] else rule.text
        title, body = wording.title_and_body(text)
        is_rule = bool(marker or wording.RULE.search(text))
        entry = Entry(
            kind=kind or (markers.KINDS[marker[1].lower()] if marker else "convention"),
            title=title,
            body=body,
            always=is_rule and not paths,
            paths=paths,
            created=created,
            source={"file": path, "lines": f"{rule.first}-{rule.last}" if rule.last > rule.first else str(rule.first)},
        )
        reason = f"it is a rule in {path}" + (f", under {rule.heading}" if rule.heading else "")
        candidates.append(Candidate(entry=entry, quote=text, origin="file", reason=reason, confidence=0.8))
    return candidates


def _read(repo: Repo, path: str) -> str:
    file = repo.path(path)
    if not file.resolve().is_relative_to(repo.root):
        raise BrainError(f"{path} is a link to a file outside the repository.")
    if not file.is_file():
        raise BrainError(f"{path} is not a file." if file.exists() else f"{path} does not exist.")
    try:
        if file.stat().st_size > MAX_BYTES:
            raise BrainError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        return decode(file.read_bytes(), path)
    except OSError as error:
        raise BrainError(f"{path} cannot be read: {error.strerror}.") from None


def _rules(text: str) -> Iterator[_Rule]:
    # Comments and frontmatter become blank lines, so that line numbers stay true.
    text = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?-->", lambda hidden: "\n" * hidden[0].count("\n"), printable(text))
    lines = text.split("\n")
    heading = ""
    rules: list[_Rule] = []
    for block in SyntaxTreeNode(MarkdownIt().parse(text)).children:
        for node in block.children if block.type.endswith("_list") else [block]:
            start, end = node.map or (0, 0)
            said = redact("\n".join(lines[start:end]).strip())
            last = start + len("\n".join(lines[start:end]).rstrip().split("\n"))
            if node.type == "heading":
                heading = node.children[0].content
            elif node.type in ("fence", "code_block") and rules and rules[-1].heading == heading:
                rules[-1].text += f"\n\n{said}"
                rules[-1].last = last
            elif node.type in ("paragraph", "list_item"):
                bare = message.BULLET.sub("", said, count=1) if node.type == "list_item" else said
                rules.append(
                    _Rule(heading, bare if "```" in bare else message.unwrap(bare.split("\n")), start + 1, last)
                )
    return (
        rule for rule in rules if re.search(r"\w", rule.text) and not rule.text.endswith(":") and rule.text[0] != "@"
    )
