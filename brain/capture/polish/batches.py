"""Choosing the candidates to polish, and asking the model about a few at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import get_args

from filelock import FileLock, Timeout

from brain.capture import model_program, pending
from brain.capture.polish import answers, prompt
from brain.capture.polish.answers import Outcome
from brain.model.candidate import Candidate
from brain.model.errors import BrainError
from brain.model.text import counted
from brain.review import queue
from brain.settings import Settings
from brain.store import config
from brain.store.places import Places

BATCH = 8  # candidates in one prompt
_MAX_FAILURES = 2  # batches in a row, after which the fault is taken to be the model's and not the batch's
_CHARACTERS_A_TOKEN = 4
# Someone wrote these as rules already, and they follow their file. They are sent only when `source` asks for them.
_IMPORTED = ("file", "private-memory")


@dataclass
class Polished:
    model: str
    candidates: list[Candidate] = field(default_factory=list)  # those that it changed, as they now wait
    # What became of those that were sent. An `overtaken` one was changed or decided while the model thought.
    counts: dict[Outcome, int] = field(default_factory=lambda: dict.fromkeys(get_args(Outcome), 0))
    remaining: int = 0  # those that another run would ask about: the `failed`, and any that were not reached
    imported: int = 0  # imported rules that were left out
    batches: int = 0
    characters_sent: int = 0
    tokens_sent: int = 0  # an estimate, without what the model's own program adds
    interrupted: bool = False
    warnings: list[str] = field(default_factory=list)


def model_in(settings: Settings) -> str | None:
    return next((name for name in (settings.polish_model, settings.model) if name.lower() != "none"), None)


def run(
    places: Places, kind: str | None, source: str | None, progress: Callable[[int, int], None], *, all_branches: bool
) -> Polished:
    """Each batch is stored as soon as it is answered, so a run that is stopped in any way loses at most one."""
    places.check()
    settings = config.load(places)
    result = Polished(_required_model(settings), warnings=list(settings.ignored))
    with _alone(places):
        with pending.transaction(places) as txn:
            listed = [
                one for one in queue.listing(txn, kind, source, all_branches=all_branches)[0].candidates if _due(one)
            ]
        # Review's order has the best first, and look-alikes together, so that the model can merge them.
        ids = [one.id for one in listed if source or one.origin not in _IMPORTED]
        result.imported = len(listed) - len(ids)
        try:
            _ask_about(places, ids, settings.model_timeout, progress, result)
        except KeyboardInterrupt:
            result.interrupted = True
        result.remaining = len(_still_due(places, ids))
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


def _ask_about(
    places: Places, ids: list[str], timeout: int, progress: Callable[[int, int], None], result: Polished
) -> None:
    failures = 0
    for start in range(0, len(ids), BATCH):
        progress(start, len(ids))
        batch = _still_due(places, ids[start : start + BATCH])
        if not batch:
            continue
        text = prompt.written(places, batch)
        try:
            reply = _send(text, timeout * len(batch), result)
        except model_program.Failed as failure:
            result.counts["failed"] += len(batch)
            result.warnings.append(f"The model failed, so its batch is unchanged: {failure}.")
            hopeless = isinstance(failure, model_program.Late | model_program.NotStarted)
            failures = _MAX_FAILURES if hopeless else failures + 1
        else:
            with pending.transaction(places) as txn:
                applied = answers.apply(txn, batch, reply)
            for outcome in applied.outcomes.values():
                result.counts[outcome] += 1
            result.candidates += applied.changed
            result.warnings += applied.warnings
            failures = failures + 1 if set(applied.outcomes.values()) == {"failed"} else 0
        if failures >= _MAX_FAILURES and (rest := ids[start + BATCH :]):
            if result.batches:
                result.warnings.append(f"Stopped there, with {counted(len(rest), 'candidate')} not sent.")
            return
    progress(len(ids), len(ids))


def _send(text: str, timeout: int, result: Polished) -> list[object]:
    """Ask the model. The prompt counts as sent however that ends, unless the program never started."""
    started = True
    try:
        return model_program.ask(result.model, text, "revisions", timeout)
    except model_program.NotStarted:
        started = False
        raise
    finally:
        if started:
            result.batches += 1
            result.characters_sent += len(text)
            result.tokens_sent = result.characters_sent // _CHARACTERS_A_TOKEN


def _due(candidate: Candidate) -> bool:
    """Whether it would be a new entry, and no person, agent or model has had a turn at its words."""
    worded = candidate.edited_words or candidate.modelled or candidate.origin in ("agent", "person")
    return (
        candidate.standing == "waiting" and candidate.is_new and not (worded or candidate.polished or candidate.advice)
    )


def _still_due(places: Places, ids: list[str]) -> list[Candidate]:
    with pending.transaction(places) as txn:
        return [candidate for candidate in map(txn.queue.get, ids) if candidate and _due(candidate)]


def _required_model(settings: Settings) -> str:
    if model_program.started_us():
        raise BrainError("A model's own command cannot start a model.")
    if model := model_in(settings):
        return model
    name = next(iter(model_program.installed()), "NAME")
    raise BrainError(
        " ".join(["No model is set, and polishing needs one.", *(f"{why}." for why in settings.ignored)]),
        f"`brain config polish_model {name}` sets one, and each run then spends its tokens. It can be claude, codex, "
        "llm:MODEL, ollama:MODEL or a command. Or ask your agent to reword the queue, which needs no setting.",
    )


@contextmanager
def _alone(places: Places) -> Iterator[None]:
    """Keep a second run from paying for the same candidates. Nothing else waits for this."""
    places.local.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(places.local / "polish.lock").acquire(timeout=0)
    except Timeout:
        raise BrainError(
            "The queue is already being polished.", "Let that run finish. You can review meanwhile."
        ) from None
    with held:
        yield
