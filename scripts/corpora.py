"""The open text that bundled models are trained on."""

import lzma
import os
from pathlib import Path

DATA = Path(os.environ["EMBEDDINGS_DATA"])


def corpus_lines(name: str) -> list[str]:
    return lzma.open(DATA / "corpora" / f"{name}.txt.xz", "rt", encoding="utf-8").read().splitlines()
