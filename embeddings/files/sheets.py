"""What every table format is first read into."""

from dataclasses import dataclass, field

import pandas as pd

from embeddings.files import limits
from embeddings.messages import Message

# Titles, the header and footnotes do not count against the limit on rows.
SPARE_ROWS = 100


@dataclass(frozen=True)
class Sheet:
    """A file's cells as text. Until the header is found, rows are numbered from 1 as in a spreadsheet."""

    cells: pd.DataFrame  # "" is an empty cell; NaN is one that a short line never reached
    notes: list[Message]
    stored: pd.DataFrame = field(default_factory=pd.DataFrame)  # cells that the file holds as numbers
    separator: str | None = None


def check_size(rows: int, columns: int, *, spare_rows: int = SPARE_ROWS) -> None:
    limits.check("rows", rows - spare_rows)
    limits.check("columns", columns)
    limits.check("cells", (rows - spare_rows) * columns)
