"""How much one input may hold. A Space is shared by strangers, so its limits are tighter."""

import math
import os
from dataclasses import dataclass

from embeddings.errors import InputError
from embeddings.messages import Message

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    upload_bytes: int  # a file as it lies on disk
    decompressed_bytes: int  # a corpus, word vectors or a zip of photos, which are read piece by piece
    table_bytes: int  # a table, a list of comments or one picture, which are held in memory whole
    pixels: int
    rows: int
    columns: int
    cells: int  # rows times columns
    text_chars: int  # one comment or one typed text
    texts: int  # comments in a file
    pictures: int
    model_bytes: int
    training_seconds: int


LOCAL = Limits(
    upload_bytes=8_000 * MB,
    decompressed_bytes=8_000 * MB,
    table_bytes=1_000 * MB,
    pixels=120_000_000,
    rows=10_000_000,
    columns=2_000,
    cells=100_000_000,
    text_chars=100_000,
    texts=2_000_000,
    pictures=200_000,
    model_bytes=4_000 * MB,
    training_seconds=24 * 3600,
)
SPACE = Limits(
    upload_bytes=200 * MB,
    decompressed_bytes=500 * MB,
    table_bytes=200 * MB,
    pixels=65_000_000,
    rows=500_000,
    columns=500,
    cells=10_000_000,
    text_chars=20_000,
    texts=200_000,
    pictures=5_000,
    model_bytes=500 * MB,
    training_seconds=600,
)


def current() -> Limits:
    return SPACE if os.environ.get("SPACE_ID") else LOCAL


def check(name: str, amount: float) -> None:
    """Refuse an `amount` above the limit called `name`, as in `check("rows", len(table))`."""
    limit = getattr(current(), name)
    if amount <= limit:
        return
    unit = MB if name.endswith("_bytes") else 1
    # A space groups thousands in both languages; a comma or a point would be misread in one.
    shown = f"{math.ceil(limit / unit):,}".replace(",", " ")
    if current() is SPACE:
        raise InputError("files.limit_on_space", refusal=Message(f"files.limit_{name}", limit=shown))
    raise InputError(f"files.limit_{name}", limit=shown)
