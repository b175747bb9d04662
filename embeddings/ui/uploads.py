"""Uploading a file: its box, the options that settle how it is read, and a look at what was read."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings import markup
from embeddings.errors import InputError
from embeddings.messages import Message, listed
from embeddings.ui import html
from embeddings.ui.jobs import Job
from embeddings.ui.page import SMALL, Handler, Page
from embeddings.ui.state import State, Upload
from embeddings.ui.visit import AUTO, Visit

if TYPE_CHECKING:
    from embeddings.files.layout import Cut

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 30
CHOICES = {
    "separator": {AUTO: "ui.auto", ",": "ui.comma", ";": "ui.semicolon", "tab": "ui.tab", "none": "ui.no_separator"},
    "decimal": {AUTO: "ui.auto", ".": "ui.point", ",": "ui.comma"},
    "date_order": {AUTO: "ui.auto", "dmy": "ui.dmy", "mdy": "ui.mdy"},
}
OPTIONS = ("sheet", "separator", "header_row", "decimal", "date_order", "encoding")


@dataclass
class WithFile(State):
    upload: Upload | None = None
    sheet: str = ""
    separator: str = AUTO
    header_row: str = ""
    decimal: str = AUTO
    date_order: str = AUTO
    encoding: str = ""
    chosen: dict[str, object] = field(default_factory=dict)  # by the visitor, for this file

    def on_edit(self, name: str) -> None:
        self.chosen = {} if name == "upload" else self.chosen | {name: getattr(self, name)}

    def settle(self, name: str, columns: Container[str], otherwise: str) -> str:
        """The column chosen for a field, while the file has it. A passing reading option does not undo the choice."""
        setattr(self, name, wanted if (wanted := str(self.chosen.get(name))) in columns else otherwise)
        return getattr(self, name)

    def replace_file(self, paths: Sequence[Path]) -> None:
        """What was chosen for one file says nothing about the next."""
        self.upload = Upload(paths)
        vars(self).update({name: getattr(WithFile, name) for name in OPTIONS})
        self.on_edit("upload")

    @property
    def options(self) -> dict[str, Any]:
        given = {name: value for name in OPTIONS if (value := getattr(self, name).strip()) not in ("", AUTO)}
        if given.get("header_row", "").isdecimal():
            given["header_row"] = int(given["header_row"][:9])
        return given

    def required(self) -> Upload:
        if not self.upload:
            raise InputError("ui.upload_first")
        if isinstance(row := self.options.get("header_row"), str):
            raise InputError("core.choice", name=Message("ui.header_row"), value=row[:20], choices="0, 1, 2…")
        return self.upload


def keep(visit: Visit, state: WithFile, job: Job) -> None:
    if job.files and not job.is_late:
        state.replace_file(job.files)


def box(page: Page, label: str, handler: Handler = keep, **options: Any) -> None:
    """It empties once its files are in the visit, where they outlive a reload."""
    file = page.add(gr.File, {"label": label}, height=110, elem_classes="v-upload", **options)
    page.change([file.upload], handler, file)


def file_panel(
    page: Page,
    name: str,
    kind: type[WithFile],
    label: str,
    example: Handler | None = None,
    more: Callable[[Page], None] | None = None,
    **options: Any,
) -> None:
    def draw(visit: Visit, state: WithFile) -> dict[str, str]:
        return {"result": listing(visit, state.upload, f"{name}-upload")}

    with page.panel(name, kind, draw):
        page.setting("upload")
        box(page, label, **options)
        if example or more:
            with gr.Row(elem_classes="v-examples"):
                if example:
                    page.change([page.button("ui.example", **SMALL).click], example)
                if more:
                    more(page)
        page.result()
        page.result("status")


def listing(visit: Visit, upload: Upload | None, field: str) -> str:
    if not upload:
        return ""
    names = markup.tag("strong", listed([path.name for path in upload.paths], 5))
    return markup.tag("p", names + " " + html.sets(visit.say("ui.remove"), {field: None}, "v-chip"))


def reading_options(page: Page, name: str) -> None:
    with page.more("ui.reading", name), gr.Row():
        for option in OPTIONS:
            if option in CHOICES:
                page.field(gr.Dropdown, option, f"ui.{option}", choices=CHOICES[option], min_width=150)
            else:
                page.field(gr.Textbox, option, f"ui.{option}", min_width=150)


def preview(visit: Visit, opened: "Cut", notes: Sequence[Message]) -> str:
    from embeddings.files.cells import cell_text

    corner = opened.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].map(cell_text)
    return markup.join(
        markup.heading(visit.say("ui.table_size", rows=len(opened.cells), columns=opened.cells.shape[1])),
        markup.hint(" ".join(map(visit.say, notes))),
        markup.tag("div", markup.table(list(corner.columns), corner.to_numpy().tolist()), "v-preview"),
    )
