"""One column's cells, each distinct value looked at once."""

import datetime
from functools import cached_property

import numpy as np
import pandas as pd

from embeddings.files.dates import Dates
from embeddings.files.numbers import Numbers
from embeddings.messages import Message

MISSING = (
    *("", "?", "n/a", "n/d", "s/d", "null", "(null)", "nan", "<na>", "\\n", "#n/a", "#n/d", "#div/0!"),
    *("#¡div/0!", "#value!", "#¡valor!", "#ref!", "#¡ref!", "#num!", "#¡num!", "#name?", "#¿nombre?"),
)
DASHES = ("-", "--", "---", "–", "—", ".", "..", "...", "…")
# Among words, each of these may be a real answer.
MISSING_AMONG_NUMBERS = (
    *("na", "n.a.", "nd", "n.d.", "s.d.", "none", "nat", "nil", "unknown", "missing", "desconocido"),
    *("sin dato", "sin datos", "no aplica", "inf", "-inf", *DASHES),
)
# A table whose index has one of these names holds a spreadsheet's row numbers, or the one record of a form.
SHEET_ROW, FORM = "spreadsheet row", "form"


def cell_text(value: object) -> str:
    """A number without the ".0" that a float gives a code, and a date without midnight."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return (
            ""
            if value != value
            else str(int(value))
            if float(value).is_integer() and abs(float(value)) < 1e19
            else str(value)
        )
    if isinstance(value, list | tuple | set | np.ndarray):
        return ", ".join(map(cell_text, value))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else str(value)


def as_text(column: pd.Series) -> pd.Series:
    """With "" for a blank."""
    is_text = isinstance(column.dtype, pd.StringDtype)
    return (column if is_text else column.astype(object).map(cell_text)).astype("str").fillna("")


def is_placeholder(text: str) -> bool:
    """Whether an answer that someone had to fill in says nothing."""
    return text.strip().lower() in (*MISSING, *DASHES)


def place(column: pd.Series, position: int) -> Message:
    """Where a cell is, in the user's own terms."""
    if column.index.name == FORM:
        return Message("files.in_form", column=column.name)
    if column.index.name == SHEET_ROW:
        return Message("files.in_row", column=column.name, row=int(column.index[position]))
    return Message("files.in_data_row", column=column.name or "?", row=int(position) + 1)


class Cells:
    """`positions` leads from each row to its entry in the arrays here."""

    def __init__(self, column: pd.Series) -> None:
        self.column = column
        self.positions, distinct = pd.factorize(column, use_na_sentinel=False)
        self.counts = np.bincount(self.positions, minlength=len(distinct))
        self.texts = as_text(pd.Series(distinct)).str.strip()
        # A workbook's own numbers are not parsed again, and say nothing about the typed ones.
        self.stored = np.full(len(distinct), np.nan)
        if not isinstance(column.dtype, pd.StringDtype):
            self.stored[:] = [value if _is_number(value) else np.nan for value in distinct.tolist()]
        self.lowered = self.texts.str.lower()
        self.present = ~self.lowered.isin(MISSING + MISSING_AMONG_NUMBERS).to_numpy(bool)
        self.typed = self.texts.where(self.present & np.isnan(self.stored), "")
        self._numbers: dict[tuple[str, float], Numbers] = {}

    def numbers(self, unit: str = "", whole: float = 1) -> Numbers:
        if (unit, whole) not in self._numbers:
            self._numbers[unit, whole] = Numbers(self.typed, unit, whole)
        return self._numbers[unit, whole]

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.typed)

    def text(self) -> pd.Series:
        """Every row, stripped, with blanks as missing."""
        # R writes NA for a blank, but among codes it is Namibia or North America.
        is_na = self.texts == "NA"
        among_codes = is_na.any() and self.texts[self.present].str.fullmatch("[A-Z]{2,5}").mean() > 0.5
        texts = self.texts.mask(self.lowered.isin(MISSING) | (is_na & (not among_codes))).str.normalize("NFC")
        return pd.Series(texts.array.take(self.positions), self.column.index, name=self.column.name)

    def first(self, among: np.ndarray) -> tuple[Message, str]:
        """The place and the text of the first row that holds one of these entries."""
        position = int(among[self.positions].argmax())
        return place(self.column, position), self.texts.iloc[self.positions[position]][:60]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)
