"""What a table model has learnt and how well, shown alike for Adult and for a visitor's table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

import gradio as gr
import numpy as np

from embeddings import maps, markup, plots
from embeddings.errors import InputError
from embeddings.messages import listed
from embeddings.ui import html, saving
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State
from embeddings.ui.visit import Visit
from embeddings.vectors import Vectors

if TYPE_CHECKING:
    from embeddings.tables import TableModel

MOST_FIELDS, MOST_LISTED = 6, 12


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

    def vectors(self, visit: Visit) -> Vectors:
        state, found = visit[self.kind], self.embedder(visit).vectors_
        if not found:
            raise InputError("tables.no_vectors")
        if state.column not in found:
            state.column, state.value = max(found, key=lambda name: min(len(found[name]), 60)), ""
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
            "result": markup.join(html.strips(visit, self.near_and_far(visit, vectors, own or 0)), markup.hint(said)),
            "map": plots.points(flat.points, names, labels=labels, colours=clusters.tolist(), symbols=symbols),
        }

    def near_and_far(self, visit: Visit, vectors: Vectors, row: int) -> list[tuple[str, np.ndarray]]:
        order = [each for each in np.argsort(-vectors.units @ vectors.units[row]).tolist() if each != row]
        return [
            (self.readable(visit, vectors.labels[each]), vectors.matrix[each])
            for each in dict.fromkeys([row, *order[:1], *order[-1:]])
        ]

    def draw_clusters(self, visit: Visit, state: Insights) -> Drawing:
        vectors = self.vectors(visit)
        flat, numbers = state.layout.get(_lay_out, vectors)
        names = [self.readable(visit, label) for label in flat.labels]
        typed = {name.casefold(): label for name, label in zip(names, flat.labels, strict=True)}
        value = state.value.strip()
        asked = [typed.get(value.casefold(), value)] if value else vectors.labels[:MOST_LISTED]
        near = [
            (
                self.readable(visit, vectors.labels[vectors.row(label)]),
                ", ".join(f"{self.readable(visit, match.label)} ({match.score:.2f})" for match in matches),
            )
            for label, matches in zip(asked, vectors.nearest_many(asked, 8 if value else 2), strict=True)
        ]
        clusters = [
            (number + 1, listed(np.array(names)[numbers == number].tolist())) for number in range(numbers.max() + 1)
        ]
        result = markup.join(
            markup.table([visit.say("insights.category"), visit.say("insights.neighbours")], near),
            markup.table([visit.say("insights.cluster"), visit.say("insights.categories")], clusters),
            markup.hint(visit.say("insights.map_shows", shown=len(flat.rows), total=flat.total)),
        )
        return {"result": result}

    def draw_quality(self, visit: Visit, state: Insights) -> Drawing:
        from embeddings.tables import summary

        model = self.model(visit)
        if not (study := model.study_):
            raise InputError("insights.not_studied")
        top = [(self.readable(visit, name), growth, f"{growth:+.1%}") for name, growth in study["importance"].items()]
        if state.group_column not in study["groups"]:
            state.group_column = next((name for name in ("sex", *study["groups"]) if name in study["groups"]), "")
        groups = study["groups"].get(state.group_column) or []
        cells = [
            [self.readable(visit, value) if key == "group" else value for key, value in each.items()] for each in groups
        ]
        return {
            "result": markup.join(
                html.notes(visit, summary(model)[:1]),
                markup.heading(visit.say("insights.importance")),
                markup.bars(top[:MOST_LISTED], scale=top[0][1] if top else 1),
            ),
            "plot": _calibration(visit, study["calibration"]),
            "group_column": {"choices": [(self.readable(visit, name), name) for name in study["groups"]]},
            "groups": groups and markup.table([visit.say(f"insights.{key}") for key in groups[0]], cells),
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


@lru_cache(16)  # every visitor sees the bundled model's
def _lay_out(vectors: Vectors) -> tuple[maps.Map, np.ndarray]:
    flat = maps.project(vectors, "tsne")
    return flat, maps.clusters(vectors.take(flat.rows))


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
