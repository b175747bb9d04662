"""The server's half of the two verbs: take what the browser sends into its visit, and answer with what differs."""

import json
import logging
import os
import re
import threading
from dataclasses import dataclass
from itertools import batched, count
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.blocks import Block

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.messages import LANGUAGES, Message
from embeddings.ui import links, sharing
from embeddings.ui.fields import PASTED_TEXTS
from embeddings.ui.jobs import Job, behind_questions
from embeddings.ui.page import BUILT_IN, Page, translated
from embeddings.ui.panel import Properties
from embeddings.ui.visit import Screen, Visit, Visits

PRIVATE: Properties = {"api_visibility": "private", "show_progress": "hidden", "trigger_mode": "multiple"}
KEPT_SCREENS = 4
# A job that waits its turn holds one of the server's threads.
MOST_JOBS = 200
# Set once the libraries and the shared models are in memory. Importing them from several threads at once is unsafe.
ready = threading.Event()


@dataclass(frozen=True)
class Sent:
    key: str
    number: float  # only the browser knows the order of the clicks, so it numbers each request
    screen: int  # 0 for a page that has just been opened
    values: list[object]
    edits: list[tuple[str, object]]
    open: list[str]
    address: str
    change: int = 0  # its place among the page's changes, if it is one


class Wiring:
    def __init__(self, page: Page, browser: gr.HTML) -> None:
        self.page, self.visits = page, Visits({panel.kind for panel in page.panels})
        self.fields = {each.id: each for panel in page.panels for each in panel.fields.values()}
        self.shown = [each for each in self.fields.values() if each.component]
        self.defaults = [each.of(each.kind()) for each in self.shown]
        hidden: dict[Block, Properties] = {panel.column: {"visible": False} for panel in page.panels if panel.when}
        self.as_built = _marks(self._drawn(Visit(self.visits.kinds)) | hidden)
        self._screens = count(int.from_bytes(os.urandom(4)))  # a restarted server must not know an open page's number
        request, patch = gr.Textbox(visible=False), gr.Textbox(visible=False)
        download, files = gr.File(visible=False), gr.File(visible=False, file_count="multiple")
        inputs: list[Any] = [each.component for each in self.shown]
        holders = [holder for panel in page.panels for holder in links.holders(panel.column)]
        outputs = [part for panel in page.panels for part in (panel.column, *panel.outputs.values())]
        self.places = {
            part: place for place, part in enumerate(dict.fromkeys([*inputs, *outputs, *page.labels, *holders]))
        }

        plain = [trigger for triggers, values, edits in page.asks if not (values or edits) for trigger in triggers]
        # In groups, since Gradio searches the page for each of an event's triggers whenever one of them fires.
        groups: list[Any] = [(group, {}, []) for group in batched(plain, 20)]
        for triggers, values, edits in groups + [each for each in page.asks if each[1] or each[2]]:
            script = f"() => (vecinas.ask(...{json.dumps(edits)}), {json.dumps([*values.values()])})"
            gr.on(triggers, None, None, [*values], js=script, **PRIVATE)
        # The browser applies the patch: Gradio would rebuild each of the hundreds of outputs for every answer.
        gathered = browser.submit(None, inputs, js="(...values) => vecinas.gather('ask', values)", **PRIVATE)
        answered = gathered.then(self.ask, request, patch, js="() => vecinas.request()", concurrency_limit=8, **PRIVATE)
        script = f"(patch, ...values) => vecinas.apply(patch, values, {len(self.places)})"
        answered.then(None, [patch, *inputs], [*self.places], js=script, **PRIVATE).then(
            None, js="() => vecinas.drawn()", **PRIVATE
        )
        # All jobs share one chain of events too, since the page takes longer to open with each event that it has.
        for place, each in enumerate(page.changes):
            script = f"(files) => (vecinas.change({place}, {'files' if each.upload else '[]'}), null)"
            gr.on(each.triggers, None, each.upload, each.upload, js=script, **PRIVATE)
        gathered = browser.click(None, inputs, js="(...values) => vecinas.gather('change', values)", **PRIVATE)
        # Gradio fills in `signed_in` by its type, and has a token to give only where there is sign-in.
        change = (
            self.change if os.environ.get("OAUTH_CLIENT_ID") else lambda text, files: self.change(text, files, None)
        )
        done = gathered.then(
            change, [request, files], download, js="() => vecinas.nextChange()", concurrency_limit=MOST_JOBS, **PRIVATE
        )
        done.then(None, download, download, js="(file) => (vecinas.changed(file), null)", **PRIVATE)

    def _receive(self, text: str) -> tuple[Visit, Sent, Screen]:
        """An input counts only where it differs from the screen's, so a value that a job has set is not undone."""
        ready.wait()
        if len(text) > 2 * PASTED_TEXTS * limits.current().text_chars:
            raise gr.Error(" / ".join(map(Message("ui.too_much_typed").say, LANGUAGES)), print_exception=False)
        sent = Sent(**json.loads(text))
        if not re.fullmatch("[0-9a-f]{32}", sent.key):
            raise gr.Error("Reload the page.", print_exception=False)
        visit = self.visits[sent.key]
        with visit.lock:
            screen = visit.screens.get(sent.screen) or self._unknown_screen(sent)
            edits = [(self.fields[name], value) for name, value in sent.edits if name in self.fields]
            typed = [
                (each, new) for each, old, new in zip(self.shown, screen.values, sent.values, strict=True) if old != new
            ]
            screen.values[:] = sent.values
            for each, value in typed + edits:
                if sent.number >= visit.latest.get(each.id, 0):
                    visit.latest[each.id] = visit.latest[each.panel] = sent.number
                    each.set(visit, value)
                    self._forget_endings(visit, each.kind)
            for name, panel in sent.edits:
                if name == "cancel" and panel in visit.jobs:
                    visit.jobs[str(panel)].is_cancelled = True
        return visit, sent, screen

    def _unknown_screen(self, sent: Sent) -> Screen:
        """A page that has just opened is as it was built. One that we have forgotten has to be sent everything."""
        return Screen("", [*self.defaults], {}) if sent.screen else Screen(BUILT_IN, [*self.defaults], self.as_built)

    def _forget_endings(self, visit: Visit, kind: type | None = None) -> None:
        """How a job ended is said until its inputs change, or another job starts."""
        for panel in self.page.panels:
            if panel.name in visit.jobs and visit.jobs[panel.name].was_seen and kind in (None, panel.kind):
                del visit.jobs[panel.name]

    def _drawn(self, visit: Visit) -> dict[Block, Properties]:
        return {part: each for panel in self.page.panels for part, each in panel.drawn(visit).items()}

    def ask(self, text: str, request: gr.Request) -> str:
        visit, sent, screen = self._receive(text)
        updates: dict[Block, Properties] = {}
        if sent.screen:
            visit[links.Link].address = visit[links.Link].address or sent.address  # the visit may have been forgotten
            visit.open = [panel.name for panel in self.page.panels if panel.name in sent.open]
        else:
            updates = links.arrive(
                self.page, visit, sent.address, sent.open, request.headers.get("accept-language", "")
            )
        language = visit.language
        drawn = self._drawn(visit)
        marks = _marks(drawn)
        if language != screen.language:
            for part, texts in self.page.labels.items():
                updates[part] = updates.get(part, {}) | translated(texts, language)
        for part in drawn:
            if marks[part] != screen.marks.get(part):
                updates[part] = updates.get(part, {}) | drawn[part]
        with visit.lock:
            values = [each.of(visit[each.kind]) for each in self.shown]
            for each, old, new in zip(self.shown, screen.values, values, strict=True):
                if old != new and each.component:
                    updates[each.component] = updates.get(each.component, {}) | {"value": new}
            number = next(self._screens)
            visit.screens = dict(list(visit.screens.items())[1 - KEPT_SCREENS :])
            visit.screens[number] = Screen(language, values, screen.marks | marks)
        return json.dumps({"screen": number, "updates": {self.places[part]: each for part, each in updates.items()}})

    def change(self, text: str, files: list[str] | None, signed_in: gr.OAuthToken | None) -> str | None:
        visit, sent, _ = self._receive(text)
        panel, handler = self.page.changes[sent.change].panel, self.page.changes[sent.change].handler
        with visit.lock:
            values = [each.of(visit[each.kind]) for each in self.fields.values() if each.kind is panel.kind]
            job = Job((handler, files, values), [*map(Path, files or [])], sharing.token_of(signed_in))
            job.is_late = sent.number < visit.latest.get(panel.name, 0)
            visit.latest[panel.name] = max(sent.number, visit.latest.get(panel.name, 0))
            if (earlier := visit.jobs.get(panel.name)) and earlier.progress:
                if earlier.asked == job.asked and not earlier.is_cancelled:  # a double click
                    return None
                earlier.is_cancelled = True
            self._forget_endings(visit)
            visit.jobs[panel.name] = job
        download = None
        try:
            panel.check(visit)
            download = behind_questions(lambda: handler(visit, visit[panel.kind], job))
        except InputError as error:
            job.error = error.message
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            job.error = Message("ui.failed")
        job.progress = None
        return str(download) if download else None


def _marks(drawn: dict[Block, Properties]) -> dict[object, int]:
    return {part: hash(json.dumps(each)) for part, each in drawn.items()}
