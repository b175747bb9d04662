"""Which squares of a photo to look at."""

from typing import Any

import numpy as np
from PIL import Image

from embeddings.photos.grid import as_image

SIZE = 224
# A line of pixels is plain when nearly all of it is within this many levels, out of 255.
PLAIN = 22
# Up to this shape, the centre square holds nearly everything.
NEARLY_SQUARE, BOTTLE = 1.15, 1.4


def centre_square(source: Any) -> list[np.ndarray]:
    return _squares(as_image(source, SIZE))[:1]


def views(source: Any) -> list[np.ndarray]:
    """(SIZE, SIZE, 3) each: the centre of what is left without a plain surround, and then a long photo's ends."""
    image = as_image(source, SIZE)
    box = _without_surround(image)
    width, height = (box[2:] - box[:2]) * image.size
    if width * height > 0.9 * image.width * image.height or min(width, height) < 0.04 * min(image.size):
        return _squares(image)
    if max(width, height) < SIZE:  # it was read smaller than it is
        image = as_image(source, int(SIZE * min(image.size) / max(width, height)))
    product = image.crop(tuple((box * np.tile(image.size, 2)).round()))
    if max(width, height) < BOTTLE * min(width, height):
        return _squares(product)
    corner = image.getpixel((0, 0) if box[:2].any() else (image.width - 1, image.height - 1))
    whole = Image.new("RGB", (max(product.size),) * 2, corner)
    whole.paste(product, ((whole.width - product.width) // 2, (whole.height - product.height) // 2))
    return _squares(whole) + _squares(product)


def _squares(image: Image.Image) -> list[np.ndarray]:
    side, found = min(image.size), []
    for along in (0.5,) if max(image.size) < NEARLY_SQUARE * side else (0.5, 0, 1):
        left, top = along * (image.width - side), along * (image.height - side)
        found.append(
            np.asarray(image.resize((SIZE, SIZE), Image.Resampling.BICUBIC, (left, top, left + side, top + side)))
        )
    return found


def _without_surround(image: Image.Image) -> np.ndarray:
    """Left, top, right and bottom, as shares. Each line is judged by itself, so the surround may be shaded."""
    pixels = np.asarray(image.resize((SIZE, SIZE), Image.Resampling.BOX))
    box = np.array([0, 0, SIZE, SIZE])
    for axis in (1, 0, 1):
        ordered = np.sort(pixels[box[1] : box[3], box[0] : box[2]], axis=axis).swapaxes(0, axis)
        if len(ordered) > 6 and len(busy := np.flatnonzero((ordered[-3] - ordered[2]).max(axis=1) > PLAIN)):
            box[[axis, axis + 2]] = box[axis] + np.array([busy[0], busy[-1] + 1])
    # A line that was cut is partly surround.
    return (box + np.array([1, 1, -1, -1]) * (box % SIZE > 0)) / SIZE
