"""Numbers as people write them: 1250.5, "1.250,50 €", "S/ 1,250.50", "(12)" and "12 %".

The patterns run in Arrow, on a column's distinct values.
"""

import numpy as np
import pandas as pd

from embeddings.errors import InputError

CURRENCY = (
    r"(?:[A-Z]{0,3}\$|U\$[SD]|[Ss]/\.?|Bs\.?|[€£¥₡₲₹]|[Ss]oles|[Ee]uros?|[Pp]esos"
    r"|PEN|USD|EUR|GBP|MXN|COP|CLP|ARS|BOB|BRL|UYU)"
)
# Indian grouping (12,34,567.50) is here too, but only where it can mean nothing else.
WITH_POINT = r"-?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
WITH_COMMA = r"-?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?|,\d+)(?:[eE][-+]?\d+)?"
# Postal codes and card numbers, which would lose digits as floats.
CODE = r"0\d+|-?\d{16,}"
EXACT_INTEGERS = 2**53


class Numbers:
    """Distinct texts, and what each would mean under either decimal mark."""

    def __init__(self, texts: pd.Series) -> None:
        self.texts = texts
        self.digits = _digits(texts)
        self.with_point = self.digits.str.fullmatch(WITH_POINT).to_numpy(bool)
        self.with_comma = self.digits.str.fullmatch(WITH_COMMA).to_numpy(bool)
        self.valid = self.with_point | self.with_comma
        self.unsure = self.with_point & self.with_comma
        self.unsure[self.unsure] = self.digits[self.unsure].str.contains("[.,]").to_numpy(bool)

    def evidence(self) -> set[str]:
        """The decimal marks that some value proves: 1,5 does, and 1,500 does not."""
        proofs = {".": self.with_point & ~self.with_comma, ",": self.with_comma & ~self.with_point}
        return {mark for mark, proven in proofs.items() if proven.any()}

    def values(self, decimal: str | None) -> np.ndarray:
        """Floats, or NaN. `decimal` settles only the values that can be read both ways."""
        if decimal is None and self.unsure.any():
            example = self.texts[self.unsure].iloc[0]
            raise InputError("files.decimal_ambiguous", column=self.texts.name or "?", value=example)
        comma = (self.with_comma & ~self.with_point) | (self.unsure & (decimal == ","))
        point = self.valid & ~comma
        values = np.full(len(self.texts), np.nan)
        values[point] = _floats(self.digits[point].str.replace(",", ""))
        values[comma] = _floats(self.digits[comma].str.replace(".", "").str.replace(",", "."))
        return np.where(np.isfinite(values), values, np.nan)


def parse_numbers(series: pd.Series, *, decimal: str | None = None, usual: str | None = None) -> pd.Series:
    """Floats, with NaN for whatever is not a number. "12%" is 12.

    When neither `decimal`, another value nor `usual` settles it, 1.234 is a plain decimal and 1,234 is refused.

    >>> parse_numbers(pd.Series(["S/ 1,250.50", "12%", "soon"])).tolist()
    [1250.5, 12.0, nan]
    """
    check_decimal(decimal)
    if pd.api.types.is_numeric_dtype(series):
        return series.astype("float64")
    if series.dtype == object:
        # A float among typed values is already a number, whatever mark the others use.
        stored = series.map(lambda value: isinstance(value, float)).astype(bool) & series.notna()
        if stored.any():
            typed = parse_numbers(series.mask(stored), decimal=decimal, usual=usual)
            return typed.mask(stored, series.where(stored).astype("float64").to_numpy())
    positions, texts = distinct_texts(series)
    numbers = Numbers(texts)
    decimal = decimal or only(numbers.evidence()) or usual
    if decimal is None and not numbers.digits[numbers.unsure].str.contains(",").any():
        decimal = "."
    return pd.Series(numbers.values(decimal)[positions], index=series.index, name=series.name)


def distinct_texts(series: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each cell's position among the distinct cells, and those cells stripped; "" for a missing one."""
    positions, texts = pd.factorize(series.astype("str").fillna(""))
    return positions, pd.Series(texts, name=series.name, dtype="str").str.strip()


def whole_if_possible(values: np.ndarray) -> np.ndarray:
    whole = (np.abs(values) < EXACT_INTEGERS).all() and (values == np.round(values)).all()
    return values.astype("int64") if whole else values


def check_decimal(decimal: str | None) -> None:
    if decimal not in (None, ".", ","):
        raise InputError("files.bad_decimal", value=decimal)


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
