"""A drawn grid or an uploaded picture, and teaching a new pattern."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import gradio as gr

from embeddings.keeping.model import Model
from embeddings.paths import EXAMPLES
from embeddings.ui import saving, uploads
from embeddings.ui.jobs import Job
from embeddings.ui.page import SMALL, Page
from embeddings.ui.panel import Drawing
from embeddings.ui.photos import answer, teaching
from embeddings.ui.state import Derived, State, Upload
from embeddings.ui.visit import AUTO, GRIDS, MINE, PHOTOS, Visit

if TYPE_CHECKING:
    from embeddings.photos import PhotoModel
    from embeddings.photos.answers import Answer

GRID = """<div class="v-grid" role="group" aria-label="6 × 6">${value.map((cell, i) =>
  `<button data-cell="${i}" aria-label="${Math.floor(i / 6) + 1}, ${i % 6 + 1}" aria-pressed="${cell > 0.5}"
    style="background: hsl(0 0% ${10 + 88 * Math.min(1, Math.max(0, Number(cell)))}%)"></button>`).join("")}</div>"""
TOGGLE = """element.addEventListener("click", (event) => {
  const clicked = event.target.dataset.cell;
  if (clicked === undefined) return;
  props.value = props.value.map((cell, i) => i == clicked ? (cell > 0.5 ? 0 : 1) : cell);
  trigger("input");
});"""


def _cross(row: int, column: int) -> list[float]:
    return [float(i // 6 == row or i % 6 == column) for i in range(36)]


SAMPLES = ("platano", "limon", "jugo")
PATTERNS = {
    "rice": (_cross(1, 1), 0.15),
    "oil": (_cross(3, 3), 0.3),
    "sugar_negative": ([1 - cell for cell in _cross(4, 0)], 0.15),
    "noise_only": ([0.5] * 36, 0.4),
    "blank": ([0.0] * 36, 0.0),
}


@dataclass
class Picture(State):
    grid: list[float] = field(default_factory=lambda: _cross(1, 1))
    noise: float = 0.15
    upload: Upload | None = None  # a real photo
    model: str = AUTO
    matched: "Derived[Answer]" = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        # Drawing puts the photo away, so that what the page shows is always what is matched.
        if name in ("grid", "noise"):
            self.upload = None

    def on_model(self, slot: str, model: Model) -> None:
        if model.kind == "photos":
            self.model = AUTO


@dataclass
class Pattern(State):
    name: str = ""


class PatternChange(teaching.Change):
    pass


class Correction(teaching.Change):
    pass


def match_upload(model: "PhotoModel", upload: Upload) -> "Answer":
    return model.match(upload.path)


def draw(visit: Visit, state: Picture) -> Drawing:
    from embeddings.photos.grid import add_noise, as_grid

    upload = state.upload
    name, model = answer.suited_model(visit, state.model, not upload)
    if upload:
        drawing = answer.draw(visit, upload.path, state.matched.get(match_upload, model, upload), name, model)
        return {**drawing, "file": uploads.listing(visit, upload, "photo-upload")}
    pixels = add_noise(as_grid(state.grid), state.noise)
    return answer.draw(visit, pixels, model.match(pixels), name, model)


def look_at(visit: Visit, state: Picture, job: Job) -> None:
    """A 6×6 picture goes on the grid."""
    from embeddings.photos.grid import as_grid, looks_like_grid

    if job.is_late:
        return
    if looks_like_grid(job.files[0]):
        cells = as_grid(job.files[0])
        state.grid, state.noise, state.upload = (cells / max(1.0, abs(cells).max())).ravel().tolist(), 0, None
    else:
        state.upload = Upload(job.files)


def sample_photo(name: str, visit: Visit, state: Picture, job: Job) -> None:
    state.upload = Upload([EXAMPLES / f"{name}.jpg"])


def teach(visit: Visit, state: Pattern, job: Job) -> None:
    teaching.teach(visit, GRIDS, visit[Picture].grid, state.name, job)


def _photo(visit: Visit) -> Path | None:
    """Only an answer of the model that would be taught can be corrected."""
    state = visit[Picture]
    is_taught = state.model == AUTO or (state.model == MINE and PHOTOS.name in visit.models)
    return state.upload.path if state.upload and is_taught else None


def try_it(page: Page) -> None:
    with page.panel("photo", Picture, draw):
        page.text("photo_tab.intro", "v-lead")
        page.setting("upload")
        with gr.Row():
            with gr.Column():
                page.field(
                    gr.HTML, "grid", "photo_tab.grids", html_template=GRID, js_on_load=TOGGLE, apply_default_css=False
                )
                page.field(gr.Slider, "noise", "photo_tab.noise", minimum=0, maximum=1, step=0.05)
                page.examples(
                    {f"photo_tab.{name}": {"grid": grid, "noise": noise} for name, (grid, noise) in PATTERNS.items()}
                )
                page.text("photo_tab.why_a_cross")
            with gr.Column():
                page.result("status")
                page.result()
                teaching.correction(page, "photo-really", Correction, PHOTOS, _photo)
        with gr.Row():
            with gr.Column():
                uploads.box(page, "photo_tab.upload", look_at)
                with gr.Row(elem_classes="v-examples"):
                    teaching.camera(page)
                    for sample in SAMPLES:
                        page.change(
                            [page.button(f"photo_tab.sample_{sample}", **SMALL).click], partial(sample_photo, sample)
                        )
                page.result("file")
                with page.panel("photo-by", Picture):
                    page.field(gr.Dropdown, "model", "ui.model", choices=answer.MODELS)
                page.text("photo_tab.meaning")
            with gr.Column():
                page.plot()
    with page.more("photo_tab.teach", "pattern"):
        with page.panel("pattern", Pattern):
            page.text("photo_tab.teach_intro")
            with gr.Row(equal_height=True):
                name = page.field(gr.Textbox, "name", "photo_tab.name", scale=3)
                page.change([page.button("photo_tab.do_teach").click, name.submit], teach)
            page.result("status")
        teaching.editor(page, PatternChange, GRIDS)
        saving.model_panel(page, GRIDS.name)

    def found(visit: Visit, state: answer.Find) -> Drawing:
        return answer.draw_found(visit, state.query, visit[Picture].model)

    with page.more("photo_tab.find", "find"), page.panel("find", answer.Find, found):
        page.field(gr.Textbox, "query", "photo_tab.query", submit_btn=True)
        page.result()
