"""A labelled map as a matplotlib Figure. Never pyplot, whose one shared state mixes up threads' figures."""

from typing import TYPE_CHECKING

from embeddings import maps
from embeddings.plots.interactive import COLOURS, shortened
from embeddings.vectors import Vectors

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def scatter(vectors: Vectors, *, method: str = "tsne", most: int = 60, title: str = "") -> "Figure":
    """The `most` commonest labels, moved apart, coloured by cluster. The title states any sampling."""
    from adjustText import adjust_text
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    flat = maps.project(vectors, method, most=most)
    figure = Figure(figsize=(8, 6), dpi=130)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.9))
    axes.scatter(
        flat.points[:, 0],
        flat.points[:, 1],
        c=[COLOURS[number % len(COLOURS)] for number in vectors.clusters_of(flat.rows)],
        s=30,
    )
    axes.set(xticks=[], yticks=[])
    axes.margins(0.15)
    sampled = f" ({len(flat.rows):,} / {flat.total:,})" if len(flat.rows) < flat.total else ""
    # A label such as "$5_$" is a user's text, not mathematics.
    axes.set_title(f"{title}{sampled}".strip(), parse_math=False)
    texts = [
        axes.text(x, y, shortened(label), fontsize=9, parse_math=False)
        for label, (x, y) in zip(flat.labels, flat.points, strict=True)
    ]
    adjust_text(
        texts,
        ax=axes,
        iter_lim=100,
        expand=(1.2, 1.5),
        arrowprops={"arrowstyle": "-", "color": "#999", "lw": 0.5},
    )
    return figure
