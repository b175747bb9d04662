"""Small pieces of HTML. `Markup.format` escapes whatever is not Markup, so users' text stays text."""

import base64
import io
from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup

from embeddings.messages import Message
from embeddings.ui.visit import Visit

EMPTY = Markup("")


def join(*parts: str | None) -> Markup:
    return EMPTY.join(part for part in parts if part)


def tag(name: str, content: object, style: str = "") -> Markup:
    return Markup('<{0} class="{1}">{2}</{0}>').format(name, style, content)


def heading(text: str) -> Markup:
    return tag("h3", text, "v-heading")


def hint(text: str) -> Markup:
    return tag("p", text, "v-hint")


def notes(visit: Visit, messages: Iterable[Message]) -> Markup:
    return join(
        *(tag("p", visit.say(message), "v-warning" if message.key in WARNINGS else "v-note") for message in messages)
    )


WARNINGS = {
    "tables.leak",
    "tables.thin_evidence",
    "texts.low_confidence",
    "words.small_corpus",
    "words.same_contexts",
}


def error(text: str) -> Markup:
    return Markup('<p class="v-error" role="alert">{}</p>').format(text)


def headline(text: str, detail: str = "", tone: str = "") -> Markup:
    return tag("div", join(tag("strong", text), tag("span", detail)), f"v-headline {tone}")


def bars(rows: Iterable[tuple[str, float, str]], *, scale: float = 1.0, signed: bool = False) -> Markup:
    """A bar for each (label, value, text beside it). Signed bars grow from the middle."""
    lines = []
    for label, value, text in rows:
        share = min(1.0, abs(value) / scale) if scale else 0.0
        width = 50 * share if signed else 100 * share * (value > 0)
        start = (50 - width * (value < 0)) if signed else 0
        bar = Markup('<b class="{}" style="left:{:.1f}%;width:{:.1f}%"></b>').format(
            "down" * bool(value < 0), start, width
        )
        lines.append(tag("div", join(tag("span", label), tag("i", bar), tag("em", text)), "v-bar"))
    return tag("div", join(*lines), "v-bars")


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    def line(cells: Sequence[object], name: str) -> Markup:
        return tag("tr", join(*(tag(name, _cell(cell)) for cell in cells)))

    return tag("div", tag("table", join(line(header, "th"), *(line(row, "td") for row in rows))), "v-table")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if value != value else number(value)
    return value if isinstance(value, Markup) or len(str(value)) <= 300 else str(value)[:300] + "…"


def number(value: float) -> str:
    return f"{value:,.0f}".replace(",", "\u202f") if abs(value) >= 10_000 else f"{value:.4g}"


def chance(value: float, decimals: int = 1) -> str:
    """A probability is never shown as a certainty."""
    step = 10.0 ** -(decimals + 2)
    edge = ">" if value > 1 - step / 2 else "<" if value < step / 2 else ""
    return f"{edge}{min(max(value, step), 1 - step):.{decimals}%}"


def marked(text: str, spans: Sequence[tuple[int, int]]) -> Markup:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], tag("mark", text[start:end])]
        done = end
    return tag("blockquote", join(*parts, text[done:]), "v-quote")


def pictures(captioned: Iterable[tuple[Any, str]]) -> Markup:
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
