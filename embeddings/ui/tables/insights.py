"""What a table model has learnt and how well, shown alike for Adult and for a visitor's table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import gradio as gr
import numpy as np

from embeddings import files, maps, markup, plots
from embeddings.errors import InputError
from embeddings.ui import html, saving
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State
from embeddings.ui.visit import Visit
from embeddings.vectors import Vectors

if TYPE_CHECKING:
    from embeddings.tables import TableModel
    from embeddings.tables.alike import Categories
    from embeddings.tables.report import Drawer

MOST_FIELDS, MOST_NEIGHBOURS = 6, 6


@dataclass
class Insights(State):
    column: str = ""
    value: str = ""
    format: str = "csv"
    group_column: str = ""
    layout: Derived[tuple[maps.Map, np.ndarray]] = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        if name == "column":
            self.value = ""


@dataclass(frozen=True)
class Subject:
    """A table: its models, the record on show, and how its names read in the visitor's language."""

    name: str
    kind: type[Insights]
    model: "Callable[[Visit], TableModel]"
    embedder: "Callable[[Visit], TableModel]"
    record: Callable[[Visit], Mapping[str, object]]
    readable: Callable[[Visit, str], str] = lambda visit, name: name

    def vectors(self, visit: Visit) -> "Categories":
        state, found = visit[self.kind], self.embedder(visit).vectors_
        if not found:
            raise InputError("tables.no_vectors")
        if state.column not in found:
            state.column, state.value = max(found, key=lambda name: min(found[name].compared, 60)), ""
        return found[state.column]

    def draw_map(self, visit: Visit, state: Insights) -> Drawing:
        vectors = self.vectors(visit)
        flat, clusters = state.layout.get(_lay_out, vectors)
        own = vectors.find(str(self.record(visit).get(state.column)))
        names = [self.readable(visit, label) for label in flat.labels]
        # The record's own label is placed first, so that it always finds room.
        labels = {position: names[position] for position in np.argsort(flat.rows != own, kind="stable").tolist()}
        symbols = ["star" if row == own else "circle" for row in flat.rows]
        said = visit.say("insights.map_intro") + " " + visit.say("insights.star") * (own in flat.rows)
        return {
            "column": {"choices": [(self.readable(visit, name), name) for name in self.embedder(visit).vectors_]},
            "result": markup.join(
                html.strips(visit, self.near_and_far(visit, vectors, own or 0), cosines=False), markup.hint(said)
            ),
            "map": plots.points(flat.points, names, labels=labels, colours=clusters.tolist(), symbols=symbols),
        }

    def near_and_far(self, visit: Visit, vectors: Vectors, row: int) -> list[tuple[str, np.ndarray]]:
        order = [match.row for match in vectors.nearest(vectors.labels[row], len(vectors))]
        return [
            (self.readable(visit, vectors.labels[each]), vectors.matrix[each])
            for each in dict.fromkeys([row, *order[:1], *order[-1:]])
        ]

    def drawer(self, visit: Visit, model: "TableModel") -> "Drawer":
        from embeddings.tables.report import Drawer

        return Drawer(model, visit.language, partial(self.readable, visit))

    def draw_clusters(self, visit: Visit, state: Insights) -> Drawing:
        vectors, drawer = self.vectors(visit), self.drawer(visit, self.embedder(visit))
        state.layout.get(_lay_out, vectors)
        typed = {self.readable(visit, label).casefold(): label for label in vectors.labels}
        row = vectors.row(typed.get(value.casefold(), value)) if (value := state.value.strip()) else 0
        rows = [
            (
                self.readable(visit, each.label),
                markup.number(each.difference * (100 if drawer.in_points else 1)),
                each.rows,
            )
            for each in vectors.neighbours(vectors.labels[row], MOST_NEIGHBOURS)
        ]
        result = markup.join(
            markup.heading(drawer.say("neighbours_of", label=self.readable(visit, vectors.labels[row]))),
            html.notes(visit, vectors.notes_on(vectors.labels[row])),
            markup.table([*map(drawer.say, ("category", "difference", "rows"))], rows),
            drawer.clusters(state.column),
        )
        return {"result": result}

    def download_clusters(self, visit: Visit, state: Insights, job: Job) -> Path:
        self.vectors(visit)
        job.notes += files.write_table(self.embedder(visit).clusters(state.column), path := job.path("clusters.xlsx"))
        return path

    def download_report(self, visit: Visit, state: Insights, job: Job) -> Path:
        from embeddings.tables import write_report

        with job.turn():
            write_report(self.model(visit), path := job.path("model.html"), visit.language)
        return path

    def draw_quality(self, visit: Visit, state: Insights) -> Drawing:
        from embeddings.tables import summary

        model = self.model(visit)
        if not (study := model.study_):
            raise InputError("insights.not_studied")
        if state.group_column not in study["groups"]:
            state.group_column = next((name for name in ("sex", *study["groups"]) if name in study["groups"]), "")
        drawer = self.drawer(visit, model)
        return {
            "result": html.notes(visit, summary(model)[:1]) + drawer.drivers() + drawer.classes(),
            "plot": _calibration(visit, study["calibration"]),
            "group_column": {"choices": [(self.readable(visit, name), name) for name in study["groups"]]},
            "groups": drawer.groups(state.group_column),
        }

    def build(self, page: Page) -> None:
        with page.panel(f"{self.name}-categories", self.kind, self.draw_map), gr.Row():
            with gr.Column():
                page.field(gr.Dropdown, "column", "insights.column", choices=[], is_linked=self.name == "income")
                page.result()
            with gr.Column():
                page.plot()
        name = f"{self.name}-clusters"
        with page.more("insights.clusters", name), page.panel(name, self.kind, self.draw_clusters):
            page.field(gr.Textbox, "value", "insights.value")
            page.result()
            page.change(
                [page.button("insights.download_clusters", elem_classes="v-snug").click], self.download_clusters
            )
            saving.export_controls(page, self.vectors)
        name = f"{self.name}-quality"
        with page.more("insights.quality", name), page.panel(name, self.kind, self.draw_quality):
            with gr.Row():
                with gr.Column():
                    page.result()
                with gr.Column():
                    page.plot("plot")
            page.field(gr.Dropdown, "group_column", "insights.by_group", choices=[], is_linked=self.name == "income")
            page.result("groups")
        with page.panel(f"{self.name}-report", self.kind):
            page.change([page.button("insights.download_report", elem_classes="v-snug").click], self.download_report)
            page.result("status")


