"""Predictions from a visitor's table model: a form made from its columns, or a whole file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings import files, markup
from embeddings.keeping.model import Model
from embeddings.ui import html, uploads
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State, Upload
from embeddings.ui.tables import insights, training
from embeddings.ui.visit import TABLES, Visit

if TYPE_CHECKING:
    from embeddings.tables import TableModel
    from embeddings.tables.prediction import Prediction

MOST_FIELDS, MOST_CHOICES = 80, 300


@dataclass
class Form(State):
    record: dict[str, str] = field(default_factory=dict)  # what the visitor has typed

    def on_model(self, slot: str, model: Model) -> None:
        if slot == TABLES.name:
            self.record = {}


@dataclass
class Batch(uploads.WithFile):
    predicted: "Derived[tuple[files.Reading, list[Prediction]]]" = field(default_factory=Derived)


@dataclass
class OwnInsights(insights.Insights):
    pass


def _model(visit: Visit) -> "TableModel":
    return visit.model(TABLES)


def _record(visit: Visit) -> dict[str, str]:
    """What was typed, and a typical value for the rest."""
    typed, record = visit[Form].record, {}
    for column in _model(visit).columns_:
        typical = column.parser.show(column.typical[len(column.typical) // 2]) if column.typical else ""
        record[column.name] = typed.get(column.name, column.levels.labels[0] if column.levels else typical)
    return record


def draw_form(visit: Visit, _: Form) -> Drawing:
    model, record = _model(visit), _record(visit)
    # Of a very wide table the form shows the columns that matter most; the rest stay typical.
    wanted = list(model.study_.get("importance") or record)[:MOST_FIELDS]
    entries = (
        html.entry(
            "table-form-record",
            column.name,
            record[column.name],
            column.levels.labels[:MOST_CHOICES] if column.levels else (),
        )
        for column in model.columns_
        if column.name in wanted
    )
    return {"result": markup.tag("div", markup.join(*entries), "v-entries")}


def draw_prediction(visit: Visit, _: Form) -> Drawing:
    from embeddings.tables import explain, one_row, predict_rows

    model = _model(visit)
    row = one_row(model, _record(visit))
    (answer,) = predict_rows(model, row)
    pushes, chances = explain(model, row), answer.probabilities
    likeliest = sorted((chances or {}).items(), key=lambda item: -item[1])[:6]
    # With two classes the pushes are towards the second; the headline may be the first.
    sign = -1 if chances and len(chances) == 2 and likeliest[0][0] == next(iter(chances)) else 1
    detail = model.target_name_
    if answer.range:
        low, high = map(markup.number, answer.range)
        detail = visit.say("insights.range", target=detail, low=low, high=high)
    result = markup.join(
        markup.headline(str(answer.prediction) if chances else markup.number(answer.prediction), detail, "same"),
        html.notes(visit, [answer.note] if answer.note else []),
        markup.bars((name, chance, markup.chance(chance)) for name, chance in likeliest),
        insights.pushes(visit, {name: sign * push for name, push in pushes.items()}, in_points=bool(chances)),
    )
    return {"result": result}


def _predict(model: "TableModel", upload: Upload, options: dict[str, Any]) -> "tuple[files.Reading, list[Prediction]]":
    from embeddings.tables import open_for, predict_rows

    opened = open_for(model, upload.path, **options)
    return opened, predict_rows(model, opened)


def draw_batch(visit: Visit, batch: Batch) -> Drawing:
    from embeddings.tables import with_predictions

    opened, predictions = batch.predicted.get(_predict, _model(visit), batch.required(), batch.options)
    first = with_predictions(opened.cells[:5], predictions[:5], visit.language)
    corner = first.iloc[:, [0, *range(opened.cells.shape[1], first.shape[1])][:12]]
    noted = sum(row.note is not None for row in predictions)
    result = markup.join(
        markup.heading(visit.say("tables_tab.predicted", rows=len(predictions), unseen=noted)),
        markup.hint(" ".join(map(visit.say, opened.notes))),
        markup.table(list(corner.columns), corner.to_numpy().tolist()),
    )
    return {"result": result}


def download(visit: Visit, batch: Batch, job: Job) -> Path:
    from embeddings.tables import with_predictions

    upload = batch.required()
    opened, predictions = batch.predicted.get(_predict, _model(visit), upload, batch.options, patience=None)
    path = job.path("predictions.xlsx" if opened.dialect.sheet or upload.path.suffix == ".xls" else "predictions.csv")
    job.notes += files.write_table(with_predictions(opened.cells, predictions, visit.language), path, like=opened)
    return path


def my_data(page: Page) -> None:
    training.build(page)
    with page.panel("predictions", Form, when=lambda visit: visit.find(TABLES)), gr.Tabs(overflow_behavior="wrap"):
        with page.view("tables_tab.one"):
            with gr.Row():
                with gr.Column(), page.panel("table-form", Form, draw_form):
                    page.setting("record", is_linked=True)
                    page.result()
                    page.ask([page.button("tables_tab.predict", primary=True).click])
                with gr.Column(), page.panel("prediction", Form, draw_prediction):
                    page.result()
            insights.Subject("table", OwnInsights, _model, _model, _record).build(page)
        with page.view("tables_tab.many"):
            uploads.file_panel(page, "batch", Batch, "tables_tab.batch_upload")
            with page.panel("batch-read", Batch, draw_batch, when=lambda visit: visit[Batch].upload):
                page.result()
                uploads.reading_options(page, "batch-read")
                page.change([page.button("tables_tab.download", primary=True).click], download)
                page.result("status")
