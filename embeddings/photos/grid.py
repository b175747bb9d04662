"""6×6 "photos": 36 numbers, compared as patterns."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from embeddings import files
from embeddings.errors import InputError
from embeddings.vectors import unit

SIDE = 6
CLASSIC_CROSSES = {"arroz": (1, 1), "aceite": (3, 3), "azucar": (4, 0)}
NUMBER_FILES = (".csv", ".txt", ".tsv")
# A pattern has to correlate this well to be likelier than "something else". Half of a cross reaches 0.67.
EVEN_ODDS_CORRELATION = 0.68
# A picture with this share of its contrast between its 36 cells, and little inside them, is an enlarged grid.
BLOCKY = 0.9


def cross(row: int, column: int) -> np.ndarray:
    grid = np.zeros((SIDE, SIDE))
    grid[row, :] = grid[:, column] = 1
    return grid


def add_noise(grid: np.ndarray, deviation: float, seed: int = 0) -> np.ndarray:
    return grid + np.random.default_rng(seed).normal(0, deviation, grid.shape)


def _is_numbers(source: Any) -> bool:
    if isinstance(source, str | Path):
        return Path(source).suffix.lower() in NUMBER_FILES
    if isinstance(source, np.ndarray):
        return source.ndim < 2 or source.size <= 4 * SIDE**2
    return isinstance(source, list | tuple)


def as_image(source: Any, at_least: int) -> Image.Image:
    if _is_numbers(source):
        return Image.fromarray((255 * as_grid(source).clip(0, 1)).astype(np.uint8)).convert("RGB")
    if isinstance(source, np.ndarray):
        source = Image.fromarray(source if source.dtype == np.uint8 else (255 * source.clip(0, 1)).astype(np.uint8))
    return files.read_picture(source, at_least=at_least)


def as_grid(source: Any) -> np.ndarray:
    """(6, 6) from 36 numbers, a file of them, or a picture at any scale, whose values run from 0 to 1."""
    if _is_numbers(source):
        try:
            values = files.read_grid(source) if isinstance(source, str | Path) else np.array(source, float)
        except (TypeError, ValueError) as error:
            raise (error if isinstance(error, InputError) else InputError("photos.not_a_grid")) from error
        if values.shape == (SIDE, SIDE, 3):
            return _strongest_contrast(values)
        if values.size != SIDE**2 or not (np.abs(values) < 1e15).all():
            raise InputError("photos.not_a_grid")
        return values.reshape(SIDE, SIDE)
    return _strongest_contrast(
        np.asarray(_cells(as_image(source, 240)).resize((SIDE, SIDE), Image.Resampling.BOX)) / 255
    )


def attempt[Read](
    read: Callable[[Any], Read], unreadable: dict[int, InputError], numbered: tuple[int, Any]
) -> Read | None:
    """One damaged picture among many must not stop the job."""
    try:
        return read(numbered[1])
    except InputError as error:
        unreadable[numbered[0]] = error
        return None


def _strongest_contrast(colours: np.ndarray) -> np.ndarray:
    """Grey along the direction in which the colours differ most: red on green has no contrast in plain grey."""
    flat = colours.reshape(-1, 3)
    spreads, directions = np.linalg.eigh(np.cov(flat.T))
    if spreads[-1] < 1e-12:
        return colours.mean(axis=2)
    direction = directions[:, -1] * (1 if directions[:, -1].sum() >= 0 else -1)
    return (colours @ direction - direction.clip(max=0).sum()) / np.abs(direction).sum()


def looks_like_grid(source: Any) -> bool:
    """Is this numbers, a tiny or blank picture, or a 6×6 one enlarged? Otherwise it is a real photo."""
    if _is_numbers(source):
        return True
    image = as_image(source, 240)
    if max(image.size) <= 4 * SIDE:
        return True
    return _left_over(_cells(image), Image.Resampling.NEAREST, Image.Resampling.BICUBIC) <= 1 - BLOCKY


def _left_over(image: Image.Image, *ways: Image.Resampling) -> float:
    """The share of the contrast that six by six cells cannot rebuild. Enlarging, smoothly or not, adds none."""
    fine = np.asarray(image.resize((8 * SIDE, 8 * SIDE), Image.Resampling.BOX), float)
    coarse = image.resize((SIDE, SIDE), Image.Resampling.BOX)
    errors = (((fine - np.asarray(coarse.resize(fine.shape[:2], way))) ** 2).mean() for way in ways)
    return float((min(errors) - 1) / (fine.var(axis=(0, 1)).mean() + 1e-9))


def _cells(image: Image.Image) -> Image.Image:
    """Without a margin, or a plot's axes and colour bar, if what is then left is a grid."""
    pixels = np.asarray(image).astype(int)
    is_ink = np.abs(pixels - pixels[0, 0]).max(axis=2) > 12
    if max(image.size) <= 4 * SIDE or not is_ink.any() or is_ink[[0, -1]].mean() + is_ink[:, [0, -1]].mean() > 0.1:
        return image
    from scipy import ndimage

    parts = ndimage.label(ndimage.binary_fill_holes(is_ink), np.ones((3, 3)))[0]
    largest, crops = parts == np.bincount(parts[parts > 0]).argmax(), []
    # All the ink; then the largest patch of it; then that without its ticks.
    for ink, least in ((is_ink, 0), (largest, 0), (largest, 0.5)):
        columns, rows = (np.flatnonzero(ink.sum(axis) > least * ink.sum(axis).max()).tolist() for axis in (0, 1))
        crops.append(image.crop((columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)))
    # One flat patch is a thing on a background, and no pattern.
    varied = [
        crop
        for crop in crops
        if np.asarray(crop.resize((SIDE, SIDE), Image.Resampling.BOX)).std(axis=(0, 1)).max() > 12
    ]
    best = min([image, *varied], key=lambda each: _left_over(each, Image.Resampling.NEAREST))
    return best if _left_over(best, Image.Resampling.NEAREST) <= 1 - BLOCKY else image


def patterns(pixels: np.ndarray) -> np.ndarray:
    """Rows of 36 numbers without their brightness and contrast. A blank one is all zeros."""
    centred = pixels - pixels.mean(axis=1, keepdims=True)
    return unit(np.where(np.abs(centred) > 1e-6 * np.abs(pixels).max(axis=1, keepdims=True), centred, 0))


def leave_one_out(pixels: np.ndarray, y: np.ndarray, names: Sequence[str], products: Sequence[str]) -> np.ndarray:
    """Each grid's product going by the others, or -1 if it is the only one. Blanks and twins are refused."""
    shapes, guesses = patterns(pixels), np.full(len(y), -1)
    for row, shape in enumerate(shapes):
        if not shape.any():
            raise InputError("photos.blank_pattern", name=names[row])
        alike = np.abs(shapes @ shape)
        alike[row] = -1
        twin = alike.argmax()
        if alike[twin] > 0.999 and y[twin] != y[row]:
            raise InputError("photos.same_pattern", a=products[y[row]], b=products[y[twin]])
        if (y == y[row]).sum() > 1:
            guesses[row] = y[twin]
    return guesses


def evidence(correlation: np.ndarray | float) -> np.ndarray:
    """The log-likelihood ratio of "this pattern plus noise" to "noise alone", for 36 cells and two fitted numbers."""
    return -(SIDE**2 - 2) / 2 * np.log(1 - np.asarray(correlation**2).clip(max=0.999))
