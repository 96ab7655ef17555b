"""What a merged pull request's description teaches. It is read as the commit message that it might have been."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz

from brain.capture.commits import commit, commit_paths, lessons, second_release
from brain.capture.prose import message
from brain.capture.pull_requests.discussion import PullRequest
from brain.git import commits
from brain.git.commits import Commit
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.dates import utc_date
from brain.model.secrets import redact
from brain.model.text import normalise, one_line, printable

# The likeness, out of 100, from which two lessons are one. It can be low, as only those of one change are compared.
_SAME = 60
_MOST_COMMITS = 50  # of a merged branch, whose messages are compared with the description
_TEMPLATE = re.compile(r"(?:\.github/|docs/|\.gitlab/)?(?:pull_request_template|merge_request_templates)\b", re.I)
# Review bots add their summaries to a person's description, between two HTML comments.
_ADDED_BY_A_BOT = re.compile(
    r"<!-- (?:This is an auto-generated (?:comment|description)|CURSOR_SUMMARY|ELLIPSIS_HIDDEN|greptile_comment)"
    r".*?(?:<!-- (?:end of auto-generated|/CURSOR_SUMMARY|ELLIPSIS_HIDDEN|/greptile_comment)[^>]*>|\Z)"
    r"|^#+ Summary by (?:CodeRabbit|Sourcery|cubic)\b.*",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_CHECKBOX = re.compile(r"\s*(?:[-*+]|\d+\.)\s+\[[ xX]?\]")
_HEADING = re.compile(r"\s*(?:#{1,6} |\*\*[^*]+\*\*:?\s*$)")


def proposals(repo: Repo, pull_requests: Iterable[PullRequest]) -> list[Candidate]:
    """The descriptions' lessons, best first, without paths yet. A stranger's counts, since a member merged it."""
    merged = [one for one in pull_requests if one.state == "merged" and one.description]
    template = _template_lines(repo) if merged else set()
    found = []
    for one in merged:
        assert one.description
        if one.description.role == "bot":
            continue
        title, body = (redact(printable(text)) for text in (one.title, one.description.body))
        text = f"{one_line(title)}\n\n{_own_words(body[: commits.MAX_MESSAGE], template)}"
        for lesson in lessons.read(text).lessons:
            candidate = lesson.propose("pull-request", {"url": one.url}, [], one.ended or one.description.date)
            reason = candidate.reason.replace("its message", "its description")
            former_quotes = [*candidate.former_quotes, *second_release.quotes(text, lesson)]
            found.append(replace(candidate, reason=reason, former_quotes=former_quotes))
    return sorted(found, key=lambda candidate: -candidate.confidence)


def _template_lines(repo: Repo) -> set[str]:
    """Every line that the repository's templates have had, since old pull requests used old templates."""
    files = [path for path in repo.files() if _TEMPLATE.match(path)]
    if not files:
        return set()
    patches = repo.ask("log", "--format=", "--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--", *files)
    lines = [line[1:] for line in (patches or "").split("\n") if line.startswith("+")]
    for path in files:  # a partial clone has no old versions
        lines += repo.blob(f"HEAD:{path}").decode(errors="replace").split("\n")
    # Headings stay, as they show which sections hold no lessons. Short lines are fences and bullets.
    return {one_line(line) for line in lines if len(line.split()) > 2 and not _HEADING.match(line)}


def _own_words(body: str, template: set[str]) -> str:
    """A description without what its template and bots put there."""
    body = re.sub(message.HTML_COMMENT, "", _ADDED_BY_A_BOT.sub("", body), flags=re.DOTALL)
    kept = []
    in_checkbox = False
    for line in body.split("\n"):
        in_checkbox = bool(_CHECKBOX.match(line)) or (in_checkbox and line.startswith((" ", "\t")))
        kept.append("" if in_checkbox or one_line(line) in template else line)
    return "\n".join(kept).strip()


def same_lesson(one: Candidate, other: Candidate) -> bool:
    """Whether two candidates from the same change tell the same story."""
    if message.bare_subject(one.entry.title) == message.bare_subject(other.entry.title):
        return True
    return fuzz.token_set_ratio(normalise(one.quote), normalise(other.quote)) >= _SAME


class Merges:
    """The commits by which pull requests came into this clone."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    @cached_property
    def _by_subject(self) -> dict[str, str]:
        log = self._repo.ask("log", "--format=%H %s", "--no-show-signature", "--grep=#[0-9]", "HEAD", "--") or ""
        return {subject: hash_ for hash_, _, subject in (line.partition(" ") for line in log.split("\n"))}

    def commit_of(self, one: PullRequest) -> Commit | None:
        """Its squashed or merge commit. Where the saved JSON names none, the subject that GitHub gives finds it."""
        named = one.merge_commit or self._by_subject.get(f"{one.title} (#{one.number})", "")
        return next(iter(list(commits.read(self._repo, list(self._repo.existing([named]))))), None)

    def joined(self, candidate: Candidate, one: PullRequest, merge: Commit | None) -> Candidate:
        """A description's candidate with its commit and paths.

        Where a commit tells the same story, the candidate takes that commit's words. It then has the same id as the
        one from history, whichever is found first and in whichever clone.
        """
        repo = self._repo
        for told in self._told_by(merge) if merge else []:
            if same_lesson(told, candidate):
                entry = replace(told.entry, source=told.entry.source | {"url": one.url})
                return replace(told, entry=entry, origin="pull-request", author=None)
        source = {"url": one.url}
        if hash_ := merge.hash if merge else one.merge_commit:
            source = {"commit": hash_} | source
        # After a rebase the forge names only the last commit, so the pull request's own list adds the others' files.
        files = dict.fromkeys(one.files, "M") | (merge.files if merge else {})
        change = Commit(hash_, [], "", "", 0, "", files)
        paths = commit_paths.choose(
            change, candidate.entry.text, lambda: commit.changes_of(repo, merge) if merge else []
        )
        created = utc_date(merge.time) if merge else candidate.entry.created
        return replace(candidate, entry=replace(candidate.entry, source=source, paths=paths, created=created))

    def _told_by(self, merge: Commit) -> list[Candidate]:
        """What history proposes for this commit, and for those of the branch that it merged."""
        repo = self._repo
        branch = []
        if len(merge.parents) > 1:
            hashes = repo.ask("rev-list", f"--max-count={_MOST_COMMITS}", f"{merge.parents[0]}..{merge.parents[1]}")
            branch = list(commits.read(repo, (hashes or "").split()))
        findings = (commit.examine(repo, one, read_comments=False, anchor=False) for one in (merge, *branch))
        return [candidate for finding in findings for candidate in finding.candidates]
