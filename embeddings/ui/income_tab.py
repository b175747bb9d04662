"""The Income tab: one record of the Adult census."""

from typing import Any

import gradio as gr

from embeddings import loading, plots, presets, storage
from embeddings.device import part_of
from embeddings.messages import Message, catalogue
from embeddings.paths import MODELS
from embeddings.ui import html, insights, links, own_table
from embeddings.ui.page import Page, follow
from embeddings.ui.visit import OWNERS, Job, Visit

UNKNOWN = "?"
FIELDS = (
    "age",
    "education-num",
    "occupation",
    "workclass",
    "hours-per-week",
    "marital-status",
    "relationship",
    "sex",
    "race",
    "native-country",
    "capital-gain",
    "capital-loss",
)
EXAMPLES = {
    "income.example_manager": (
        45,
        "13",
        "Exec-managerial",
        "Private",
        50,
        "Married-civ-spouse",
        "Wife",
        "Female",
        "White",
        "United-States",
        0,
        0,
    ),
    "income.example_student": (
        20,
        "10",
        "Other-service",
        "Private",
        20,
        "Never-married",
        "Own-child",
        "Male",
        "Black",
        "United-States",
        0,
        0,
    ),
    "income.example_shop": (
        52,
        "9",
        "Sales",
        "Self-emp-not-inc",
        60,
        "Married-civ-spouse",
        "Husband",
        "Male",
        "White",
        "Peru",
        0,
        0,
    ),
    "income.example_unknown": (None, *[UNKNOWN] * 3, None, *[UNKNOWN] * 5, None, None),
}
CLASSIC = {
    "classic_network": "tables.network",
    "classic_one_hot": "tables.one_hot",
    "classic": "tables.embeddings",
}


def _model(visit: Visit, name: str = "adult") -> Any:
    own = (OWNERS | visit.models).get("income") if name == "adult" else visit.kept.get("income", {}).get(name)
    return own or loading.bundled("tables", name)


def _readable(visit: Visit, name: str) -> str:
    return visit.say(f"adult.{name}") if name in catalogue("adult") else name


def predict(visit: Visit, *values: Any) -> str:
    from embeddings.tables import adult, explain, one_row

    record = adult.checked(
        {name: None if value == UNKNOWN else value for name, value in zip(FIELDS, values, strict=True)}
    )
    model = _model(visit)
    row = one_row(model, record)
    chance = model.predict_proba(row)[0, 1]
    others = []
    for name, key in CLASSIC.items():
        classic = _model(visit, name)
        others.append(
            (
                visit.say(key),
                html.tag("strong", html.chance(classic.predict_proba(row)[0, 1])),
                f"{classic.study_['scores']['accuracy']:.2%}",
            )
        )
    pushes = {_readable(visit, name): push for name, push in explain(model, row).items() if record[name] is not None}
    return html.join(
        html.headline(
            visit.say("income.headline", chance=html.chance(chance, 0)),
            visit.say("income.by_default", accuracy=model.study_["scores"]["accuracy"]),
            "same",
        ),
        insights.pushes(visit, pushes, in_points=True),
        html.heading(visit.say("income.classic")),
        html.table([visit.say(key) for key in ("ui.model", "income.probability", "income.accuracy")], others),
    )


def retrain(visit: Visit, job: Job, epochs: int, seed: int) -> tuple[str, Any]:
    from embeddings.tables import adult

    recipe = {**presets.TABLES["classic"], **adult.CLASSIC_COLUMNS, "random_state": int(seed)}
    recipe["network"] = dict(recipe["network"], epochs=int(epochs))
    table, is_test = adult.classic_split()
    classic = adult.train(table, is_test, report=part_of(job.report, 0, 0.7), **recipe)
    models = {"classic": classic, "classic_network": adult.network_alone(classic, table, is_test)}
    default = adult.train(*adult.official_split(), report=part_of(job.report, 0.7, 1), random_state=int(seed))
    default.about_ = loading.bundled("tables").about_
    visit.kept["income"] = models
    visit.adopt(default)
    return html.notes(visit, [Message("income.retrained"), *job.done(classic.device_)]), _loss_curve(visit, classic)


def _loss_curve(visit: Visit, model: Any) -> Any:
    losses = [epoch["training"] for epoch in model.blend_.history]
    return plots.lines(
        {visit.say("tables.network"): (range(1, len(losses) + 1), losses)},
        x=visit.say("income.epoch"),
        y=visit.say("income.loss"),
    )


def _form(page: Page) -> list[Any]:
    # Read from the files, since loading the model would import XGBoost before the server is up.
    stored = storage.load(MODELS / "tables" / "classic_network")
    levels = {
        column["name"]: stored.labels.get(f"levels/{position}")
        for position, column in enumerate(stored.fitted["columns"])
    }
    fields: list[Any] = []
    with gr.Row(elem_classes="v-form"):
        for name, value in zip(FIELDS, next(iter(EXAMPLES.values())), strict=True):
            options: dict[str, Any] = {"value": value, "min_width": 170, "elem_id": f"adult-{name}"}
            if name == "education-num":
                options["choices"] = {str(level): f"adult.education-{level}" for level in range(1, 17)}
            elif labels := levels[name]:
                options["choices"] = {label: f"adult.{label}" for label in labels}
            if "choices" in options:
                options["choices"][UNKNOWN] = "adult.unknown"
                fields.append(page.field(gr.Dropdown, f"adult.{name}", **options))
            else:
                fields.append(
                    page.add(gr.Number, {"label": f"adult.{name}", "placeholder": "adult.unknown"}, **options)
                )
    return fields


def build(page: Page) -> None:
    page.text("income.intro")
    page.text("income.caution", "v-warning")
    with gr.Row():
        with gr.Column():
            fields = _form(page)
            clicked = page.examples(EXAMPLES, fields)
        with gr.Column():
            result = page.result("income-result")
    page.text("income.meaning", "v-hint")
    links.share_button(page, "income", **dict(zip(FIELDS, fields, strict=True)))
    with page.more("income.map", "income-map") as mapping:
        columns = {
            name: f"adult.{name}"
            for name, field in zip(FIELDS, fields, strict=True)
            if isinstance(field, gr.Dropdown) and name != "education-num"
        }
        show_map = insights.category_map(
            page,
            "income",
            lambda visit: _model(visit, "classic"),
            _readable,
            choices=columns,
            value="marital-status",
        )
    with page.more("insights.quality", "income-quality") as judging:
        show_quality = insights.quality(page, "income", _model, _readable)
    with page.more("income.retrain", "income-retrain") as retraining:
        page.text("income.retrain_intro", "v-hint")
        with gr.Row():
            epochs = page.field(
                gr.Slider, "income.epochs", minimum=1, maximum=200, step=1, value=100, elem_id="income-epochs"
            )
            seed = page.field(gr.Slider, "income.seed", minimum=0, maximum=100, step=1, value=43)
        (start,) = page.start_and_cancel("income.do_retrain")
        retrained, curve = page.result("income-retrained"), page.plot("income-loss")
    own_table.build(page)

    page.on(
        [retraining.expand],
        lambda visit: (gr.skip(), _loss_curve(visit, _model(visit, "classic"))),
        [],
        [retrained, curve],
    )
    changed = follow(page.on_long([start.click], retrain, [epochs, seed], [retrained, curve]))
    page.on(
        [*(field.input for field in fields), *clicked, *changed],
        predict,
        fields,
        [result],
        opening=True,
        show_progress="hidden",
    )
    page.on_arrival["income"] = {judging: False}
    show_map([mapping.expand, *changed])
    show_quality([judging.expand, *changed])
