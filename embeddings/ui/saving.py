"""Taking a model away: as a zip, or as vectors for other tools."""

import shutil
from collections.abc import Callable
from pathlib import Path

import gradio as gr

from embeddings import files, markup
from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.ui import html
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import State
from embeddings.ui.visit import VISIT_SECONDS, Held, Visit
from embeddings.vectors import Vectors

FORMATS = [("CSV", "csv"), ("word2vec", "word2vec"), ("Embedding Projector", "projector")]


def held(visit: Visit, slot: str) -> Held:
    if slot not in visit.models:
        raise InputError("ui.no_own_model")
    return visit.models[slot]


def as_zip(visit: Visit, slot: str, job: Job) -> Path:
    job.notes.append(Message("models_tab.zipped"))
    return held(visit, slot).model.save(job.path(f"vecinas-{slot}.zip"))


def model_panel(page: Page, slot: str) -> None:
    """The visitor's model of one slot: how it came to be, how long it is kept, and a button to save it."""

    def draw(visit: Visit, _: State) -> Drawing:
        heading, *notes = held(visit, slot).notes
        kept = markup.hint(visit.say("ui.kept_for", hours=VISIT_SECONDS // 3600))
        return {"result": markup.join(markup.heading(visit.say(heading)), html.notes(visit, notes), kept)}

    with page.panel(f"{slot}-mine", State, draw, when=lambda visit: slot in visit.models):
        page.result()
        page.change(
            [page.button("ui.save", elem_classes="v-snug").click], lambda visit, _, job: as_zip(visit, slot, job)
        )
        page.result("status")


def warning(visit: Visit, slot: str) -> str:
    """To draw above a button that would replace the visitor's model."""
    return html.notes(visit, [Message("ui.will_replace")] if slot in visit.models else [])


def export_controls(page: Page, vectors_of: Callable[[Visit], Vectors]) -> None:
    """The panel's state needs a `format`."""

    def export(visit: Visit, state: State, job: Job) -> Path:
        vectors, format = vectors_of(visit), vars(state)["format"]
        path = job.path({"csv": "vectors.csv", "word2vec": "vectors.txt"}.get(format, "projector"))
        with job.turn():
            files.write_vectors(vectors.labels, vectors.matrix, path, format, vectors.counts)
        job.notes.append(Message("ui.exported", labels=len(vectors), dims=vectors.dims))
        return Path(shutil.make_archive(str(path), "zip", path)) if path.is_dir() else path

    with gr.Row(equal_height=True):
        page.field(gr.Radio, "format", "ui.format", choices=FORMATS, scale=3)
        page.change([page.button("ui.export").click], export)
    page.result("status")
