"""The visitor's own product photos: gather them, train, and try another."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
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
from embeddings.ui.photos import answer, teaching
from embeddings.ui.photos.grid import match_upload
from embeddings.ui.state import Derived, Upload
from embeddings.ui.visit import MINE, PHOTOS, WORDS, Visit, slot_of

if TYPE_CHECKING:
    from pandas import DataFrame

    from embeddings.photos import PhotoModel
    from embeddings.photos.answers import Answer

SHEET_ROWS = 200


@dataclass
class Catalogue(uploads.WithFile):
    """A zip, and photos added by name."""

    added: list[tuple[Upload, str]] = field(default_factory=list)
    opened: "Derived[files.PictureReading]" = field(default_factory=Derived)
    learnt: "set[files.PictureFile]" = field(default_factory=set)  # which of them the visitor's model has met


@dataclass
class Product(uploads.WithFile):
    """Photos that are waiting for their name."""

    name: str = ""


@dataclass
class Trial(uploads.WithFile):
    matched: "Derived[Answer]" = field(default_factory=Derived)
    all_matched: "Derived[list[Answer]]" = field(default_factory=Derived)


class ProductChange(teaching.Change):
    pass


class TrialCorrection(teaching.Change):
    pass


def _open(upload: Upload) -> "files.PictureReading":
    return files.open_labelled_pictures(upload.path)


def _gathered(catalogue: Catalogue) -> "files.PictureReading":
    """Everything that training would use."""
    upload = catalogue.upload
    zipped = catalogue.opened.get(_open, upload, patience=None) if upload else files.PictureReading([], [], 0, [])
    added = [(files.PictureFile(path.name, path), name) for each, name in catalogue.added for path in each.paths]
    pictures, labels = zipped.pictures + [each for each, _ in added], zipped.labels + [name for _, name in added]
    return files.PictureReading(pictures, labels, zipped.skipped, zipped.notes[1:])


def gather(visit: Visit, product: Product, job: Job) -> None:
    """A camera gives one photo at a time, so each joins those that are waiting."""
    if job.files:
        waiting = product.upload.paths if product.upload else []
        limits.check("pictures", len(waiting) + len(job.files))
        product.upload = Upload([*waiting, *job.files])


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
    catalogue.learnt = set(gathered.pictures)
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


def _one_photo(visit: Visit) -> Path | None:
    upload = visit[Trial].upload
    return upload.path if upload and len(upload.paths) == 1 else None


def _match_all(model: "PhotoModel", upload: Upload) -> "list[Answer]":
    limits.check("pictures", len(upload.paths))
    with (job := Job()).turn():
        return model.match_many(upload.paths, report=job.report)


def _sheet(visit: Visit, trial: Trial, **waiting: None) -> "DataFrame":
    from embeddings.photos.answers import as_table

    answers = trial.all_matched.get(_match_all, visit.model(PHOTOS, MINE), upload := trial.required(), **waiting)
    return as_table([path.name for path in upload.paths], answers, visit.language)


def draw_sheet(visit: Visit, trial: Trial) -> Drawing:
    rows = [
        (
            row.file,
            row.product or row.note or visit.say("photos.unknown"),
            markup.chance(row.confidence, 0) if row.product else "",
        )
        for row in _sheet(visit, trial)[:SHEET_ROWS].itertuples()
    ]
    return {
        "result": markup.table([*map(visit.say, ("photo_tab.file", "photo_tab.product", "complaints_tab.sure"))], rows)
    }


def download_sheet(visit: Visit, trial: Trial, job: Job) -> Path:
    job.notes += files.write_table(_sheet(visit, trial, patience=None), path := job.path("products.xlsx"))
    return path


def teach_more(visit: Visit, catalogue: Catalogue, job: Job) -> None:
    """Only what the model lacks is encoded."""
    if visit[Product].upload:
        add(visit, visit[Product], job)
    kept, gathered, model = (catalogue.upload, catalogue.added), _gathered(catalogue), visit.model(PHOTOS, MINE)
    # The model may have been replaced since, or lost a product.
    learnt = {picture for picture in catalogue.learnt if picture.name in model.catalogue_.names}
    new = [pair for pair in zip(gathered.pictures, gathered.labels, strict=True) if pair[0] not in learnt]
    if not any(kept) or not new:
        raise InputError("photo_tab.nothing_new")
    with job.turn():
        model = model.teach(*zip(*new, strict=True), words=visit.model(WORDS, "general").inoffensive, report=job.report)
    visit.adopt(model, [Message("photo_tab.trained", products=len(model.vectors_)), *model.notes_])
    catalogue.learnt = set(gathered.pictures)


def my_data(page: Page) -> None:
    page.text("photo_tab.own_intro", "v-lead")
    with gr.Row():
        with gr.Column():
            uploads.file_panel(page, "catalogue", Catalogue, "photo_tab.zip", example, file_types=[".zip"])
        with gr.Column():
            uploads.file_panel(
                page,
                "product-photos",
                Product,
                "photo_tab.of_one",
                file_count="multiple",
                more=teaching.camera,
                handler=gather,
            )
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
    with page.panel("photos-more", Catalogue, when=lambda visit: PHOTOS.name in visit.models):
        page.change([page.button("photo_tab.teach_more").click], teach_more)
        page.result("status")
    saving.model_panel(page, PHOTOS.name)
    teaching.editor(page, ProductChange, PHOTOS)
    with page.panel("trial", Trial, when=lambda visit: PHOTOS.name in visit.models):
        uploads.file_panel(page, "trial-photo", Trial, "photo_tab.trial", file_count="multiple", more=teaching.camera)
        with page.panel("trial-answer", Trial, draw_trial, when=_one_photo), gr.Row():
            with gr.Column():
                page.result()
                teaching.correction(page, "trial-really", TrialCorrection, PHOTOS, _one_photo)
            with gr.Column():
                page.plot()
        with page.panel(
            "trial-sheet", Trial, draw_sheet, when=lambda visit: visit[Trial].upload and not _one_photo(visit)
        ):
            page.result()
            page.change([page.button("photo_tab.download_sheet", primary=True).click], download_sheet)
            page.result("status")
