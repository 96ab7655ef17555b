"""The question whether an entry is still true, in words: for a list, a card, an agent and a form."""

from __future__ import annotations

from collections.abc import Iterator

from brain import api
from brain.model.entry import describe_source
from brain.model.text import shorten
from brain.views.entries import joined, paths_and_symbols

NO_COMMIT = "no commit was found that did it; the change may not be committed yet"
ANSWERS = {"y": "still true", "t": "other paths", "e": "reword", "r": "replace", "n": "retire", "d": "don't ask"}
HELP = {
    "y": "it is still true: clear its warning, and don't ask again about this change",
    "e": "reword it in your editor, and clear its warning",
    "r": "replace it by the lesson of the commit that is shown",
    "n": "it is no longer true: retire it",
    "t": "keep it, on other paths",
    "Y": "all the entries on the card are still true",
    "N": "retire all the entries on the card",
    "d": "stop asking, and leave its warning",
}


def keys(question: api.Question) -> list[str]:
    """An entry whose code is all gone needs new paths to stay, and only a lesson can replace one."""
    barred = {"y": question.dead, "t": not question.dead, "r": not question.lesson_id}
    return [key for key in ANSWERS if not barred.get(key)]


def can_all_hold(asked: list[api.Candidate]) -> bool:
    """Whether one key may vouch for them. Not if the commit undid one: that would keep reversed advice, unread."""
    return not any(one.question and (one.question.undone or one.question.dead) for one in asked)


def keys_for_all(asked: list[api.Candidate]) -> dict[str, str]:
    """The keys that answer all the questions that one commit has raised, if there are several."""
    if len(asked) < 2:
        return {}
    retire = {"N": f"retire all {len(asked)}"}
    return {"Y": f"all {len(asked)} still true"} | retire if can_all_hold(asked) else retire


def common_reason(question: api.Question) -> str:
    """Why entries are retired together, for their files."""
    subject = shorten(question.message.partition("\n")[0], 60)
    return f'commit {question.commit[:7]} ("{subject}") changed the code that it is about'


def about(entry: api.Entry, question: api.Question) -> str:
    source = question.entry_source or describe_source(entry.source)
    return joined(" · ", source, entry.created, paths_and_symbols(entry))


def commit_line(question: api.Question) -> str:
    return joined(" · ", f"commit {question.commit[:10]}", question.date, question.author)


def cause(question: api.Question) -> Iterator[str]:
    """The commit that put it in doubt, with its message and its hunk."""
    if not question.commit:
        yield NO_COMMIT
        return
    yield f"changed by {commit_line(question)}"
    yield from (f"  {line}" for line in question.message.split("\n") if line.strip())
    if question.hunk:
        yield f"in {question.path}"
        yield from (f"  {line}" for line in question.hunk)
    if question.lesson:
        yield f"its lesson: {question.lesson.partition(chr(10))[0]}"


def listed(candidate: api.Candidate, question: api.Question) -> Iterator[str]:
    """An agent may read this too, so it leaves the commands that answer it to `--help` and the manual."""
    entry = candidate.entry
    yield f"{candidate.id}  still true?  {entry.sort} {entry.id}: {entry.title}"
    details = [
        *entry.detail.split("\n"),
        f"from {about(entry, question)}",
        f"asked because {candidate.reason}",
        *cause(question),
    ]
    answer = "no, retire it" if candidate.action == "retire" else "yes, still true"
    details.append(f"a person's approval means: {answer}")
    yield from (f"    {detail}" for detail in details if detail.strip())
