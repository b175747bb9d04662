"""Giving each column of text its type: numbers, dates or text, with blanks marked as missing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from embeddings.files.dates import Dates
from embeddings.files.numbers import CODE, CURRENCY, Numbers, distinct_texts, only, whole_if_possible
from embeddings.messages import Message, listed

MISSING = (
    *("", "?", "n/a", "n/d", "s/d", "null", "(null)", "nan", "<na>", "\\n", "#n/a", "#n/d", "#div/0!"),
    *("#¡div/0!", "#value!", "#¡valor!", "#ref!", "#¡ref!", "#num!", "#¡num!", "#name?", "#¿nombre?"),
)
# Among words, each of these may be a real answer.
MISSING_AMONG_NUMBERS = (
    *("na", "n.a.", "nd", "n.d.", "s.d.", "none", "nat", "nil", "unknown", "missing", "desconocido"),
    *("sin dato", "sin datos", "no aplica", "-", "--", "---", "–", "—", ".", "..", "...", "…"),
    *("inf", "-inf"),
)
# Most text columns show what they are in their first values, and are spared the full parse.
FIRST_LOOK = 50


@dataclass(frozen=True)
class Typed:
    table: pd.DataFrame
    notes: list[Message]
    decimal: str | None
    date_order: str | None


class Column:
    """A column's distinct values, and their reading as numbers or dates if every one has it."""

    def __init__(self, cells: pd.Series, stored: np.ndarray | None) -> None:
        self.stored = stored
        self.positions, self.texts = distinct_texts(cells)
        self.missing = self.texts.str.lower().isin(MISSING).to_numpy(bool)
        self.present = ~self.missing & ~self.texts.str.lower().isin(MISSING_AMONG_NUMBERS).to_numpy(bool)
        # A workbook's own numbers are not parsed again, and say nothing about the typed ones.
        self.to_parse = self.present.copy()
        if stored is not None:
            self.to_parse &= np.bincount(self.positions, np.isnan(stored), len(self.texts)) > 0
        self.parsed = self._parse(self.texts[self.to_parse]) if self.present.any() else None

    def _parse(self, texts: pd.Series) -> Numbers | Dates | None:
        first = texts.head(FIRST_LOOK)
        if not first.str.contains(r"\d").all():
            return None
        if Numbers(first).valid.all():
            numbers = Numbers(texts)
            is_code = self.texts.str.fullmatch(CODE).any()
            return numbers if numbers.valid.all() and not is_code else None
        if self.to_parse.sum() == self.present.sum() and Dates(first).valid.all():
            dates = Dates(texts)
            return dates if dates.valid.all() else None
        return None

    def values(self, convention: str | None) -> np.ndarray | pd.api.extensions.ExtensionArray:
        if self.parsed is None:
            return self._text().array.take(self.positions)
        is_date = isinstance(self.parsed, Dates)
        distinct = np.full(len(self.texts), np.datetime64("NaT", "us") if is_date else np.nan)
        distinct[self.to_parse] = self.parsed.values(convention)
        values = distinct[self.positions]
        if self.stored is not None and not is_date:
            values = np.where(np.isnan(self.stored), values, self.stored)
        return values if is_date else whole_if_possible(values)

    def _text(self) -> pd.Series:
        # R writes NA for a blank, but among codes it is Namibia or North America.
        is_na = self.texts == "NA"
        among_codes = is_na.any() and self.texts[self.present].str.fullmatch("[A-Z]{2,5}").mean() > 0.5
        return self.texts.mask(self.missing | (is_na & (not among_codes))).str.normalize("NFC")

    def currencies(self) -> list[str]:
        if not isinstance(self.parsed, Numbers) or self.parsed.digits is self.parsed.texts:
            return []
        signs = self.parsed.texts[self.parsed.texts.str.contains(CURRENCY)]
        return sorted(signs.str.replace(r"[-+()\d.,\s]", "", regex=True).str.strip().unique())


def type_columns(
    cells: pd.DataFrame,
    stored: Mapping[str, np.ndarray],
    *,
    decimal: str | None,
    date_order: str | None,
    usual_decimal: str | None,
) -> Typed:
    """What can be read two ways follows the option, else its column, else the rest of the file."""
    columns = {name: Column(cells[name], stored.get(name)) for name in cells}
    readings = [column.parsed for column in columns.values() if column.parsed]
    marks = {mark for found in readings if isinstance(found, Numbers) for mark in found.evidence()}
    orders = {order for found in readings if isinstance(found, Dates) for order in found.evidence()}
    file_decimal = only(marks) if marks else usual_decimal

    table, notes = {}, []
    used: dict[str, list[str]] = {".": [], ",": [], "dmy": [], "mdy": []}
    for name, column in columns.items():
        convention = None
        if column.parsed:
            is_date = isinstance(column.parsed, Dates)
            option, of_file = (date_order, only(orders)) if is_date else (decimal, file_decimal)
            proven = column.parsed.evidence()
            convention = option or (only(proven) if proven else of_file)
            for seen in proven | ({convention} if convention and column.parsed.unsure.any() else set()):
                used[seen].append(name)
        table[name] = column.values(convention)
        if len(signs := column.currencies()) > 1:
            notes.append(Message("files.note_currencies", column=name, signs=listed(signs)))

    keys = {".": "decimal_point", ",": "decimal_comma", "dmy": "day_first", "mdy": "month_first"}
    notes += [Message(f"files.note_{keys[way]}", columns=listed(used[way])) for way in keys if used[way]]
    return Typed(
        pd.DataFrame(table, copy=False),
        notes,
        decimal or only({mark for mark in ".," if used[mark]}),
        date_order or only({order for order in ("dmy", "mdy") if used[order]}),
    )
