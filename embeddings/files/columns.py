"""Fitting each column's parser: is it numbers, dates or text, and how are they written?"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from embeddings.files import dates
from embeddings.files.cells import Cells
from embeddings.files.dates import Dates
from embeddings.files.names import CODE_NAMES, name_words
from embeddings.files.numbers import CODE, CURRENCY, Numbers, is_measure, only, suffixes
from embeddings.files.parsers import NO_FILE, Parser, parser_of, proven, with_parsers
from embeddings.files.sheets import Dialect
from embeddings.messages import Message, listed

# Most text columns show what they are in their first values, and are spared the full parse.
FIRST_LOOK = 50
# With more distinct values than this, a column is of amounts, and a word among them means that one is missing.
FEW_VALUES, MOST_BLANK_WORDS = 10, 3
# A column may hold a few slips and still be of numbers or dates; a model then reports them by row.
MOST_SLIPS = 0.05
DATE_WORDS = {"fecha", "fec", "date", "vencimiento", "nacimiento"}
# These name a date only alone: "visitas_dia" is an amount.
DATE_NAMES = {"dia", "day", "alta", "baja", "emision", "periodo"}
OUTLINE_NAMES = CODE_NAMES | {"cuenta", "account", "partida", "version", "item"}
NOTE_OF_WAY = {".": "decimal_point", ",": "decimal_comma", "dmy": "day_first", "mdy": "month_first"}


@dataclass(frozen=True)
class Parsed:
    table: pd.DataFrame
    parsers: dict[str, Parser]
    dialect: Dialect
    notes: list[Message]


def parse_table(
    table: pd.DataFrame,
    dialect: Dialect = NO_FILE,
    *,
    decimal: str | None = None,
    date_order: str | None = None,
    formats: Mapping[str, str | int] | None = None,
    known: Mapping[str, Parser] | None = None,
) -> Parsed:
    """Numbers, dates and stripped text. With a model's `known` parsers, every other column stays as it is."""
    columns = {name: Cells(table[name]) for name in table.columns}
    parsers = {name: (known or {}).get(name) or guess_parser(cells) for name, cells in columns.items()}
    parsers = {name: parser for name, parser in parsers.items() if parser.kind != "text"}
    proofs = {way for name, parser in parsers.items() for way in proven(parser.candidates(columns[name]))}
    mark, order = only(proofs & set(Numbers.WAYS)), only(proofs & set(Dates.WAYS))
    dialect = replace(dialect, decimal=decimal or mark, date_order=date_order or order)

    values, notes = {}, []
    used: dict[str | None, list[str]] = {way: [] for way in (*NOTE_OF_WAY, None)}
    for name, cells in columns.items():
        if name not in (parsers if known is None else known):
            values[name] = cells.text() if known is None else cells.column
            continue
        parser = parsers[name].settled(cells, dialect, date_order if parsers[name].kind == "date" else decimal)
        shown = _as_formatted(parser, (formats or {}).get(name, ""))
        if known is None:
            parsers[name], values[name] = shown, _typed(parser, cells)
        else:
            parsers[name], values[name] = parser, parser.read(cells)
            if shown.in_cells:
                fractions = parser.converted(values[name], replace(shown, whole=1), name)
                values[name] = np.where(np.isnan(cells.stored)[cells.positions], values[name], fractions)
        found = parser.candidates(cells)
        for way in proven(found) | {parser.way if found.unsure.any() else None}:
            used[way].append(name)
        notes += _notes(name, parser, cells)
    notes += [Message(f"files.note_{key}", columns=listed(used[way])) for way, key in NOTE_OF_WAY.items() if used[way]]
    if dialect.separator != ",":
        dialect = replace(dialect, decimal=dialect.decimal or only({mark for mark in Numbers.WAYS if used[mark]}))
    return Parsed(with_parsers(pd.DataFrame(values, table.index, copy=False), parsers), parsers, dialect, notes)


def fit_parsers(table: pd.DataFrame, kinds: Mapping[str, str]) -> dict[str, Parser]:
    """A parser for each column of a DataFrame that is to be of "number" or "date". What one proves serves all."""
    parsers, written = {}, {}
    for name, kind in kinds.items():
        column = table[name]
        parser = parser_of(column)
        if column.dtype.kind not in "biufM":
            written[name] = Cells(column)
            parser = parser or guess_parser(written[name])
        parsers[name] = parser if parser and parser.kind == kind else Parser(kind)
    proofs = {way for name, cells in written.items() for way in proven(parsers[name].candidates(cells))}
    dialect = Dialect(decimal=only(proofs & set(Numbers.WAYS)), date_order=only(proofs & set(Dates.WAYS)))
    return parsers | {name: parsers[name].settled(cells, dialect) for name, cells in written.items()}


