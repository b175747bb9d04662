"""A photo's colours. DINOv2 was trained to ignore them, and they are what tells a lemon from an orange."""

import numpy as np
from PIL import Image

from embeddings.vectors import unit

HUES, SATURATIONS, BRIGHTNESSES = 32, 4, 3
DIMS = HUES * SATURATIONS * BRIGHTNESSES
STEP = 4


def histogram(photo: np.ndarray) -> np.ndarray:
    """Of length 1. The middle counts most, and each hue lends to its neighbours."""
    pixels = np.asarray(Image.fromarray(photo[::STEP, ::STEP]).convert("HSV")).astype(int)
    hue, saturation, brightness = (pixels * (HUES, SATURATIONS, BRIGHTNESSES) >> 8).reshape(-1, 3).T
    window = np.hanning(len(pixels) + 8)[4:-4]
    bins = (hue * SATURATIONS + saturation) * BRIGHTNESSES + brightness
    counts = np.bincount(bins, np.outer(window, window).ravel(), DIMS).reshape(HUES, -1)
    counts = counts + 0.35 * (np.roll(counts, 1, axis=0) + np.roll(counts, -1, axis=0))
    return unit(np.sqrt(counts.ravel())).astype(np.float32)
