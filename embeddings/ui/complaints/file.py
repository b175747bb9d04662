"""The visitor's file of comments, from its upload to an index."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings import files
from embeddings.errors import InputError
from embeddings.keeping.model import Model
from embeddings.messages import Message
from embeddings.ui import saving, uploads
from embeddings.ui.complaints.compare import ENCODERS
from embeddings.ui.jobs import Job
from embeddings.ui.page import Handler, Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, Upload
from embeddings.ui.visit import TEXTS, TOPICS, Visit

if TYPE_CHECKING:
    from embeddings.texts import TextIndex


@dataclass(frozen=True)
class Encoded:
    index: "TextIndex"
    opened: "files.TextReading | None" = None


@dataclass
class Comments(uploads.WithFile):
    column: str = ""
    encoder: str = "accurate"
    reading: "Derived[files.TextReading]" = field(default_factory=Derived)
    encoded: Derived[Encoded] = field(default_factory=Derived)
    last_index: Model | None = None

    def on_model(self, slot: str, model: Model) -> None:
        # An index from elsewhere has nothing to do with the file.
        if slot == TEXTS.name and model is not self.last_index:
            self.upload = None
        elif slot == TOPICS.name:
            self.encoder = getattr(model, "encoder_name", self.encoder)


def working(visit: Visit) -> Encoded | None:
    """The index of the file on show, as it is now read. With no file, whichever index the visit has."""
    state = visit[Comments]
    if state.upload:
        return state.encoded.of(state.upload, state.options, state.column)
    return Encoded(index) if (index := visit.find(TEXTS)) else None


def required(visit: Visit) -> Encoded:
    if not (found := working(visit)):
        raise InputError("complaints_tab.encode_first")
    return found


def _read(upload: Upload, options: dict[str, Any]) -> "files.TextReading":
    return files.open_texts(upload.path, guess=True, **options)


def _opened(state: Comments, **waiting: None) -> "files.TextReading":
    opened = state.reading.get(_read, state.required(), state.options, **waiting)
    state.settle("column", opened.cells, opened.column)
    return opened


def draw_reading(visit: Visit, state: Comments) -> Drawing:
    opened = _opened(state)
    notes = [note for note in opened.notes if note.key not in ("files.note_text_column", "files.note_blank_texts")]
    return {"result": uploads.preview(visit, opened, notes), "column": {"choices": list(opened.cells)}}


def encode(visit: Visit, state: Comments, job: Job) -> None:
    from embeddings.texts import TextIndex

    upload, options, opened = state.required(), state.options, _opened(state, patience=None)
    opened = replace(opened, column=state.column, texts=opened.texts_of(state.column))
    with job.turn():
        index = TextIndex(encoder=state.encoder).fit(opened, report=job.report)
    heading = Message("complaints_tab.encoded", texts=len(opened.texts), name=upload.path.name)
    state.last_index = index
    visit.adopt(index, [heading, *job.done(index.device_), index.made_by, *index.notes_])
    state.encoded.keep(Encoded(index, opened), upload, options, opened.column)


def build(page: Page, example: Handler) -> None:
    page.text("complaints_tab.file_intro", "v-lead")
    uploads.file_panel(page, "comments", Comments, "complaints_tab.upload", example)
    with page.panel("comments-read", Comments, draw_reading, when=lambda visit: visit[Comments].upload):
        page.result()
        uploads.reading_options(page, "comments-read")
        with gr.Row():
            page.field(gr.Dropdown, "column", "complaints_tab.column", choices=[])
            page.field(
                gr.Radio, "encoder", "complaints_tab.encoder", info="complaints_tab.file_encoder_info", choices=ENCODERS
            )
        with page.panel("encode", Comments, lambda visit, _: {"result": saving.warning(visit, TEXTS.name)}):
            page.result()
            page.change([page.button("complaints_tab.encode", primary=True).click], encode)
            page.result("status")
    saving.model_panel(page, TEXTS.name)
