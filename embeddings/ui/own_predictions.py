"""Predictions from a visitor's table model: a form made from its columns, or a whole file."""

import uuid
from typing import Any

import gradio as gr

from embeddings import files
from embeddings.errors import InputError
from embeddings.ui import html, insights, uploads
from embeddings.ui.insights import Show
from embeddings.ui.page import Page, required, shown
from embeddings.ui.visit import OWNERS, Job, Visit

MOST_FIELDS, MOST_CHOICES = 80, 300


def _has_model(visit: Visit) -> bool:
    return "tables" in visit.models or "tables" in OWNERS


def model_of(visit: Visit) -> Any:
    if not _has_model(visit):
        raise InputError("own.train_first")
    return visit.own_or_owners("tables")


def starting_record(visit: Visit) -> dict[str, Any]:
    """The last record asked about, or else a typical one."""
    record = {}
    for column in model_of(visit).columns_:
        middle = column.typical[len(column.typical) // 2] if column.typical else None
        if column.levels:
            record[column.name] = column.levels.labels[0]
        elif middle is not None:
            record[column.name] = column.parser.show(middle)
        record[column.name] = visit.kept.get("record", {}).get(column.name, record.get(column.name, ""))
    return record


def predict(visit: Visit, record: dict[str, Any]) -> str:
    from embeddings.tables import explain, one_row, predict_rows

    model = model_of(visit)
    row = one_row(model, record)
    (answer,) = predict_rows(model, row)
    visit.kept["record"] = record
    pushes, chances = explain(model, row), answer.probabilities
    likeliest = sorted((chances or {}).items(), key=lambda item: -item[1])[:6]
    # With two classes the pushes are towards the second; the headline may be the first.
    sign = -1 if chances and len(chances) == 2 and likeliest[0][0] == next(iter(chances)) else 1
    return html.join(
        html.headline(
            str(answer.prediction) if chances else html.number(answer.prediction), model.target_name_, "same"
        ),
        html.notes(visit, [answer.note] if answer.note else []),
        html.bars((name, chance, html.chance(chance)) for name, chance in likeliest),
        insights.pushes(visit, {name: sign * push for name, push in pushes.items()}, in_points=bool(chances)),
    )


def form(page: Page) -> Show:
    # A new value makes Gradio draw the form again.
    drawn = gr.State("")
    with gr.Row():
        with gr.Column():

            @gr.render(inputs=[page.visit], triggers=[drawn.change], show_progress="hidden")
            def draw(visit: Visit) -> None:
                if not _has_model(visit):
                    return
                record = starting_record(visit)
                # Of a very wide table the form shows the columns that matter most; the rest stay typical.
                model = model_of(visit)
                wanted = list(model.study_.get("importance") or record)[:MOST_FIELDS]
                fields = {}
                with gr.Row(elem_classes="v-form", elem_id="own-form"):
                    for column in (column for column in model.columns_ if column.name in wanted):
                        shared: dict[str, Any] = {
                            "label": column.name,
                            "value": record[column.name],
                            "min_width": 170,
                            "interactive": True,
                        }
                        choices = column.levels.labels[:MOST_CHOICES] if column.levels else None
                        fields[column.name] = (
                            gr.Dropdown(choices, allow_custom_value=True, **shared) if choices else gr.Textbox(**shared)
                        )
                button = gr.Button(visit.say("own.predict"), variant="primary", elem_id="own-predict")
                page.on(
                    [button.click],
                    lambda visit, *values: predict(visit, record | dict(zip(fields, values, strict=True))),
                    list(fields.values()),
                    [result],
                )

        with gr.Column():
            result = page.result("own-prediction")

    def refresh(visit: Visit) -> tuple[str, Any]:
        if not _has_model(visit):
            return html.hint(visit.say("own.train_first")), gr.skip()
        try:
            answer = predict(visit, starting_record(visit))
        except InputError as error:  # from a link's record; the form is still needed, to correct it
            answer = html.error(visit.say(error.message))
        return answer, uuid.uuid4().hex

    return lambda triggers: page.on(triggers, refresh, [], [result, drawn], opening=True, lasting=True)


def predict_file(visit: Visit, job: Job, path: str | None, *options: str) -> tuple[str, Any]:
    from embeddings.tables import open_for, predict_rows, with_predictions

    model = model_of(visit)
    opened = open_for(model, required(path), **uploads.as_reading(options))
    predictions = predict_rows(model, opened)
    table = with_predictions(opened.cells, predictions, visit.language)
    written = visit.path("predictions.xlsx" if opened.dialect.sheet or str(path).endswith(".xls") else "predictions.csv")
    notes = opened.notes + files.write_table(table, written, like=opened)
    said = visit.say("own.predicted", rows=len(table), unseen=sum(row.note is not None for row in predictions))
    corner = table.iloc[:5, [0, *range(opened.cells.shape[1], table.shape[1])][:12]]
    return html.join(
        html.heading(said),
        html.notes(visit, notes),
        html.table(list(corner.columns), corner.to_numpy().tolist()),
    ), shown(written)


def batch(page: Page) -> list[Any]:
    """Returns what belongs to one model, to be emptied when another takes its place."""
    path = page.field(gr.File, "own.batch_upload", height=130, elem_id="own-batch")
    options = uploads.reading_options(page, "own-batch-reading")
    result, file = page.result("own-predicted"), page.download("own-predictions")
    page.on_long([path.upload, *uploads.changes(options)], predict_file, [path, *options], [result, file], queue="slow")
    return [path, result, file]
