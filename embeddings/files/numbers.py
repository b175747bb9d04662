"""Numbers as people write them: 1250.5, "1.250,50 €", "S/ 1,250.50", "(12)" and "12 %".

The patterns run in Arrow, on a column's distinct values.
"""

import numpy as np
import pandas as pd

from embeddings.language.plurals import without_number

CURRENCY = (
    r"(?:[A-Z]{0,3}\$|U\$[SD]|[Ss]/\.?|Bs\.?|[€£¥₡₲₹]|[Ss]oles|[Ee]uros?|[Pp]esos"
    r"|PEN|USD|EUR|GBP|MXN|COP|CLP|ARS|BOB|BRL|UYU)"
)
# Indian grouping (12,34,567.50) is here too, but only where it can mean nothing else.
WITH_POINT = r"-?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+|\d*\.?\d+[eE][-+]?\d+)"
WITH_COMMA = r"-?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?|,\d+|\d*,?\d+[eE][-+]?\d+)"
# Postal codes and card numbers, which would lose digits as floats.
CODE = r"0\d+|-?\d{16,}"
# Each unit in grams, millilitres or metres, so that "500 g" is read rightly among kilos.
MEASURES: tuple[dict[str, float], ...] = (
    {"mg": 1e-3, "g": 1, "gr": 1, "kg": 1e3, "kilo": 1e3, "t": 1e6, "tn": 1e6, "ton": 1e6, "lb": 453.59237},
    {"ml": 1, "cc": 1, "l": 1e3, "lt": 1e3, "litro": 1e3},
    {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3},
    {"min": 1, "h": 60, "hr": 60},
    *({unit: 1.0} for unit in ("m2", "m²", "m3", "m³", "ha", "kwh", "kw", "mb", "gb", "°", "°c", "°f", "und")),
)
SUFFIX = r"^.*?\d[ \xa0]?((?:[A-Za-zÀ-ÿ]{1,12}[23²³]?|°[CF]?)\.?)$"


class Numbers:
    """Distinct texts, and what each would mean under either decimal mark, in `unit`. 100% is worth `whole`."""

    WAYS = (".", ",")

    def __init__(self, texts: pd.Series, unit: str = "", whole: float = 1) -> None:
        self.is_percent = texts.str.contains("%").to_numpy(bool)
        self.divisors = np.where(self.is_percent, 100 / whole, 1.0)
        if unit not in ("", "%"):
            found = suffixes(texts)
            divisors = found.map({suffix: in_unit(unit, suffix) for suffix in found.unique()}).to_numpy(float)
            texts = texts.mask(divisors > 0, texts.str.replace(r" ?[^\d ]+[23]?\.?$", "", regex=True))
            self.divisors *= np.where(divisors > 0, divisors, 1)
        self.digits = _digits(texts)
        self.fits = [self.digits.str.fullmatch(form).to_numpy(bool) for form in (WITH_POINT, WITH_COMMA)]
        self.valid, self.unsure = self.fits[0] | self.fits[1], self.fits[0] & self.fits[1]
        self.unsure[self.unsure] = self.digits[self.unsure].str.contains("[.,]").to_numpy(bool)

    def values(self, decimal: str | None) -> np.ndarray:
        """Floats, or NaN. `decimal` settles only the values that can be read both ways."""
        comma = (self.fits[1] & ~self.fits[0]) | (self.unsure & (decimal == ","))
        point = self.valid & ~comma
        values = np.full(len(self.digits), np.nan)
        values[point] = _floats(self.digits[point].str.replace(",", ""))
        values[comma] = _floats(self.digits[comma].str.replace(".", "").str.replace(",", "."))
        # Rounded, so that 0.7% is the very float that a spreadsheet holds, and not its neighbour.
        scaled = self.divisors != 1
        values[scaled] = [float(f"{value:.15g}") for value in values[scaled] / self.divisors[scaled]]
        return np.where(np.isfinite(values), values, np.nan)


def suffixes(texts: pd.Series) -> pd.Series:
    """The word after each number, such as "kg", unless it is a currency."""
    found = texts.str.replace(SUFFIX, r"\1", regex=True)
    return found.where(texts.str.fullmatch(SUFFIX) & ~found.str.fullmatch(CURRENCY), "")


def in_unit(unit: str, other: str) -> float:
    """How many of `other` make one `unit`; 0 if they measure different things."""
    unit, other = _singular(unit), _singular(other)
    family = next((family for family in MEASURES if unit in family), {unit: 1})
    return family[unit] / family[other] if other in family else 0


def is_measure(unit: str) -> bool:
    return any(_singular(unit) in family for family in MEASURES)


def _singular(unit: str) -> str:
    return without_number(unit.lower().removesuffix("."))


def only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None


def _digits(texts: pd.Series) -> pd.Series:
    """The texts without currency, per cent sign or grouping spaces, and with any minus in front."""
    dressed = ~texts.str.fullmatch(r"-?[0-9.,]*")
    if not dressed.any():
        return texts
    digits = texts[dressed]
    if digits.str.contains("[０-９]").any():
        digits = digits.str.normalize("NFKC")
    for pattern, replacement in (
        ("[\u00a0\u202f\u2009]", " "),
        ("[\u2212\u2013]", "-"),
        (rf"^([-+(]?) *{CURRENCY} *", r"\1"),
        (rf" *(?:{CURRENCY}|%)(\)?)$", r"\1"),
        (r"^\((.*)\)$", r"-\1"),  # accountants' negatives
        (r"^([\d.,]+)-$", r"-\1"),
        (r"^- +", "-"),
    ):
        digits = digits.str.replace(pattern, replacement, regex=True)
    grouped = digits.str.fullmatch(r"-?[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?")
    digits = digits.mask(grouped, digits.str.replace("[ '’]", "", regex=True))
    digits = digits.mask(digits.str.contains("[^ -~]"), "")  # "\d" also matches other scripts' digits
    return texts.mask(dressed, digits.str.replace(r"^\+([\d.,])", r"\1", regex=True))


def _floats(texts: pd.Series) -> np.ndarray:
    return texts.astype("float64[pyarrow]").to_numpy("float64")
