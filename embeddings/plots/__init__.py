"""Figures: `scatter` to save as a picture, and Plotly ones to hover over and zoom."""

from embeddings.plots.interactive import lines, points
from embeddings.plots.still import scatter

__all__ = ["lines", "points", "scatter"]
