"""Training on CUDA against the same machine's CPU: python -m benchmarks.gpu"""

import numpy as np
import torch

from benchmarks.measuring import show, timed
from benchmarks.tables import synthetic
from embeddings import files, presets
from embeddings.device import quiet
from embeddings.paths import EXAMPLES
from embeddings.photos import dino
from embeddings.tables import EmbeddingClassifier, adult
from embeddings.texts.minilm import AccurateEncoder
from embeddings.words import WordModel


def main():
    random = np.random.default_rng(0)
    census = adult.classic_split()[0]
    income, sales = census.pop(adult.TARGET), synthetic(1_000_000)
    corpus = [" ".join(map("w{}".format, line)) for line in random.zipf(1.1, (100_000, 50)) % 60_000]
    comments = files.read_texts(EXAMPLES / "comentarios.csv", "comentario")
    photos = random.integers(256, size=(256, dino.SIZE, dino.SIZE, 3), dtype=np.uint8)
    classic = presets.TABLES["classic_network"]
    jobs = {
        "Classic network on Adult": lambda device: EmbeddingClassifier(**classic, device=device).fit(census, income),
        "Default network, a million rows": lambda device: EmbeddingClassifier(model="network", device=device).fit(
            *sales
        ),
        "Words, 5 million made-up tokens": lambda device: WordModel(device=device).fit(corpus),
        "MiniLM, 2,172 comments": lambda device: AccurateEncoder(device).encode(comments),
        "DINOv2, 256 pictures": lambda device: dino.encode(photos, device, quiet),
    }
    show("Seconds, the better of two runs", f"CPU, {torch.get_num_threads()} threads", torch.cuda.get_device_name())
    for name, job in jobs.items():
        show(name, *(min(timed(job, device)[1] for _ in range(2)) for device in ("cpu", "cuda")))


if __name__ == "__main__":
    main()
