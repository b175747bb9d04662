"""What can be done with encoded comments: search, group, find duplicates, read tones, suggest categories."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import gradio as gr

from embeddings import files, maps, markup, plots
from embeddings.errors import InputError
from embeddings.paths import EXAMPLES
from embeddings.plots.interactive import shortened
from embeddings.ui import html
from embeddings.ui.complaints import file, report, topics
from embeddings.ui.complaints.file import Comments, Encoded, required, working
from embeddings.ui.jobs import Job
from embeddings.ui.page import Handler, Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State
from embeddings.ui.visit import TEXTS, TOPICS, Visit

if TYPE_CHECKING:
    from embeddings.texts.index import Group, Hit
    from embeddings.texts.suggestions import Suggestions
    from embeddings.texts.tones import Tone

MOST_SHOWN = 15


@dataclass(frozen=True)
class Grouping:
    groups: "list[Group]"
    flat: maps.Map
    numbers: list[int]  # of each point's group


@dataclass
class Tools(State):
    query: str = "pedido con retraso"
    count: int = 0
    category: str = ""
    hits: "Derived[list[Hit]]" = field(default_factory=Derived)
    grouping: Derived[Grouping] = field(default_factory=Derived)
    duplicates: Derived[list[list[int]]] = field(default_factory=Derived)
    tones: "Derived[list[Tone]]" = field(default_factory=Derived)
    suggestions: "Derived[Suggestions]" = field(default_factory=Derived)


def _header(visit: Visit, *names: str) -> list[str]:
    return [visit.say(f"complaints_tab.{name}") for name in names]


def _quoted(texts: list[str]) -> str:
    return markup.join(*(markup.tag("div", f"“{shortened(text, 200)}”") for text in texts))


def draw_search(visit: Visit, tools: Tools) -> Drawing:
    index = required(visit).index
    hits = tools.hits.get(type(index).search, index, tools.query)
    rows = [
        (hit.label, f"{hit.score:.2f}", f"{hit.percentile:.1f}", int(index.source_.sheet_rows[hit.row])) for hit in hits
    ]
    table = markup.table(_header(visit, "comment", "likeness", "percentile", "row"), rows)
    return {"result": table + markup.hint(visit.say("complaints_tab.percentile_means"))}


def group(visit: Visit, tools: Tools, job: Job) -> None:
    index, count = required(visit).index, int(tools.count)
    with job.turn():
        groups = index.group(count or None)
        sample, numbers = index.sample_of(groups, maps.MOST_POINTS["tsne"])
        flat = maps.project(sample, "tsne", most=len(sample))
    tools.grouping.keep(Grouping(groups, flat, numbers), index, count)


def draw_groups(visit: Visit, tools: Tools) -> Drawing:
    index = required(visit).index
    if not (found := tools.grouping.of(index, tools.count)):
        return {}
    rows = [(markup.tag("strong", each.name), len(each.rows), _quoted(each.examples[:2])) for each in found.groups]
    # Each group is named at its most typical comment, which the sample lists first.
    labels = {found.numbers.index(number): each.name.split(",")[0] for number, each in enumerate(found.groups)}
    said = markup.hint(visit.say("complaints_tab.map_shows", shown=len(found.numbers), total=len(index.rows_)))
    return {
        "result": markup.table(_header(visit, "group", "size", "typical"), rows) + said,
        "map": plots.points(found.flat.points, found.flat.labels, labels=labels, colours=found.numbers),
    }


def find_duplicates(visit: Visit, tools: Tools, job: Job) -> None:
    index = required(visit).index
    with job.turn():
        tools.duplicates.keep(index.duplicates(report=job.report), index)


def draw_duplicates(visit: Visit, tools: Tools) -> Drawing:
    index = required(visit).index
    if (sets := tools.duplicates.of(index)) is None:
        return {}
    texts = index.vectors_.labels
    rows = [(len(each), _quoted(list(dict.fromkeys(texts[row] for row in each))[:3])) for each in sets[:MOST_SHOWN]]
    said = markup.heading(visit.say("complaints_tab.duplicates_found", sets=len(sets), rows=sum(map(len, sets))))
    return {"result": markup.join(said, markup.table(_header(visit, "size", "comment"), rows) if rows else None)}


def read_tones(visit: Visit, tools: Tools, job: Job) -> None:
    index = required(visit).index
    with job.turn():
        tools.tones.keep(index.tones(report=job.report), index)


def draw_tones(visit: Visit, tools: Tools) -> Drawing:
    index = required(visit).index
    if not (found := tools.tones.of(index)):
        return {}
    counts = Counter(found[row].tone for row in index.rows_)
    shares = ((tone, counts[tone] / len(index.rows_)) for tone in ("negative", "neutral", "positive"))
    ranked = sorted(index.rows_.tolist(), key=lambda row: found[row].tone_score)
    ends = dict.fromkeys(ranked[:5] + ranked[-5:])
    rows = [
        (index.vectors_.labels[row], f"{found[row].tone_score:+.2f}", int(index.source_.sheet_rows[row]))
        for row in ends
    ]
    bars = markup.bars((visit.say(f"texts.{tone}"), share, f"{counts[tone]} · {share:.0%}") for tone, share in shares)
    heading = markup.heading(visit.say("complaints_tab.most_negative"))
    return {"result": bars + heading + markup.table(_header(visit, "comment", "tone", "row"), rows)}


def _settle_category(encoded: Encoded, tools: Tools) -> str:
    if tools.category not in _other_columns(encoded):
        tools.category = next(reversed(_other_columns(encoded)), "")
    return tools.category


def _other_columns(encoded: Encoded) -> list[str]:
    return list(encoded.index.source_.others)


def suggest(visit: Visit, tools: Tools, job: Job) -> None:
    found = required(visit)
    category = _settle_category(found, tools)
    if not category:
        raise InputError("complaints_tab.choose_category")
    with job.turn():
        tools.suggestions.keep(
            found.index.suggest(found.index.source_.others[category], report=job.report), found.index, category
        )


def draw_suggestions(visit: Visit, tools: Tools) -> Drawing:
    encoded = required(visit)
    choices = _other_columns(encoded)
    if not (found := tools.suggestions.of(encoded.index, _settle_category(encoded, tools))):
        return {"category": {"choices": choices}}
    rows = [
        (text, category, markup.chance(chance, 0))
        for text, category, chance in zip(
            encoded.index.vectors_.labels, found.categories, found.confidence, strict=True
        )
        if category
    ]
    table = markup.table(_header(visit, "comment", "suggested", "sure"), rows[:MOST_SHOWN]) if rows else None
    return {"category": {"choices": choices}, "result": markup.join(html.notes(visit, [found.note]), table)}


def download(suffix: str, visit: Visit, tools: Tools, job: Job) -> Path:
    """With the results that are on show, and always with groups."""
    found = required(visit)
    index, opened = found.index, found.opened
    if not tools.grouping.of(index, tools.count):
        group(visit, tools, job)
    grouping = tools.grouping.of(index, tools.count)
    table = index.with_results(
        opened.cells if opened else None,
        groups=grouping.groups if grouping else (),
        duplicates=tools.duplicates.of(index) or (),
        suggestions=tools.suggestions.of(index, tools.category),
        tones=tools.tones.of(index) or (),
    )
    job.notes += files.write_table(table, path := job.path(f"comments.{suffix}"), like=opened)
    return path


def _start(page: Page, label: str, handler: Handler) -> None:
    page.change([page.button(label).click], handler)
    page.result("status")
    page.result()


def example(visit: Visit, comments: Comments, job: Job) -> None:
    """All the way to a report, unless that would replace a model of the visitor's."""
    comments.replace_file([EXAMPLES / "comentarios.csv"])
    if not {TEXTS.name, TOPICS.name} & visit.models.keys():
        comments.encoder, reporting = "fast", visit[topics.Reporting]
        reporting.way, reporting.names, reporting.by = (
            "named",
            (EXAMPLES / "temas.txt").read_text("utf-8"),
            ["sucursal"],
        )
        file.encode(visit, comments, job)
        topics.make(visit, reporting, job)


