"""Uploading a table: the options that settle how it is read, and a look at what was read."""

from collections.abc import Sequence
from typing import Any

import gradio as gr

from embeddings import files
from embeddings.errors import InputError
from embeddings.ui import html
from embeddings.ui.page import Page, shown
from embeddings.ui.visit import Visit
from embeddings.vectors import Vectors

AUTO = "auto"
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 30


def reading_options(page: Page, name: str) -> list[Any]:
    """Pass their values, in this order, to `as_reading`."""
    narrow: dict[str, Any] = {"min_width": 130}
    with page.more("ui.reading", name), gr.Row():
        separators = {
            AUTO: "ui.auto",
            ",": "ui.comma",
            ";": "ui.semicolon",
            "tab": "ui.tab",
            "none": "ui.no_separator",
        }
        return [
            page.field(gr.Textbox, "ui.sheet", **narrow),
            page.field(gr.Dropdown, "ui.separator", choices=separators, value=AUTO, **narrow),
            page.field(gr.Textbox, "ui.header_row", **narrow),
            page.field(
                gr.Dropdown,
                "ui.decimal",
                choices={AUTO: "ui.auto", ".": "ui.point", ",": "ui.comma"},
                value=AUTO,
                **narrow,
            ),
            page.field(
                gr.Dropdown,
                "ui.date_order",
                choices={AUTO: "ui.auto", "dmy": "ui.dmy", "mdy": "ui.mdy"},
                value=AUTO,
                **narrow,
            ),
            page.field(gr.Textbox, "ui.encoding", **narrow),
        ]


def changes(options: Sequence[Any]) -> list[Any]:
    # A dropdown's `input` also fires when it is merely left, and reading again would undo the choices made since.
    return [option.submit if isinstance(option, gr.Textbox) else option.change for option in options]


def as_reading(values: Sequence[str | None]) -> dict[str, Any]:
    names = ("sheet", "separator", "header_row", "decimal", "date_order", "encoding")
    reading: dict[str, Any] = {
        name: value.strip()
        for name, value in zip(names, values, strict=True)
        if value and value.strip() not in ("", AUTO)
    }
    if "header_row" in reading:
        if not reading["header_row"].isdecimal():
            raise InputError("core.choice", name="header_row", value=reading["header_row"][:20], choices="0, 1, 2…")
        reading["header_row"] = int(reading["header_row"][:9])
    return reading


def preview(visit: Visit, opened: Any) -> str:
    from embeddings.files.cells import cell_text

    corner = opened.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].map(cell_text)
    size = visit.say("ui.table_size", rows=len(opened.cells), columns=opened.cells.shape[1])
    return html.join(
        html.heading(size),
        html.notes(visit, opened.notes),
        html.tag("div", html.table(list(corner.columns), corner.to_numpy().tolist()), "v-preview"),
    )


def export_controls(page: Page, name: str) -> tuple[gr.Radio, gr.Button, gr.File]:
    with gr.Row(equal_height=True):
        formats = [("CSV", "csv"), ("word2vec", "word2vec"), ("Embedding Projector", "projector")]
        chosen = page.field(gr.Radio, "ui.format", choices=formats, value="csv", scale=3)
        button = page.button("ui.export", elem_id=f"{name}-export")
    return chosen, button, page.download(f"{name}-exported")


def export(visit: Visit, vectors: Vectors, format: str) -> tuple[str, Any]:
    path = visit.path({"csv": "vectors.csv", "word2vec": "vectors.txt"}.get(format, "projector"))
    written = files.write_vectors(vectors.labels, vectors.matrix, path, format, vectors.counts)
    return html.hint(visit.say("ui.exported", labels=len(vectors), dims=vectors.dims)), shown(written)
