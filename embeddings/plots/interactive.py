"""Plotly figures that read well on a light or a dark page."""

import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

COLOURS = (
    "#0d9488",
    "#ea580c",
    "#6366f1",
    "#db2777",
    "#65a30d",
    "#0284c7",
    "#ca8a04",
    "#9333ea",
    "#dc2626",
    "#78716c",
)
INK, FAINT = "#7b8494", "rgba(130,140,155,0.2)"
# Labels are placed for a phone's width, so they are clear of each other on any wider page too.
WIDTH, HEIGHT, LETTER, LINE = 280, 400, 6.6, 15
MOST_LABELS, CLOUD, DOT = 60, 100, 6


def shortened(label: str, most: int = 26) -> str:
    label = " ".join(label.split())
    return label if len(label) <= most else label[: most - 1] + "…"


def _figure(traces: list[dict[str, Any]], **layout: Any) -> Any:
    from plotly.graph_objects import Figure

    clear = "rgba(0,0,0,0)"
    shared = {
        "template": {},
        "paper_bgcolor": clear,
        "plot_bgcolor": clear,
        "font": {"color": INK, "size": 12},
        "margin": {"l": 4, "r": 4, "t": 24, "b": 4},
        # So that a swipe scrolls the page. The tool bar still offers to zoom.
        "dragmode": False,
        "legend": {"orientation": "h", "y": 1.12},
        # Each button is one more stop for the Tab key.
        "modebar": {"bgcolor": clear, "color": INK, "remove": ["select", "lasso", "zoomin", "zoomout", "autoscale"]},
    }
    # Checking each of a map's thousand values takes longer than the rest of the answer.
    return Figure({"data": traces, "layout": shared | layout}, _validate=False)


def points(
    xy: np.ndarray,
    hovers: Sequence[str],
    *,
    labels: Mapping[int, str],
    colours: Sequence[int] | None = None,
    symbols: Sequence[str] | None = None,
) -> Any:
    """A map. `labels` (position -> text) are placed in order while they fit; a colour of -1 is background."""
    numbers = list(colours) if colours is not None else [0] * len(xy)
    span = np.ptp(xy, axis=0)
    low, size = xy.min(axis=0) - 0.1 * span - (span == 0) / 2, 1.2 * span + (span == 0)
    order = np.argsort([number >= 0 for number in numbers], kind="stable").tolist()
    trace = {
        "type": "scatter",
        "mode": "markers",
        "hoverinfo": "text",
        "x": xy[order, 0].astype(float).round(4).tolist(),
        "y": xy[order, 1].astype(float).round(4).tolist(),
        "hovertext": ["<br>".join(map(_literal, textwrap.wrap(hovers[i][:300], 45))) for i in order],
        "marker": {
            "color": [
                COLOURS[numbers[i] % len(COLOURS)] if numbers[i] >= 0 else "rgba(130,140,155,0.35)" for i in order
            ],
            "size": [
                16
                if symbols and symbols[i] != "circle"
                else 9
                if numbers[i] >= 0 and (i in labels or len(xy) < 200)
                else 5
                for i in order
            ],
            "symbol": [symbols[i] for i in order] if symbols else "circle",
            "line": {"width": 0},
            "opacity": 1,
        },
    }
    annotations = [
        {
            "x": float(xy[i, 0]),
            "y": float(xy[i, 1]),
            "ax": dx,
            "ay": -dy,
            "text": _literal(text),
            "arrowcolor": FAINT,
            "arrowwidth": 1,
            "arrowhead": 0,
            "borderpad": 0,
            # Over a cloud of dots, a label needs a backing. The page's style sets its colour, and the text's.
            "bgcolor": "rgba(255,255,255,0.88)" if len(xy) > CLOUD else "rgba(0,0,0,0)",
        }
        for i, text, dx, dy in place_labels((xy - low) / size * (WIDTH, HEIGHT), labels)
    ]
    x, y = (
        {"visible": False, "range": [float(start), float(start + length)]}
        for start, length in zip(low, size, strict=True)
    )
    return _figure([trace], xaxis=x, yaxis=y, annotations=annotations, height=HEIGHT + 28)


def place_labels(pixels: np.ndarray, labels: Mapping[int, str]) -> list[tuple[int, str, float, float]]:
    """Position, text and offset of each label that finds a free spot near its point."""
    placed, boxes = [], np.empty((0, 3))
    # In a cloud no spot is free of dots, so labels keep clear only of the labelled ones.
    dots = pixels if len(pixels) <= CLOUD else pixels[list(labels)[:MOST_LABELS]]
    rises = np.array([step * sign for step in (1, 2, 3, 4, 5, 6, 7) for sign in (1, -1)]) * LINE
    for position, label in list(labels.items())[:MOST_LABELS]:
        text = shortened(label)
        half = len(text) * LETTER / 2
        shifts = np.tile([0, half + 6, -half - 6], len(rises))
        x, y = (pixels[position, 0] + shifts).clip(half, WIDTH - half), pixels[position, 1] + rises.repeat(3)
        hits = (np.abs(x[:, None] - boxes[:, 0]) < half + boxes[:, 2] + 3) & (np.abs(y[:, None] - boxes[:, 1]) < LINE)
        covers = (np.abs(x[:, None] - dots[:, 0]) < half + DOT) & (np.abs(y[:, None] - dots[:, 1]) < LINE / 2 + DOT)
        free = np.flatnonzero(~hits.any(axis=1) & ~covers.any(axis=1) & (y > LINE / 2) & (y < HEIGHT - LINE / 2))
        if len(free):
            spot = free[0]
            boxes = np.vstack([boxes, [x[spot], y[spot], half]])
            placed.append((position, text, float(x[spot] - pixels[position, 0]), float(y[spot] - pixels[position, 1])))
    return placed


def lines(series: Mapping[str, tuple[Sequence[float], Sequence[float]]], *, x: str, y: str, guide: str = "") -> Any:
    """Named (x, y) series. The one called `guide` is dashed: what a perfect model would do."""
    traces = [
        {
            "type": "scatter",
            "name": _literal(name),
            "x": list(xs),
            "y": list(ys),
            "mode": "lines" if name == guide or len(xs) > 30 else "lines+markers",
            "line": {"color": INK, "dash": "dot"} if name == guide else {"color": COLOURS[number]},
        }
        for number, (name, (xs, ys)) in enumerate(series.items())
    ]
    xaxis, yaxis = (
        {"title": {"text": _literal(title)}, "gridcolor": FAINT, "zeroline": False, "automargin": True}
        for title in (x, y)
    )
    return _figure(traces, xaxis=xaxis, yaxis=yaxis, height=300, showlegend=True)


def _literal(text: str) -> str:
    """Plotly reads tags and links in any text."""
    return escape(text, quote=False)
