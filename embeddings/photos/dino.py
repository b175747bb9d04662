"""Features of real photos, from a frozen DINOv2-small."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from embeddings import device as devices
from embeddings.device import Progress, Report
from embeddings.errors import InputError
from embeddings.keeping.pretrained import Pretrained, load_network
from embeddings.messages import Message
from embeddings.photos.grid import as_image, attempt

DINO = Pretrained("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")
SIZE = 224
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# The last layer knows what a thing is; earlier ones keep the colour and print that tell two cartons apart.
CLASS_TOKEN_LAYERS, MEAN_PATCH_LAYERS = (12,), (12, 10, 2)
DIMS = 384 * (len(CLASS_TOKEN_LAYERS) + len(MEAN_PATCH_LAYERS))
PHOTOS_PER_BATCH = {"cpu": 4, "cuda": 128}
# Decoded photos wait in memory this many at a time.
PHOTOS_AT_ONCE = 2048
GPU_FROM_PHOTOS = 50


def prepare(source: Any) -> np.ndarray:
    """The centre square, (224, 224, 3)."""
    image = as_image(source, SIZE)
    side = min(image.size)
    left, top = (image.width - side) / 2, (image.height - side) / 2
    return np.asarray(image.resize((SIZE, SIZE), Image.Resampling.BICUBIC, box=(left, top, left + side, top + side)))


def in_chunks(sources: Sequence[Any], unreadable: dict[int, InputError], views: int = 1) -> Iterator[np.ndarray]:
    """The photos that can be read. The others' errors go into `unreadable`, by position."""
    step = PHOTOS_AT_ONCE // views
    with ThreadPoolExecutor(4) as pool:
        for start in range(0, len(sources), step):
            found = pool.map(partial(attempt, prepare, unreadable), enumerate(sources[start : start + step], start))
            if photos := [photo for photo in found if photo is not None]:
                yield np.stack(photos)


def another_view(photos: np.ndarray, seed: int) -> np.ndarray:
    """The photos as they might have been taken otherwise: closer, tilted, under another light."""
    random, views = np.random.default_rng(seed), []
    for photo in photos:
        side = random.uniform(0.5, 0.85) * SIZE
        left, top = random.uniform(0, SIZE - side, 2)
        image = Image.fromarray(photo).rotate(random.uniform(-12, 12), Image.Resampling.BILINEAR)
        image = image.resize((SIZE, SIZE), Image.Resampling.BICUBIC, box=(left, top, left + side, top + side))
        light = random.uniform(0.7, 1.25) * random.uniform(0.9, 1.1, 3)
        views.append(
            np.asarray(image.point((np.arange(256) * light[:, None]).clip(0, 255).astype(int).ravel().tolist()))
        )
    return np.stack(views)


def encode(photos: np.ndarray, device: str, report: Report) -> tuple[np.ndarray, str]:
    """(photos, DIMS), and the device that made them."""
    folder = DINO.download(report)
    seconds = 8 + len(photos) / 300 if len(photos) >= GPU_FROM_PHOTOS else 0
    return devices.run(partial(_encode, folder, photos), device, report, gpu_seconds=seconds)


def _encode(folder: Path, photos: np.ndarray, device: str) -> Iterator[Any]:
    import torch

    network = load_network(folder, device)
    mean, spread = (255 * torch.tensor(values, device=device) for values in (MEAN, SPREAD))
    features = np.empty((len(photos), DIMS), np.float32)
    for start in range(0, len(photos), PHOTOS_PER_BATCH[device]):
        batch = torch.tensor(photos[start : start + PHOTOS_PER_BATCH[device]], device=device)
        states = network(
            ((batch - mean) / spread).permute(0, 3, 1, 2).to(network.dtype), output_hidden_states=True
        ).hidden_states
        parts = [network.layernorm(states[layer][:, 0]).float() for layer in CLASS_TOKEN_LAYERS]
        parts += [network.layernorm(states[layer][:, 1:]).float().mean(dim=1) for layer in MEAN_PATCH_LAYERS]
        features[start : start + len(batch)] = (
            torch.hstack([part / part.norm(dim=1, keepdim=True) for part in parts]).cpu().numpy()
        )
        yield Progress((start + len(batch)) / len(photos), Message("photos.encoding"))
    yield features
