"""Changing a photo model from the page: correcting an answer, and renaming or removing a product."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.ui.jobs import Job
from embeddings.ui.page import SMALL, Handler, Page
from embeddings.ui.panel import Drawing
from embeddings.ui.photos.answer import product_name
from embeddings.ui.state import State
from embeddings.ui.visit import WORDS, Slot, Visit

if TYPE_CHECKING:
    from embeddings.photos import PhotoModel

LONGEST_NAME = 80


@dataclass
class Change(State):
    product: str = ""
    name: str = ""


def teach(visit: Visit, slot: "Slot[PhotoModel]", picture: Any, name: str, job: Job) -> None:
    name, words = name.strip()[:LONGEST_NAME], visit.model(WORDS, "general").inoffensive
    model = visit.model(slot).teach([picture], [name], words=words, report=job.report)
    visit.adopt(model, [Message("photo_tab.taught", name=name, products=len(model.vectors_))])


def _choices(slot: "Slot[PhotoModel]") -> Callable[[Visit, Change], Drawing]:
    def draw(visit: Visit, state: Change) -> Drawing:
        model = visit.model(slot)
        state.product = state.product if state.product in model.vectors_.rows else ""
        return {
            "product": {"choices": sorted((product_name(visit, model, each), each) for each in model.vectors_.labels)}
        }

    return draw


def correction(
    page: Page, name: str, kind: type[Change], slot: "Slot[PhotoModel]", photo: Callable[[Visit], Path | None]
) -> None:
    """Under an answer about a `photo`."""

    def correct(visit: Visit, state: Change, job: Job) -> None:
        if not (path := photo(visit)):
            raise InputError("ui.upload_first")
        teach(visit, slot, path, state.name.strip() or state.product, job)
        state.name = state.product = ""
        job.notes.append(Message("photo_tab.learnt"))

    with page.panel(name, kind, _choices(slot), when=photo):
        with gr.Row():
            page.field(gr.Dropdown, "product", "photo_tab.it_is_really", choices=[], min_width=140)
            typed = page.field(gr.Textbox, "name", "photo_tab.or_new", min_width=140, is_linked=False)
        page.change([page.button("photo_tab.correct", elem_classes="v-snug").click, typed.submit], correct)
        page.result("status")


def editor(page: Page, kind: type[Change], slot: "Slot[PhotoModel]") -> None:
    def edit(removing: bool) -> Handler:
        def run(visit: Visit, state: Change, job: Job) -> None:
            model, words = visit.model(slot), visit.model(WORDS, "general").inoffensive
            if not state.product:
                raise InputError("photo_tab.choose_product")
            model = (
                model.remove(state.product)
                if removing
                else model.rename(state.product, state.name[:LONGEST_NAME], words=words)
            )
            visit.adopt(model, [Message("photo_tab.trained", products=len(model.vectors_))])
            job.notes.append(Message("photo_tab.removed" if removing else "photo_tab.renamed", name=state.product))
            state.name = state.product = ""

        return run

    with page.panel(f"{slot.name}-edit", kind, _choices(slot), when=lambda visit: slot.name in visit.models):
        with gr.Row():
            page.field(gr.Dropdown, "product", "photo_tab.product", choices=[])
            page.field(gr.Textbox, "name", "complaints_tab.new_name", is_linked=False)
        with gr.Row(elem_classes="v-examples"):
            page.change([page.button("complaints_tab.rename", **SMALL).click], edit(removing=False))
            page.change([page.button("photo_tab.remove", **SMALL).click], edit(removing=True))
        page.result("status")


def camera(page: Page) -> None:
    """On a phone, page.js has this open the camera for the upload box of the panel that it is in."""
    page.button("photo_tab.camera", elem_classes="v-camera", **SMALL)
