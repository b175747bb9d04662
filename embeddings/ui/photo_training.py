"""The Photo tab's second part: teach it new patterns and real photos, and find photos by words."""

from collections import Counter
from typing import Any

import gradio as gr

from embeddings import files, loading
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.ui import html
from embeddings.ui.page import Page, follow, required
from embeddings.ui.visit import MINE, OWNERS, Job, Visit

AUTO = "auto"


def suited_model(visit: Visit, choice: str, is_grid: bool) -> tuple[str, Any]:
    """The model for this kind of picture, and its name. Left to us, the visitor's own comes first."""
    slot, other = ("grids", "photos") if is_grid else ("photos", "grids")
    if choice == MINE or (choice == AUTO and slot in visit.models):
        return MINE, visit.own(slot if slot in visit.models else other)
    if choice == AUTO and slot in OWNERS:
        return "owners", OWNERS[slot]
    name = ("grids" if is_grid else "grocery") if choice == AUTO else choice
    return name, loading.bundled("photos", name)


def product_name(visit: Visit, model: Any, label: str) -> str:
    return model.other_names.get(label, label) if visit.language == "en" else label


def teach_pattern(visit: Visit, cells: Any, name: str | None) -> tuple[str, str]:
    from embeddings.photos import PhotoModel

    if not isinstance(cells, list):
        raise InputError("photos.not_a_grid")
    known = suited_model(visit, AUTO, True)[1]
    labels = [known.vectors_.labels[product] for product in known.catalogue_.products]
    model = PhotoModel(loading.bundled("words").inoffensive, features="pixels").fit(
        [*known.catalogue_.features, cells], [*labels, (name or "")[:80]]
    )
    model.other_names = known.other_names
    visit.adopt(model)
    return html.hint(visit.say("photo.taught", name=name, products=len(model.vectors_))), AUTO


def add_photos(
    visit: Visit, job: Job, paths: list[str] | None, name: str | None, archive: str | None
) -> tuple[str, Any]:
    name = (name or "").strip()[:80]
    if not name:
        raise InputError("photos.unlabelled")
    opened, added = _open(archive), visit.kept.get("added", [])
    # A second click finds the box already emptied by the first.
    if not paths and added and added[-1][1] == name:
        return _waiting(visit, opened), gr.skip()
    limits.check("pictures", len(added) + len(required(paths)))
    # Opened now, so that a bad file is refused alone and does not spoil the training later.
    for path in paths or []:
        files.read_picture(path, at_least=8)
    visit.kept["added"] = list(dict.fromkeys(added + [(path, name) for path in paths or []]))
    return _waiting(visit, opened), None


def forget_photos(visit: Visit, job: Job, archive: str | None) -> str:
    visit.kept.pop("added", None)
    return _waiting(visit, _open(archive))


def look_at(visit: Visit, job: Job, archive: str | None) -> str:
    return _waiting(visit, _open(archive))


def _open(archive: str | None) -> Any:
    return files.open_labelled_pictures(archive) if archive else None


def _waiting(visit: Visit, opened: Any) -> str:
    """Everything that training would use: the photos added by name, and the zip's."""
    counts = Counter([label for _, label in visit.kept.get("added", [])] + (opened.labels if opened else []))
    rows = (
        html.table([visit.say("photo.product"), visit.say("photo.photos")], counts.most_common(15)) if counts else None
    )
    return html.join(
        html.heading(visit.say("photo.waiting", photos=counts.total(), products=len(counts))),
        opened and html.notes(visit, opened.notes),
        rows,
    )


def train(visit: Visit, job: Job, archive: str | None) -> tuple[str, str]:
    from embeddings.photos import PhotoModel

    pictures, labels = files.read_labelled_pictures(archive) if archive else ([], [])
    added = visit.kept.get("added", [])
    model = PhotoModel(loading.bundled("words").inoffensive)
    model.fit(
        [*pictures, *(path for path, _ in added)],
        [*labels, *(label for _, label in added)],
        report=job.report,
    )
    visit.adopt(model)
    said = html.heading(visit.say("photo.trained", products=len(model.vectors_)))
    return html.join(said, html.notes(visit, [*job.done(model.device_), *model.notes_])), AUTO


def find(visit: Visit, text: str | None, choice: str) -> str:
    only_grids = "grids" in visit.models and "photos" not in visit.models
    model = suited_model(visit, choice, only_grids)[1]
    matches = model.find(text or "")
    named = [(match, product_name(visit, model, match.label)) for match in matches]
    photos = [
        (model.catalogue_.picture(row), name) for match, name in named[:3] for row in model.photos_of(match.label)[:3]
    ]
    return html.join(
        html.bars((name, match.score, f"{match.score:.2f}") for match, name in named),
        html.pictures(photos) if photos else html.hint(visit.say("photo.no_photos")),
    )


def build(page: Page, grid: gr.HTML, choice: gr.Dropdown) -> list[Any]:
    """Returns the events that change the model."""
    with page.more("photo.teach", "photo-teach"):
        page.text("photo.teach_intro", "v-hint")
        with gr.Row(equal_height=True):
            pattern_name = page.field(gr.Textbox, "photo.name", scale=3, elem_id="pattern-name")
            teach = page.button("photo.do_teach")
        taught = page.result("photo-taught")
    with page.more("photo.find", "photo-find") as finding:
        query = page.field(gr.Textbox, "photo.query", value="fruta", submit_btn=True, elem_id="photo-query")
        found = page.result("photo-found")
    with page.more("photo.own", "photo-own"):
        page.text("photo.own_intro", "v-hint")
        with gr.Row():
            archive = page.field(gr.File, "photo.zip", file_types=[".zip"], height=150, elem_id="photo-zip")
            with gr.Column():
                photos = page.field(gr.File, "photo.of_one", file_count="multiple", height=150, elem_id="photo-add")
                name = page.field(gr.Textbox, "photo.name", elem_id="photo-name")
                with gr.Row():
                    add, forget = page.button("photo.add", size="sm"), page.button("photo.forget", size="sm")
        waiting = page.result("photo-waiting")
        (start,) = page.start_and_cancel("photo.do_train")
        trained = page.result("photo-trained")
    page.on_long([forget.click], forget_photos, [archive], [waiting], queue="slow", lasting=True)
    page.on_long(
        [add.click, name.submit], add_photos, [photos, name, archive], [waiting, photos], queue="slow", lasting=True
    )
    page.on_long([archive.upload, archive.clear], look_at, [archive], [waiting], queue="slow")
    changes = page.on([teach.click, pattern_name.submit], teach_pattern, [grid, pattern_name], [taught, choice])
    changes += page.on_long([start.click], train, [archive], [trained, choice])
    page.on([finding.expand, query.submit, choice.input, *follow(changes)], find, [query, choice], [found])
    page.on_arrival["grids"] = page.on_arrival["photos"] = {choice: AUTO, finding: False}
    return changes
