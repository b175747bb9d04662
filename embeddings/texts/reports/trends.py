"""Topics over time, and which are rising."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import binom

from embeddings.files.dates import far_off
from embeddings.texts.reports.significance import LEAST_COUNT, bar, crossed, p_values

# Each unit's longest span in days, pandas' name for it, and how many of the last periods may count as recent.
UNITS = {
    "day": (24, "D", (1, 2, 4, 7)),
    "week": (150, "W", (1, 2, 4, 8)),
    "month": (1900, "M", (1, 2, 3, 6)),
    "year": (np.inf, "Y", (1, 2)),
}
SHORTEST = {"year": 365, "month": 28, "week": 7, "day": 1}


@dataclass(frozen=True)
class Timeline:
    column: str
    unit: str
    labels: list[str]
    periods: np.ndarray  # each row's, or -1
    days: np.ndarray  # of each period that the file covers
    first_day: str
    last_day: str
    finished: float  # the share of the last period that has passed

    @classmethod
    def of(cls, column: str, dates: pd.Series) -> Self | None:
        """None if all is on one day. A date far from all the others, such as 1970's, is a slip and counts as blank."""
        dates = dates.dt.normalize().mask(far_off(dates))
        if dates.nunique() < 2:
            return None
        first, last, gap = dates.min(), dates.max(), dates.dropna().drop_duplicates().sort_values().diff().min().days
        # Dates may stand for whole months or weeks. Then there is no finer unit, and the last of them is complete.
        stamp = next(unit for unit, shortest in SHORTEST.items() if gap >= shortest)
        units = list(UNITS)[list(UNITS).index(stamp) :]
        unit = next(unit for unit in units if (last - first).days <= UNITS[unit][0])
        start, end = first.to_period(UNITS[stamp][1]).start_time, (last.to_period(UNITS[stamp][1]) + 1).start_time
        spans = pd.period_range(first, last, freq=UNITS[unit][1])
        ends = (spans + 1).start_time
        days = np.diff([0, *(ends[:-1] - start).days, (min(end, ends[-1]) - start).days])
        labels = [*map(str, spans.start_time.date if unit == "week" else spans)]
        periods = np.where(dates.isna(), -1, ends.searchsorted(dates.fillna(first), side="right"))
        finished = days[-1] / (ends[-1] - spans.start_time[-1]).days
        return cls(column, unit, labels, periods, days, str(first.date()), str(last.date()), finished)

    @property
    def recent_starts(self) -> list[int]:
        """A period that has barely begun goes with the one before. At least a third of the days are the past."""
        count = len(self.labels) - (self.finished < 0.5)
        starts = (count - length for length in UNITS[self.unit][2])
        usable = [start for start in starts if start > 0 and 3 * self.days[:start].sum() >= self.days.sum()]
        return usable or [len(self.labels) - 1]


@dataclass(frozen=True)
class Rise:
    start: int  # the first of the recent periods
    count: int
    share: float
    share_before: float


def find_rises(timeline: Timeline, topics: np.ndarray, count: int) -> dict[int, Rise]:
    """By topic, surest first. `topics` has each row's, with `count` for none; those rows are only volume."""
    table, starts = crossed(topics, count + 1, timeline.periods, len(timeline.labels)), timeline.recent_starts
    recent = np.column_stack([table[:, start:].sum(axis=1) for start in starts])
    of_topic, total, inside = table.sum(axis=1, keepdims=True), table.sum(), recent.sum(axis=0)
    days = np.array([timeline.days[start:].sum() for start in starts])
    # A topic's share also grows when another shrinks, so its comments a day have to grow too.
    per_day = binom.sf(recent - 1, of_topic, days / timeline.days.sum())
    p = np.maximum(p_values(recent, inside, of_topic, total), per_day)[:count]
    # Each window spends a share of the false alarms allowed, and the one nearest a month spends most.
    spent = np.where(np.arange(len(starts)) == np.abs(np.log(days / 30)).argmin(), 4, 1)
    p, rises = p * spent.sum() / spent, {}
    for topic in np.argsort(p.min(axis=1), kind="stable").tolist():
        if p[topic].min() < bar(int((of_topic[:count] >= LEAST_COUNT).sum())):
            window = (p[topic] * spent).argmin()
            now = int(recent[topic, window])
            shares = now / inside[window], (of_topic[topic, 0] - now) / (total - inside[window])
            rises[topic] = Rise(starts[window], now, float(shares[0]), float(shares[1]))
    return rises
