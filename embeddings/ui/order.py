"""A result shows the answer to the last question asked, whatever order the requests arrive or finish in."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gradio as gr

from embeddings.ui.visit import Visit

# Only the browser knows the order of the clicks, so it numbers each request.
NUMBER_REQUEST = "(visit, language, _, ...values) => [visit, language, window.asked = ~~window.asked + 1, ...values]"
_noting = threading.Lock()


def listen(triggers: Sequence[Any], event: Mapping[str, Any]) -> list[Any]:
    """Clicks and keys share one listener, which the browser runs one at a time. A `.then` cannot join them."""
    direct = [trigger for trigger in triggers if getattr(trigger, "has_trigger", False)]
    chained = [trigger(**event) for trigger in triggers if trigger not in direct]
    return [gr.on(direct, **event), *chained] if direct else chained


def set_at_once(triggers: Sequence[Any], values: Mapping[Any, Any]) -> list[Any]:
    """Fixed values are set by the browser: coming from the server, they could undo what the visitor did meanwhile.

    Wire this before a trigger's other listeners, since Gradio runs each only when the one before has its answer."""
    script = f"() => {json.dumps(list(values.values()))}"
    return listen(triggers, {"fn": None, "js": script, "outputs": list(values), "api_visibility": "private"})


def copy_at_once(trigger: Any, source: Any, target: Any) -> Any:
    """Like `set_at_once`, with the value of another component."""
    return trigger(None, source, target, js="(value) => value", api_visibility="private")


def unless_overtaken(
    visit: Visit, number: int | None, answer: Callable[[], tuple[Any, ...]], outputs: Sequence[Any], lasting: bool
) -> tuple[Any, ...]:
    """The answer, or no change if a later request for the same first output has come meanwhile."""
    result, asked = outputs[0]._id, number or 0
    with _noting:
        visit.last_asked[result] = max(asked, visit.last_asked.get(result, 0))
    if lasting:
        return answer()
    if visit.last_asked[result] == asked:
        values = answer()
        if visit.last_asked[result] == asked:
            return values
    return visit, *(gr.skip() for _ in outputs)
