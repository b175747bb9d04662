"""The Photo tab: a drawn grid or an uploaded picture."""

from typing import Any

import gradio as gr
import numpy as np

from embeddings import maps, plots
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.ui import html, links, order, photo_training
from embeddings.ui.page import Page, follow
from embeddings.ui.photo_training import AUTO, product_name, suited_model
from embeddings.ui.visit import MINE, Job, Visit

MODELS = {
    AUTO: "photo.auto",
    "grids": "photo.grids",
    "grocery": "photo.grocery",
    "classic": "photo.classic",
    MINE: "ui.mine",
}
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


EXAMPLES = {
    "photo.rice": [_cross(1, 1), 0.15],
    "photo.oil": [_cross(3, 3), 0.3],
    "photo.sugar_negative": [[1 - cell for cell in _cross(4, 0)], 0.15],
    "photo.noise_only": [[0.5] * 36, 0.4],
    "photo.blank": [[0.0] * 36, 0.0],
}


def _show(visit: Visit, picture: Any, is_grid: bool, choice: str, report: Report = quiet) -> tuple[str, Any]:
    from embeddings.photos.grid import as_image

    name, model = suited_model(visit, choice, is_grid)
    answer = model.match_many([picture], 5, report=report)[0]
    cosines = model.method == "least_squares"
    spell: Any = "{:.3f}".format if cosines else html.chance
    detail = visit.say("photo.margin", margin=spell(answer.margin)) if answer.label else visit.say("photo.nothing_like")
    title = product_name(visit, model, answer.label) if answer.label else visit.say("photos.unknown")
    catalogue = model.catalogue_
    known = [
        (
            catalogue.picture(photo.row),
            product_name(visit, model, model.vectors_.labels[catalogue.products[photo.row]]),
        )
        for photo in answer.nearest_photos[:4]
    ]
    said = html.join(
        html.headline(title, detail, "same" if answer.label else "different"),
        html.bars(
            (product_name(visit, model, match.label), match.score, spell(match.score)) for match in answer.matches
        ),
        html.pictures([(as_image(picture, 160), visit.say("photo.yours")), *known]),
        html.hint(
            visit.say(
                "photo.answered_cosines" if cosines else "photo.answered",
                model=Message(MODELS.get(name, "photo.owners")),
            )
        ),
    )
    space, kinds = model.neighbourhood(answer)
    labels = [visit.say("photo.yours"), *(product_name(visit, model, label) for label in space.labels[1:])]
    styles = {
        "picture": (1, "star"),
        "product": (0, "circle"),
        "photo": (2, "square-open"),
        "word": (-1, "circle"),
    }
    colours, symbols = zip(*(styles[kind] for kind in kinds), strict=True)
    named = {position: label for position, label in enumerate(labels) if kinds[position] != "photo"}
    return said, plots.points(maps.project(space).points, labels, labels=named, colours=colours, symbols=symbols)


def match_grid(visit: Visit, cells: Any, noise: float, choice: str) -> tuple[str, Any]:
    from embeddings.photos.grid import add_noise, as_grid

    # Only a list: a string would be read as a path on the server.
    if not isinstance(cells, list):
        raise InputError("photos.not_a_grid")
    return _show(visit, add_noise(as_grid(cells), noise or 0), True, choice)


def match(visit: Visit, job: Job, path: str | None, cells: Any, noise: float, choice: str) -> tuple[Any, ...]:
    """The upload if there is one, else the grid. An uploaded 6×6 picture is also put on the grid."""
    from embeddings.photos.grid import as_grid, looks_like_grid

    if not path:
        return *match_grid(visit, cells, noise, choice), gr.skip(), gr.skip()
    if not looks_like_grid(path):
        return *_show(visit, path, False, choice, job.report), gr.skip(), gr.skip()
    cells = as_grid(path)
    cells /= max(1.0, np.abs(cells).max())
    return *match_grid(visit, cells.tolist(), 0, choice), cells.ravel().tolist(), 0


def build(page: Page) -> None:
    page.text("photo.intro")
    with gr.Row():
        with gr.Column():
            grid = gr.HTML(_cross(1, 1), html_template=GRID, js_on_load=TOGGLE, apply_default_css=False, elem_id="grid")
            noise = page.field(gr.Slider, "photo.noise", minimum=0, maximum=1, step=0.05, value=0.15, elem_id="noise")
            clicked = page.examples(EXAMPLES, [grid, noise])
        with gr.Column():
            result = page.result("photo-result")
    with gr.Row():
        with gr.Column():
            upload = page.field(gr.File, "photo.upload", height=150, elem_id="photo-upload")
            choice = page.field(gr.Dropdown, "ui.model", choices=MODELS, value=AUTO, elem_id="photo-model")
            page.text("photo.meaning", "v-hint")
        with gr.Column():
            plot = page.plot("photo-map")
    links.share_button(page, "photo", grid=grid, noise=noise, model=choice)
    taught = photo_training.build(page, grid, choice)
    drawn = [grid.input, noise.input, *clicked]
    # Drawing puts the upload away, so that what the page shows is always what is matched.
    order.set_at_once(drawn, {upload: None})
    page.on(drawn, match_grid, [grid, noise, choice], [result, plot], show_progress="hidden")
    inputs, outputs = [upload, grid, noise, choice], [result, plot, grid, noise]
    page.on_long([upload.upload, upload.clear, choice.input, *follow(taught)], match, inputs, outputs, queue="encoders")
    page.on([], lambda visit, *values: match(visit, Job(), *values), inputs, outputs, opening=True)
