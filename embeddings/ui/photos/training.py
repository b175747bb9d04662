"""The visitor's own product photos: gather them, train, and try another."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import gradio as gr

from embeddings import files, markup
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.messages import Message
from embeddings.paths import EXAMPLES
from embeddings.ui import html, saving, uploads
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.photos import answer
from embeddings.ui.photos.grid import match_upload
from embeddings.ui.state import Derived, Upload
from embeddings.ui.visit import MINE, PHOTOS, WORDS, Visit, slot_of

if TYPE_CHECKING:
    from embeddings.photos.answers import Answer


@dataclass
class Catalogue(uploads.WithFile):
    """A zip, and photos added by name."""

    added: list[tuple[Upload, str]] = field(default_factory=list)
    opened: "Derived[files.PictureReading]" = field(default_factory=Derived)


@dataclass
class Product(uploads.WithFile):
    """Photos that are waiting for their name."""

    name: str = ""


@dataclass
class Trial(uploads.WithFile):
    matched: "Derived[Answer]" = field(default_factory=Derived)


def _open(upload: Upload) -> "files.PictureReading":
    return files.open_labelled_pictures(upload.path)


def _gathered(catalogue: Catalogue) -> "files.PictureReading":
    """Everything that training would use."""
    upload = catalogue.upload
    zipped = catalogue.opened.get(_open, upload, patience=None) if upload else files.PictureReading([], [], 0, [])
    added = [(files.PictureFile(path.name, path), name) for each, name in catalogue.added for path in each.paths]
    pictures, labels = zipped.pictures + [each for each, _ in added], zipped.labels + [name for _, name in added]
    return files.PictureReading(pictures, labels, zipped.skipped, zipped.notes[1:])


def add(visit: Visit, product: Product, job: Job) -> None:
    catalogue, upload, name = visit[Catalogue], product.upload, product.name.strip()[:80]
    if not upload and catalogue.added and catalogue.added[-1][1] == name:  # a second click
        return
    if not name:
        raise InputError("photos.unlabelled")
    limits.check("pictures", sum(len(each.paths) for each, _ in catalogue.added) + len(product.required().paths))
    catalogue.added, product.upload = [*catalogue.added, (product.required(), name)], None


def forget(visit: Visit, product: Product, job: Job) -> None:
    visit[Catalogue].added = []


def draw_gathered(visit: Visit, catalogue: Catalogue) -> Drawing:
    gathered = _gathered(catalogue)
    counts = Counter(gathered.labels)
    result = markup.join(
        markup.heading(visit.say("photo_tab.waiting", photos=counts.total(), products=len(counts))),
        html.notes(visit, gathered.notes),
        markup.table([visit.say("photo_tab.product"), visit.say("photo_tab.photos")], counts.most_common(15)),
    )
    return {"result": markup.join(result if counts else None, saving.warning(visit, PHOTOS.name))}


def train(visit: Visit, catalogue: Catalogue, job: Job) -> None:
    from embeddings.photos import PhotoModel

    if visit[Product].upload:
        add(visit, visit[Product], job)
    # Held here, so that their files stay until the training ends.
    kept, gathered = (catalogue.upload, catalogue.added), _gathered(catalogue)
    if not any(kept):
        raise InputError("ui.upload_first")
    with job.turn():
        model = PhotoModel(visit.model(WORDS, "general").inoffensive).fit(
            gathered.pictures, gathered.labels, report=job.report
        )
    heading = Message("photo_tab.trained", products=len(model.vectors_))
    visit.adopt(model, [heading, *job.done(model.device_), *model.notes_])
    if slot_of(model) != PHOTOS.name:  # 6×6 pictures, whose model is on show beside the grid
        job.notes.append(heading)


def example(visit: Visit, catalogue: Catalogue, job: Job) -> None:
    catalogue.replace_file([EXAMPLES / "productos.zip"])
    if PHOTOS.name not in visit.models:
        visit[Trial].replace_file([EXAMPLES / "platano.jpg"])
        train(visit, catalogue, job)


def draw_trial(visit: Visit, trial: Trial) -> Drawing:
    model, upload = visit.model(PHOTOS, MINE), trial.required()
    return answer.draw(visit, upload.path, trial.matched.get(match_upload, model, upload), MINE, model)


def my_data(page: Page) -> None:
    page.text("photo_tab.own_intro", "v-lead")
    with gr.Row():
        with gr.Column():
            uploads.file_panel(page, "catalogue", Catalogue, "photo_tab.zip", example, file_types=[".zip"])
        with gr.Column():
            uploads.file_panel(page, "product-photos", Product, "photo_tab.of_one", file_count="multiple")
            with page.panel("product", Product):
                name = page.field(gr.Textbox, "name", "photo_tab.name")
                with gr.Row():
                    page.change([page.button("photo_tab.add", size="sm").click, name.submit], add)
                    page.change([page.button("photo_tab.forget", size="sm").click], forget)
                page.result("status")
    with page.panel("photos-train", Catalogue, draw_gathered):
        page.result()
        page.change([page.button("photo_tab.do_train", primary=True).click], train)
        page.result("status")
    saving.model_panel(page, PHOTOS.name)
    with page.panel("trial", Trial, when=lambda visit: PHOTOS.name in visit.models):
        uploads.file_panel(page, "trial-photo", Trial, "photo_tab.trial")
        with page.panel("trial-answer", Trial, draw_trial, when=lambda visit: visit[Trial].upload), gr.Row():
            with gr.Column():
                page.result()
            with gr.Column():
                page.plot()
