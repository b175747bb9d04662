"""Features of real photos, from a frozen DINOv2-small and their colours."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from embeddings import device as devices
from embeddings.device import Progress, Report, part_of
from embeddings.errors import InputError
from embeddings.keeping.networks import Network
from embeddings.keeping.pretrained import Pretrained
from embeddings.messages import Message
from embeddings.photos import colours
from embeddings.photos.grid import attempt

DINO = Pretrained("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")
DIMS = 4 * 384 + colours.DIMS
# The first block of features, the last layer's class token, says best what kind of thing a photo shows.
IDENTITY = slice(384)
# One at a time on the CPU, so that a photo's 8-bit features never depend on the others.
PHOTOS_PER_BATCH = {"cpu": 1, "cuda": 128}
# Decoded photos wait in memory this many at a time.
PHOTOS_AT_ONCE = 2048
GPU_FROM_PHOTOS = 50


def in_chunks(
    sources: Sequence[Any],
    unreadable: dict[int, InputError],
    framing: Callable[[Any], list[np.ndarray]],
    report: Report,
) -> Iterator[tuple[list[list[np.ndarray]], Report]]:
    """The views of the photos that can be read, with a report for that part of the work. The others' errors go into
    `unreadable`, by position."""
    with ThreadPoolExecutor(4) as pool:
        for start in range(0, len(sources), PHOTOS_AT_ONCE):
            some, photos = sources[start : start + PHOTOS_AT_ONCE], []
            # Closing it cancels the photos that are still waiting.
            with closing(pool.map(partial(attempt, framing, unreadable), enumerate(some, start))) as found:  # type: ignore[type-var]
                for views in found:
                    report(Progress(start / len(sources), Message("photos.encoding")))
                    photos += [views] if views else []
            if photos:
                yield photos, part_of(report, start / len(sources), (start + len(some)) / len(sources))


def encode(photos: np.ndarray, device: str, report: Report) -> tuple[np.ndarray, str]:
    """(photos, DIMS), and the device that made them."""
    folder = DINO.download(report)
    seconds = 8 + len(photos) / 300 if len(photos) >= GPU_FROM_PHOTOS else 0
    features, device = devices.run(partial(_encode, folder, photos), device, report, gpu_seconds=seconds)
    return np.hstack([features, [*map(colours.histogram, photos)]]), device


def _encode(folder: Path, photos: np.ndarray, device: str) -> Iterator[Any]:
    run = yield from Network("embeddings.photos.dino_network", folder).on(device)
    features, step = np.empty((len(photos), DIMS - colours.DIMS), np.float32), PHOTOS_PER_BATCH[device]
    starts = range(0, len(photos), step)
    for start, found in zip(starts, run((photos[start : start + step],) for start in starts), strict=True):
        features[start : start + step] = found
        yield Progress(min(1, (start + step) / len(photos)), Message("photos.encoding"))
    yield features