@lru_cache(16)  # every visitor sees the bundled model's
def _lay_out(vectors: Vectors) -> tuple[maps.Map, np.ndarray]:
    flat = maps.project(vectors, "tsne")
    return flat, vectors.clusters_of(flat.rows)


def pushes(visit: Visit, by_field: Mapping[str, float], *, in_points: bool) -> str:
    top = list(by_field.items())[:MOST_FIELDS]
    if not top:
        return ""
    rows = [
        (name, push, f"{100 * push:+.1f}" if in_points else "+" * (push > 0) + markup.number(push))
        for name, push in top
    ]
    heading = markup.heading(visit.say("insights.pushes_points" if in_points else "insights.pushes"))
    return heading + markup.bars(rows, scale=abs(top[0][1]), signed=True)


def _calibration(visit: Visit, bins: list[dict[str, float]]) -> object:
    said, perfect = [each["predicted"] for each in bins], visit.say("insights.perfect")
    series: dict[str, tuple[list[float], list[float]]]
    if "low" not in bins[0]:
        series = {visit.say("insights.actual"): (said, [each["actual"] for each in bins]), perfect: ([0, 1], [0, 1])}
        return plots.lines(series, x=visit.say("insights.said"), y=visit.say("insights.happened"), guide=perfect)
    series = {visit.say("insights.mean_error"): (said, [each["actual"] - each["predicted"] for each in bins])}
    series |= {label: (said, [each[key] for each in bins]) for label, key in (("10 %", "low"), ("90 %", "high"))}
    series[perfect] = said, [0.0] * len(said)
    return plots.lines(series, x=visit.say("insights.predicted"), y=visit.say("insights.residual"), guide=perfect)
