"""HTML that the page and the downloadable reports share."""

from embeddings.markup.documents import STYLE, document
from embeddings.markup.pieces import (
    EMPTY,
    bar_rows,
    bars,
    chance,
    column,
    columns,
    heading,
    headline,
    hint,
    join,
    labelled,
    number,
    options,
    table,
    tag,
)

__all__ = [
    "EMPTY", "STYLE", "bar_rows", "bars", "chance", "column", "columns", "document", "heading", "headline", "hint",
    "join", "labelled", "number", "options", "table", "tag",
]  # fmt: skip
