"""Small pieces of HTML. `Markup.format` escapes whatever is not Markup, so users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

EMPTY = Markup("")


def join(*parts: str | None) -> Markup:
    return EMPTY.join(part for part in parts if part)


def tag(name: str, content: object, style: str = "") -> Markup:
    return Markup('<{0} class="{1}">{2}</{0}>').format(name, style, content)


def heading(text: str) -> Markup:
    return tag("h3", text, "v-heading")


def hint(text: str) -> Markup:
    return tag("p", text, "v-hint")


def headline(text: str, detail: str = "", tone: str = "") -> Markup:
    return tag("div", join(tag("strong", text), tag("span", detail)), f"v-headline {tone}")


def bars(rows: Iterable[tuple[str, float, str]], *, scale: float = 1.0, signed: bool = False) -> Markup:
    """A bar for each (label, value, text beside it). Signed bars grow from the middle."""
    return tag("div", join(*bar_rows(rows, scale, signed)), "v-bars")


def bar_rows(rows: Iterable[tuple[str, float, str]], scale: float, signed: bool) -> list[Markup]:
    lines = []
    for label, value, text in rows:
        share = min(1.0, abs(value) / scale) if scale else 0.0
        width = 50 * share if signed else 100 * share * (value > 0)
        start = (50 - width * (value < 0)) if signed else 0
        bar = Markup('<b class="{}" style="left:{:.1f}%;width:{:.1f}%"></b>').format(
            "down" * bool(value < 0), start, width
        )
        lines.append(tag("div", join(tag("span", label), tag("i", bar), tag("em", text)), "v-bar"))
    return lines


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    def line(cells: Sequence[object], name: str) -> Markup:
        return tag("tr", join(*(tag(name, _cell(cell), "long" * _is_long(cell)) for cell in cells)))

    return tag("div", tag("table", join(line(header, "th"), *(line(row, "td") for row in rows))), "v-table")


def _is_long(cell: object) -> bool:
    if isinstance(cell, Markup):
        return "<select" not in cell and "<strong" not in cell and len(cell.striptags()) > 40
    return len(str(cell)) > 40


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if value != value else number(value)
    return value if isinstance(value, Markup) or len(str(value)) <= 300 else str(value)[:300] + "…"


def number(value: float) -> str:
    return f"{value:,.0f}".replace(",", "\u202f") if abs(value) >= 9999.5 else f"{value:.4g}"


def chance(value: float, decimals: int = 1) -> str:
    """A probability is never shown as a certainty."""
    step = 10.0 ** -(decimals + 2)
    edge = ">" if value > 1 - step / 2 else "<" if value < step / 2 else ""
    return f"{edge}{min(max(value, step), 1 - step):.{decimals}%}"


def options(choices: Mapping[str, str], chosen: str = "") -> Markup:
    """For a select, from {value: label}."""
    option = Markup('<option value="{}" {}>{}</option>')
    return join(*(option.format(key, "selected" * (key == chosen), label) for key, label in choices.items()))


def labelled(label: str, control: Markup) -> Markup:
    return tag("label", tag("span", label) + control, "v-entry")


def column(share: float, title: str, style: str = "") -> Markup:
    """One of a chart's `columns`, as a share of the tallest."""
    return Markup('<i title="{}"><b class="{}" style="height:{:.0%}"></b></i>').format(title, style, share)


def columns(drawn: Iterable[Markup], first: str = "", last: str = "") -> Markup:
    """With the labels of its two ends it is a chart, and without them it fits in a table's cell."""
    ends = tag("div", tag("span", first) + tag("span", last), "v-ends") if first else ""
    return tag("div", join(*drawn), "v-columns" + " tall" * bool(first)) + ends
