"""Links that reopen a tab as it is. Everything is in the address, so they outlive a restart."""

import json
import math
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import gradio as gr

from embeddings.errors import InputError
from embeddings.messages import LANGUAGES, Message
from embeddings.ui import html, sharing
from embeddings.ui.page import BUILT_IN, QUIET, Page, ready, status_on
from embeddings.ui.visit import MINE, Visit

SLOTS_OF_TAB = {
    "words": ("words",),
    "complaints": ("texts",),
    "photo": ("grids", "photos"),
    "income": ("tables", "income"),
}
LONGEST_LINK = 8000
# Opening the page is not queued, but what a link asks to download is.
_pulling = threading.Semaphore(2)
# The browser knows the page's own address; behind a proxy the server may not.
COPY = """(query) => {
    if (!query) return "";
    const link = query.startsWith("?") ? location.origin + location.pathname + query : query;
    navigator.clipboard?.writeText(link).catch(() => {});
    return link;
}"""


def share_button(page: Page, tab: str, **fields: Any) -> None:
    page.linked[tab] = fields

    def make(visit: Visit, *values: Any) -> tuple[str, Any]:
        slots = [slot for slot in SLOTS_OF_TAB[tab] if slot in visit.models]
        repos = [visit.public[slot] for slot in slots if slot in visit.public]
        query = {"tab": tab, "lang": visit.language, "repo": repos}
        for name, value in zip(fields, values, strict=True):
            if repos or value != MINE or isinstance(fields[name], gr.Textbox):
                query[name] = (
                    ",".join(f"{cell:.3g}" for cell in value)
                    if isinstance(value, list)
                    else ""
                    if value is None
                    else value
                )
        if tab == "income" and repos and "record" in visit.kept:
            query["record"] = json.dumps(visit.kept["record"])
        link = "?" + urlencode(query, doseq=True)
        if len(link) > LONGEST_LINK:
            raise InputError("ui.link_too_long")
        notes = [
            Message("ui.link_copied"),
            *([Message("ui.link_without_model")] if len(repos) < len(slots) else []),
        ]
        return html.notes(visit, notes), gr.update(value=link, visible=True)

    button = page.button("ui.copy_link", size="sm", elem_classes="v-share", elem_id=f"{tab}-share")
    link = page.field(gr.Textbox, "ui.link", visible=False, interactive=False, buttons=["copy"], elem_id=f"{tab}-link")
    for event in page.on([button.click], make, list(fields.values()), [page.result(f"{tab}-shared"), link]):
        event.then(None, link, link, js=COPY, api_visibility="private")


def open_on_load(page: Page, blocks: gr.Blocks, tabs: gr.Tabs, notice: gr.HTML) -> Any:
    """The event that sets the language, the tab and the inputs from the address."""

    def open_link(visit: Visit, request: gr.Request) -> dict[Any, Any]:
        query = request.query_params
        visit.language = (
            query["lang"]
            if query.get("lang") in LANGUAGES
            else preferred_language(request.headers.get("accept-language", ""))
        )
        ready.wait()
        updates = {} if visit.language == BUILT_IN else page.translations(visit.language)
        notes = list(sharing.START_NOTES)
        tab = query.get("tab", "")
        values = _values(page.linked.get(tab, {}), query)
        for repo in query.getlist("repo")[:2]:
            try:
                with _pulling:
                    values = page.on_arrival[sharing.pull_into(visit, *repo.split("@")[:2], token=False)] | values
            except InputError as error:
                notes.append(error.message)
        if "record" in query:
            visit.kept["record"] = _record(query["record"])
        for component, value in values.items():
            updates[component] = updates.get(component, gr.update()) | as_update(component, value)
        selected = gr.update(selected=tab) if tab in page.linked else gr.skip()
        return updates | {
            page.visit: visit,
            page.language: visit.language,
            tabs: selected,
            notice: html.notes(visit, notes),
        }

    fields = [
        component
        for found in (*(each.values() for each in page.linked.values()), *page.on_arrival.values())
        for component in found
    ]
    outputs = list(dict.fromkeys([page.visit, page.language, tabs, notice, *page.translated, *fields]))
    return blocks.load(open_link, page.visit, outputs, **QUIET, **status_on(notice))


def as_update(component: Any, value: Any) -> dict[str, Any]:
    name = "open" if isinstance(component, gr.Accordion) else "selected" if isinstance(component, gr.Tabs) else "value"
    return {name: value}


def preferred_language(header: str) -> str:
    """The first of ours that the browser lists; English for a browser that lists neither."""
    listed = [entry.strip()[:2].lower() for entry in header.split(",") if entry.strip()]
    return next((language for language in listed if language in LANGUAGES), "en" if listed else "es")


def _values(fields: Mapping[str, Any], query: Mapping[str, str]) -> dict[Any, Any]:
    """Anyone can write a link, so a value that its field would not take is left out."""
    values = {}
    for name, component in fields.items():
        if name in query:
            try:
                values[component] = _parse(component, query[name])
            except (ValueError, KeyError):
                continue
    return values


def _parse(component: Any, text: str) -> Any:
    if isinstance(component, gr.Textbox):
        return text
    if isinstance(component, gr.Dropdown | gr.Radio):
        return {str(value): value for _, value in component.choices}[text]
    if isinstance(component, gr.Number) and not text:
        return None
    numbers = [float(part) for part in text.split(",")]
    if not all(map(math.isfinite, numbers)) or len(numbers) != (36 if isinstance(component, gr.HTML) else 1):
        raise ValueError(text)
    if isinstance(component, gr.Slider):
        return min(max(numbers[0], component.minimum), component.maximum)
    return numbers if len(numbers) > 1 else numbers[0]


def _record(text: str) -> dict[str, str]:
    try:
        return {str(name): str(value) for name, value in json.loads(text).items() if value is not None}
    except (ValueError, AttributeError):
        return {}