def guess_parser(cells: Cells) -> Parser:
    """The column's kind, unit and words for a blank. `Parser.settled` adds the decimal mark or the date order."""
    typed, is_stored = cells.typed[cells.typed != ""], ~np.isnan(cells.stored)
    first = typed.head(FIRST_LOOK)
    has_figures = first.str.contains(r"\d").sum() + is_stored.sum() > MOST_BLANK_WORDS * (len(first) > FEW_VALUES)
    if not has_figures or cells.texts.str.fullmatch(CODE).any():
        return Parser()
    is_plain = first.str.fullmatch(r"-?[\d.,]*").all()
    for parser in (Parser("number", unit="" if is_plain else _unit(first, cells)), Parser("date")):
        look = Dates(first) if parser.kind == "date" else Numbers(first, parser.unit)
        if look.valid.sum() + is_stored.sum() < len(first) / 2:
            continue
        read = parser.candidates(cells).valid | (is_stored & (parser.kind == "number" or look.valid.any()))
        words = cells.lowered[cells.present & ~read & ~cells.texts.str.contains(r"\d")].unique()
        if read.sum() > FEW_VALUES and len(words) <= MOST_BLANK_WORDS:
            parser = replace(parser, blanks=tuple(words))
        slips = cells.counts[parser.unread(cells, ~read)].sum() / cells.counts[cells.present].sum()
        if slips <= (MOST_SLIPS if read.sum() > 2 * FEW_VALUES else 0):
            return parser if parser.kind == "date" else _of_numbers(parser, cells)
    return Parser()


def holds_dates(name: str, numbers: np.ndarray) -> bool:
    """Whether numbers are all like 20240315, or are Excel's serials under a date's name."""
    words = name_words(name)
    serials = bool(words & DATE_WORDS) or (len(words) == 1 and words <= DATE_NAMES)
    return not words & CODE_NAMES and not np.isnat(dates.from_numbers(numbers, serials=serials)).any()


def _unit(sample: pd.Series, cells: Cells) -> str:
    """A measure or a word after most of the numbers. A few sizes, such as "36 meses" and "60 meses", are categories."""
    if sample.str.endswith("%").any():
        return "%"
    found = suffixes(sample)
    unit = found[found != ""].mode().min() if 2 * (found != "").sum() > sample.str.contains(r"\d").sum() else ""
    is_varied = cells.present.sum() > FEW_VALUES or cells.counts[cells.present].max() == 1
    return unit if unit and is_varied and (is_measure(unit) or sample.str.endswith(f" {unit}").mean() > 0.5) else ""


def _of_numbers(parser: Parser, cells: Cells) -> Parser:
    """Text after all where 10.1 and 10.10 are both in use, as accounts or sections."""
    padded = cells.typed.str.fullmatch(r"\d+\.\d*[1-9]0+")
    if not padded.any():
        return parser
    twins = set(cells.typed[padded].str.rstrip("0")) & set(cells.typed)
    share = cells.counts[cells.typed.str.rstrip("0").isin(twins)].sum() / cells.counts.sum()
    is_named = bool(name_words(cells.column.name) & OUTLINE_NAMES)
    return Parser() if twins and (is_named or (share > 0.5 and len(cells.texts) <= 2 * FEW_VALUES)) else parser


def _as_formatted(parser: Parser, number_format: str | int) -> Parser:
    """What a workbook shows besides the value: a per cent sign, or the day before the month."""
    code = re.sub(r'"[^"]*"|\[[^]]*\]|\\.', "", {9: "%", 10: "%"}.get(number_format, str(number_format))).lower()  # type: ignore[arg-type]
    if parser.kind == "date":
        return replace(parser, way=parser.way or {"d": "dmy", "m": "mdy"}.get(code[:1]))
    return replace(parser, unit="%", in_cells=True) if "%" in code else parser


def _typed(parser: Parser, cells: Cells) -> np.ndarray | pd.Series:
    """A column with slips stays text, so that no value is lost."""
    if parser.unread(cells, ~parser.candidates(cells).valid & np.isnan(cells.stored)).any():
        return cells.text()
    values = parser.read(cells, lenient=parser.kind == "number")
    is_whole = parser.kind == "number" and (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return values.astype("int64") if is_whole else values


def _notes(name: str, parser: Parser, cells: Cells) -> list[Message]:
    notes = []
    if words := [word for word in parser.blanks if (cells.lowered == word).any()]:
        notes.append(Message("files.note_blank_words", column=name, words=listed(words)))
    if parser.kind == "date" or not len(priced := cells.typed[cells.typed.str.contains(CURRENCY)]):
        return notes
    if len(signs := sorted(priced.str.replace(r"[-+()\d.,\s]", "", regex=True).str.strip().unique())) > 1:
        notes.append(Message("files.note_currencies", column=name, signs=listed(signs)))
    return notes
