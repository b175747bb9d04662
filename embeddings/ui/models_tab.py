"""The Models tab: keep a model as a zip or on the Hub, and bring one back."""

import os
from collections.abc import Callable
from typing import Any

import gradio as gr

from embeddings.errors import InputError
from embeddings.messages import Message
from embeddings.ui import html, sharing
from embeddings.ui.links import as_update
from embeddings.ui.page import Page, follow, required, shown
from embeddings.ui.visit import SLOTS, Job, Visit


def describe(visit: Visit, slot: str) -> str:
    if slot not in visit.models:
        return html.hint(visit.say("ui.no_own_model"))
    return html.notes(visit, [Message("hub.will_upload", contents=visit.models[slot].contents())])


def list_own(visit: Visit, slot: str) -> tuple[str, str]:
    slot = slot if slot in visit.models else next(iter(visit.models), slot)
    return describe(visit, slot), slot


def download(visit: Visit, job: Job, slot: str) -> tuple[str, Any]:
    return html.hint(visit.say("models.zipped")), shown(visit.own(slot).save(visit.path(f"vecinas-{slot}.zip")))


def push(visit: Visit, job: Job, token: Any, slot: str, repo: str | None, public: bool) -> str:
    from embeddings import hub

    if token is False:
        raise InputError("hub.sign_in")
    repo = hub.repo_id(repo or "")
    revision = hub.push(visit.own(slot).save(visit.path("to-push")), repo, public=public, token=token)
    if public:
        visit.public[slot] = f"{repo}@{revision}"
    return html.notes(
        visit,
        [Message("hub.pushed_public" if public else "hub.pushed_private", repo=repo, revision=revision)],
    )


def build(page: Page, tab: gr.Tab) -> list[Any]:
    """Returns the events after which the other tabs must show their new model."""
    page.text("models.intro")
    # Off a Space this button fails, or hands out a made-up token.
    if os.environ.get("OAUTH_CLIENT_ID"):
        gr.LoginButton(size="sm")
        page.text("models.sign_in_first", "v-hint")
    with gr.Row():
        with gr.Column():
            page.text("models.keep", "v-section")
            slot = page.field(
                gr.Dropdown,
                "models.which",
                choices={slot: f"models.{slot}" for slot in SLOTS},
                value="words",
                elem_id="models-slot",
            )
            contents = page.result("models-contents")
            zip_button = page.button("models.download", primary=True)
            zipped = page.download("models-zip")
            target = page.add(
                gr.Textbox,
                {"label": "models.target", "placeholder": "models.repo_example"},
                elem_id="models-target",
            )
            public = page.field(gr.Checkbox, "models.public", elem_id="models-public")
            push_button = page.button("models.push")
            kept = page.result("models-kept")
        with gr.Column():
            page.text("models.bring", "v-section")
            upload = page.field(gr.File, "models.upload", file_types=[".zip"], height=130, elem_id="models-upload")
            with gr.Row():
                source = page.add(
                    gr.Textbox,
                    {"label": "models.source", "placeholder": "models.repo_example"},
                    elem_id="models-source",
                    scale=2,
                )
                revision = page.field(gr.Textbox, "models.revision", placeholder="main", min_width=120)
            pull_button = page.button("models.pull")
            brought = page.result("models-brought")

    followers = list({component: None for changes in page.on_arrival.values() for component in changes})

    def arrived(visit: Visit, slot: str) -> tuple[Any, ...]:
        changes = page.on_arrival[slot]
        said = html.notes(visit, [Message("models.arrived", model=Message(f"models.{slot}"))])
        return said, *(
            gr.update(**as_update(each, changes[each])) if each in changes else gr.skip() for each in followers
        )

    def open_zip(visit: Visit, job: Job, path: str | None) -> tuple[Any, ...]:
        return arrived(visit, visit.adopt(sharing.load_untrusted(required(path))))

    def pull(visit: Visit, job: Job, token: Any, repo: str | None, revision: str | None) -> tuple[Any, ...]:
        return arrived(visit, sharing.pull_into(visit, repo or "", (revision or "").strip(), token=token))

    page.on([slot.input], describe, [slot], [contents])
    page.on_long([zip_button.click], download, [slot], [kept, zipped], queue="hub")
    page.on_long([push_button.click], _with_token(push), [slot, target, public], [kept], queue="hub")
    arrivals = page.on_long([upload.upload], open_zip, [upload], [brought, *followers], queue="hub")
    arrivals += page.on_long(
        [pull_button.click, source.submit],
        _with_token(pull),
        [source, revision],
        [brought, *followers],
        queue="hub",
    )
    page.on([tab.select], list_own, [slot], [contents, slot], opening=True)
    return follow(arrivals)


def _with_token(handler: Callable[..., Any]) -> Callable[..., Any]:
    return lambda visit, job, *values: handler(visit, job, sharing.token_of(job.signed_in), *values)
