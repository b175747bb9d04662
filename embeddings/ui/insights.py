"""What a table model has learnt and how well, shown alike for Adult and for a visitor's table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gradio as gr

from embeddings import maps, plots
from embeddings.errors import InputError
from embeddings.messages import listed
from embeddings.ui import html, order, uploads
from embeddings.ui.page import Page, follow
from embeddings.ui.visit import Job, Visit

ModelOf = Callable[[Visit], Any]
Readable = Callable[[Visit, str], str]
# Given the events that should show a section, wires them.
Show = Callable[[Sequence[Any]], Any]
MOST_FIELDS, MOST_LISTED = 6, 12


def pushes(visit: Visit, by_field: Mapping[str, float], *, in_points: bool) -> str:
    top = list(by_field.items())[:MOST_FIELDS]
    if not top:
        return ""
    rows = [
        (name, push, f"{100 * push:+.1f}" if in_points else ("+" if push > 0 else "") + html.number(push))
        for name, push in top
    ]
    return html.join(
        html.heading(visit.say("insights.pushes_points" if in_points else "insights.pushes")),
        html.bars(rows, scale=abs(top[0][1]), signed=True),
    )


def category_map(page: Page, name: str, model_of: ModelOf, readable: Readable, **columns: Any) -> Show:
    """Neighbours, clusters, a map and an export for one categorical column."""
    page.text("insights.map_intro", "v-hint")
    with gr.Row():
        column = page.field(gr.Dropdown, "insights.column", elem_id=f"{name}-column", **columns)
        value = page.field(gr.Textbox, "insights.value", elem_id=f"{name}-value")
    with gr.Row():
        with gr.Column():
            plot = page.plot(f"{name}-categories")
        with gr.Column():
            result = page.result(f"{name}-clusters")
    format, export_button, exported = uploads.export_controls(page, name)
    written = page.result(f"{name}-written")

    def chosen(visit: Visit, column: str | None) -> tuple[str, Any]:
        model = model_of(visit)
        if not model.vectors_:
            raise InputError("tables.no_vectors")
        column = (
            column
            if column in model.vectors_
            else max(model.vectors_, key=lambda each: min(len(model.vectors_[each]), 60))
        )
        return column or "", model.vectors_[column]

    def show(visit: Visit, job: Job, sent: str | None, value: str | None) -> tuple[Any, ...]:
        column, vectors = chosen(visit, sent)
        flat = maps.project(vectors, "tsne")
        names = [readable(visit, label) for label in flat.labels]
        numbers = maps.clusters(vectors.take(flat.rows))
        typed = {label.casefold(): original for label, original in zip(names, flat.labels, strict=True)}
        asked = (
            [typed.get(value.strip().casefold(), value)] if value and value.strip() else vectors.labels[:MOST_LISTED]
        )
        near = [
            (
                readable(visit, vectors.labels[vectors.row(label)]),
                ", ".join(f"{readable(visit, match.label)} ({match.score:.2f})" for match in matches),
            )
            for label, matches in zip(asked, vectors.nearest_many(asked, 8 if len(asked) == 1 else 2), strict=True)
        ]
        clusters = [
            (number + 1, listed([label for label, own in zip(names, numbers, strict=True) if own == number]))
            for number in range(numbers.max() + 1)
        ]
        said = html.join(
            html.table([visit.say("insights.category"), visit.say("insights.neighbours")], near),
            html.table([visit.say("insights.cluster"), visit.say("insights.categories")], clusters),
            html.hint(visit.say("insights.map_shows", shown=len(flat.rows), total=flat.total)),
        )
        choices: dict[str, Any] = {} if columns["choices"] else {"choices": list(model_of(visit).vectors_)}
        return (
            said,
            plots.points(flat.points, names, labels=dict(enumerate(names)), colours=numbers.tolist()),
            gr.update(**choices, **_corrected(sent, column)),
        )

    page.on_long(
        [export_button.click],
        lambda visit, job, column, format: uploads.export(visit, chosen(visit, column)[1], format),
        [column, format],
        [written, exported],
        queue="slow",
    )
    cleared = follow(order.set_at_once([column.input], {value: ""}))
    return lambda triggers: page.on_long(
        [*triggers, *cleared, value.submit], show, [column, value], [result, plot, column], queue="slow"
    )


def quality(page: Page, name: str, model_of: ModelOf, readable: Readable) -> Show:
    """Held-out scores, column importance, calibration or residuals, and scores by group."""
    with gr.Row():
        with gr.Column():
            result = page.result(f"{name}-importance")
        with gr.Column():
            plot = page.plot(f"{name}-calibration")
    column = page.field(gr.Dropdown, "insights.by_group", choices=[], elem_id=f"{name}-group-column")
    groups = page.result(f"{name}-groups")

    def show(visit: Visit, sent: str | None) -> tuple[Any, ...]:
        from embeddings.tables import summary

        model = model_of(visit)
        study = model.study_
        if not study:
            raise InputError("insights.not_studied")
        top = list(study["importance"].items())[:MOST_LISTED]
        rows = [(readable(visit, each), growth, f"{growth:+.1%}") for each, growth in top]
        said = html.join(
            html.notes(visit, summary(model)[:1]),
            html.heading(visit.say("insights.importance")),
            html.bars(rows, scale=top[0][1] if top else 1),
        )
        column = (
            sent
            if sent in study["groups"]
            else next((each for each in ("sex", *study["groups"]) if each in study["groups"]), None)
        )
        found = study["groups"].get(column) or [{}]
        cells = [
            [readable(visit, value) if key == "group" else value for key, value in group.items()] for group in found
        ]
        table = html.table([visit.say(f"insights.{key}") for key in found[0]], cells) if found[0] else ""
        return (
            said,
            _calibration(visit, study["calibration"]),
            gr.update(choices=[(readable(visit, each), each) for each in study["groups"]], **_corrected(sent, column)),
            table,
        )

    return lambda triggers: page.on([*triggers, column.input], show, [column], [result, plot, column, groups])


def _corrected(sent: str | None, used: str | None) -> dict[str, Any]:
    """Sending a dropdown its own value back would undo a choice made while the answer was on its way."""
    return {} if used == sent else {"value": used}


def _calibration(visit: Visit, bins: list[dict[str, float]]) -> Any:
    said, perfect = [each["predicted"] for each in bins], visit.say("insights.perfect")
    series: dict[str, tuple[list[float], list[float]]]
    if "low" not in bins[0]:
        series = {
            visit.say("insights.actual"): (said, [each["actual"] for each in bins]),
            perfect: ([0, 1], [0, 1]),
        }
        return plots.lines(series, x=visit.say("insights.said"), y=visit.say("insights.happened"), guide=perfect)
    series = {visit.say("insights.mean_error"): (said, [each["actual"] - each["predicted"] for each in bins])}
    series |= {label: (said, [each[key] for each in bins]) for label, key in (("10 %", "low"), ("90 %", "high"))}
    return plots.lines(
        series | {perfect: (said, [0.0] * len(said))},
        x=visit.say("insights.predicted"),
        y=visit.say("insights.residual"),
        guide=perfect,
    )
