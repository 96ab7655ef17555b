"""A small neural network that reads a passage in order, where the linear models see only a bag of its words.

It is a few matrix products, and its weights ship beside this file. `scripts/training/network.py` trains them.
"""

from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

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


class _Layer(NamedTuple):
    weights: Array  # a row for each input
    bias: Array

    def __call__(self, vectors: Array) -> Array:
        result: Array = vectors @ self.weights
        result += self.bias
        return result

    def of_neighbours(self, vectors: Array, reach: int) -> Array:
        """Its inputs are the vectors `reach` places before each place, at it, and as far after it.

        It is quicker to multiply by each third of the weights than to lay those vectors side by side.
        """
        width = vectors.shape[1]
        before, result, after = vectors @ self.weights[: 3 * width].reshape(3, width, -1)
        result[reach:] += before[:-reach]
        result[:-reach] += after[reach:]
        result += self.bias
        return cast(Array, result)


class Network:
    def __init__(self, file: Path) -> None:
        with np.load(file) as saved:
            arrays = dict(saved)
        self._numbers = {word: number for number, word in enumerate(arrays.pop("words").tobytes().decode().split("\n"))}
        self._vectors = arrays.pop("vectors")  # in whole steps, so that they take a quarter of the room
        self._steps = arrays.pop("steps")
        self._places = arrays.pop("places.weight").astype(np.float32)
        weights = {name: np.ascontiguousarray(array.T, np.float32) for name, array in arrays.items()}
        names = {name.rpartition(".")[0] for name in weights}
        self._layers = {name: _Layer(weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in names}

    def read(self, passage: Passage) -> Opinion:
        layers = self._layers
        each = self._in_context(self._sentences(passage))
        attention = layers["attention"](each)[:, 0]
        shares = np.exp(attention - attention.max())
        whole = _positive(layers["passage"](np.concatenate([shares @ each / shares.sum(), each.max(axis=0)])))
        worth, ruling, unseen, *kinds = layers["whole"](whole).tolist()
        return Opinion(worth, ruling, unseen, kinds, *layers["each"](each).T.tolist())

    def _sentences(self, passage: Passage) -> Array:
        """A vector for each sentence, from its words and their neighbours."""
        numbers = np.fromiter(map(self._numbers.get, chain.from_iterable(passage), repeat(0)), np.intp)
        words = self._vectors.take(numbers, axis=0).astype(np.float32)
        words *= self._steps.take(numbers, axis=0)
        for layer, reach in enumerate(REACHES):
            words += _positive(self._layers[f"context.{layer}"].of_neighbours(words, reach))
        # A row for each sentence, which adds up its own words and divides by a little less than their number.
        lengths = np.array([len(sentence) for sentence in passage])
        pooling = np.diag((lengths + 4) ** -0.75).astype(np.float32).repeat(lengths, axis=1)
        cues = pooling @ _positive(self._layers["cues"](words))
        places: Array = self._places[np.minimum(np.arange(len(passage)), PLACES - 1)]
        return self._layers["sentence"](cues) + places

    def _in_context(self, each: Array) -> Array:
        """The sentences' vectors, after each has looked at its neighbours, at the whole and at the first."""
        for number in range(ROUNDS):
            others = self._layers[f"others.{number}"]
            shared = np.concatenate([each.sum(axis=0) / len(each), each[0]])
            around = others.of_neighbours(each, 1) + shared @ others.weights[-len(shared) :]
            each = each + self._layers[f"back.{number}"](_positive(around))
        return each


@cache
def shipped() -> Network:
    return Network(WEIGHTS)


@cache
def judge() -> Network:
    return Network(JUDGE)


def _positive(vectors: Array) -> Array:
    return np.maximum(vectors, np.zeros(vectors.shape, np.float32), out=vectors)  # a plain 0 takes twice as long
