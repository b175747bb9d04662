"""The Complaints tab: two texts."""

from typing import TYPE_CHECKING, Any

import gradio as gr

from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.folding import split_words
from embeddings.messages import Message, listed
from embeddings.ui import comments_file, html, links
from embeddings.ui.comments_file import ENCODERS
from embeddings.ui.page import Page
from embeddings.ui.visit import DEFAULT, MINE, Job, Visit
from embeddings.words.model import LARGE_MODELS, large_model

if TYPE_CHECKING:
    from embeddings.texts.verdict import Comparison

OPENING = ("El pedido llegó completo", "El pedido llegó incompleto")
EXAMPLES = {
    "complaints.example_negation": ("Ya me devolvieron el dinero", "Todavía no me devuelven la plata"),
    "complaints.example_double": ("La caja no estaba completa", "La caja vino incompleta"),
    "complaints.example_chat": ("MI PEDIDO NUNCA LLEGO", "xq no yegó mi pedido??"),
    "complaints.example_roles": ("El vendedor le gritó al cliente", "El cliente le gritó al vendedor"),
    "complaints.example_other": ("No llegó el pedido", "La factura tiene mal el precio"),
}
_opening: "dict[str, Comparison]" = {}


def _compare(visit: Visit, a: str, b: str, encoder: str, report: Report = quiet) -> str:
    from embeddings import texts

    # Every visitor sees the worked example, so it is worked out once.
    result = _opening.get(encoder) if (a, b) == OPENING else None
    result = result or texts.compare(a, b, encoder=encoder, report=report)
    if (a, b) == OPENING:
        _opening[encoder] = result
    scores = [(visit.say(ENCODERS[encoder]), result.score, f"{result.score:.3f}")]
    words = visit.words(MINE if "words" in visit.models else DEFAULT) or max(
        map(large_model, LARGE_MODELS), key=lambda model: sum(map(model.is_native, split_words(f"{a} {b}")))
    )
    notes = list(result.notes)
    try:
        mean = texts.likeness(a, b, words)
        scores.append((visit.say("complaints.mean_of_words"), mean, f"{mean:.3f}"))
    except InputError as error:
        notes.append(Message("complaints.no_mean", cause=error.message))
    known, unknown = words.read(f"{a}\n{b}")
    used = listed(list(dict.fromkeys(found.label for found in known)), 30)
    sure = visit.say(
        "complaints.confidence", confidence=html.chance(result.confidence, 0), encoder=Message(ENCODERS[encoder])
    )
    return html.join(
        html.headline(
            visit.say(f"texts.{'maybe_' * result.is_unsure}{result.verdict}"),
            sure,
            "" if result.is_unsure else str(result.verdict),
        ),
        html.notes(visit, notes),
        *(
            html.marked(text, spans)
            + html.hint(visit.say("complaints.tone_of", tone=Message(f"texts.{tone.tone}"), score=tone.tone_score))
            for text, spans, tone in zip((a, b), result.deciding, result.tones, strict=True)
        ),
        html.heading(visit.say("complaints.likeness")),
        html.bars(scores),
        html.hint(
            visit.say(
                "complaints.words_used",
                used=used or "—",
                unknown=listed(list(dict.fromkeys(unknown)), 30) or "—",
            )
        ),
    )


def compare(visit: Visit, job: Job, a: str | None, b: str | None, encoder: str) -> str:
    return _compare(visit, a or "", b or "", encoder, job.report)


def on_entering(visit: Visit, job: Job, a: str | None, b: str | None, encoder: str) -> str:
    """The encoder is loaded only for those who come to this tab, and downloaded only for those who ask."""
    from embeddings.texts.minilm import MINILM

    visit.kept["saw_complaints"] = True
    if encoder == "accurate" and not MINILM.is_downloaded():
        return html.hint(visit.say("complaints.needs_download"))
    return compare(visit, job, a, b, encoder)


def again(visit: Visit, a: str | None, b: str | None, encoder: str) -> Any:
    """In another language, or with another word model."""
    return on_entering(visit, Job(), a, b, encoder) if visit.kept.get("saw_complaints") else gr.skip()


def build(page: Page) -> None:
    page.text("complaints.intro")
    with gr.Row():
        with gr.Column():
            a, b = (
                page.field(gr.Textbox, f"complaints.{name}", value=text, max_lines=6, elem_id=f"text-{name}")
                for name, text in zip("ab", OPENING, strict=True)
            )
            clicked = page.examples(EXAMPLES, [a, b])
            encoder = page.add(
                gr.Radio,
                {"label": "complaints.encoder", "info": "complaints.encoder_info", "choices": ENCODERS},
                value="accurate",
                elem_id="encoder",
            )
            go = page.button("complaints.go", primary=True)
        with gr.Column():
            result = page.result("complaints-result")
    page.text("complaints.meaning", "v-hint")
    links.share_button(page, "complaints", a=a, b=b, encoder=encoder)
    comments_file.build(page)
    asked: list[Any] = [go.click, a.submit, b.submit, encoder.input, *clicked]
    page.on_long(asked, compare, [a, b, encoder], [result], queue="encoders")
    page.on_long([page.tabs["complaints"].select], on_entering, [a, b, encoder], [result], queue="encoders")
    page.on([], again, [a, b, encoder], [result], opening=True)
