"""Where an index's comments came from: their rows, and the file's other columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from embeddings import files
from embeddings.arguments import names_file
from embeddings.files.names import column_names
from embeddings.keeping import storage
from embeddings.texts.encoders import as_texts

if TYPE_CHECKING:
    import pandas as pd

type Given = Iterable[str] | Path | files.TextReading | pd.DataFrame


@dataclass(frozen=True)
class Source:
    sheet_rows: np.ndarray  # each comment's row in the user's spreadsheet
    column: str = "text"
    place: int = 0  # of the comments among the columns
    others: dict[str, list[str]] = field(default_factory=dict)
    date_order: str | None = None  # if the user gave it

    @classmethod
    def read(cls, texts: Given, column: str | None) -> tuple[list[str], Self]:
        given: Any = texts
        if isinstance(texts, str | Path) and names_file(texts):
            given = files.open_texts(texts, column=column)
        from_file = hasattr(given, "texts_of")
        if not from_file and not (column and hasattr(given, "columns")):
            comments = as_texts(given)
            return comments, cls(np.arange(1, len(comments) + 1))
        from embeddings.files.cells import as_text

        cells = given.cells if from_file else given.set_axis(column_names(map(str, given.columns)), axis=1)
        column = files.find_column(cells.columns, column or given.column)
        comments = as_texts(given.texts_of(column) if from_file else cells[column])
        others = {name: as_text(cells[name]).tolist() for name in cells if name != column}
        rows = np.asarray(given.rows if from_file else range(1, len(comments) + 1))
        return comments, cls(
            rows, column, list(cells).index(column), others, given.dialect.date_order if from_file else None
        )

    def table(self, comments: Sequence[str]) -> "pd.DataFrame":
        import pandas as pd

        table = pd.DataFrame(self.others, range(len(comments)), dtype="str")
        table.insert(self.place, self.column, list(comments))
        return table

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray], dict[str, list[str]]]:
        """A model folder's `fitted`, arrays and labels."""
        described = {
            "column": self.column,
            "place": self.place,
            "others": [*self.others],
            "date_order": self.date_order,
        }
        labels = {f"others/{number}": cells for number, cells in enumerate(self.others.values())}
        return {"source": described}, {"sheet_rows": self.sheet_rows.astype(np.int32)}, labels

    @classmethod
    def from_stored(cls, stored: storage.Stored, rows: int) -> Self:
        described = dict(stored.fitted.get("source", {}))
        others = {
            str(name): stored.labels[f"others/{number}"] for number, name in enumerate(described.pop("others", ()))
        }
        source = cls(stored.arrays.get("sheet_rows", np.arange(1, rows + 1)), others=others, **described)
        storage.require(source.sheet_rows.shape == (rows,), "row numbers")
        fits = {*map(len, others.values())} <= {rows} and 0 <= source.place <= len(others)
        storage.require(fits and source.column not in others, "columns")
        return source
