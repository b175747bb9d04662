"""Each step that can use a GPU, against the same machine's CPU: python -m benchmarks.gpu

ZeroGPU gives every step a new process, so "first" is timed in one. It is what "asked" has to cover.
"""

import time

import numpy as np
import torch

from benchmarks.measuring import alone, show, timed
from benchmarks.tables import synthetic
from embeddings import device as devices
from embeddings import files, presets
from embeddings.paths import EXAMPLES
from embeddings.photos import dino
from embeddings.photos.framing import SIZE
from embeddings.tables import EmbeddingClassifier, adult
from embeddings.texts.minilm import AccurateEncoder
from embeddings.words import WordModel


def census(**settings):
    rows = adult.classic_split()[0]
    income = rows.pop(adult.TARGET)
    return lambda device: EmbeddingClassifier(**settings, device=device).fit(rows, income)


def sales(count):
    rows = synthetic(count)
    return lambda device: EmbeddingClassifier(model="network", device=device).fit(*rows)


def words():
    numbers = np.random.default_rng(0).zipf(1.1, (100_000, 50)) % 60_000
    corpus = [" ".join(map("w{}".format, line)) for line in numbers]
    return lambda device: WordModel(start_from=None, device=device).fit(corpus)


def comments():
    texts = files.read_texts(EXAMPLES / "comentarios.csv", "comentario")
    numbered = [f"{text} {number}" for number in range(5) for text in texts]
    return lambda device: AccurateEncoder(device).encode(numbered)


def photos():
    pixels = np.random.default_rng(0).integers(256, size=(256, SIZE, SIZE, 3), dtype=np.uint8)
    return lambda device: dino.encode(pixels, device, devices.quiet)


JOBS = {
    "Classic network on Adult": lambda: census(**presets.TABLES["classic_network"]),
    "Default network on Adult": lambda: census(model="network"),
    "Default network, a million made-up rows": lambda: sales(1_000_000),
    "Words, 5 million made-up tokens": words,
    "MiniLM, 10,860 comments": comments,
    "DINOv2, 256 pictures": photos,
}


def measure(name):
    """The seconds of the whole call, then of its heavy step alone."""
    job, steps, run = JOBS[name](), [], devices.run

    def recorded(*arguments, gpu_seconds=0):
        started = time.perf_counter()
        result = run(*arguments, gpu_seconds=gpu_seconds)
        steps.append((time.perf_counter() - started, gpu_seconds))
        return result

    devices.run = recorded
    wholes = [timed(job, device)[1] for device in ("cuda", "cuda", "cpu")]
    (first, asked), (again, _), (on_cpu, _) = steps
    return wholes[2], wholes[1], on_cpu, again, first, asked


if __name__ == "__main__":
    print(f"{torch.cuda.get_device_name()}, and {devices.cores()} threads of its CPU")
    # The CPU's copies of the networks are made once, and not in the time of any job.
    AccurateEncoder("cpu").encode(["hola"])
    dino.encode(np.zeros((1, SIZE, SIZE, 3), np.uint8), "cpu", devices.quiet)
    show("Job", "Call: CPU", "GPU", "Step: CPU", "GPU", "GPU, first", "Asked of ZeroGPU")
    for name in JOBS:
        show(name, *alone(measure, name)[0])
