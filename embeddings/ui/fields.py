"""An input of a panel's state. Its value comes from a browser or a link, so anyone may have written it."""

import math
from dataclasses import dataclass

import gradio as gr
from gradio.components import Component

from embeddings.files import limits
from embeddings.ui.state import State
from embeddings.ui.visit import Visit

# A box of pasted lines may hold this many times one text's limit.
PASTED_TEXTS = 100


@dataclass(frozen=True, eq=False)
class Field:
    """`name` is an attribute of the state, or a key of the dict called `within`. A field that is drawn inside a
    result has no component."""

    panel: str
    kind: type[State]
    name: str
    within: str | None
    component: Component | None = None
    is_linked: bool = True

    @property
    def id(self) -> str:
        return f"{self.panel}-{self.name}"

    def of(self, state: State) -> object:
        return getattr(state, self.within)[self.name] if self.within else getattr(state, self.name)

    def set(self, visit: Visit, sent: object) -> None:
        """A value that the field would not take is left out."""
        state = visit[self.kind]
        try:
            value = self._checked(sent, self.of(state))
        except (TypeError, ValueError, AttributeError, OverflowError):
            return
        (getattr(state, self.within) if self.within else vars(state))[self.name] = value
        state.on_edit(self.name)

    def length(self, state: State) -> float:
        """The length that counts against the limit on a text, since Gradio enforces none."""
        value = self.of(state)
        return len(value) / (PASTED_TEXTS if "\n" in value else 1) if isinstance(value, str) else 0

    def _checked(self, sent: object, current: object) -> object:
        component, default, most = self.component, self.of(self.kind()), limits.current().text_chars
        if isinstance(component, gr.Slider):
            return min(max(_number(sent), component.minimum), component.maximum)
        if isinstance(component, gr.Number):
            return None if sent in (None, "") else _number(sent)
        if isinstance(component, gr.Radio | gr.Dropdown) and component.choices:
            return sent if sent in [value for _, value in component.choices] else current
        if isinstance(default, list) and isinstance(sent, list):
            if default and len(sent) != len(default):
                raise ValueError(sent)
            return [_number(each) if default else str(each)[:most] for each in sent[: limits.current().columns]]
        if isinstance(current, dict) and isinstance(sent, dict):
            merged = current | {
                str(name)[:most]: str(value)[:most] for name, value in sent.items() if value is not None
            }
            return dict(list(merged.items())[-limits.current().columns :])
        if isinstance(default, str):
            return "" if sent is None else str(sent)[: (most + 1) * PASTED_TEXTS]
        if isinstance(default, int):
            return type(default)(_number(sent))
        if default is None:  # an upload, which can only be removed
            return None
        raise TypeError(sent)


def _number(sent: object) -> float:
    number = float(sent)  # type: ignore[arg-type]
    if not math.isfinite(number):
        raise ValueError(sent)
    return int(number) if number.is_integer() else number
