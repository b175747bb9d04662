"""How one column is written. A parser is fitted once, saved with a model, and reads a file, a form or a DataFrame."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from embeddings.errors import InputError
from embeddings.files import dates
from embeddings.files.cells import FORM, Cells, cell_text, place
from embeddings.files.dates import Dates
from embeddings.files.numbers import Numbers, in_unit, only
from embeddings.files.sheets import Dialect

LARGEST_NUMBER = 1e30
# A misread mark changes a number a thousandfold, so this far from every training value the other reading is meant.
OUT_OF_SCALE = 20
DATE_FORMATS = {None: "%Y-%m-%d", "dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y"}
NO_FILE = Dialect()


@dataclass(frozen=True)
class Parser:
    kind: str = "text"  # or "number" or "date"
    way: str | None = None  # the decimal mark, or the date order
    guessed: bool = False  # whether nothing proved `way`, though some value needed it
    unit: str = ""  # such as "%" or "kg"
    whole: float = 1  # what 100% is worth: 100 where a column has 5 for 5%
    in_cells: bool = False  # whether the unit is a workbook's number format, and not typed
    blanks: tuple[str, ...] = ()  # the column's own words for no value, such as "sin pesar"
    span: tuple[float, float] | None = None  # a model's lowest and highest training value; dates in seconds

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        parser = cls(**saved)
        return replace(parser, blanks=tuple(parser.blanks), span=parser.span and (parser.span[0], parser.span[1]))

    def parse(self, column: pd.Series) -> np.ndarray:
        """Floats or datetimes, with NaN or NaT for blanks. Any other value is refused with its place."""
        values = column.infer_objects() if column.dtype == object else column
        if self.kind == "date" and pd.api.types.is_datetime64_any_dtype(values):
            return values.dt.tz_localize(None).to_numpy("datetime64[us]")
        if self.kind == "number" and len(values) == 1 and values.iloc[0] is None:  # a form's blank field
            return np.array([np.nan])
        if self.kind == "date" or not pd.api.types.is_numeric_dtype(values):
            cells = Cells(column)
            return self.settled(cells).read(cells)
        numbers = self.converted(values.to_numpy(float, na_value=np.nan), parser_of(column), column.name)
        for position in np.flatnonzero(np.abs(numbers) > LARGEST_NUMBER)[:1].tolist():
            raise InputError("files.not_a_number", place=place(column, position), value=numbers[position])
        return numbers

    def converted(self, numbers: np.ndarray, source: "Parser | None", name: object) -> np.ndarray:
        """Numbers that another parser has read, in this one's unit."""
        if self.unit == "%" and self.span and not (source and source.unit):
            is_large = np.abs(numbers[~np.isnan(numbers)]) >= _too_large_for_a_fraction(max(map(abs, self.span)))
            return numbers / 100 if 2 * is_large.sum() > len(is_large) else numbers
        if source is None or source.kind != "number" or source == self:
            return numbers
        if source.guessed and self.way not in (None, source.way) and not self._in_scale(numbers):
            raise InputError("files.read_for_model", column=name)
        if source.unit == "%":
            # A model without a span is of format 1, which took a workbook's 5% as the 0.05 that it holds.
            keep = self.whole == source.whole or (source.in_cells and not self.span)
            return numbers if keep else (numbers * self.whole / source.whole).round(10)
        return numbers / (in_unit(self.unit, source.unit) or 1)

    def candidates(self, cells: Cells) -> Numbers | Dates:
        return cells.dates if self.kind == "date" else cells.numbers(self.unit, self.whole)

    def settled(self, cells: Cells, dialect: Dialect = NO_FILE, chosen: str | None = None) -> Self:
        """This parser, with the way to read a 1.250 or a 01/02/2024 among these cells.

        That is the option, else what the column proves, else what its file proves, else the training file's way."""
        found = self.candidates(cells)
        proofs = proven(found)
        of_file = dialect.date_order if self.kind == "date" else dialect.decimal
        way = chosen or (only(proofs) if proofs else of_file or self.way)
        if chosen or len(proofs) == 1 or not found.unsure.any():
            return replace(self, way=way, guessed=False)
        is_guess = way is None
        if isinstance(found, Numbers) and not proofs and not of_file:
            fitting = only({mark for mark in found.WAYS if self._in_scale(found.values(mark)[found.unsure])})
            # Where commas mark decimals, spreadsheets separate with semicolons.
            usual = {",": ".", ";": ","}.get(dialect.separator or "")
            is_plain = not dialect.is_file and not found.digits[found.unsure].str.contains(",").any()
            if way is None or way != usual:  # if the separator agrees with training, a huge value is just that
                way = fitting or way or ("." if usual == "." or is_plain else None)
        if way is None:
            where, value = cells.first(found.unsure)
            key = f"files.{self.kind}_{'in_form' if cells.column.index.name == FORM else 'ambiguous'}"
            raise InputError(key, place=where, value=value)
        return replace(self, way=way, guessed=is_guess)

    def read(self, cells: Cells, *, lenient: bool = False) -> np.ndarray:
        """Every row, by a settled parser."""
        if self.kind == "number":
            values = self._numbers(cells)
        elif (cells.present & np.isnat(values := cells.dates.values(self.way))).any():
            counted = dates.from_numbers(Parser(way=".")._numbers(cells), serials=not lenient)
            values = np.where(np.isnat(values), counted, values)
        if not lenient and (unread := self.unread(cells, pd.isna(values))).any():
            where, value = cells.first(unread)
            raise InputError(f"files.not_a_{self.kind}", place=where, value=value)
        return values[cells.positions]

    def _numbers(self, cells: Cells) -> np.ndarray:
        typed = cells.numbers(self.unit, self.whole)
        values = typed.values(self.way)
        values = np.where(np.isnan(cells.stored), values, cells.stored)
        if self.unit == "%" and (bare := ~typed.is_percent & ~np.isnan(values)).any():
            # Without its sign, 5 is 5% and so is 0.05, as when they are typed into a spreadsheet.
            largest = np.nanmax(np.abs(self.span or values[typed.is_percent]), initial=0)
            is_large = np.abs(values) >= _too_large_for_a_fraction(largest)
            values[bare & ((is_large & np.isnan(cells.stored)) | (is_large[bare].mean() >= 0.5 and largest > 0))] /= 100
        return np.where(np.abs(values) > LARGEST_NUMBER, np.nan, values)

    def unread(self, cells: Cells, is_missing: np.ndarray) -> np.ndarray:
        return is_missing & cells.present & ~cells.lowered.isin(self.blanks).to_numpy(bool)

    def _in_scale(self, numbers: np.ndarray) -> bool:
        if not self.span:
            return False
        low, high = self.span
        sizes = np.abs(numbers[~np.isnan(numbers)])
        return bool(((sizes <= OUT_OF_SCALE * max(-low, high)) & (sizes >= max(low, -high) / OUT_OF_SCALE)).all())

    def is_far(self, numbers: np.ndarray) -> np.ndarray:
        """Beyond the training values by half their range, or a tenth of the smallest."""
        low, high = self.span or (-np.inf, np.inf)
        is_tiny = (self.kind == "number") & (numbers > 0) & (numbers < low / 10)
        return (numbers > high + (high - low) / 2) | (numbers < low - (high - low) / 2) | is_tiny

    def show(self, number: float) -> str:
        """As the column writes it, so that it reads back the same. A date is given in seconds."""
        if self.kind == "date":
            moment = pd.Timestamp(number, unit="s")
            return moment.strftime(DATE_FORMATS[self.way] + (" %H:%M" if number % 86400 else ""))
        digits = cell_text(float(f"{number * (100 if self.unit == '%' else 1):.12g}")).replace(".", self.way or ".")
        return digits + (self.unit if self.unit in ("", "%") else f" {self.unit}")


