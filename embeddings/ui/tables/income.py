"""One record of the Adult census."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import gradio as gr

from embeddings import markup, plots, presets
from embeddings.device import part_of
from embeddings.keeping import storage
from embeddings.messages import Message, catalogue
from embeddings.paths import MODELS
from embeddings.ui import saving
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import State
from embeddings.ui.tables import insights
from embeddings.ui.visit import INCOME, Visit

if TYPE_CHECKING:
    from embeddings.tables import TableModel

UNKNOWN = "?"
FIELDS = (
    *("age", "education-num", "occupation", "workclass", "hours-per-week", "marital-status", "relationship"),
    *("sex", "race", "native-country", "capital-gain", "capital-loss"),
)
MARRIED, US = "Married-civ-spouse", "United-States"
EXAMPLES = {
    "manager": (45, "13", "Exec-managerial", "Private", 50, MARRIED, "Wife", "Female", "White", US, 0, 0),
    "student": (20, "10", "Other-service", "Private", 20, "Never-married", "Own-child", "Male", "Black", US, 0, 0),
    "shop": (52, "9", "Sales", "Self-emp-not-inc", 60, MARRIED, "Husband", "Male", "White", "Peru", 0, 0),
    "unknown": (None, *[UNKNOWN] * 3, None, *[UNKNOWN] * 5, None, None),
}
CLASSIC = {"classic_network": "tables.network", "classic_one_hot": "tables.one_hot", "classic": "tables.embeddings"}


@dataclass
class Person(State):
    record: dict[str, object] = field(default_factory=lambda: dict(zip(FIELDS, EXAMPLES["manager"], strict=True)))


@dataclass
class Retraining(State):
    epochs: int = 100
    seed: int = 43


@dataclass
class IncomeInsights(insights.Insights):
    column: str = "occupation"


def _classic(visit: Visit, name: str = "classic") -> "TableModel":
    return visit.model(INCOME).companions_.get(name) or visit.model(INCOME, name)


def readable(visit: Visit, name: str) -> str:
    return visit.say(f"adult.{name}") if name in catalogue("adult") else name


ADULT = insights.Subject(
    "income", IncomeInsights, lambda visit: visit.model(INCOME), _classic, lambda visit: visit[Person].record, readable
)


def draw(visit: Visit, person: Person) -> Drawing:
    from embeddings.tables import adult, explain, one_row

    record = adult.checked({name: None if value == UNKNOWN else value for name, value in person.record.items()})
    model = visit.model(INCOME)
    row, others = one_row(model, record), []
    for name, key in CLASSIC.items():
        classic = _classic(visit, name)
        chance = markup.tag("strong", markup.chance(classic.predict_proba(row)[0, 1]))
        others.append((visit.say(key), chance, f"{classic.study_['scores']['accuracy']:.2%}"))
    pushes = {readable(visit, name): push for name, push in explain(model, row).items() if record[name] is not None}
    result = markup.join(
        markup.headline(
            visit.say("income_tab.headline", chance=markup.chance(model.predict_proba(row)[0, 1], 0)),
            visit.say("income_tab.by_default", accuracy=model.study_["scores"]["accuracy"]),
            "same",
        ),
        insights.pushes(visit, pushes, in_points=True),
        markup.heading(visit.say("income_tab.classic")),
        markup.table([visit.say(key) for key in ("ui.model", "income_tab.probability", "income_tab.accuracy")], others),
        markup.hint(visit.say("income_tab.meaning")),
    )
    return {"result": result}


def retrain(visit: Visit, state: Retraining, job: Job) -> None:
    from embeddings.tables import adult

    recipe = {**presets.TABLES["classic"], **adult.CLASSIC_COLUMNS, "random_state": int(state.seed)}
    recipe["network"] = dict(recipe["network"], epochs=int(state.epochs))
    with job.turn():
        table, is_test = adult.classic_split()
        classic = adult.train(table, is_test, report=part_of(job.report, 0, 0.7), **recipe)
        model = adult.train(
            *adult.official_split(), report=part_of(job.report, 0.7, 1), random_state=recipe["random_state"]
        )
    model.about = visit.model(INCOME, "adult").about
    model.companions_ = {"classic": classic, "classic_network": adult.network_alone(classic, table, is_test)}
    visit.adopt(model, [Message("income_tab.retrained"), *job.done(classic.device_)])


def draw_loss(visit: Visit, _: Retraining) -> Drawing:
    losses = [epoch["training"] for epoch in _classic(visit).blend_.history]
    series = {visit.say("tables.network"): (range(1, len(losses) + 1), losses)}
    curve = plots.lines(series, x=visit.say("income_tab.epoch"), y=visit.say("income_tab.loss"))
    return {"result": saving.warning(visit, INCOME.name), "plot": curve}


def _form(page: Page) -> None:
    # Read from the files, since loading the model would import XGBoost before the server is up.
    stored = storage.load(MODELS / "tables" / "classic_network")
    levels = {
        each["name"]: stored.labels.get(f"levels/{position}") for position, each in enumerate(stored.fitted["columns"])
    }
    with gr.Row(elem_classes="v-form"):
        for name in FIELDS:
            choices = {label: f"adult.{label}" for label in levels[name] or ()}
            if name == "education-num":
                choices = {str(level): f"adult.education-{level}" for level in range(1, 17)}
            if choices:
                page.field(
                    gr.Dropdown,
                    name,
                    f"adult.{name}",
                    "record",
                    choices=choices | {UNKNOWN: "adult.unknown"},
                    min_width=230,
                )
            else:
                page.field(gr.Number, name, f"adult.{name}", "record", placeholder="adult.unknown", min_width=230)


def try_it(page: Page) -> None:
    with page.panel("income", Person, draw):
        page.text("income_tab.intro", "v-lead")
        page.text("income_tab.caution", "v-warning")
        with gr.Row():
            with gr.Column():
                _form(page)
                page.examples(
                    {
                        f"income_tab.example_{name}": dict(zip(FIELDS, values, strict=True))
                        for name, values in EXAMPLES.items()
                    }
                )
            with gr.Column():
                page.result()
    ADULT.build(page)
    with page.more("income_tab.retrain", "retrain"):
        with page.panel("retrain", Retraining, draw_loss):
            page.text("income_tab.retrain_intro")
            with gr.Row():
                page.field(gr.Slider, "epochs", "income_tab.epochs", minimum=1, maximum=200, step=1)
                page.field(gr.Slider, "seed", "income_tab.seed", minimum=0, maximum=100, step=1)
            page.result()
            page.change([page.button("income_tab.do_retrain", primary=True).click], retrain)
            page.result("status")
            page.plot("plot")
        saving.model_panel(page, INCOME.name)
