"""Making a report of the encoded comments, and changing its topics."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings import markup
from embeddings.errors import InputError
from embeddings.keeping.model import Model
from embeddings.messages import Message, listed
from embeddings.ui import saving
from embeddings.ui.complaints.file import Encoded, required, working
from embeddings.ui.jobs import Job
from embeddings.ui.page import SMALL, Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State
from embeddings.ui.visit import AUTO, TOPICS, Visit

if TYPE_CHECKING:
    from embeddings.texts import TopicReport

WAYS = {way: f"complaints_tab.way_{way}" for way in ("found", "named", "saved")}
MOST_UNDONE = 10
# Stands for no column, and for "none of these". No topic can have this name.
NONE = "-"


@dataclass
class Reporting(State):
    way: str = "found"
    names: str = ""
    how_many: int = 0
    labels: str = NONE
    date: str = AUTO
    by: list[str] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)  # the topics to rename, merge or split
    new_name: str = ""
    filters: dict[str, str] = field(default_factory=dict)
    shown: int = 0  # how many more pages of comments
    fixes: dict[str, str] = field(default_factory=dict)  # corrections not yet made, by row
    # The report is last, after what it was before each change.
    history: "Derived[list[TopicReport]]" = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        self.shown *= name != "filters"

    def on_model(self, slot: str, model: Model) -> None:
        """Topics that were opened are there to be used."""
        if slot == TOPICS.name and not any(each.model is model for each in self.history.last or ()):
            self.way, self.history = "saved", Derived()


def history(visit: Visit) -> "list[TopicReport]":
    """Empty unless a report was made of the comments on show."""
    encoded = working(visit)
    return (encoded and visit[Reporting].history.of(encoded.index)) or []


def current(visit: Visit) -> "TopicReport":
    if not (reports := history(visit)):
        raise InputError("complaints_tab.report_first")
    state = visit[Reporting]
    fixes, state.fixes = state.fixes, {}
    if asked := {int(row): None if name == NONE else name for row, name in fixes.items() if row.isdecimal()}:
        _show(visit, [*reports, reports[-1].correct(asked)])
    return history(visit)[-1]


def _show(visit: Visit, reports: "list[TopicReport]") -> None:
    state, report, before = visit[Reporting], reports[-1], history(visit)
    encoded = required(visit)
    state.history.keep(reports[-MOST_UNDONE:], encoded.index)
    visit.adopt(report.model, [Message("complaints_tab.topics_made", topics=len(report.names))])
    # The filter knows a topic by its place, which follows its size.
    options = [{name: f"{code}-{code}" for code, name in enumerate([*each.names, None])} for each in (*before, report)]
    filtered = [name for name, option in options[-2:][0].items() if option == state.filters.get("topic")]
    state.filters = state.filters | {"topic": options[-1].get(filtered[0], "") if filtered else ""}


def make(visit: Visit, state: Reporting, job: Job) -> None:
    from embeddings.texts import make_report

    encoded = required(visit)
    _settle(encoded, state)
    options: dict[str, Any] = {"date": {AUTO: None, NONE: ""}.get(state.date, state.date), "by": state.by or None}
    if state.way == "named":
        options |= {"topics": state.names.splitlines(), "category": None if state.labels == NONE else state.labels}
        if not state.names.strip() and state.labels == NONE:
            raise InputError("complaints_tab.type_topics")
    else:
        options |= {"model": visit.model(TOPICS)} if state.way == "saved" else {"groups": int(state.how_many) or None}
    with job.turn():
        report = make_report(encoded.index, opened=encoded.opened, report=job.report, **options)
    if (now := working(visit)) and now.index is encoded.index:
        state.filters, state.fixes, state.shown = {}, {}, 0
        _show(visit, [report])


def _settle(encoded: Encoded, state: Reporting) -> list[str]:
    """A column chosen for another file is forgotten."""
    columns = list(encoded.index.source_.others)
    state.labels = state.labels if state.labels in columns else NONE
    state.date = state.date if state.date in (*columns, NONE) else AUTO
    state.by = [name for name in state.by if name in columns]
    return columns


def _choices(visit: Visit, state: Reporting) -> Drawing:
    if not (encoded := working(visit)):
        return {}
    columns, none = _settle(encoded, state), (visit.say("complaints_tab.no_column"), NONE)
    return {
        "labels": {"choices": [none, *columns]},
        "date": {"choices": [(visit.say("ui.auto"), AUTO), none, *columns]},
        "by": {"choices": columns},
    }


def _draw_making(visit: Visit, state: Reporting) -> Drawing:
    saved = visit.find(TOPICS)
    if state.way != "saved":
        return {"result": saving.warning(visit, TOPICS.name)}
    said = (
        visit.say("complaints_tab.saved_topics", topics=len(saved.names))
        if saved
        else visit.say("complaints_tab.no_saved_topics")
    )
    return {"result": markup.hint(said)}


def making(page: Page) -> None:
    def when(way: str) -> Callable[[Visit], object]:
        return lambda visit: working(visit) and visit[Reporting].way == way

    with page.panel("report-way", Reporting):
        page.field(gr.Radio, "way", "complaints_tab.way", choices=WAYS)
    with page.panel("report-found", Reporting, when=when("found")):
        page.field(gr.Slider, "how_many", "complaints_tab.topic_count", minimum=0, maximum=60, step=1)
    with page.panel("report-named", Reporting, _choices, when=when("named")):
        page.field(gr.Textbox, "names", "complaints_tab.names", info="complaints_tab.names_info", lines=4, max_lines=6)
        page.field(gr.Dropdown, "labels", "complaints_tab.labels", choices=[])
    with (
        page.more("complaints_tab.columns", "report-columns"),
        page.panel("report-columns", Reporting, _choices),
        gr.Row(),
    ):
        page.field(gr.Dropdown, "date", "complaints_tab.date", choices=[])
        page.field(gr.Dropdown, "by", "complaints_tab.by", choices=[], multiselect=True)
    with page.panel("report-make", Reporting, _draw_making):
        page.result()
        page.change([page.button("complaints_tab.make_report", primary=True).click], make)
        page.result("status")


def _edit(change: "Callable[[TopicReport, list[str], str], TopicReport]", least: int = 1) -> Callable[..., None]:
    def run(visit: Visit, state: Reporting, job: Job) -> None:
        report = current(visit)
        if len(state.chosen) < least:
            raise InputError("complaints_tab.choose_topics", count=least)
        with job.turn():
            changed = change(report, state.chosen, state.new_name.strip())
        if history(visit)[-1:] == [report]:
            _show(visit, [*history(visit), changed])
            state.chosen, state.new_name = [], ""
            job.notes.append(Message("complaints_tab.topics_now", topics=listed(changed.names, 60)))

    return run


def _split(report: "TopicReport", topics: list[str], _: str) -> "TopicReport":
    for topic in topics:
        report = report.split(None if topic == NONE else topic)
    return report


def undo(visit: Visit, state: Reporting, job: Job) -> None:
    current(visit)
    if len(history(visit)) < 2:
        raise InputError("complaints_tab.nothing_to_undo")
    _show(visit, history(visit)[:-1])
    job.notes.append(Message("complaints_tab.undone"))


def _draw_editing(visit: Visit, state: Reporting) -> Drawing:
    names = current(visit).names if history(visit) else []
    state.chosen = [name for name in state.chosen if name in (*names, NONE)]
    return {"chosen": {"choices": [*names, (visit.say("report.none"), NONE)]}}


def editing(page: Page) -> None:
    with page.panel("report-edit", Reporting, _draw_editing):
        page.text("complaints_tab.edit_topics", "v-section")
        with gr.Row():
            page.field(gr.Dropdown, "chosen", "report.topics", choices=[], multiselect=True)
            page.field(gr.Textbox, "new_name", "complaints_tab.new_name", is_linked=False)
        handlers = {
            "rename": _edit(lambda report, topics, name: report.rename(topics[0], name)),
            "merge": _edit(lambda report, topics, name: report.merge(topics, name or None), least=2),
            "split": _edit(_split),
            "undo": undo,
        }
        with gr.Row(elem_classes="v-examples"):
            for name, handler in handlers.items():
                page.change([page.button(f"complaints_tab.{name}", **SMALL).click], handler)
        page.result("status")


def download(suffix: str, visit: Visit, state: Reporting, job: Job) -> Path:
    report, path = current(visit), job.path(f"{visit.say('complaints_tab.report').lower()}.{suffix}")
    with job.turn():
        job.notes += report.write(path, visit.language)
    return path