def my_data(page: Page) -> None:
    file.build(page, example)
    with page.panel("tools", Tools, when=working):
        with gr.Tabs(overflow_behavior="wrap"):
            with page.view("complaints_tab.report"):
                report.build(page)
            with page.view("complaints_tab.search"), page.panel("search", Tools, draw_search):
                page.field(gr.Textbox, "query", "complaints_tab.query", submit_btn=True)
                page.result()
            with page.view("complaints_tab.groups"), page.panel("groups", Tools, draw_groups):
                page.field(gr.Slider, "count", "complaints_tab.group_count", minimum=0, maximum=60, step=1)
                _start(page, "complaints_tab.do_group", group)
                page.plot()
            with page.view("complaints_tab.duplicates"), page.panel("duplicates", Tools, draw_duplicates):
                _start(page, "complaints_tab.do_duplicates", find_duplicates)
            with page.view("complaints_tab.tone"), page.panel("tones", Tools, draw_tones):
                _start(page, "complaints_tab.do_tone", read_tones)
            with page.view("complaints_tab.categories"), page.panel("suggestions", Tools, draw_suggestions):
                page.field(gr.Dropdown, "category", "complaints_tab.category", choices=[])
                _start(page, "complaints_tab.do_suggest", suggest)
        # The report has downloads of its own.
        with page.panel("rows", Tools, when=lambda visit: "report-way" not in visit.open):
            page.text("complaints_tab.downloaded")
            with gr.Row():
                for suffix in ("xlsx", "csv"):
                    page.change([page.button(f"complaints_tab.download_{suffix}").click], partial(download, suffix))
            page.result("status")
