"""Past the last date of training, where neither trees nor a network can follow a trend."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from embeddings.tables.columns import Encoded
from embeddings.tables.target import Target

DAY = 86400
# In the recent level, a row counts half after this share of the training span, or after two periods if that is more.
HALF_LIFE = 0.04
# The weights tried for the model, the last period and the recent level; and the shares of the trend.
MIXES = [(model / 4, last / 4, (4 - model - last) / 4) for model in range(5) for last in range(5 - model)]
TRENDS = (0, 0.5, 1)


def period_of(days: np.ndarray) -> float:
    """The usual step between dates, in days."""
    steps = np.diff(np.unique(days))
    return float(steps[steps < 1.5 * np.quantile(steps, 0.3)].mean()) if len(steps) else 1


@dataclass(frozen=True)
class Forecast:
    """A weighted mean of the model's answer for the last date, the series' last period and its recent level, plus a
    share of the trend. The weights are those that did best on the latest rows."""

    time: np.ndarray  # the date's place among the numbers, and the categories that make a series
    series: np.ndarray
    span: np.ndarray  # the first and the last moment of training
    keys: np.ndarray  # of each series, sorted
    levels: np.ndarray  # (series, 2, outputs): its last period, and its recent level
    slopes: np.ndarray  # (series, outputs), for each second
    weights: np.ndarray

    @classmethod
    def fit(cls, rows: Encoded, truth: np.ndarray, time: int, series: list[int], *, has_classes: bool) -> Self:
        moments = rows.numbers[:, time].astype(float)
        known = ~np.isnan(moments)
        keys, of_row = np.unique(_keys(rows, np.array(series, int))[known], return_inverse=True)
        truth, moments = truth[known], moments[known]
        ages, span = moments.max() - moments, np.ptp(moments)
        # A day with one row is too little to call a period, so daily data has weeks.
        period = max(period_of(np.rint(ages / DAY)), 7 if span > 56 * DAY else 1) * DAY

        def means(weights: np.ndarray, values: np.ndarray = truth) -> np.ndarray:
            sums = np.column_stack([np.bincount(of_row, weights * column) for column in values.T])
            return sums / np.bincount(of_row, weights).clip(1e-300)[:, None]

        latest = np.full(len(keys), np.inf)
        np.minimum.at(latest, of_row, ages)
        before_latest, ones = ages - latest[of_row], np.ones(len(ages))
        levels = means(before_latest < 0.9 * period), means(0.5 ** (before_latest / max(HALF_LIFE * span, 2 * period)))
        # Each series' own slope where its dates spread enough to tell, and otherwise that of all.
        ahead, above = means(ones, ages[:, None])[of_row] - ages[:, None], truth - means(ones)[of_row]
        shared = (ahead * above).sum(axis=0) / max((ahead**2).sum(), 1)
        sizes, doubt = np.bincount(of_row)[:, None], 2 * span**2 + 1
        slopes = (sizes * means(ones, ahead * above) + doubt * shared) / (sizes * means(ones, ahead**2) + doubt)
        own = (np.array([time]), np.array(series, int), np.array([moments.min(), moments.max()]), keys)
        return cls(*own, np.stack(levels, axis=1), slopes * (not has_classes), np.array([1.0, 0, 0, 0]))

    def ahead(self, rows: Encoded) -> np.ndarray:
        """Seconds past the last moment of training, or 0."""
        return np.nan_to_num(rows.numbers[:, self.time[0]] - self.span[1]).clip(0)

    def held_back(self, rows: Encoded) -> Encoded:
        numbers = rows.numbers.copy()
        numbers[:, self.time] = numbers[:, self.time].clip(max=self.span[1])
        return replace(rows, numbers=numbers)

    def parts(self, rows: Encoded, otherwise: np.ndarray) -> np.ndarray:
        """(4, rows, outputs), in the order of the weights. A series never seen has the answer `otherwise`."""
        keys = _keys(rows, self.series)
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        is_known = (self.keys[places] == keys)[:, None]
        slopes = np.where(is_known, self.slopes[places], self.slopes.mean(axis=0))
        levels = (np.where(is_known, level, otherwise) for level in self.levels[places].swapaxes(0, 1))
        return np.array([otherwise, *levels, slopes * self.ahead(rows)[:, None]])

    def apply(self, rows: Encoded, predicted: np.ndarray, target: Target) -> np.ndarray:
        mixed = target.possible(np.einsum("p,pro->ro", self.weights, self.parts(rows, predicted)))
        return np.where(self.ahead(rows)[:, None] > 0, mixed, predicted)


def best_weights(parts: np.ndarray, y: np.ndarray, target: Target) -> np.ndarray:
    tried = np.array([(*mix, trend) for trend, mix in product(TRENDS, MIXES)])
    return tried[np.argmin([target.loss(y, target.possible(np.tensordot(each, parts, 1))) for each in tried])]


def _keys(rows: Encoded, series: np.ndarray) -> np.ndarray:
    return rows.codes[:, series].astype(np.int64) @ (2 ** (31 * np.arange(len(series))))
