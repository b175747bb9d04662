"""A part of the page that is drawn from one dataclass."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import gradio as gr
from gradio.blocks import Block

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.keeping import networks
from embeddings.ui import html
from embeddings.ui.fields import Field
from embeddings.ui.state import Pending, State
from embeddings.ui.visit import Visit

# By name: each result's HTML, each plot's figure, and a dict of properties for a field whose choices vary.
Drawing = Mapping[str, object]
Properties = dict[str, Any]


@dataclass(eq=False)
class Panel[Of: State]:
    """It is on show while its tab and its section are, and while `when` holds."""

    name: str
    kind: type[Of]
    draw: Callable[[Visit, Of], Drawing] | None
    when: Callable[[Visit], object] | None
    column: gr.Column
    tab: str
    fields: dict[str, Field] = field(default_factory=dict)
    outputs: dict[str, Block] = field(default_factory=dict)

    def check(self, visit: Visit) -> None:
        for each in self.fields.values():
            limits.check("text_chars", each.length(visit[self.kind]))

    def drawn(self, visit: Visit) -> dict[Block, Properties]:
        """Whatever `draw` leaves out is emptied, and so is all of a panel that is not on show."""
        is_wanted = not self.when or bool(self.when(visit))
        drawing = self._drawing(visit) if is_wanted and self.name in visit.open else {}
        properties: dict[Block, Properties] = {self.column: {"visible": is_wanted}}
        for name, output in self.outputs.items():
            if isinstance(output, gr.Plot):
                figure = output.postprocess(drawing.get(name))
                properties[output] = {"value": figure and figure.model_dump()}
            else:
                properties[output] = {"value": drawing.get(name) or ""}
        for name, each in self.fields.items():
            if each.component and isinstance(varying := drawing.get(name), dict):
                pairs = [
                    (choice, choice) if isinstance(choice, str) else choice for choice in varying.get("choices", ())
                ]
                properties[each.component] = varying | {"choices": pairs}
        return properties

    def _drawing(self, visit: Visit) -> Drawing:
        status = {}
        if job := visit.jobs.get(self.name):
            job.was_seen = job.progress is None
            status["status"] = html.job(visit, job, self.name)
        first = next((name for name in self.outputs if name not in ("status", "map", "plot")), "status")
        try:
            self.check(visit)
            return status | dict(self.draw(visit, visit[self.kind]) if self.draw else {})
        except Pending:
            return status | {first: html.progress(visit.say("core.exporting" if networks.under_way else "ui.working"))}
        except InputError as error:
            return status | {first: html.error(visit.say(error.message))}
        except Exception:  # one panel's fault must not freeze the others
            logging.getLogger(__name__).exception("A panel could not be drawn")
            return status | {first: html.error(visit.say("ui.failed"))}
