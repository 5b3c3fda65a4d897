"""Cubics in time, through values that they never overshoot."""

from typing import Any

import numpy as np

from .._core.checks import Floats


class Hermite:
    """Goes from `starts[i]` by `changes[i]` in `spans[i]` seconds. It is at rest at the keys marked in `stops`."""

    def __init__(self, starts: Floats, changes: Floats, spans: Floats, stops: Any, closed: bool) -> None:
        self._starts, self._changes, self._spans = starts, changes, spans[:, None]
        rates = changes / self._spans
        ends = (-1, 0) if closed else (0, -1)
        rates, spans = (np.vstack([rows[ends[0]], rows, rows[ends[1]]]) for rows in (rates, self._spans))
        before, after = rates[:-1], rates[1:]
        # Fritsch and Butland's weighted harmonic mean keeps each piece monotone.
        first, second = 2 * spans[1:] + spans[:-1], spans[1:] + 2 * spans[:-1]
        agree = before * after > 0
        self.slopes = agree * (first + second) * before * after / np.where(agree, first * after + second * before, 1)
        self.slopes[stops] = 0.0

    @classmethod
    def through(cls, values: Floats, spans: Floats, stops: Any, closed: bool) -> "Hermite":
        rows = values.reshape(len(values), -1)
        return cls(rows[:-1], np.diff(rows, axis=0), spans, stops, closed)

    def at(self, pieces: Any, shares: Floats) -> Floats:
        x = shares[:, None]
        bend = x * (1 - x) * ((1 - x) * self.slopes[pieces] - x * self.slopes[pieces + 1]) * self._spans[pieces]
        values: Floats = self._starts[pieces] + x * x * (3 - 2 * x) * self._changes[pieces] + bend
        return values
