"""Judging a review thread with trained weights. `scripts/training/reviews.py` writes them.

The models see what those for commits see, plus who said each sentence and how it was answered.
"""

import json
import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from brain.capture.commits.commit_paths import is_supporting
from brain.capture.commits.scoring import features as commit_features, opinions, passages, scorer as commit_scorer
from brain.capture.commits.scoring.features import Features, Read
from brain.capture.commits.scoring.passages import Opinion, Passage
from brain.capture.commits.scoring.scorer import KINDS, Weights, blended, chance, likeliest_kind, score
from brain.capture.prose.message import Sentence
from brain.capture.pull_requests import outcome
from brain.capture.pull_requests.remarks import Remark
from brain.model.entry import Kind

WEIGHTS = Path(__file__).with_name("weights.json")
_NETWORK_SHARE = 0.5  # of a thread's worth. Here it is no better than the linear models, and only differs.
_NO_SENTENCE = -6.0  # the log-odds of a second sentence that is not there

# Ways of speaking that tell a lasting ruling from a request about these lines. Each is one feature.
_MANNERS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "policy": r"\bwe (?:\w+ly |also |tend to |try to )?(?:don't|do not|never|always|only|avoid|prefer|use|keep"
        r"|require"
        r"|support|want|can't|cannot|decided|agreed|have to|must|follow|treat|allow)\b|\bour (?:\w+ )?(?:policy"
        r"|convention"
        r"|rule|style|practice|approach|standard|guideline)",
        "general": r"\b(?:in general|generally|usually|typically|normally|always|never|everywhere|whenever|any time"
        r"|every"
        r"|going forward|from now on|in the future|new code|as a rule|convention|policy|by design|codebase|across)\b",
        "deliberate": r"\b(?:intentional\w*|deliberate\w*|on purpose|by design|historical\w*|the reason|that's why"
        r"|this is why|the idea|we tried|in the past|last time|bitten|turns? out)\b",
        "compatibility": r"\b(?:breaking|backwards?|compatib\w+|deprecat\w+|semver|public api|stable|older|legacy|msrv"
        r"|existing (?:users|code|clients)|downstream|upgrade|migration)\b",
        "ours": r"\b(?:our|we (?:\w+ )?(?:have|use|call|do|keep|put|name)|in this (?:repo|project|package|crate"
        r"|module))\b",
        "precedent": r"\b(?:already (?:ha(?:ve|s)|an?|exists?|defined?)|(?:there's|there is"
        r"|we have) (?:already )?an? (?:\S+ )?"
        r"(?:helper|util\w*|function|macro|method|component|constant|hook|type)|existing|elsewhere|other places|rest of"
        r"|reuse|like (?:we|the other)|same as|consisten\w+|pattern|standard)\b",
        "naming": r"\b(?:naming|prefix\w*|suffix\w*|namespac\w+|terminology|term|called|refer to|casing"
        r"|\w+[-_ ]?case)\b",
        "hands off": r"\b(?:(?:auto-?)?generated|automatically|vendored|synced|by hand|manually|phas\w+ out|migrating"
        r"|moving (?:away|off)|no longer|changelog|changeset|release)\b",
        "contrast": r"\b(?:instead of|rather than|not \S+ but)\b|, not\b",
        "trap": r"\b(?:otherwise|silently|or else|will (?:break|fail|crash|not)|won't work|careful|unfortunately)\b",
        "hedge": r"\b(?:maybe|perhaps|might|not sure|I wonder|I guess|probably|seems?|I think|I feel|imo|imho)\b",
        "request": r"^(?:nit|(?:can|could|would|should|shall) (?:you|we)|please|let's|how about|what about|consider)\b",
        "local": r"\b(?:here|this (?:line|function|method|variable|test|comment|file|one|block|pr)|above|below)\b",
        "done": r"^(?:done|fixed|updated|added|removed|changed|addressed|thanks?)\b",
    }.items()
}

# What a comment holds besides its sentences.
_MARKUP = {
    "a suggestion": re.compile("```suggestion"),
    "code": re.compile(r"```(?!suggestion)\w"),
    "a link to code": re.compile("/blob/"),
    "a link to an issue": re.compile(r"/(?:issues|pull)/|#\d"),
}
_MARKUP_READ = 20_000  # characters of a comment
_LINES_COMMENTED_ON = 12  # the last of a hunk
_NAME = re.compile(r"`([\w.:]{3,})|\b(\w+_\w+|[A-Za-z][a-z]+[A-Z]\w+)")
_PATH = re.compile(r"(?<![/\w.:])[\w.-]+/[\w./-]+|\w\.(?:py|ts|rs|go|js|md|json|ya?ml|toml)\b")


class Said(NamedTuple):
    """One sentence of a thread, with its place in it."""

    read: Read
    remark: int
    by_opener: bool  # its speaker started the thread
    agreed: bool  # the next speaker agreed
    manners: frozenset[str]


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


