"""Dates as people write them: 2024-03-15, 15/03/24 14:30, "15 de marzo de 2024" and "Mar 15, 2024"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from embeddings.errors import InputError
from embeddings.files.numbers import distinct_texts, only

MONTH_NAMES = (
    "enero ene january jan",
    "febrero feb february",
    "marzo mar march",
    "abril abr april apr",
    "mayo may",
    "junio jun june",
    "julio jul july",
    "agosto ago august aug",
    "septiembre setiembre sept sep set september",
    "octubre oct october",
    "noviembre nov november",
    "diciembre dic december dec",
)
MONTHS = {name: month for month, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
WEEKDAY = r"(?:(?:lun|mar|mi[eé]|jue|vie|s[aá]b|dom|mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)??"
GAP = r"(?:st|nd|rd|th|º|°)?(?:\.? +del? +|[-/., ]+)"
TIME = (
    r"(?:(?:t|,? +|,? a las? | at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" *(?:(?P<half>[ap])\.? ?m\.?|h|hrs?\.?)? *(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?)?)?"
)
DATE = rf"^{WEEKDAY}(?P<a>\d{{1,4}}|[a-z]{{3,10}}){GAP}(?P<b>\d\d?|[a-z]{{3,10}}){GAP}(?P<c>\d{{1,4}}){TIME}$"
# Version numbers (1.2.10) and lists (1 2 10) have three parts too.
NOT_A_DATE = r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d|\d+[ ,][\d ,]+"
# Two-digit years from here on are in the 1900s, as in strptime.
CENTURY_PIVOT = 69


class Dates:
    """Distinct texts, and what each would mean with the day first and with the month first."""

    def __init__(self, texts: pd.Series) -> None:
        self.texts = texts
        self.day_first, self.month_first = _both_readings(texts)
        self.as_dmy, self.as_mdy = ~np.isnat(self.day_first), ~np.isnat(self.month_first)
        self.valid = self.as_dmy | self.as_mdy
        self.unsure = self.as_dmy & self.as_mdy & (self.day_first != self.month_first)

    def evidence(self) -> set[str]:
        """The orders that some value proves: 13/01/2024 does, and 12/01/2024 does not."""
        proofs = {"dmy": self.as_dmy & ~self.as_mdy, "mdy": self.as_mdy & ~self.as_dmy}
        return {order for order, proven in proofs.items() if proven.any()}

    def values(self, order: str | None) -> np.ndarray:
        """Datetimes, or NaT. `order` settles only the values that can be read both ways."""
        if order is None and self.unsure.any():
            example = self.texts[self.unsure].iloc[0]
            raise InputError("files.date_ambiguous", column=self.texts.name or "?", value=example)
        month_first = self.as_mdy if order == "mdy" else ~self.as_dmy
        return np.where(month_first, self.month_first, self.day_first)


def parse_dates(series: pd.Series, *, date_order: str | None = None, usual: str | None = None) -> pd.Series:
    """Datetimes, with NaT for whatever is not a date. Clock times stay as written, without their zone.

    01/02/2024 is refused unless `date_order`, another value or else `usual` settles it.

    >>> str(parse_dates(pd.Series(["15 de marzo de 2024"]))[0].date())
    '2024-03-15'
    """
    check_date_order(date_order)
    if pd.api.types.is_datetime64_any_dtype(series):
        return series.dt.tz_localize(None).astype("datetime64[us]")
    positions, texts = distinct_texts(series)
    dates = Dates(texts)
    values = dates.values(date_order or only(dates.evidence()) or usual)
    return pd.Series(values[positions], index=series.index, name=series.name)


def check_date_order(order: str | None) -> None:
    if order not in (None, "dmy", "mdy"):
        raise InputError("files.bad_date_order", value=order)


def _both_readings(texts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    lowered = texts.str.lower().str.replace("[\u00a0\u202f]", " ", regex=True)
    parts = pc.extract_regex(pa.array(lowered.mask(lowered.str.fullmatch(NOT_A_DATE), "")), DATE)

    def part(name: str) -> pd.Series:
        return pd.Series(pc.struct_field(parts, name), dtype="str").fillna("")

    a, b, c = _numbers(part("a")), _numbers(part("b")), _numbers(part("c"))
    a_named, b_named = (part(name).isin(MONTHS).to_numpy() for name in "ab")
    year_first = part("a").str.fullmatch(r"\d{4}").to_numpy(bool)
    year_digits = part("c").str.len().to_numpy()
    year = np.select(
        [year_first, year_digits == 4, year_digits == 2],
        [a, c, c + np.where(c < CENTURY_PIVOT, 2000, 1900)],
        np.nan,
    )
    year[a_named & b_named] = np.nan

    hour, minute, second = (np.nan_to_num(_numbers(part(name))) for name in ("hour", "minute", "second"))
    half = part("half")
    year[(hour > 24) | (minute > 59) | (second >= 61)] = np.nan
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    clock = np.round((hour * 3600 + minute * 60 + second) * 1e6).astype("int64").astype("timedelta64[us]")

    def reading(month_first: np.ndarray) -> np.ndarray:
        day = np.select([year_first, month_first], [c, b], a)
        return _days(year, np.where(month_first, a, b), day) + clock

    return reading(a_named), reading(~year_first & ~b_named)


def _numbers(parts: pd.Series) -> np.ndarray:
    """Each part as a float: its digits, or the month that it names."""
    positions, values = pd.factorize(parts)
    numbers = [float(value) if value[:1].isdigit() else MONTHS.get(value, np.nan) for value in values]
    return np.array(numbers, dtype="float64")[positions]


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    real = (year >= 1500) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(real, (year - 1970) * 12 + month - 1, 0).astype("int64").astype("datetime64[M]")
    days = months + np.where(real, day - 1, 0).astype("int64").astype("timedelta64[D]")
    real &= days.astype("datetime64[M]") == months  # 30 February runs into March
    return np.where(real, days.astype("datetime64[us]"), np.datetime64("NaT", "us"))
