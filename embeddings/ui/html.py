"""The pieces of HTML that only the page has."""

import base64
import io
import json
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from markupsafe import Markup
from PIL.Image import Image

from embeddings.markup import hint, join, options, tag
from embeddings.messages import Message
from embeddings.ui.jobs import Job
from embeddings.ui.visit import Visit
from embeddings.vectors import unit

MOST_CELLS = 40


def notes(visit: Visit, messages: Iterable[Message]) -> Markup:
    return join(
        *(tag("p", visit.say(message), "v-warning" if message.key in WARNINGS else "v-note") for message in messages)
    )


WARNINGS = {
    "ui.will_replace",
    "tables.leak",
    "tables.thin_evidence",
    "texts.low_confidence",
    "words.small_corpus",
    "words.same_contexts",
}


def error(text: str) -> Markup:
    return Markup('<p class="v-error" role="alert">{}</p>').format(text)


def progress(text: str, fraction: float | None = None, control: str = "") -> Markup:
    """While one is on show, the browser keeps asking."""
    amount = Markup('value="{:.3f}"').format(fraction) if fraction else ""
    return Markup('<div class="v-progress" role="status"><span>{}</span><progress {}></progress>{}</div>').format(
        text, amount, control
    )


def job(visit: Visit, job: Job, panel: str) -> Markup:
    if step := job.progress:
        return progress(visit.say(step.doing), step.fraction, sets(visit.say("ui.cancel"), {"cancel": panel}, "v-chip"))
    return error(visit.say(job.error)) if job.error else notes(visit, job.notes)


def sets(label: object, values: Mapping[str, object], style: str = "v-word", shows: str = "") -> Markup:
    """A button that gives fields these values, by their ids, and scrolls to the panel that it `shows`."""
    return Markup('<button type="button" class="{}" data-sets="{}" data-shows="{}">{}</button>').format(
        style, json.dumps(list(values.items())), shows, label
    )


def entry(field: str, name: str, value: str, suggestions: Sequence[str] = ()) -> Markup:
    """A box for one key of a field that is a dict."""
    offered = join(*(Markup('<option value="{}">').format(each) for each in suggestions))
    return Markup(
        '<label class="v-entry"><span>{1}</span><input data-entry="{0}" name="{1}" value="{2}" data-drawn="{2}" '
        'list="{0}-{1}" autocomplete="off"><datalist id="{0}-{1}">{3}</datalist></label>'
    ).format(field, name, value, offered)


def choice(field: str, name: str, value: str, choices: Mapping[str, str], label: str = "") -> Markup:
    """Like `entry`, from {value: label}."""
    return Markup('<select data-entry="{0}" name="{1}" aria-label="{4}" data-drawn="{2}">{3}</select>').format(
        field, name, value, options(choices, value), label or name
    )


def strips(
    visit: Visit, vectors: Sequence[tuple[str, np.ndarray]], *, cosines: bool = True, explained: bool = False
) -> Markup:
    """Each vector's first numbers as cells of colour, and its cosine with the first vector."""
    units = unit(np.array([vector for _, vector in vectors], float))
    shown = units[:, :MOST_CELLS]
    strengths = (np.abs(shown) / (np.quantile(np.abs(shown), 0.95) or 1)).clip(0, 1)
    cell, lines = Markup('<b class="{}" style="opacity:{:.2f}" title="{:.3f}"></b>'), []
    for row, (label, vector) in enumerate(vectors):
        numbers = zip(vector.tolist(), strengths[row].tolist(), strict=False)
        cells = join(*(cell.format("down" * (value < 0), strength, value) for value, strength in numbers))
        cosine = f"{units[row] @ units[0]:.2f}" if row and cosines else ""
        lines.append(tag("div", join(tag("span", label), tag("i", cells), tag("em", cosine)), "v-bar v-strip"))
    label, first = vectors[0]
    start = ", ".join(f"{value:.2f}" for value in first[:4]) + ", …" * (len(first) > 4)
    which = Message("ui.first_cells", shown=MOST_CELLS) if len(first) > MOST_CELLS else Message("ui.all_cells")
    said = visit.say("ui.strips", label=label, dims=len(first), numbers=start, cells=which)
    return join(
        tag("div", join(*lines), "v-bars v-strips"),
        hint(said + " " + visit.say("ui.cosine") * (cosines and not explained)),
    )


def marked(text: str, spans: Sequence[tuple[int, int]]) -> Markup:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], tag("mark", text[start:end])]
        done = end
    return tag("blockquote", join(*parts, text[done:]), "v-quote")


def pictures(captioned: Iterable[tuple[Image, str]]) -> Markup:
    """PIL images, sent inside the page so that no file of a visitor's is left on the server."""
    figures = []
    for image, caption in captioned:
        saved, image = io.BytesIO(), image.copy()
        image.thumbnail((160, 160))
        kind = "png" if image.width <= 24 else "jpeg"
        image.save(saved, kind)
        figure = (
            '<figure><img class="{0}" alt="{1}" src="data:image/{0};base64,{2}"><figcaption>{1}</figcaption></figure>'
        )
        figures.append(Markup(figure).format(kind, caption, base64.b64encode(saved.getvalue()).decode()))
    return tag("div", join(*figures), "v-pictures")
