"""Links that reopen a tab as it is. Everything is in the address, so they outlive a restart."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import parse_qs, urlencode

import gradio as gr
from gradio.blocks import Block
from markupsafe import Markup

from embeddings.errors import InputError
from embeddings.messages import LANGUAGES, Message
from embeddings.ui import html, sharing
from embeddings.ui.fields import Field
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing, Properties
from embeddings.ui.state import State
from embeddings.ui.visit import MINE, Settings, Visit, slot_of

SLOTS_OF_TAB = {
    "words": ("words",),
    "complaints": ("texts", "topics"),
    "photo": ("grids", "photos"),
    "income": ("tables", "income"),
}
LONGEST_LINK, SPACES = 8000, "https://huggingface.co/spaces"


@dataclass
class Link(State):
    address: str = ""  # that the page was opened at
    repos: list[str] = field(default_factory=list)  # that it names, until they are pulled
    shared_tab: str = ""


def share_button(page: Page) -> None:
    with page.panel(f"{page.tab}-share", Link, partial(_link, page, page.tab)):
        page.setting("shared_tab")
        page.ask([page.button("ui.copy_link", size="sm", elem_classes="v-share").click], shared_tab=page.tab)
        page.result()


def notices(page: Page, browser: gr.HTML) -> None:
    """The browser asks for a link's models once the page is drawn, so that their progress shows."""

    def pull(visit: Visit, link: Link, job: Job) -> None:
        repos, link.repos = link.repos, []
        for repo in repos:
            name, _, revision = repo.partition("@")
            model, public = sharing.pulled(name, revision, token=False)
            if (held := visit.models.get(slot_of(model))) and not held.public:
                raise InputError("ui.link_would_replace", repo=name)
            sharing.bring(visit, name, model, public)
        if repos:
            _fill(page, visit, link.address)

    with page.panel("notice", Link, lambda visit, _: {"result": html.notes(visit, sharing.START_NOTES)}):
        page.result()
        page.result("status")
        page.change([browser.apply], pull)


def _linked(page: Page, tab: str) -> dict[str, Field]:
    """The tab's fields by their names in a link: their own, unless an earlier field has it."""
    found: dict[str, Field] = {}
    if not tab:  # the header's fields belong to no tab
        return found
    for each in (each for panel in page.panels if panel.tab == tab for each in panel.fields.values() if each.is_linked):
        found[each.id if each.name in found else each.name] = each
    return found


def _link(page: Page, tab: str, visit: Visit, link: Link) -> Drawing:
    if link.shared_tab != tab:
        return {}
    own = [visit.models[slot] for slot in SLOTS_OF_TAB[tab] if slot in visit.models]
    repos = [held.public for held in own if held.public]
    opened = ",".join(
        panel.name for panel in page.panels if panel.tab == tab and panel.name in visit.open and panel.kind is not Link
    )
    query: dict[str, object] = {"tab": tab, "lang": visit.language, "repo": repos}
    for name, each in _linked(page, tab).items():
        value = each.of(visit[each.kind])
        needs_model = isinstance(value, dict) or (value == MINE and isinstance(each.component, gr.Dropdown))
        if value != each.of(each.kind()) and (repos or not needs_model):
            query[name] = (
                ",".join(f"{cell:.3g}" for cell in value)
                if isinstance(value, list)
                else value
                if isinstance(value, str)
                else json.dumps(value)
            )
    # Outside the Hub's own frame, a visitor has only the anonymous quota and cannot open a private Space.
    home = (
        f"{SPACES}/{os.environ['SPACE_ID']}" if sharing.on_space() else link.address.partition("?")[0].partition("#")[0]
    )
    address = home + "?" + urlencode(query | {"open": opened}, True, safe=",")
    if len(address) > LONGEST_LINK:
        raise InputError("ui.link_too_long")
    notes = [Message("ui.link_copied"), *[Message("ui.link_without_model")] * (len(repos) < len(own))]
    box = Markup('<input class="v-link" readonly aria-label="{}" value="{}">').format(visit.say("ui.link"), address)
    return {"result": box + html.notes(visit, notes)}


def _query(address: str) -> dict[str, list[str]]:
    return parse_qs(address.partition("?")[2].partition("#")[0], keep_blank_values=True)


def _fill(page: Page, visit: Visit, address: str) -> None:
    query = _query(address)
    for name, each in _linked(page, query.get("tab", [""])[0]).items():
        for text in query.get(name, [])[:1]:
            default = each.of(each.kind())
            with suppress(ValueError, RecursionError):
                is_plain = isinstance(default, str) or not text
                each.set(
                    visit, text if is_plain else text.split(",") if isinstance(default, list) else json.loads(text)
                )


def arrive(page: Page, visit: Visit, address: str, on_show: list[str], languages: str) -> dict[Block, Properties]:
    """Open the tabs and sections that a link names or, after a reload, those that were open."""
    link, query = visit[Link], _query(address)
    if not link.address:
        visit[Settings].language = preferred_language(languages)
    # Signing in comes back to the bare address, and a reload to the same one.
    if not link.address or (address != link.address and query.keys() & {"tab", "repo", "lang"}):
        link.address, link.repos = address[: 2 * LONGEST_LINK], query.get("repo", [])[:2]
        visit[Settings].language = next((each for each in query.get("lang", []) if each in LANGUAGES), visit.language)
        for each in _linked(page, query.get("tab", [""])[0]).values():  # a link leaves out what has its default
            each.set(visit, each.of(each.kind()))
        _fill(page, visit, address)
        of_tab = [panel.name for panel in page.panels if panel.tab and [panel.tab] == query.get("tab")]
        named = [name for name in query.get("open", [""])[0].split(",") if name in of_tab]
        visit.open = (
            named or (["table-form"] if "record" in query and "table-form" in of_tab else of_tab[:1]) or on_show[:100]
        )
    updates: dict[Block, Properties] = {}
    for holder in (holder for panel in page.panels if panel.name in visit.open for holder in holders(panel.column)):
        if isinstance(holder, gr.Accordion):
            updates[holder] = {"open": True}
        elif isinstance(holder, gr.Tab) and holder.parent:
            updates[holder.parent] = {"selected": holder.id}
    return updates


def holders(part: Block) -> Iterator[Block]:
    """The tabs and sections that a part of the page is in."""
    while part.parent:
        part = part.parent
        if isinstance(part, gr.Accordion | gr.Tab | gr.Tabs):
            yield part


def preferred_language(header: str) -> str:
    """The first of ours that the browser lists; English for a browser that lists neither."""
    listed = [entry.strip()[:2].lower() for entry in header.split(",") if entry.strip()]
    return next((language for language in listed if language in LANGUAGES), "en" if listed else "es")
