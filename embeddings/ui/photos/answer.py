"""What a photo model says of a picture, and which pictures some words lead to."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embeddings import maps, markup, plots
from embeddings.messages import Message
from embeddings.ui import html
from embeddings.ui.panel import Drawing
from embeddings.ui.state import State
from embeddings.ui.visit import AUTO, GRIDS, MINE, OWNERS, PHOTOS, Visit

if TYPE_CHECKING:
    from embeddings.photos import PhotoModel
    from embeddings.photos.answers import Answer

MODELS = {name: f"photo_tab.{name}" for name in (AUTO, "grids", "grocery", "classic")} | {MINE: "ui.mine"}
STYLES = {"picture": (1, "star"), "product": (0, "circle"), "photo": (2, "square-open"), "word": (-1, "circle")}


@dataclass
class Find(State):
    query: str = "fruta"


def suited_model(visit: Visit, choice: str, is_grid: bool) -> "tuple[str, PhotoModel]":
    """The model for this kind of picture, and its name."""
    slot, other = (GRIDS, PHOTOS) if is_grid else (PHOTOS, GRIDS)
    slot = other if choice == MINE and slot.name not in visit.models else slot
    found = MINE if slot.name in visit.models else "owners" if slot.name in OWNERS else str(slot.bundled)
    return found if choice == AUTO else choice, visit.model(slot, choice)


def product_name(visit: Visit, model: "PhotoModel", label: str) -> str:
    return model.other_names.get(label, label) if visit.language == "en" else label


def draw(visit: Visit, picture: np.ndarray | Path, answer: "Answer", name: str, model: "PhotoModel") -> Drawing:
    from embeddings.photos.grid import as_image

    def named(label: str) -> str:
        return product_name(visit, model, label)

    cosines, products, catalogue = model.method == "least_squares", model.vectors_, model.catalogue_
    spell = "{:.3f}".format if cosines else markup.chance
    yours = visit.say("photo_tab.yours")
    known = [
        (catalogue.picture(each.row), named(products.labels[catalogue.products[each.row]]))
        for each in answer.nearest_photos[:3]
    ]
    ends = dict.fromkeys([answer.matches[0].row, int((products.units @ answer.vector).argmin())])
    by = Message(MODELS.get(name, "photo_tab.owners"))
    result = markup.join(
        markup.headline(named(answer.label), visit.say("photo_tab.margin", margin=spell(answer.margin)), "same")
        if answer.label
        else markup.headline(visit.say("photos.unknown"), visit.say("photo_tab.nothing_like"), "different"),
        markup.bars((named(match.label), match.score, spell(match.score)) for match in answer.matches),
        html.pictures([(as_image(picture, 160), yours), *known]),
        html.strips(
            visit, [(yours, answer.vector), *((named(products.labels[row]), products.matrix[row]) for row in ends)]
        )
        if answer.label
        else None,
        markup.hint(visit.say("photo_tab.answered_cosines" if cosines else "photo_tab.answered", model=by)),
    )
    space, kinds = model.neighbourhood(answer)
    labels = [yours, *map(named, space.labels[1:])]
    colours, symbols = zip(*(STYLES[kind] for kind in kinds), strict=True)
    shown = {position: label for position, label in enumerate(labels) if kinds[position] != "photo"}
    return {
        "result": result,
        "map": plots.points(maps.project(space).points, labels, labels=shown, colours=colours, symbols=symbols),
    }


def draw_found(visit: Visit, query: str, choice: str) -> Drawing:
    model = suited_model(visit, choice, GRIDS.name in visit.models and PHOTOS.name not in visit.models)[1]
    named = [(match, product_name(visit, model, match.label)) for match in model.find(query)]
    photos = [
        (model.catalogue_.picture(row), name) for match, name in named[:3] for row in model.photos_of(match.label)[:3]
    ]
    bars = markup.bars((name, match.score, f"{match.score:.2f}") for match, name in named)
    return {"result": bars + (html.pictures(photos) if photos else markup.hint(visit.say("photo_tab.no_photos")))}
