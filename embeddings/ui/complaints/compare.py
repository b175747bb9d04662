"""Two complaints, and the verdict on them."""

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

import gradio as gr
import numpy as np

from embeddings import markup
from embeddings.errors import InputError
from embeddings.language.folding import split_words
from embeddings.messages import Message, listed
from embeddings.plots.interactive import shortened
from embeddings.ui import html
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State
from embeddings.ui.visit import WORDS, Visit
from embeddings.words.model import LARGE_MODELS, large_model

if TYPE_CHECKING:
    from embeddings.texts.verdict import Comparison

ENCODERS = {"accurate": "complaints_tab.accurate", "fast": "complaints_tab.fast"}
EXAMPLES = {
    "negation": ("Ya me devolvieron el dinero", "Todavía no me devuelven la plata"),
    "double": ("La caja no estaba completa", "La caja vino incompleta"),
    "chat": ("MI PEDIDO NUNCA LLEGO", "xq no yegó mi pedido??"),
    "roles": ("El vendedor le gritó al cliente", "El cliente le gritó al vendedor"),
    "other": ("No llegó el pedido", "La factura tiene mal el precio"),
}
UNRELATED = "Mi gato duerme al sol"


@dataclass
class Complaints(State):
    a: str = "El pedido llegó completo"
    b: str = "El pedido llegó incompleto"
    encoder: str = "accurate"
    may_download: bool = False  # the encoder is downloaded only for those who ask
    compared: "Derived[tuple[Comparison, np.ndarray]]" = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        self.compared.forget_failure()  # such as a download's, which Compare tries again


def _compare(a: str, b: str, encoder: str) -> "tuple[Comparison, np.ndarray]":
    from embeddings import texts
    from embeddings.texts.encoders import get_encoder

    return texts.compare(a, b, encoder=encoder), get_encoder(encoder).encode([a, b, UNRELATED])


# Every visitor sees the worked example, so it is worked out once.
_compare_once = cache(_compare)


def draw(visit: Visit, state: Complaints) -> Drawing:
    from embeddings.texts.minilm import MINILM

    a, b, encoder = state.a, state.b, state.encoder
    if encoder == "accurate" and not state.may_download and not MINILM.is_downloaded():
        return {"result": markup.hint(visit.say("complaints_tab.needs_download"))}
    result, vectors = state.compared.get(
        _compare_once if (a, b) == (Complaints.a, Complaints.b) else _compare, a, b, encoder
    )
    sure = visit.say(
        "complaints_tab.confidence", confidence=markup.chance(result.confidence, 0), encoder=Message(ENCODERS[encoder])
    )
    title = visit.say(f"texts.{'maybe_' * result.is_unsure}{result.verdict}")
    quotes = (
        html.marked(text, spans)
        + markup.hint(visit.say("complaints_tab.tone_of", tone=Message(f"texts.{tone.tone}"), score=tone.tone_score))
        for text, spans, tone in zip((a, b), result.deciding, result.tones, strict=True)
    )
    return {
        "result": markup.join(
            markup.headline(title, sure, "" if result.is_unsure else str(result.verdict)),
            html.notes(visit, result.notes),
            *quotes,
            html.strips(
                visit, [(shortened(text, 30), vector) for text, vector in zip((a, b, UNRELATED), vectors, strict=True)]
            ),
        ),
        "mean": _mean_of_words(visit, a, b, result),
    }


def _mean_of_words(visit: Visit, a: str, b: str, result: "Comparison") -> str:
    from embeddings import texts

    typed = split_words(f"{a} {b}")
    words = visit.find(WORDS) or max(map(large_model, LARGE_MODELS), key=lambda model: sum(map(model.is_native, typed)))
    scores, notes = {ENCODERS[result.encoder]: result.score}, []
    try:
        scores["complaints_tab.mean_of_words"] = texts.likeness(a, b, words)
    except InputError as error:
        notes.append(Message("complaints_tab.no_mean", cause=error.message))
    known, unknown = words.read(f"{a}\n{b}")
    used, unused = (
        listed(list(dict.fromkeys(each)), 30) or "—" for each in ([found.label for found in known], unknown)
    )
    return markup.join(
        markup.heading(visit.say("complaints_tab.likeness")),
        markup.bars((visit.say(key), score, f"{score:.3f}") for key, score in scores.items()),
        html.notes(visit, notes),
        markup.hint(visit.say("complaints_tab.words_used", used=used, unknown=unused)),
        markup.hint(visit.say("complaints_tab.meaning")),
    )


def try_it(page: Page) -> None:
    with page.panel("complaints", Complaints, draw):
        page.text("complaints_tab.intro", "v-lead")
        page.setting("may_download")
        with gr.Row():
            with gr.Column():
                boxes = [page.field(gr.Textbox, name, f"complaints_tab.{name}", max_lines=6) for name in "ab"]
                page.examples({f"complaints_tab.example_{name}": {"a": a, "b": b} for name, (a, b) in EXAMPLES.items()})
                page.field(
                    gr.Radio, "encoder", "complaints_tab.encoder", info="complaints_tab.encoder_info", choices=ENCODERS
                )
                page.ask(
                    [page.button("complaints_tab.go", primary=True).click, *(box.submit for box in boxes)],
                    may_download=True,
                )
            with gr.Column():
                page.result()
        page.result("mean")
