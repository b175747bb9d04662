"""What every tab is built with: translated components, and handlers wired the same way."""

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import gradio as gr

from embeddings import device as devices
from embeddings.device import Progress
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.messages import Message
from embeddings.ui import gpu, html, order
from embeddings.ui.visit import Job, Visit

Block = TypeVar("Block")
Handler = Callable[..., Any]
VISIT_SECONDS = 2 * 3600
# The language of the page as it is served; any other is set once it has loaded.
BUILT_IN = "es"
EXAMPLE_STYLE: dict[str, Any] = {"size": "sm", "min_width": 0, "scale": 0}
# Set once the libraries and the shared models are in memory. Importing them from several threads at once is unsafe.
ready = threading.Event()


class Page:
    """A handler takes the `Visit` and the inputs' values, and returns the outputs' values. The first output is
    HTML, where an InputError is shown instead.

    A request is dropped once a later one asks for the same first output, unless it is `lasting`: it changes what
    the visit holds, so it always runs and always shows."""

    def __init__(self) -> None:
        self.visit = gr.State(Visit(), time_to_live=VISIT_SECONDS)
        self.request_number = gr.Number(0, precision=0, visible=False)
        self.language = gr.Radio(
            [("Español", "es"), ("English", "en")],
            value=BUILT_IN,
            label="Idioma / Language",
            show_label=False,
            container=False,
            elem_id="language",
            render=False,
        )
        self.translated: dict[Any, dict[str, Any]] = {}
        # Run when the page opens, and again whenever the language or a model changes.
        self.openings: list[dict[str, Any]] = []
        # What to do to a tab when a visitor's model arrives from elsewhere: slot -> {component: value}.
        self.on_arrival: dict[str, dict[Any, Any]] = {}
        self.tabs: dict[str, gr.Tab] = {}
        self.linked: dict[str, dict[str, Any]] = {}

    def add(self, kind: Callable[..., Block], texts: Mapping[str, Any], **options: Any) -> Block:
        """A component whose `texts` (label, value, choices...) are message keys. Choices are {value: key}."""
        component = kind(**_translate(texts, BUILT_IN), **options)
        self.translated[component] = dict(texts)
        return component

    def translations(self, language: str) -> dict[Any, Any]:
        return {component: gr.update(**_translate(texts, language)) for component, texts in self.translated.items()}

    def text(self, key: str, style: str = "v-lead") -> gr.Markdown:
        return self.add(gr.Markdown, {"value": key}, elem_classes=style)

    def button(self, key: str, *, primary: bool = False, **options: Any) -> gr.Button:
        return self.add(gr.Button, {"value": key}, variant="primary" if primary else "secondary", **options)

    def field(self, kind: Callable[..., Block], key: str, **options: Any) -> Block:
        choices = {"choices": options.pop("choices")} if isinstance(options.get("choices"), dict) else {}
        return self.add(kind, {"label": key, **choices}, **options)

    def more(self, key: str, name: str) -> gr.Accordion:
        return self.add(gr.Accordion, {"label": key}, open=False, elem_id=name)

    def result(self, name: str) -> gr.HTML:
        return gr.HTML(elem_id=name, elem_classes="v-result", apply_default_css=False)

    def plot(self, name: str) -> gr.Plot:
        return gr.Plot(show_label=False, container=False, elem_id=name)

    def download(self, name: str) -> gr.File:
        return self.field(gr.File, "ui.download", visible=False, interactive=False, elem_id=name)

    def examples(self, examples: Mapping[str, Sequence[Any]], inputs: Sequence[Any]) -> list[Any]:
        """One-click examples, by label or message key. Returns the events that follow a click."""
        events = []
        with gr.Row(elem_classes="v-examples"):
            for label, values in examples.items():
                button = self.button(label, **EXAMPLE_STYLE) if "." in label else gr.Button(label, **EXAMPLE_STYLE)
                events += follow(order.set_at_once([button.click], dict(zip(inputs, values, strict=True))))
        return events

    def on(
        self,
        triggers: Sequence[Any],
        handler: Handler,
        inputs: Sequence[Any],
        outputs: Sequence[Any],
        *,
        opening: bool = False,
        lasting: bool = False,
        **options: Any,
    ) -> Any:
        """Wire a quick handler."""

        def run(visit: Visit, language: str, number: int, *values: Any) -> Any:
            answer = partial(_answer, visit, language, lambda: handler(visit, *values), values, outputs)
            return order.unless_overtaken(visit, number, answer, outputs, lasting)

        event = (
            self._event(run, inputs, outputs)
            | {
                "concurrency_id": "answers",
                "concurrency_limit": 3,
                "trigger_mode": "always_last",
                "show_progress": "minimal",
            }
            | options
        )
        if opening:
            self.openings.append(event)
        return order.listen(triggers, event)

    def on_long(
        self,
        triggers: Sequence[Any],
        handler: Handler,
        inputs: Sequence[Any],
        outputs: Sequence[Any],
        *,
        queue: str = "training",
        lasting: bool | None = None,
    ) -> Any:
        """Wire a handler that also takes a `Job`: it waits its turn, shows progress, and can be cancelled.

        Jobs in the training and hub queues are lasting unless `lasting` says otherwise."""
        trains_or_transfers = lasting is None and queue in ("training", "hub")
        is_lasting = trains_or_transfers or bool(lasting)
        # A double click must not train or push twice, but a second file or question must not be lost.
        only_once = trains_or_transfers and not any(
            getattr(trigger, "event_name", "") == "upload" for trigger in triggers
        )

        def run(
            visit: Visit,
            language: str,
            number: int,
            signed_in: gr.OAuthToken | None,
            progress: gr.Progress = gr.Progress(),
            *values: Any,
        ) -> Any:
            started = time.monotonic()
            cancellations = visit.cancellations_when_asked if queue == "training" else visit.cancellations

            def report(step: Progress) -> None:
                if visit.cancellations != cancellations:
                    raise InputError("ui.cancelled")
                limits.check("training_seconds", time.monotonic() - started)
                progress(step.fraction, desc=visit.say(step.doing))

            job = Job(report, started, signed_in)
            lent = devices.lender.set(gpu.lender(job.gpu_notes) if queue == "training" else None)
            try:
                answer = partial(_answer, visit, language, lambda: _start(handler, visit, job, values), values, outputs)
                return order.unless_overtaken(visit, number, answer, outputs, is_lasting)
            finally:
                devices.lender.reset(lent)

        # Gradio fills in these parameters by their types, and has a token to give only where there is sign-in.
        def run_signed_out(
            visit: Visit, language: str, number: int, progress: gr.Progress = gr.Progress(), *values: Any
        ) -> Any:
            return run(visit, language, number, None, progress, *values)

        event = self._event(run if os.environ.get("OAUTH_CLIENT_ID") else run_signed_out, inputs, outputs) | {
            "concurrency_id": queue,
            "concurrency_limit": 2,
            "trigger_mode": "once" if only_once else "always_last",
            "show_progress_on": outputs[0],
        }
        if queue == "training":
            triggers = [trigger(_note_asked, self.visit, **QUIET).then for trigger in triggers]
        return order.listen(triggers, event)

    def start_and_cancel(self, *keys: str) -> list[gr.Button]:
        """Buttons that start long jobs, beside one that stops them."""

        def cancel(visit: Visit) -> None:
            visit.cancellations += 1

        with gr.Row():
            buttons = [self.button(key, primary=key == keys[0], scale=2) for key in keys]
            self.button("ui.cancel", min_width=100).click(cancel, self.visit, **QUIET)
        return buttons

    def _event(self, run: Handler, inputs: Sequence[Any], outputs: Sequence[Any]) -> dict[str, Any]:
        # The visit is an output too, since only that renews its time to live.
        return {
            "fn": run,
            "js": order.NUMBER_REQUEST,
            "inputs": [self.visit, self.language, self.request_number, *inputs],
            "outputs": [self.visit, *outputs],
            "api_visibility": "private",
        }


QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": None}


def status_on(component: Any) -> dict[str, Any]:
    """For an event with many outputs. The browser would update the status of each at every later event too."""
    return {"show_progress_on": component}


def _note_asked(visit: Visit) -> None:
    visit.cancellations_when_asked, visit.has_asked = visit.cancellations, True


def _start(handler: Handler, visit: Visit, job: Job, values: Sequence[Any]) -> Any:
    job.report(Progress(0, Message("ui.working")))
    return handler(visit, job, *values)


def _translate(texts: Mapping[str, Any], language: str) -> dict[str, Any]:
    return {
        name: Message(key).say(language)
        if isinstance(key, str)
        else [(Message(each).say(language), value) for value, each in key.items()]
        for name, key in texts.items()
    }


def _answer(
    visit: Visit, language: str, call: Callable[[], Any], values: Sequence[Any], outputs: Sequence[Any]
) -> tuple[Any, ...]:
    ready.wait()
    visit.language = language or "es"
    try:
        # Gradio enforces no length on typed text.
        for value in values:
            if isinstance(value, str):
                limits.check("text_chars", len(value) / (PASTED_TEXTS if "\n" in value else 1))
        result = call()
    except InputError as error:
        return visit, html.error(visit.say(error.message)), *map(_after_error, outputs[1:])
    return (visit, *result) if len(outputs) > 1 else (visit, result)


def _after_error(output: Any) -> Any:
    """A plot, a download or a button left from the last good answer would pass for this one's."""
    if isinstance(output, gr.Button):
        return gr.update(visible=False)
    if isinstance(output, gr.File) and output.interactive is False:
        return gr.update(value=None, visible=False)
    return None if isinstance(output, gr.Plot) else gr.skip()


# A box of pasted lines may hold this many times one text's limit.
PASTED_TEXTS = 100


def follow(events: Sequence[Any]) -> list[Any]:
    """Triggers that fire after each of these events."""
    return [event.then for event in events]


def shown(path: Any) -> Any:
    """Reveal a download."""
    return gr.update(value=[*map(str, path)] if isinstance(path, list) else str(path), visible=True)


def required(upload: Any) -> Any:
    if not upload:
        raise InputError("ui.upload_first")
    return upload
