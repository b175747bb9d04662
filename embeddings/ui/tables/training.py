"""A visitor's own table, from its upload to a trained model."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings import files, markup
from embeddings.messages import Message
from embeddings.paths import EXAMPLES
from embeddings.ui import html, saving, uploads
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, Upload
from embeddings.ui.visit import AUTO, TABLES, Visit

if TYPE_CHECKING:
    from embeddings.tables.comparison import ModelComparison
    from embeddings.tables.roles import Role

ROLES = ("number", "category", "date", "text", "ignored")
RANDOM = "(random)"


@dataclass(frozen=True)
class Read:
    opened: "files.Reading"
    roles: "dict[str, Role]"


@dataclass
class Table(uploads.WithFile):
    target: str = ""
    split: str = AUTO  # or RANDOM, or a column of dates or of entities
    roles: dict[str, str] = field(default_factory=dict)  # those that the visitor has corrected
    read: Derived[Read] = field(default_factory=Derived)
    as_target: Derived[tuple[str, Message]] = field(default_factory=Derived)
    compared: "Derived[tuple[ModelComparison, list[Message]]]" = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        super().on_edit(name)
        if name == "upload":
            self.roles = {}

    def question(self, **waiting: None) -> tuple[Read, dict[str, Any]]:
        """The table, and the arguments of training or comparing. A choice is kept while its column is."""
        read = self.read.get(_read, self.required(), self.options, **waiting)
        roles = {name: role for name, role in self.roles.items() if name in read.roles and role in ROLES}
        target = self.settle("target", read.roles, list(read.roles)[-1])
        splits = {AUTO: {}, RANDOM: {"date": "", "group": ""}} | {
            name: {"date" if role == "date" else "group": name}
            for name, role in _splitters(read, roles, target).items()
        }
        return read, {"target": target, "roles": roles, **splits[self.settle("split", splits, AUTO)]}


def _splitters(read: Read, chosen: dict[str, str], target: str) -> dict[str, str]:
    roles = {name: chosen.get(name, found.role) for name, found in read.roles.items() if name != target}
    return {name: role for name, role in roles.items() if role in ("date", "category", "ignored")}


def _as_target(read: Read, target: str, role: str | None) -> tuple[str, Message]:
    """How it is really treated, which is not by the rules for the other columns."""
    from embeddings.tables.dataset import describe_target

    return describe_target(read.opened.table[target], role)


def _read(upload: Upload, options: dict[str, Any]) -> Read:
    from embeddings.tables import infer_roles

    opened = files.open_table(upload.path, **options)
    return Read(opened, {found.name: found for found in infer_roles(opened.table)})


def draw_reading(visit: Visit, table: Table) -> Drawing:
    opened = table.question()[0].opened
    return {"result": uploads.preview(visit, opened, opened.notes)}


def draw_roles(visit: Visit, table: Table) -> Drawing:
    read, asked = table.question()
    names, rows = {role: visit.say(f"tables_tab.role_{role}") for role in ROLES}, []
    for name, found in read.roles.items():
        role, choices = asked["roles"].get(name, found.role), names
        why = Message("tables.because_chosen") if name in asked["roles"] else found.reason
        if name == asked["target"]:
            role, why = table.as_target.get(_as_target, read, name, asked["roles"].get(name))
            choices = {role: names[role] for role in ("number", "category")}
        rows.append((name, html.choice("roles-roles", name, role, choices), visit.say(why)))
    splits = [(visit.say("ui.auto"), AUTO), (visit.say("tables_tab.at_random"), RANDOM)] + [
        (visit.say("tables_tab.by_date" if role == "date" else "tables_tab.by_group", column=name), name)
        for name, role in _splitters(read, asked["roles"], asked["target"]).items()
    ]
    return {
        "result": markup.table(
            [visit.say(key) for key in ("insights.column", "tables_tab.role", "tables_tab.why")], rows
        ),
        "target": {"choices": list(read.roles)},
        "split": {"choices": splits},
    }


def train(visit: Visit, table: Table, job: Job) -> None:
    from embeddings.tables import summary, train_table

    name, (read, asked) = table.required().path.name, table.question(patience=None)
    with job.turn():
        model = train_table(read.opened, **asked, report=job.report)
    heading = Message("tables_tab.trained", target=model.target_name_, rows=model.rows_, name=name)
    visit.adopt(model, [heading, *summary(model), *job.done(model.device_)])


def example(visit: Visit, table: Table, job: Job) -> None:
    table.replace_file([EXAMPLES / "ventas.csv"])
    if TABLES.name not in visit.models:
        train(visit, table, job)


def compare(visit: Visit, table: Table, job: Job) -> None:
    from embeddings.tables import compare_models

    read, asked = table.question(patience=None)
    with job.turn():
        result = compare_models(read.opened, **asked, report=job.report)
    table.compared.keep((result, job.done(result.device)), read, asked)


def draw_comparison(visit: Visit, table: Table) -> Drawing:
    if not (found := table.compared.of(*table.question())):
        return {}
    result, timing = found
    measures = list(result.scores.columns[1:3])
    header = ("ui.model", *(f"insights.{name}" for name in measures), "tables_tab.seconds", "tables_tab.change")
    rows = [
        (
            visit.say(f"tables.{row['model']}"),
            *(row[name] for name in measures),
            f"{row['seconds']:.1f}",
            "—" if row["model"] == "one_hot" else "{change:+.1%} ({low:+.1%}, {high:+.1%})".format(**row),
        )
        for row in result.scores.to_dict("records")
    ]
    verdict = markup.join(*(markup.heading(visit.say(sentence)) for sentence in result.verdict))
    return {
        "result": verdict + markup.table([*map(visit.say, header)], rows) + html.notes(visit, [*result.notes, *timing])
    }


def build(page: Page) -> None:
    page.text("tables_tab.intro", "v-lead")
    uploads.file_panel(page, "table", Table, "tables_tab.upload", example)
    with page.panel("table-read", Table, draw_reading, when=lambda visit: visit[Table].upload):
        page.result()
        uploads.reading_options(page, "table-read")
    with page.panel(
        "roles", Table, draw_roles, when=lambda visit: visit[Table].read.of(visit[Table].upload, visit[Table].options)
    ):
        page.setting("roles")
        with gr.Row():
            with gr.Column():
                page.result()
            with gr.Column():
                page.field(gr.Dropdown, "target", "tables_tab.target", choices=[])
                page.field(gr.Dropdown, "split", "tables_tab.split", info="tables_tab.split_info", choices=[])
                with page.panel("table-train", Table, lambda visit, _: {"result": saving.warning(visit, TABLES.name)}):
                    page.result()
                    page.change([page.button("tables_tab.do_train", primary=True).click], train)
                    page.result("status")
        with page.panel("comparison", Table, draw_comparison):
            page.change([page.button("tables_tab.do_compare").click], compare)
            page.result("status")
            page.result()
    saving.model_panel(page, TABLES.name)
