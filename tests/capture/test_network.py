"""The networks that read messages beside the linear models."""

import subprocess
import sys

import pytest
from samples import QUIRK

from brain.capture.commits.scoring import opinions, passages
from brain.capture.commits.scoring.scorer import judge
from brain.capture.prose import boilerplate, statements

TRAP = "The kernel silently drops the signal when the thread is exiting, so the waiter would hang forever."


def judged(text):
    subject, body = boilerplate.split(text)
    return judge(subject, statements.of(body), is_whole=True)


def test_it_finds_the_sentence_with_the_point():
    found = judged(f"Join the thread first\n\nMove the helpers to their own file. {TRAP} Update the callers.")
    assert len(found.opinion.points) == 4
    assert found.points.index(max(found.points)) == 2


def test_the_order_of_the_words_counts():
    backwards = " ".join(reversed(TRAP.rstrip(".").lower().split())).capitalize()
    assert judged(f"Join first\n\n{TRAP}").opinion.worth > judged(f"Join first\n\n{backwards}.").opinion.worth


@pytest.mark.parametrize(
    "text",
    [
        "修复连接池\n\n子进程会继承打开的套接字，导致父子进程读到对方的响应，因此必须在派生之前关闭连接池。",
        "Pool schließen\n\nDer Pool muss vor dem Fork geschlossen werden, weil das Kind sonst die offenen Sockets erbt "
        "und beide Prozesse stillschweigend die Antworten des anderen lesen, was zu falschen Ergebnissen führt.",
    ],
    ids=["Chinese", "German"],
)
def test_other_languages_are_left_to_the_linear_models(text):
    found = judged(text)
    assert found.opinion is None
    assert found.worth > 0.5


def test_it_reads_a_message_of_any_size():
    found = judged("Join first\n\n" + f"{TRAP} " * 200 + "because " * 5000)
    assert len(found.points) == len(found.body) + 1
    assert sum(found.points) == pytest.approx(1)


@pytest.mark.parametrize(("text", "is_loaded"), [("Fix a typo\n\nAnd update the change log.", False), (QUIRK, True)])
def test_numpy_is_loaded_only_for_a_message_that_may_hold_a_lesson(text, is_loaded):
    code = "import sys, brain.capture.commits.lessons as one; one.read(sys.argv[1]); print('numpy' in sys.modules)"
    said = subprocess.run([sys.executable, "-c", code, text], capture_output=True, text=True, check=True).stdout
    assert said == f"{is_loaded}\n"


def test_the_judge_tells_a_lasting_reason_from_a_spent_one():
    spent = "The old name was confusing, because the helper no longer does anything with the other module's files."
    lasting, passing = (
        opinions.worth_of(passages.of_message(*judged(f"Tidy\n\n{one}").reads)) for one in (TRAP, spent)
    )
    assert lasting > 0 > passing
