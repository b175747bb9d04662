"""Keep a model as a zip or on the Hub, and bring one back."""

import os
from dataclasses import dataclass

import gradio as gr

from embeddings import markup
from embeddings.errors import InputError
from embeddings.keeping.model import Model
from embeddings.messages import Message, listed
from embeddings.ui import html, saving, sharing, uploads
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import State
from embeddings.ui.visit import Visit

SLOTS = {slot: f"models_tab.{slot}" for slot in ("words", "texts", "topics", "grids", "photos", "tables", "income")}


@dataclass
class Keep(State):
    slot: str = "words"
    target: str = ""
    public: bool = False

    def on_model(self, slot: str, model: Model) -> None:
        self.slot = slot


@dataclass
class Bring(State):
    source: str = ""
    revision: str = ""


def draw_contents(visit: Visit, keep: Keep) -> Drawing:
    if not (held := visit.models.get(keep.slot)):
        return {"result": markup.hint(visit.say("ui.no_own_model"))}
    contents = Message("hub.will_upload", contents=held.model.contents())
    return {"result": markup.heading(visit.say(held.notes[0])) + html.notes(visit, [contents])}


def draw_replaced(visit: Visit, _: Bring) -> Drawing:
    own = listed([visit.say(SLOTS[slot]) for slot in visit.models])
    return {"result": own and markup.hint(visit.say("models_tab.replaces", models=own))}


def push(visit: Visit, keep: Keep, job: Job) -> None:
    from embeddings import hub

    if job.token is False:
        raise InputError("hub.sign_in")
    repo, held, public = hub.repo_id(keep.target), saving.held(visit, keep.slot), keep.public
    revision = hub.push(held.model.save(job.path("to-push")), repo, public=public, token=job.token)
    held.public = f"{repo}@{revision}" if public else held.public
    job.notes.append(Message("hub.pushed_public" if public else "hub.pushed_private", repo=repo, revision=revision))


def open_zip(visit: Visit, _: Bring, job: Job) -> None:
    job.notes.append(sharing.bring(visit, job.files[0].name, sharing.load_untrusted(job.files[0])))


def pull(visit: Visit, bring: Bring, job: Job) -> None:
    found = sharing.pulled(bring.source, bring.revision.strip(), token=job.token)
    job.notes.append(sharing.bring(visit, bring.source, *found))


def build(page: Page) -> None:
    page.text("models_tab.intro", "v-lead")
    # Off a Space this button fails, or hands out a made-up token.
    if os.environ.get("OAUTH_CLIENT_ID"):
        gr.LoginButton(size="sm")
    with gr.Row():
        with gr.Column(), page.panel("keep", Keep, draw_contents):
            page.text("models_tab.keep", "v-section")
            page.field(gr.Dropdown, "slot", "models_tab.which", choices=SLOTS)
            page.result()
            as_zip = page.button("models_tab.download", primary=True)
            page.change([as_zip.click], lambda visit, keep, job: saving.as_zip(visit, keep.slot, job))
            target = page.field(gr.Textbox, "target", "models_tab.target", placeholder="models_tab.repo_example")
            page.field(gr.Checkbox, "public", "models_tab.public")
            page.change([page.button("models_tab.push").click, target.submit], push)
            page.result("status")
        with gr.Column(), page.panel("bring", Bring, draw_replaced):
            page.text("models_tab.bring", "v-section")
            page.result()
            uploads.box(page, "models_tab.upload", open_zip, file_types=[".zip"])
            with gr.Row():
                source = page.field(
                    gr.Textbox, "source", "models_tab.source", placeholder="models_tab.repo_example", scale=2
                )
                revision = page.field(gr.Textbox, "revision", "models_tab.revision", min_width=120)
            page.change([page.button("models_tab.pull").click, source.submit, revision.submit], pull)
            page.result("status")
