"""Train the network: fine-tune a teacher on our labels, then have it label far more text for the network to learn from.

    pip install -e ".[train]"
    python scripts/training/network.py CLONES REVIEWS [--also FILE.jsonl] [--teacher FILE]

CLONES and `--also` are as for `train.py`, and REVIEWS is the clone that `reviews.py` takes. Run those two first. The
teacher is kept in `--teacher`, and a later run starts from it. The whole takes about an hour on two cores.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import reviews
import samples
import student
import teacher
import torch
from corpus import AGENTS, DRAWN, by_repository, graded
from held_out import HeldOut, is_held_out
from scipy.special import logit
from train import RECALL

from brain.capture.commits.scoring.network import WEIGHTS
from brain.capture.commits.scoring.scorer import NETWORK_SHARE, blended

MADE_UP_THREADS = 60_000
AMONG_CHORES = 15_000
EPOCHS = 6
REACHED = 0.45


def trained_teacher(labelled: list[samples.Sample], file: Path | None) -> teacher.Teacher:
    model = teacher.Teacher()
    if file and file.exists():
        model.load_state_dict(torch.load(file))
        return model
    for epoch in teacher.taught(model, labelled):
        print(f"the teacher has finished epoch {epoch + 1}", flush=True)
    if file:
        torch.save(model.state_dict(), file)
    return model


def to_ask_about(clones: Path, labelled: list[samples.Sample]) -> list[samples.Sample]:
    """The labelled samples, the other messages of their repositories, and threads that are spliced from both."""
    known = {tuple(one.passage) for one in labelled}
    repos = [repo for repo in sorted({*by_repository(DRAWN), *by_repository(AGENTS)}) if not is_held_out(repo)]
    messages = [one for repo in repos for one in samples.unlabelled(clones, repo) if tuple(one.passage) not in known]
    threads = [one for one in labelled if not np.isnan(one.ruling)]
    return [*labelled, *messages, *samples.made_up_threads(threads, messages, MADE_UP_THREADS)]


def calibrate(model: student.Student, held_out: HeldOut) -> None:
    """Bring its two verdicts to the scale of the linear models, by which every threshold is set.

    Then move the one on messages, so that of the lessons that it is asked about, `RECALL` have a worth of `REACHED`.
    """
    for row, judged in enumerate([held_out.judged_messages(), held_out.judged_threads()]):
        answers = dict(teacher.asked(model, [one.passage for one in judged]))
        ours = np.array([float(answers[number].whole[row]) for number in range(len(judged))])
        linear = np.array([one.linear_odds for one in judged])
        scale = linear.std() / ours.std()
        shift = linear.mean() - ours.mean() * scale
        if row == 0:
            of_lessons = np.array(blended(linear, ours * scale + shift))[[one.is_lesson for one in judged]]
            shift += (logit(REACHED) - np.quantile(of_lessons, 1 - RECALL)) / NETWORK_SHARE
        model.rescale(row, scale, shift)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--also", type=Path)
    parser.add_argument("--teacher", type=Path)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    messages, threads = graded(options.clones, options.also), list(reviews.examples(options.reviews))
    everything = [*samples.of_commits(options.clones, messages), *samples.of_threads(threads)]
    labelled = [one for one in everything if not is_held_out(one.repo)]
    knowing = trained_teacher(labelled, options.teacher)
    asked = to_ask_about(options.clones, labelled)
    model = student.Student.of(student.vocabulary(asked), knowing)
    lessons = student.lessons_of(knowing, asked)
    for epoch in student.taught(model, [*lessons, *student.among_chores(lessons, AMONG_CHORES)], EPOCHS):
        print(f"the network has finished epoch {epoch + 1}", flush=True)
    calibrate(model, HeldOut.of(messages, threads))
    model.save(WEIGHTS)


if __name__ == "__main__":
    main()