def _too_large_for_a_fraction(largest_known: float) -> float:
    return min(3 * largest_known, 1) if largest_known < 1 else 3 * largest_known


def proven(found: Numbers | Dates) -> set[str]:
    """The ways that some value proves: 1,5 and 13/01/2024 do, and 1,500 and 12/01/2024 do not."""
    return {
        way for way, own, other in zip(found.WAYS, found.fits, found.fits[::-1], strict=True) if (own & ~other).any()
    }


def check_ways(decimal: str | None, date_order: str | None) -> None:
    for key, value, ways in (("decimal", decimal, Numbers.WAYS), ("date_order", date_order, Dates.WAYS)):
        if value not in (None, *ways):
            raise InputError(f"files.bad_{key}", value=value)


def parse_numbers(series: pd.Series, *, decimal: str | None = None) -> pd.Series:
    """Floats, with NaN for whatever is not a number. A lone 1.234 is a plain decimal, and a lone 1,234 is refused.

    >>> parse_numbers(pd.Series(["S/ 1,250.50", "12%", "soon"])).tolist()
    [1250.5, 0.12, nan]
    """
    check_ways(decimal, None)
    return _leniently(Parser("number"), series, decimal)


def parse_dates(series: pd.Series, *, date_order: str | None = None) -> pd.Series:
    """Datetimes, with NaT for whatever is not a date. Clock times stay as written, without their zone.

    >>> str(parse_dates(pd.Series(["15 de marzo de 2024"]))[0].date())
    '2024-03-15'
    """
    check_ways(None, date_order)
    return _leniently(Parser("date"), series, date_order)


def _leniently(parser: Parser, series: pd.Series, chosen: str | None) -> pd.Series:
    cells = Cells(series)
    return pd.Series(parser.settled(cells, chosen=chosen).read(cells, lenient=True), series.index, name=series.name)


def with_parsers(table: pd.DataFrame, parsers: Mapping[str, Parser]) -> pd.DataFrame:
    """A table of numbers and dates remembers how they were written, for the model that is trained on it."""
    # As one string, because pandas copies `attrs` at every step and writes them to Parquet.
    table.attrs["parsers"] = json.dumps({name: asdict(parser) for name, parser in parsers.items()})
    return table


def parser_of(column: pd.Series) -> Parser | None:
    return _remembered(column.attrs.get("parsers", "{}")).get(str(column.name))


@lru_cache(8)
def _remembered(text: str) -> dict[str, Parser]:
    return {name: Parser.from_dict(saved) for name, saved in json.loads(text).items()}
