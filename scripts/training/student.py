"""The network that ships, as PyTorch trains it. `brain/capture/commits/scoring/network.py` must compute the same."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from samples import Sample
from teacher import Answers, Teacher, asked, batches, error_against_labels, pieces_of, within_reach
from torch import Tensor, nn
from torch.nn import functional

from brain.capture.commits.scoring.network import PLACES, REACHES, ROUNDS, UNKNOWN
from brain.capture.commits.scoring.passages import SUBJECT, Passage
from brain.capture.commits.scoring.scorer import KINDS

WORDS, MIN_REPOSITORIES = 10_000, 4  # a word of fewer repositories would be one project's own
WIDTH = 64  # of a word's vector, and a sentence's; a network of 112 learnt no more in the same time
HINTS = 64  # the main directions of the teacher's vectors, which the student learns to predict as well
BATCH_WORDS = 4000
RATE = 3e-3
ROUTINE = -2.2  # the log-odds of worth below which the teacher finds that a message only lists changes
LABELS = 0.25  # how much a label counts, beside the teacher's answer


class Lesson(NamedTuple):
    """A sample with the teacher's answers."""

    sample: Sample
    whole: Tensor  # log-odds, followed by hints
    each: Tensor


def lessons_of(teacher: Teacher, samples: list[Sample]) -> list[Lesson]:
    for one in samples:
        one.passage = within_reach(one.passage)
    some = [answers for _, answers in asked(teacher, [one.passage for one in samples[:: len(samples) // 3000]])]
    whole = _main_directions(torch.stack([one.whole_vectors for one in some]), HINTS)
    each = _main_directions(torch.cat([one.each_vectors for one in some]), HINTS)
    return [
        Lesson(
            samples[number],
            torch.cat([one.whole, whole(one.whole_vectors)], -1),
            torch.cat([one.each, each(one.each_vectors)], -1),
        )
        for number, one in asked(teacher, [one.passage for one in samples])
    ]


def among_chores(lessons: list[Lesson], count: int) -> Iterator[Lesson]:
    """Messages with the sentences of routine ones put around their own, and with the teacher's answers as they were.

    The teacher thinks less of a lesson that is one paragraph of a long list of changes. The network should not.
    """
    messages = [one for one in lessons if one.sample.passage[0][0] == SUBJECT and len(one.sample.passage) > 1]
    routine = [one.sample.passage[1:] for one in messages if one.whole[0] < ROUTINE]
    for one in random.sample(messages, count):
        subject, *body = one.sample.passage
        before, after = chores(routine), chores(routine)
        beside_the_point = torch.cat([one.each[:, :-HINTS].amin(0) - 2, torch.zeros(HINTS)])
        each = [one.each[0], *[beside_the_point] * len(before), *one.each[1:], *[beside_the_point] * len(after)]
        yield Lesson(Sample("", [subject, *before, *body, *after]), one.whole, torch.stack(each))


def chores(routine: list[Passage]) -> Passage:
    """A few sentences of routine messages, or none."""
    return [line for _ in range(random.randint(0, 2)) for line in random.choice(routine)][:10]


def _main_directions(vectors: Tensor, count: int) -> nn.Linear:
    """A projection on the directions in which these vectors differ most, to a mean variance of 1."""
    mean = vectors.mean(0)
    directions = torch.linalg.svd(vectors - mean, full_matrices=False).Vh[:count]
    directions = directions / ((vectors - mean) @ directions.T).std()
    projection = nn.Linear(len(mean), count).requires_grad_(requires_grad=False)
    projection.weight.copy_(directions)
    projection.bias.copy_(-directions @ mean)
    return projection


def vocabulary(samples: list[Sample]) -> list[str]:
    """The commonest words. One that is not among them reads as `UNKNOWN`, which comes first."""
    counts: Counter[str] = Counter()
    where = defaultdict(set)
    for one in samples:
        words = {word for sentence in one.passage for word in sentence} if one.repo else set()
        counts.update(words)
        for word in words:
            where[word].add(one.repo)
    common = (word for word, _ in counts.most_common() if len(where[word]) >= MIN_REPOSITORIES and word.isascii())
    return [UNKNOWN, "—", *common][:WORDS]


def _beside(vectors: Tensor, reach: int) -> list[Tensor]:
    """For each place, the vectors `reach` places before it, at it, and as far after it."""
    wider = functional.pad(vectors, (0, 0, reach, reach))
    return [wider[:, : -2 * reach], vectors, wider[:, 2 * reach :]]


class Student(nn.Module):
    def __init__(self, words: list[str], vectors: Tensor) -> None:
        super().__init__()
        self.numbers = {word: number for number, word in enumerate(words)}
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.context = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in REACHES)
        self.cues = nn.Linear(WIDTH, 2 * WIDTH)
        self.sentence = nn.Linear(2 * WIDTH, WIDTH)
        self.places = nn.Embedding.from_pretrained(torch.zeros(PLACES, WIDTH), freeze=False)
        self.others = nn.ModuleList(nn.Linear(5 * WIDTH, WIDTH) for _ in range(ROUNDS))
        self.back = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(ROUNDS))
        self.attention = nn.Linear(WIDTH, 1)
        self.passage = nn.Linear(2 * WIDTH, WIDTH)
        self.whole, self.whole_hints = nn.Linear(WIDTH, 3 + len(KINDS)), nn.Linear(WIDTH, HINTS)
        self.each, self.each_hints = nn.Linear(WIDTH, 3), nn.Linear(WIDTH, HINTS)

    @classmethod
    def of(cls, words: list[str], teacher: Teacher) -> "Student":
        """One that knows nothing yet but what the teacher takes these words to mean."""
        known = teacher.encoder.embeddings.word_embeddings.weight
        meanings = torch.stack([known[pieces_of(word) or [0]].mean(0) for word in words])
        return cls(words, _main_directions(meanings, WIDTH)(meanings) / 2)

    @classmethod
    def saved_in(cls, file: Path) -> "Student":
        with np.load(file) as saved:
            arrays = {name: torch.from_numpy(array) for name, array in saved.items()}
        words = arrays.pop("words").numpy().tobytes().decode().split("\n")
        student = cls(words, arrays.pop("vectors") * arrays.pop("steps"))
        student.load_state_dict(arrays, strict=False)  # its hints were not saved
        return student

    @torch.no_grad()
    def rescale(self, row: int, scale: float, shift: float) -> None:
        """Change one of its answers on whole passages."""
        self.whole.weight[row] *= scale
        self.whole.bias[row] = self.whole.bias[row] * scale + shift

    def forward(self, batch: Sequence[Passage]) -> Answers:
        width = -(-max(sum(map(len, passage)) for passage in batch) // 8) * 8
        ids, owner = np.zeros((len(batch), width), int), np.full((len(batch), width), -1)
        for row, passage in enumerate(batch):
            numbers = [self.numbers.get(word, 0) for sentence in passage for word in sentence]
            ids[row, : len(numbers)] = numbers
            owner[row, : len(numbers)] = np.repeat(np.arange(len(passage)), list(map(len, passage)))
        if self.training:
            ids[np.random.random(ids.shape) < 0.04] = 0
        count = max(map(len, batch))
        within = torch.from_numpy(owner[:, None, :] == np.arange(count)[None, :, None]).float()
        with torch.autocast("cpu", torch.bfloat16):
            real = torch.from_numpy(owner >= 0)[..., None].bfloat16()
            words = self.words(torch.from_numpy(ids)).bfloat16() * real
            for layer, reach in zip(self.context, REACHES, strict=True):
                words = words + layer(torch.cat(_beside(words, reach), -1)).relu() * real
            cues = (within @ self.cues(words).relu()).float()
        lengths = within.sum(2, keepdim=True)
        there = (lengths > 0).float()
        places = self.places(torch.arange(count).clamp(max=PLACES - 1))
        each = (self.sentence(cues / (lengths + 4) ** 0.75) + places) * there
        for others, back in zip(self.others, self.back, strict=True):
            mean, first = each.sum(1, keepdim=True) / there.sum(1, keepdim=True), each[:, :1]
            around = torch.cat([*_beside(each, 1), mean.expand_as(each), first.expand_as(each)], -1)
            each = each + back(others(around).relu()) * there
        weights = self.attention(each).masked_fill(there == 0, -1e4).softmax(1)
        whole = self.passage(
            torch.cat([(weights * each).sum(1), each.masked_fill(there == 0, -1e4).amax(1)], -1)
        ).relu()
        return Answers(
            self.whole(whole), self.each(each), there[..., 0] > 0, self.whole_hints(whole), self.each_hints(each)
        )

    def save(self, file: Path) -> None:
        """The words' vectors are most of it, and lose nothing that matters in one byte a number."""
        vectors = self.words.weight.detach().numpy()
        step = np.abs(vectors).max(1, keepdims=True) / 127
        arrays = {
            name: weights.numpy().astype(np.float16)
            for name, weights in self.state_dict().items()
            if "hints" not in name and name != "words.weight"
        }
        words = np.frombuffer("\n".join(self.numbers).encode(), np.uint8)
        np.savez(file, words=words, vectors=np.round(vectors / step).astype(np.int8), steps=step, **arrays)


def _error_against_teacher(answers: Answers, batch: Sequence[Lesson]) -> Tensor:
    whole = torch.stack([one.whole for one in batch])
    each = nn.utils.rnn.pad_sequence([one.each for one in batch], batch_first=True)
    present = answers.present
    share = present / present.sum(1, keepdim=True)
    error = functional.binary_cross_entropy_with_logits(answers.whole[:, :3], whole[:, :3].sigmoid(), reduction="sum")
    error = error + 0.1 * (answers.whole[:, :3] - whole[:, :3]).square().sum()
    error = error + 0.2 * functional.cross_entropy(answers.whole[:, 3:], whole[:, 3:-HINTS].softmax(1), reduction="sum")
    for column, weight in enumerate((0.6, 0.2)):
        ours, theirs = (odds[..., column].masked_fill(~present, -1e4) for odds in (answers.each, each))
        error = error + weight * functional.cross_entropy(ours, theirs.softmax(1), reduction="sum")
    error = error + 0.05 * ((answers.each[..., 2] - each[..., 2]).square() * share).sum()
    error = error + 0.5 * (answers.whole_vectors - whole[:, -HINTS:]).square().mean(1).sum()
    return error + 0.5 * ((answers.each_vectors - each[..., -HINTS:]).square().mean(2) * share).sum()


def taught(student: Student, lessons: list[Lesson], epochs: int) -> Iterator[int]:
    """Train it, and give the number of each epoch as it ends."""

    def error(numbers: list[int]) -> Tensor:
        batch = [lessons[n] for n in numbers]
        samples = [one.sample for one in batch]
        answers = student([one.passage for one in samples])
        return _error_against_teacher(answers, batch) + LABELS * error_against_labels(answers, samples)

    sizes = [sum(map(len, one.sample.passage)) for one in lessons]
    return descend(student, [batches(sizes, BATCH_WORDS) for _ in range(epochs)], error, RATE)


def descend(
    student: Student, plan: list[list[list[int]]], error: Callable[[list[int]], Tensor], rate: float
) -> Iterator[int]:
    """Lessen the error of each batch of each epoch in the plan."""
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=0.03, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, sum(map(len, plan)), pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    for number, epoch in enumerate(plan):
        student.train()
        for numbers in epoch:
            (error(numbers) / 40).backward()
            nn.utils.clip_grad_norm_(student.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        yield number
