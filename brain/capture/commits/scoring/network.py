"""A small neural network that reads a passage in order, where the linear models see only a bag of its words.

It is a few matrix products, and its weights ship beside this file. `scripts/training/network.py` trains them.
"""

from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from brain.capture.commits.scoring.passages import Opinion, Passage

WEIGHTS = Path(__file__).with_name("network.npz")
JUDGE = WEIGHTS.with_name("judge.npz")  # `scripts/training/judge.py` trains these, of which only `worth` counts
UNKNOWN = "#unknown"
REACHES = (1, 2, 4)  # how far to each side a word looks, in each layer
ROUNDS = 2  # in which each sentence looks at the others
PLACES = 12  # later sentences share the last of these

Array: TypeAlias = NDArray[np.float32]


class Network:
    def __init__(self, file: Path) -> None:
        with np.load(file) as saved:
            arrays = dict(saved)
        self._numbers = {word: number for number, word in enumerate(arrays.pop("words").tobytes().decode().split("\n"))}
        self._vectors = arrays.pop("vectors")  # in whole steps, so that they take a quarter of the room
        self._steps = arrays.pop("steps")
        self._places = arrays.pop("places.weight").astype(np.float32)
        self._weights = {name: np.ascontiguousarray(array.T, np.float32) for name, array in arrays.items()}

    def read(self, passage: Passage) -> Opinion:
        each = self._in_context(self._sentences(passage))
        attention = self._layer("attention", each)[:, 0]
        shares = np.exp(attention - attention.max())
        whole = _positive(self._layer("passage", np.concatenate([shares @ each / shares.sum(), each.max(axis=0)])))
        worth, ruling, unseen, *kinds = self._layer("whole", whole).tolist()
        return Opinion(worth, ruling, unseen, kinds, *self._layer("each", each).T.tolist())

    def _sentences(self, passage: Passage) -> Array:
        """A vector for each sentence, from its words and their neighbours."""
        numbers = np.array([self._numbers.get(word, 0) for sentence in passage for word in sentence])
        words = self._vectors[numbers] * self._steps[numbers]
        for layer, reach in enumerate(REACHES):
            words += _positive(self._layer(f"context.{layer}", np.concatenate(_beside(words, reach), axis=1)))
        lengths = np.array([len(sentence) for sentence in passage])
        cues = np.add.reduceat(_positive(self._layer("cues", words)), lengths.cumsum() - lengths)
        cues /= (lengths[:, None] + 4) ** 0.75
        places: Array = self._places[np.minimum(np.arange(len(passage)), PLACES - 1)]
        return self._layer("sentence", cues) + places

    def _in_context(self, each: Array) -> Array:
        """The sentences' vectors, after each has looked at its neighbours, at the whole and at the first."""
        for layer in range(ROUNDS):
            shared = np.concatenate([each.mean(axis=0), each[0]])[None].repeat(len(each), axis=0)
            around = np.concatenate([*_beside(each, 1), shared], axis=1)
            each = each + self._layer(f"back.{layer}", _positive(self._layer(f"others.{layer}", around)))
        return each

    def _layer(self, name: str, vectors: Array) -> Array:
        result: Array = vectors @ self._weights[f"{name}.weight"]
        result += self._weights[f"{name}.bias"]
        return result


@cache
def shipped() -> Network:
    return Network(WEIGHTS)


@cache
def judge() -> Network:
    return Network(JUDGE)


def _beside(vectors: Array, reach: int) -> list[Array]:
    """For each place, the vectors `reach` places before it, at it, and as far after it. Beyond the ends are zeros."""
    wider = np.zeros((len(vectors) + 2 * reach, vectors.shape[1]), np.float32)
    wider[reach:-reach] = vectors
    return [wider[: -2 * reach], vectors, wider[2 * reach :]]


def _positive(vectors: Array) -> Array:
    return np.maximum(vectors, 0, out=vectors)
