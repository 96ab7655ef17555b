"""Ordering entries for a search, a task or a path. Entries are named by their keys."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from brain.model.words import STOP_WORDS, content_words, words
from brain.store.index import Index

MAX_TERMS = 64
_NEAR_BEST = 0.35  # of the best score; entries below it only brush the task

# What people say of any task, and so says nothing about this one.
_TASK_WORDS = frozenset("add fix make update change write use new code file help need want get set work not no".split())


def for_query(index: Index, query: str, among: set[str]) -> list[str]:
    """Entries that have the query's terms: most terms first. A term is a word, or a path or identifier in parts."""
    terms: list[list[str]] = []
    for chunk in query.split()[:MAX_TERMS]:
        parts = words(chunk)
        terms += [parts] if chunk.isascii() else [[part] for part in parts]
    terms = [term for term in terms if term]
    terms = [term for term in terms if len(term) > 1 or term[0] not in STOP_WORDS] or terms
    scores, counts = _sum([_only(_term_matches(index, term), among) for term in terms[:MAX_TERMS]])
    most = max(counts.values(), default=0)
    enough = (key for key in scores if counts[key] * 2 >= most)
    return sorted(enough, key=lambda key: (-counts[key], -scores[key], key))


def _term_matches(index: Index, term: list[str]) -> dict[str, float]:
    """As it was typed; failing that as one word (`GitHub` for `github`), or as the start of one."""
    may_be_a_start = len(term[-1]) > 2 or not term[-1].isascii()
    return index.matching(term) or index.matching(["".join(term)]) or index.matching(term, prefix=may_be_a_start)


def for_path(index: Index, path: str, among: list[str]) -> list[str]:
    """Entries about a path: its own first, then those of the folders and globs around it."""
    patterns = index.on_paths([path])
    about = [key for key in among if key in patterns]
    return sorted(about, key=lambda key: (patterns[key] != path, "*" in patterns[key], -patterns[key].count("/")))


def for_task(index: Index, task: str, paths: Sequence[str]) -> list[str]:
    """The servable entries that bear on a task or its paths, best first. None, where nothing does."""
    terms = [word for word in content_words(task) if word not in _TASK_WORDS][:MAX_TERMS]
    served = index.served()
    allowed = set(served)
    found = [_only(index.matching([term]), allowed) for term in terms]
    scores, counts = _sum(found)
    in_title = {key for term in terms for key in index.matching([term], title_only=True)}
    rare = {key for matches in found if len(matches) <= max(3, len(served) // 20) for key in matches}
    # One shared word is chance, unless it is much of the task, or a rare one that the entry is about.
    one_is_enough = set(scores) if len(terms) <= 2 else rare if len(terms) <= 4 else rare & in_title
    relevant = {key for key in scores if counts[key] > 1 or key in one_is_enough}
    best = max((scores[key] for key in relevant), default=0.0)
    ranked = {key: scores[key] / best for key in relevant if scores[key] >= best * _NEAR_BEST}
    for key, pattern in index.on_paths(paths).items():
        if key in allowed:
            ranked[key] = scores.get(key, 0.0) / (best or 1.0) + (0.6 if pattern in paths else 0.3)
    return sorted((key for key in served if key in ranked), key=lambda key: -ranked[key])


def _only(matches: dict[str, float], among: set[str]) -> dict[str, float]:
    return {key: score for key, score in matches.items() if key in among}


def _sum(found: list[dict[str, float]]) -> tuple[dict[str, float], Counter[str]]:
    scores: dict[str, float] = defaultdict(float)
    for matches in found:
        for key, score in matches.items():
            scores[key] += score
    return scores, Counter(key for matches in found for key in matches)
