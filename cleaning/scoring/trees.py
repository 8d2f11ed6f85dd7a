"""A sum of small decision trees, stored as plain lists so that scoring needs only NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Trees:
    """Each tree is full: node n has the children 2n + 1 and 2n + 2, and the leaves follow the last level."""

    features: list[list[int]]
    thresholds: list[list[float]]
    leaves: list[list[float]]

    def log_odds(self, rows: Sequence[Sequence[float]]) -> NDArray[np.float64]:
        features, thresholds, leaves = self._arrays
        values = np.asarray(rows, dtype=np.float64)
        trees, inner = features.shape
        first_node, first_value = np.arange(trees) * inner, np.arange(len(values))[:, None] * values.shape[1]
        nodes = np.zeros((len(values), trees), dtype=np.intp)
        for _ in range(inner.bit_length()):
            at = nodes + first_node
            nodes = 2 * nodes + 1 + (values.take(first_value + features.take(at)) > thresholds.take(at))
        return np.asarray(leaves.take(nodes - inner + np.arange(trees) * (inner + 1)).sum(axis=1))

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]:
        return np.array(self.features, dtype=np.intp), np.array(self.thresholds), np.array(self.leaves)
