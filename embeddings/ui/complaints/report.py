"""A report on the page: its summary, the comments behind each number, and the rows worth checking."""

from functools import partial
from typing import TYPE_CHECKING

import gradio as gr
import numpy as np
from markupsafe import Markup

from embeddings import markup
from embeddings.ui import html, saving
from embeddings.ui.complaints import topics
from embeddings.ui.complaints.topics import NONE, Reporting, current, history
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.visit import TOPICS, Visit

if TYPE_CHECKING:
    from embeddings.texts.reports.drawing import Drawer

COMMENTS = "report-comments"
FILTERS, FIXES = f"{COMMENTS}-filters", f"{COMMENTS}-fixes"
PAGE_ROWS, MOST_PAGES, CHECKED_ROWS = 15, 20, 8


def _drawer(visit: Visit) -> "Drawer":
    from embeddings.texts.reports.drawing import Drawer

    return Drawer(
        current(visit), visit.language, lambda label, chosen: html.sets(label, {FILTERS: chosen}, shows=COMMENTS)
    )


def draw_summary(visit: Visit, state: Reporting) -> Drawing:
    return {"result": _drawer(visit).summary()}


def _topic_choice(drawer: "Drawer", row: int) -> Markup:
    choices = dict(zip([*drawer.report.names, NONE], drawer.names, strict=True))
    return html.choice(FIXES, str(row), drawer.report.sorting.topics[row] or NONE, choices, drawer.say("topic"))


def _comment(drawer: "Drawer", row: int) -> Markup:
    """With its row, tone, period and other columns underneath."""
    report, about = drawer.report, [f"{drawer.say('row')} {drawer.report.index.source_.sheet_rows[row]}"]
    for name, (_, options) in list(drawer.filters.items())[1:]:
        about += [options[f"{code}-{code}"]] if (code := report.codes[name][row]) >= 0 else []
    return markup.tag("div", report.index.vectors_.labels[row][:1500]) + markup.tag(
        "div", " · ".join(about), "v-quoted"
    )


def draw_comments(visit: Visit, state: Reporting) -> Drawing:
    drawer = _drawer(visit)
    chosen = {
        name: option
        for name, (_, options) in drawer.filters.items()
        if (option := state.filters.get(name, "")) in options
    }
    selects = (
        markup.labelled(label, html.choice(FILTERS, name, chosen.get(name, ""), options, label))
        for name, (label, options) in drawer.filters.items()
    )
    ranges = {name: option.split("-") for name, option in chosen.items() if option}
    rows = drawer.report.select({name: (int(low), int(high)) for name, (low, high) in ranges.items()})
    shown = rows[: PAGE_ROWS * (1 + min(max(state.shown, 0), MOST_PAGES))].tolist()
    counts = np.bincount(drawer.report.codes["topic"][rows], minlength=1)
    largest = [code for code in np.argsort(-counts, kind="stable")[:5] if counts[code] and "topic" not in ranges]
    more = html.sets(drawer.say("more"), {f"{COMMENTS}-shown": state.shown + 1}, "v-chip")
    lines = [(_comment(drawer, row), _topic_choice(drawer, row)) for row in shown]
    return {
        "result": markup.join(
            markup.heading(
                visit.say("complaints_tab.comments_chosen", count=len(rows), total=len(drawer.report.tones))
            ),
            markup.tag("div", markup.join(*selects), "v-entries"),
            markup.bars((drawer.names[code], counts[code] / len(rows), f"{counts[code]}") for code in largest)
            if ranges
            else None,
            markup.table([drawer.say("comment"), drawer.say("topic")], lines),
            more if len(shown) < len(rows) and state.shown < MOST_PAGES else None,
        )
    }


def draw_checks(visit: Visit, state: Reporting) -> Drawing:
    drawer, lines = _drawer(visit), []
    report, earlier = drawer.report, history(visit)[-2:][0]
    for row, second in report.sorting.doubtful(CHECKED_ROWS):
        likely = dict.fromkeys([report.sorting.topics[row], second])
        buttons = (html.sets(name or drawer.say("none"), {FIXES: {row: name or NONE}}, "v-chip") for name in likely)
        lines.append((_comment(drawer, row) + markup.join(*buttons), _topic_choice(drawer, row)))
    moved = int((report.sorting.topics != earlier.sorting.topics).sum())
    said = visit.say("complaints_tab.moved", rows=moved) if earlier is not report else ""
    return {
        "result": markup.join(
            markup.heading(visit.say("complaints_tab.worth_checking")),
            markup.hint(visit.say("complaints_tab.how_to_check") + " " + said),
            markup.table([drawer.say("comment"), drawer.say("topic")], lines),
        )
    }


def build(page: Page) -> None:
    topics.making(page)
    with page.panel("report", Reporting, when=history):
        with gr.Row():
            for suffix in ("html", "xlsx"):
                button = page.button(f"complaints_tab.report_{suffix}")
                page.change([button.click], partial(topics.download, suffix))
        page.result("status")
        with gr.Tabs(overflow_behavior="wrap"):
            with page.view("report.summary"):
                with page.panel("report-summary", Reporting, draw_summary, when=history):
                    page.result()
                with page.panel(COMMENTS, Reporting, draw_comments, when=history):
                    page.setting("filters", "shown", "fixes")
                    page.result()
            with page.view("complaints_tab.improve"):
                topics.editing(page)
                with page.panel("report-check", Reporting, draw_checks, when=history):
                    page.result()
    saving.model_panel(page, TOPICS.name)