@dataclass
class Judgement:
    """What the models say of the remarks that stood. `remarks` are all of the thread's."""

    remarks: list[Remark]
    standing: list[Remark]
    path: str
    weights: Weights
    hunk: str = ""
    ask_network: bool = False

    @cached_property
    def said(self) -> list[Said]:
        found = []
        for number, remark in enumerate(self.remarks):
            if remark not in self.standing:
                continue
            author = remark.comment.author
            answer = next((other for other in self.remarks[number + 1 :] if other.comment.author != author), None)
            agreed = answer is not None and outcome.agrees(answer)
            for sentence in remark.sentences:
                manners = frozenset(name for name, cue in _MANNERS.items() if cue.search(sentence.text))
                found.append(Said(Read.of(sentence), number, author == self.remarks[0].comment.author, agreed, manners))
        return found[-commit_features.MAX_SENTENCES :]

    @cached_property
    def of_sentences(self) -> list[Features]:
        return [
            _of_sentence(self.said, number) | _reach(one.read.sentence.text, self._code)
            for number, one in enumerate(self.said)
        ]

    @cached_property
    def _code(self) -> set[str]:
        """The words of the lines that were commented on."""
        return set(re.findall(r"\w{3,}", "\n".join(self.hunk.split("\n")[-_LINES_COMMENTED_ON:]).lower()))

    @property
    def passage(self) -> Passage:
        return passages.of_thread([(one.read, one.remark, one.by_opener) for one in self.said])

    @cached_property
    def opinion(self) -> Opinion | None:
        return opinions.of(self.passage) if self.ask_network else None

    @cached_property
    def linear_sentence_odds(self) -> list[float]:
        return [score(self.weights["point"], found) for found in self.of_sentences]

    @property
    def sentence_odds(self) -> list[float]:
        """For each sentence, the log-odds that it carries a lesson."""
        return blended(self.linear_sentence_odds, self.opinion.rules) if self.opinion else self.linear_sentence_odds

    @cached_property
    def of_thread(self) -> Features:
        reads = [one.read for one in self.said]
        no_subject = Read.of(Sentence("", 0, False, ""))
        as_commit = commit_scorer.judge("", [read.sentence for read in reads])
        as_commit.reads = (no_subject, reads)
        written = " ".join(remark.comment.body[:_MARKUP_READ] for remark in self.remarks)
        manners = Counter(name for one in self.said for name in one.manners)
        return (
            commit_features.of_message(no_subject, reads)
            | {f"#manner {name}": math.log1p(count) / 2 for name, count in manners.items()}
            | {f"#has {name}": 0.4 for name, sign in _MARKUP.items() if sign.search(written)}
            | {f"path: {word}": 0.1 for word in re.findall("[a-z]{2,}", self.path.lower())}
            | _reach(" ".join(read.sentence.text for read in reads), self._code)
            | {
                "#as a commit": as_commit.odds / 4,
                "#questions": sum(read.sentence.text.endswith("?") for read in reads) / len(reads) / 2,
                "#remarks": math.log(len(self.remarks)) / 2,
                "#replies' share": sum(not one.by_opener for one in self.said) / len(reads) / 2,
                "#speakers": math.log1p(len({remark.comment.author for remark in self.remarks})) / 2,
                "#agreed": 0.3 * any(one.agreed for one in self.said),
                "#fell": 0.3 * (len(self.standing) < len(self.remarks)),
                "#supporting file": 0.3 * is_supporting(self.path),
            }
        )

    @cached_property
    def of_verdict(self) -> Features:
        return verdict_features(score(self.weights["whole"], self.of_thread), self.linear_sentence_odds)

    @cached_property
    def linear_odds(self) -> float:
        return score(self.weights["worth"], self.of_verdict)

    @cached_property
    def worth(self) -> float:
        """The chance that a maintainer would keep it."""
        [odds] = (
            blended([self.linear_odds], [self.opinion.ruling], _NETWORK_SHARE) if self.opinion else [self.linear_odds]
        )
        return chance(odds)

    @property
    def kind(self) -> Kind:
        odds = [score(self.weights[kind], self.of_thread) for kind in KINDS]
        return likeliest_kind(blended(odds, self.opinion.kinds) if self.opinion else odds)


def verdict_features(whole: float, sentence_odds: list[float]) -> Features:
    """The last model weighs the thread as a whole against its best sentences."""
    best = [*sorted(sentence_odds, reverse=True), _NO_SENTENCE]
    return {"whole": whole, "best": best[0], "second": best[1], "any": math.log(sum(map(math.exp, sentence_odds)))}


def _reach(text: str, code: set[str]) -> Features:
    """How far a text looks beyond the lines that it is on. A lasting ruling names other code, and a nit does not."""
    names = {(quoted or bare).lower().rpartition(".")[2] for quoted, bare in _NAME.findall(text)}
    words = re.findall(r"\w{3,}", text.lower())
    return {
        "#other names": math.log1p(len(names - code)) / 2,
        "#these names": math.log1p(len(names & code)) / 2,
        "#paths": math.log1p(len(_PATH.findall(text))) / 2,
        "#these words": sum(word in code for word in words) / (len(words) + 5),
    }


def _of_sentence(said: list[Said], number: int) -> Features:
    one = said[number]
    grams, text = one.read.grams, one.read.sentence.text
    opens = number == 0 or said[number - 1].remark != one.remark
    found = dict.fromkeys(grams, (len(grams) + 10) ** -0.3)
    found |= {f"#{family}": math.log1p(count) / 2 for family, count in one.read.families.items()}
    found |= {f"#manner {name}": 0.6 for name in one.manners}
    if not opens:
        found |= {f"after {name}": 0.3 for name in said[number - 1].manners}
    return found | {
        "#opens": 0.5 * opens,
        "#first remark": 0.5 * (one.remark == 0),
        "#by opener": 0.5 * one.by_opener,
        "#agreed": 0.5 * one.agreed,
        "#question": float(text.endswith("?")),
        "#answers a question": 0.5 * (opens and number > 0 and said[number - 1].read.sentence.text.endswith("?")),
        "#length": math.log(one.read.length + 1) / 2,
        "#sentences": math.log(len(said)) / 2,
    }
