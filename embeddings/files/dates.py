"""Dates as people write them: 2024-03-15, 15/03/24 14:30, "15 de marzo de 2024" and "Mar 15, 2024"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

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
# Excel counts days from here.
SERIAL_ZERO, SERIALS = np.datetime64("1899-12-30", "us"), (7306, 73050)  # 1920 to 2099


class Dates:
    """Distinct texts, and what each would mean with the day first and with the month first."""

    WAYS = ("dmy", "mdy")

    def __init__(self, texts: pd.Series) -> None:
        self.readings = _both_readings(texts)
        self.fits = [~np.isnat(reading) for reading in self.readings]
        self.valid = self.fits[0] | self.fits[1]
        self.unsure = self.fits[0] & self.fits[1] & (self.readings[0] != self.readings[1])

    def values(self, order: str | None) -> np.ndarray:
        """Datetimes, or NaT. `order` settles only the values that can be read both ways."""
        return np.where(self.fits[1] if order == "mdy" else ~self.fits[0], *self.readings[::-1])


def far_off(dates: pd.Series) -> pd.Series:
    """The odd date that lies far from all the others, such as 1970's or a mistyped year."""
    low, high = dates.quantile([0.02, 0.98], interpolation="nearest")
    reach = max(high - low, pd.Timedelta(days=14)) if dates.count() else pd.NaT
    return dates.notna() & ~dates.between(low - reach, high + reach)


def from_numbers(numbers: np.ndarray, *, serials: bool) -> np.ndarray:
    """Dates written as 20240315, as accounting systems export them, or as Excel's 45366; NaT for all else."""
    compact = np.where((numbers > 19e6) & (numbers < 21e6) & (numbers == numbers.round()), numbers, 0)
    is_serial = serials & (numbers >= SERIALS[0]) & (numbers <= SERIALS[1])
    seconds = np.where(is_serial, numbers * 86400, 0).round().astype("int64").astype("timedelta64[s]")
    return np.where(is_serial, SERIAL_ZERO + seconds, _days(compact // 10_000, compact // 100 % 100, compact % 100))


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
