"""The code that a commit's candidate is about, as it stands now. An old commit's diff may no longer be true."""

import re
from collections import Counter

from brain.capture.commits import commit
from brain.capture.commits.commit_paths import identifiers
from brain.code.restating import telling_stems
from brain.git import commits
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.encoding import decode_anyway
from brain.model.secrets import redact
from brain.model.text import printable

_MAX_FILES = 2
_MAX_LESSON = 1500  # characters whose words are looked for
_SHORT_LINE = 12  # characters; a line this short would be found in any file
_COMMON = 3  # a line that a file has this often does not show where the commit's code is
_IMPORT = re.compile(r"(?:#\s*include|import|from|use|using|require)\b")  # nor does one of these
_TELLING = 0.7  # the weight from which a line is worth showing. One of the commit's own has 1.
_ABOVE, _SHOWN = 4, 18  # lines
_WIDTH = 140  # characters of a line


def of(repo: Repo, candidate: Candidate) -> str:
    """For its first files at HEAD: how much of the commit's code is left, and the lines that the lesson is about."""
    named = repo.commit_named(candidate.commits[0]) if candidate.commits else None
    if not named or named == repo.head() or candidate.origin == "file":
        return ""
    [one] = commits.read(repo, [named])
    added = {change.path: [line.strip() for _, line in change.added] for change in commit.changes_of(repo, one)}
    anywhere = [line for lines in added.values() for line in lines]  # for a file that has moved
    files = repo.objects("HEAD", *candidate.entry.paths[:_MAX_FILES]) if candidate.entry.paths else {}
    said = []
    for path in candidate.entry.paths[:_MAX_FILES]:
        if path in files:
            text = redact(printable(decode_anyway(repo.blob(f"HEAD:{path}"))))
            said.append(_left_in(path, text.split("\n"), added.get(path, anywhere), candidate.entry.text[:_MAX_LESSON]))
        elif path in added:
            said.append(f"{path} is gone.")
    return "\n".join(filter(None, said))


def _left_in(path: str, lines: list[str], added: list[str], lesson: str) -> str:
    written = {line for line in added if len(line) > _SHORT_LINE}
    counts = Counter(line.strip() for line in lines)
    summary = f"{path} still has {len(written & counts.keys())} of the {len(written)} lines that the commit wrote"
    if not written:
        summary = f"The commit added no telling line to {path}"
    telling = {line for line in written if counts[line] < _COMMON and not _IMPORT.match(line)}
    is_own = [line.strip() in telling for line in lines]
    weights = [own + named for own, named in zip(is_own, _likeness(lines, lesson), strict=True)]
    if max(weights) < _TELLING:
        return f"{summary}." if written else ""
    starts = [number for number, own in enumerate(is_own) if own]
    starts = starts or [number for number, weight in enumerate(weights) if weight >= _TELLING]
    first = max(0, max(starts, key=lambda number: sum(weights[number : number + _SHOWN - _ABOVE])) - _ABOVE)
    shown = [line[:_WIDTH] for line in lines[first : first + _SHOWN] if line.strip()]
    where = "From" if any(is_own) else "Nearest to the lesson's words, from"
    return "\n".join([f"{summary}. {where} line {first + 1}:", *shown])


def _likeness(lines: list[str], lesson: str) -> list[float]:
    """How much each line has of the lesson's words. A rare one counts for more, and so does a name from the code."""
    folded = [line[:_WIDTH].casefold() for line in lines]
    found = [0.0] * len(lines)
    wanted = dict.fromkeys(telling_stems(lesson), 1) | dict.fromkeys(sorted(map(str.casefold, identifiers(lesson))), 3)
    for word, weight in wanted.items():
        having = [number for number, line in enumerate(folded) if word in line] if len(word) > 3 else []
        for number in having:
            found[number] += weight * len(having) ** -0.5
    return found
