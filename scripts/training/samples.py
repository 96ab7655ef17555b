"""What the network and its teacher learn from: messages and threads as passages, with whichever labels they have."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import reviews
from corpus import Example, by_repository, flat

from brain.capture.commits.scoring import passages, scorer
from brain.capture.commits.scoring.passages import Passage
from brain.capture.prose import boilerplate, statements
from brain.capture.pull_requests import outcome, remarks, scorer as thread_scorer
from brain.git import commits
from brain.git.repo import Repo

UNSEEN = Path(__file__).with_name("unseen.tsv")
WORTH_OF_GRADE = (0.0, 0.3, 1.0)
WORTH_OF_SCORE = (0.0, 0.07, 0.17, 0.28, 0.45, 0.65, 0.88, 1.0, 1.0, 1.0)
UNSEEN_OF_GRADE = (0.0, 0.1, 0.6, 1.0)
HOPELESS = 0.08  # by the linear model's worth; such a message teaches the network nothing that it will be asked
UNLABELLED_FROM = 0.15  # the same, for the messages that only the teacher labels
UNLABELLED_EACH = 9000  # the latest commits with a body, of one repository


@dataclass
class Sample:
    repo: str
    passage: Passage
    worth: float = math.nan
    ruling: float = math.nan
    unseen: float = math.nan
    kind: str = ""
    point: list[bool] = field(default_factory=list)  # for each sentence, whether it holds the key words
    remedy: list[bool] = field(default_factory=list)


def of_commits(clones: Path, examples: list[Example]) -> Iterator[Sample]:
    unseen: dict[str, tuple[str, int]] = {}  # for each message, its repository and its grade
    for repo, (_, *labels) in by_repository(UNSEEN).items():
        found = commits.read(Repo.find(clones / repo), [label[0] for label in labels], files=False)
        unseen |= {one.message: (repo, int(label[1])) for one, label in zip(found, labels, strict=True)}
    known = {example.message for example in examples}
    for example in [*examples, *(Example(repo, text, -1) for text, (repo, _) in unseen.items() if text not in known)]:
        judged = _judged(example.message)
        passage = passages.of_message(*judged.reads)
        if not passages.is_english(passage) or judged.worth < HOPELESS:
            continue
        texts = [flat(text) for text in (judged.subject, *(sentence.text for sentence in judged.body))]
        yield Sample(
            example.repo,
            passage,
            worth=WORTH_OF_GRADE[example.grade] if example.grade >= 0 else math.nan,
            unseen=UNSEEN_OF_GRADE[unseen[example.message][1]] if example.message in unseen else math.nan,
            kind=example.kind,
            point=_holding(example.key, texts),
            remedy=_holding(example.remedy, texts),
        )


def scored(clones: Path, file: Path) -> Iterator[Sample]:
    for repo, labels in by_repository(file).items():
        found = commits.read(Repo.find(clones / repo), [hash_ for hash_, _ in labels], files=False)
        for (_, score), one in zip(labels, found, strict=True):
            yield Sample(repo, passages.of_message(*_judged(one.message).reads), worth=WORTH_OF_SCORE[int(score)])


def of_threads(examples: list[reviews.Example]) -> Iterator[Sample]:
    for example in examples:
        said = remarks.read(example.thread.comments)
        judged = thread_scorer.Judgement(said, outcome.standing(said), "", {})
        if judged.said and passages.is_english(judged.passage):
            point = _holding(example.key, [flat(one.read.sentence.text) for one in judged.said])
            yield Sample(example.repo, judged.passage, ruling=example.target, kind=example.kind, point=point)


def unlabelled(clones: Path, repo: str) -> Iterator[Sample]:
    log = Repo.find(clones / repo).run("log", "-z", "--no-merges", "--format=%B")
    texts = [text for text in dict.fromkeys(log.split("\0")) if len(text.partition("\n\n")[2]) > 60]
    for judged in map(_judged, texts[:UNLABELLED_EACH]):
        passage = passages.of_message(*judged.reads)
        if judged.body and passages.is_english(passage) and judged.worth >= UNLABELLED_FROM:
            yield Sample(repo, passage)


def made_up_threads(threads: list[Sample], messages: list[Sample], count: int) -> Iterator[Sample]:
    """There are few real threads to ask the teacher about, so more are spliced from them and from messages."""
    for _ in range(count):
        sources = [random.choice(threads).passage for _ in range(random.choice((1, 2, 2, 3)))]
        if random.random() < 0.4:
            sources[random.randrange(len(sources))] = random.choice(messages).passage[1:]
        passage: Passage = []
        for source in sources:
            start = random.randrange(len(source))
            for number, (_, *words) in enumerate(source[start : start + random.randint(1, 3)]):
                opening = random.choice((passages.REPLY, passages.NEXT)) if passage else passages.OPENER
                passage.append((passages.NEXT if number else opening, *words))
        yield Sample("", passage)


def _judged(message: str) -> scorer.Judgement:
    subject, body = boilerplate.split(message)
    return scorer.judge(subject, statements.of(body))


def _holding(words: str, texts: list[str]) -> list[bool]:
    return [bool(words) and flat(words) in text for text in texts]
