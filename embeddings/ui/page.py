"""What the tabs are built with, and the two verbs that wire them.

`ask` sends the page's inputs and draws it again from the visit. `change` runs a job that alters the visit, and then
asks. No handler writes to the page, so nothing on it can outlive what it came from. page.js is the browser's half.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.blocks import Block
from gradio.components import Component

from embeddings.messages import Message
from embeddings.ui.fields import Field
from embeddings.ui.jobs import Job
from embeddings.ui.panel import Drawing, Panel, Properties
from embeddings.ui.state import State
from embeddings.ui.visit import Visit

Trigger = Any  # a component's event, such as `button.click`
# It may return a file, which the browser then downloads.
type Handler[Of: State] = Callable[[Visit, Of, Job], Path | None]
# The language of the page as it is served; any other is set once it has loaded.
BUILT_IN = "es"
SMALL: Properties = {"size": "sm", "min_width": 0, "scale": 0}


@dataclass(frozen=True)
class Change:
    panel: Panel
    triggers: Sequence[Trigger]
    handler: Handler
    upload: gr.File | None


class Page:
    """Components are added to the innermost open `panel`."""

    def __init__(self) -> None:
        self.panels: list[Panel] = []
        self.labels: dict[Block, Mapping[str, str | Mapping[str, str]]] = {}
        self.asks: list[tuple[Sequence[Trigger], Mapping[Component, object], list[tuple[str, object]]]] = []
        self.changes: list[Change] = []
        self.tab = ""
        self._open: list[Panel] = []

    @contextmanager
    def panel[Of: State](
        self,
        name: str,
        kind: type[Of],
        draw: Callable[[Visit, Of], Drawing] | None = None,
        when: Callable[[Visit], object] | None = None,
    ) -> Iterator[None]:
        with gr.Column(elem_id=name, elem_classes="v-panel", visible=not when, min_width=0) as column:
            self.panels.append(Panel(name, kind, draw, when, column, self.tab))
            self._open.append(self.panels[-1])
            yield
            self._open.pop()

    def ask(self, triggers: Sequence[Trigger], **values: object) -> None:
        """Draw again, after giving these fields these values. Every field already asks when it is changed."""
        fields = [(self._open[-1].fields[name], value) for name, value in values.items()]
        # Set by the browser at once: coming from the server, they could undo what the visitor did meanwhile.
        shown = {each.component: value for each, value in fields if each.component}
        self.asks.append((triggers, shown, [(each.id, value) for each, value in fields if not each.component]))

    def change(self, triggers: Sequence[Trigger], handler: Handler, upload: gr.File | None = None) -> None:
        """Run a job. The panel's `status` shows its progress, a way to cancel it, and how it ended."""
        self.changes.append(Change(self._open[-1], triggers, handler, upload))

    def add[Made: Block](
        self, kind: Callable[..., Made], texts: Mapping[str, str | Mapping[str, str]], **options: Any
    ) -> Made:
        """A component whose `texts` (label, value, choices...) are message keys. Choices are {value: key}."""
        component = kind(**translated(texts, BUILT_IN), **options)
        self.labels[component] = texts
        return component

    def field[Made: Block](
        self, kind: Callable[..., Made], name: str, label: str, within: str | None = None, **options: Any
    ) -> Made:
        """An input that is kept in the panel's state, under `name`."""
        panel = self._open[-1]
        texts = {"label": label} | {key: options.pop(key) for key in ("info", "placeholder") if key in options}
        texts |= {"choices": options.pop("choices")} if isinstance(options.get("choices"), dict) else {}
        value = Field(panel.name, panel.kind, name, within).of(panel.kind())
        # Choices that come from a visitor's file stay out of links.
        is_linked = options.pop("is_linked", options.get("choices") != [])
        made: Any = self.add(kind, texts, value=value, elem_id=f"{panel.name}-{name}", **options)
        panel.fields[name] = Field(panel.name, panel.kind, name, within, made, is_linked)
        self.ask([made.submit, made.blur] if isinstance(made, gr.Textbox) else [made.input])
        return made

    def setting(self, *names: str, is_linked: bool = False) -> None:
        """Inputs whose controls are drawn inside a result, by `html.sets` or `html.entry`."""
        panel = self._open[-1]
        panel.fields |= {name: Field(panel.name, panel.kind, name, None, None, is_linked) for name in names}

    def result(self, name: str = "result") -> None:
        panel = self._open[-1]
        panel.outputs[name] = gr.HTML(elem_id=f"{panel.name}-{name}", elem_classes="v-result", apply_default_css=False)

    def plot(self, name: str = "map") -> None:
        panel = self._open[-1]
        panel.outputs[name] = gr.Plot(show_label=False, container=False, elem_id=f"{panel.name}-{name}")

    def text(self, key: str, style: str = "v-hint") -> None:
        self.add(gr.Markdown, {"value": key}, elem_classes=style)

    def button(self, key: str, *, primary: bool = False, **options: Any) -> gr.Button:
        return self.add(gr.Button, {"value": key}, variant="primary" if primary else "secondary", **options)

    def more(self, key: str, name: str) -> gr.Accordion:
        return self.add(gr.Accordion, {"label": key}, open=False, elem_id=f"{name}-section")

    def view(self, key: str) -> gr.Tab:
        return self.add(gr.Tab, {"label": key}, id=key)

    def examples(self, examples: Mapping[str, Mapping[str, object]]) -> None:
        """One-click values for fields, by label or message key."""
        with gr.Row(elem_classes="v-examples"):
            for label, values in examples.items():
                button = self.button(label, **SMALL) if "." in label else gr.Button(label, **SMALL)
                self.ask([button.click], **values)


def translated(texts: Mapping[str, str | Mapping[str, str]], language: str) -> Properties:
    return {
        name: Message(key).say(language)
        if isinstance(key, str)
        else [(Message(each).say(language), value) for value, each in key.items()]
        for name, key in texts.items()
    }
