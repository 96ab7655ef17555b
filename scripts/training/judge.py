"""Train the judge: a copy of the network that learns only what a commit's message is worth, from far more labels.

    pip install -e ".[train]"
    python scripts/training/judge.py CLONES --teacher FILE [--also FILE.jsonl]

The arguments are as for `train.py`. It starts from the network that `network.py` wrote, and FILE is the teacher that it
kept. The whole takes about an hour on two cores.
"""

import argparse
import math
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import samples
import student
import teacher
import torch
from corpus import Example, by_repository, graded
from held_out import is_held_out
from samples import Sample
from torch.nn import functional
from train import RECALL

from brain.capture.commits.scoring import network

SCORED = Path(__file__).with_name("scored.tsv")
TEACHERS_RATE = 8e-5
LABEL = 0.6  # how much a message's label counts, beside the teacher's answer
ROUTINE = 0.1  # the worth below which a message only lists changes
AMONG_CHORES = 10_000
EPOCHS, RATE, BATCH_WORDS = 2, 3e-3, 6000


def labelled(clones: Path, examples: list[Example]) -> list[Sample]:
    found = [*samples.of_commits(clones, examples), *samples.scored(clones, SCORED)]
    return [one for one in found if not math.isnan(one.worth)]


def unlabelled(clones: Path, known: list[Sample]) -> list[Sample]:
    passages = {tuple(one.passage) for one in known}
    found = (one for repo in by_repository(SCORED) for one in samples.unlabelled(clones, repo))
    return [one for one in found if tuple(one.passage) not in passages]


def with_answers(knowing: teacher.Teacher, asked: list[Sample]) -> Iterator[Sample]:
    """Each with the teacher's answer as its worth, or with a mean of that and its label."""
    reach = [teacher.within_reach(one.passage) for one in asked]
    for number, answers in teacher.asked(knowing, reach):
        label, answer = asked[number].worth, float(answers.whole[0].sigmoid())
        worth = answer if math.isnan(label) else LABEL * label + (1 - LABEL) * answer
        yield Sample(asked[number].repo, reach[number], worth=worth)


def among_chores(lessons: list[Sample], count: int) -> Iterator[Sample]:
    """Messages with the sentences of routine ones around their own. A lesson counts in a long list of changes too."""
    routine = [one.passage[1:] for one in lessons if one.worth < ROUTINE]
    for one in random.sample(lessons, count):
        subject, *body = one.passage
        yield replace(one, passage=[subject, *student.chores(routine), *body, *student.chores(routine)])


def taught(judge: student.Student, lessons: list[Sample]) -> Iterator[int]:
    """Train it, and give the number of each epoch as it ends."""

    def error(numbers: list[int]) -> torch.Tensor:
        odds = judge([lessons[n].passage for n in numbers]).whole[:, 0]
        wanted = torch.tensor([lessons[n].worth for n in numbers])
        return functional.binary_cross_entropy_with_logits(odds, wanted, reduction="sum")

    plan = [teacher.batches([sum(map(len, one.passage)) for one in lessons], BATCH_WORDS) for _ in range(EPOCHS)]
    return student.descend(judge, plan, error, RATE)


def calibrate(judge: student.Student, held_out: list[Sample]) -> None:
    """Bring it to the network's scale, by which every threshold is set: the same spread, and as many lessons passed."""
    answers = dict(teacher.asked(judge, [one.passage for one in held_out]))
    ours = np.array([float(answers[number].whole[0]) for number in range(len(held_out))])
    theirs = np.array([network.shipped().read(one.passage).worth for one in held_out])
    lessons = np.array([one.worth == 1 for one in held_out])
    scale = theirs.std() / ours.std()
    shift = np.quantile(theirs[lessons], 1 - RECALL) - scale * np.quantile(ours[lessons], 1 - RECALL)
    judge.rescale(0, scale, shift)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--teacher", type=Path, required=True)
    parser.add_argument("--also", type=Path)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    everything = labelled(options.clones, graded(options.clones, options.also))
    known = [one for one in everything if not is_held_out(one.repo)]
    knowing = teacher.Teacher()
    knowing.load_state_dict(torch.load(options.teacher))
    for _ in teacher.taught(knowing, known, epochs=1, rate=TEACHERS_RATE):
        print("the teacher has finished", flush=True)
    lessons = list(with_answers(knowing, [*known, *unlabelled(options.clones, known)]))
    judge = student.Student.saved_in(network.WEIGHTS)
    for epoch in taught(judge, [*lessons, *among_chores(lessons, AMONG_CHORES)]):
        print(f"the judge has finished epoch {epoch + 1}", flush=True)
    calibrate(judge, [one for one in everything if is_held_out(one.repo)])
    judge.save(network.JUDGE)


if __name__ == "__main__":
    main()
