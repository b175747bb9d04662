"""The Income tab's second part: a visitor's own table, from the upload to a trained model."""

from typing import Any

import gradio as gr

from embeddings import files
from embeddings.ui import html, insights, order, own_predictions, uploads
from embeddings.ui.page import Page, follow, required
from embeddings.ui.visit import Job, Visit

ROLES = {role: f"own.role_{role}" for role in ("number", "category", "date", "text", "ignored")}
RANDOM = ""


def look_at(visit: Visit, job: Job, path: str | None, *options: str) -> tuple[Any, ...]:
    from embeddings.tables import infer_roles

    visit.kept.pop("table", None)
    opened = files.open_table(required(path), **uploads.as_reading(options))
    roles = {found.name: found for found in infer_roles(opened.table)}
    visit.kept["table"] = (opened, roles, {})
    names = list(roles)
    splits = [
        (visit.say("own.at_random"), RANDOM),
        *((name, name) for name in names if roles[name].role == "date"),
    ]
    return (
        uploads.preview(visit, opened),
        _roles_table(visit),
        gr.update(choices=names, value=names[-1]),
        gr.update(choices=names, value=names[0]),
        roles[names[0]].role,
        gr.update(choices=splits, value=RANDOM, visible=len(splits) > 1),
    )


def _kept(visit: Visit) -> tuple[Any, dict[str, Any], dict[str, str]]:
    """The table, its inferred roles, and the ones that the visitor chose."""
    return required(visit.kept.get("table"))


def _roles_table(visit: Visit) -> str:
    _, roles, chosen = _kept(visit)
    rows = [
        (
            name,
            visit.say(ROLES[chosen.get(name, found.role)]),
            visit.say("tables.because_chosen" if name in chosen else found.reason),
        )
        for name, found in roles.items()
    ]
    return html.table([visit.say(key) for key in ("insights.column", "own.role", "own.why")], rows)


def choose_role(visit: Visit, column: str, role: str | None) -> tuple[str, str]:
    """With no role, only shows the column's."""
    _, roles, chosen = _kept(visit)
    if role:
        chosen[column] = role
    return _roles_table(visit), chosen.get(column, roles[column].role)


def train(visit: Visit, job: Job, target: str | None, date: str | None) -> str:
    from embeddings.tables import summary, train_table

    table, _, chosen = _kept(visit)
    model = train_table(table, target or "", roles=chosen, date=date or None, report=job.report)
    visit.adopt(model)
    return html.join(
        html.heading(visit.say("own.trained", target=model.target_name_, rows=model.rows_)),
        html.notes(visit, [*summary(model), *job.done(model.device_)]),
    )


def compare(visit: Visit, job: Job, target: str | None, date: str | None) -> str:
    from embeddings.tables import compare_models

    table, _, chosen = _kept(visit)
    result = compare_models(table, target or "", roles=chosen, date=date or None, report=job.report)
    measures = list(result.scores.columns[1:3])
    header = [
        visit.say(key) for key in ("ui.model", *(f"insights.{name}" for name in measures), "own.seconds", "own.change")
    ]
    rows = [
        (
            visit.say(f"tables.{row['model']}"),
            *(row[name] for name in measures),
            f"{row['seconds']:.1f}",
            "—" if row["model"] == "one_hot" else "{change:+.1%} ({low:+.1%}, {high:+.1%})".format(**row),
        )
        for row in result.scores.to_dict("records")
    ]
    return html.join(
        *(html.heading(visit.say(sentence)) for sentence in result.verdict),
        html.table(header, rows),
        html.notes(visit, [*result.notes, *job.done(result.device)]),
    )


def build(page: Page) -> None:
    with page.more("own.title", "own") as section:
        page.text("own.intro", "v-hint")
        path = page.field(gr.File, "own.upload", height=130, elem_id="own-upload")
        options = uploads.reading_options(page, "own-reading")
        seen = page.result("own-read")
        with gr.Row():
            with gr.Column():
                roles = page.result("own-roles")
            with gr.Column():
                with gr.Row():
                    column = page.field(gr.Dropdown, "own.change_role", choices=[], elem_id="own-role-column")
                    role = page.field(gr.Dropdown, "own.role", choices=ROLES, value=None, elem_id="own-role")
                target = page.field(gr.Dropdown, "own.target", choices=[], elem_id="own-target")
                date = page.add(
                    gr.Dropdown,
                    {"label": "own.split", "info": "own.split_info"},
                    choices=[],
                    visible=False,
                    elem_id="own-split",
                )
        start, compare_button = page.start_and_cancel("own.do_train", "own.do_compare")
        trained, compared = page.result("own-trained"), page.result("own-compared")
        with gr.Tabs() as views:
            with page.add(gr.Tab, {"label": "own.one"}, id="one"):
                show_form = own_predictions.form(page)
            with page.add(gr.Tab, {"label": "own.many"}):
                predicted = dict.fromkeys(own_predictions.batch(page))
            with page.add(gr.Tab, {"label": "own.categories"}) as mapping:
                show_map = insights.category_map(
                    page, "own", own_predictions.model_of, lambda _, name: name, choices=[]
                )
            with page.add(gr.Tab, {"label": "own.quality"}) as judging:
                show_quality = insights.quality(page, "own", own_predictions.model_of, lambda _, name: name)
    page.on_long(
        [path.upload, *uploads.changes(options)],
        look_at,
        [path, *options],
        [seen, roles, target, column, role, date],
        queue="slow",
        lasting=True,
    )
    # Emptied at once, or leaving the box would give this column the role of the one before.
    emptied = follow(order.set_at_once([column.input], {role: None}))
    page.on([*emptied, role.input], choose_role, [column, role], [roles, role], lasting=True)
    page.on_long([compare_button.click], compare, [target, date], [compared])
    changed = follow(page.on_long([start.click], train, [target, date], [trained]))
    show_form(changed)
    show_map([mapping.select])
    show_quality([judging.select])
    # Back to the form, so that no tab goes on showing the earlier model.
    order.set_at_once(changed, {views: gr.update(selected="one"), **predicted})
    page.on_arrival["tables"] = {section: True, views: "one", **predicted}
