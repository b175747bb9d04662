"""Two larger networks that teach the tone. They know far more words than the labelled comments have, and one of them
learnt from real Spanish reviews. Each stays as it came, under a linear head."""

import random
from collections.abc import Iterator, Sequence
from itertools import batched, groupby
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoTokenizer

from embeddings.device import quiet, run
from embeddings.keeping.networks import Network
from embeddings.keeping.pretrained import Pretrained
from embeddings.texts.signs import readable
from scripts import tone_data, unlabelled, verdict_comments
from scripts.verdict_comments import UNKNOWN, Comment

FILES = ("config.json", "model.safetensors", "tokenizer_config.json")
TEACHERS = (
    Pretrained("intfloat/multilingual-e5-base", "d128750597153bb5987e10b1c3493a34e5a4502a", (*FILES, "tokenizer.json")),
    Pretrained(
        "nlptown/bert-base-multilingual-uncased-sentiment",
        "8f6f4e3a8f70be4b65d3a4a8762b6d781cda240d",
        (*FILES, "vocab.txt"),
    ),
)
LONGEST, TOKENS_PER_BATCH = 64, 512
# A CPU reads about 800 tokens a second with both teachers.
TAUGHT = {
    "general words": 14_000, "everyday": 11_000, "subtitles": 3000, "social media": 2500, "english reviews": 4000,
    "comments' clauses": 12_000, "reviews' clauses": 7000,
}  # fmt: skip


def mean_states(teacher: Pretrained, texts: Sequence[str]) -> np.ndarray:
    folder = teacher.download()
    tokens = AutoTokenizer.from_pretrained(folder)(list(texts), truncation=True, max_length=LONGEST).input_ids
    order = np.argsort([len(each) for each in tokens])
    batches = [
        (np.array(batch),)
        for length, alike in groupby((tokens[row] for row in order), len)
        for batch in batched(alike, TOKENS_PER_BATCH // length)
    ]

    def step(device: str) -> Iterator[Any]:
        network = yield from Network("scripts.teacher_network", folder).on(device)
        yield np.vstack([*network(batches)])

    return run(step, "auto", quiet, gpu_seconds=60)[0][order.argsort()]


def labelled() -> list[Comment]:
    """For the heads: the plain reviews, and a few of each other source, since many would teach its style."""
    chance, rows = random.Random(0), tone_data.written(validation=False) + tone_data.products(validation=False)[::2]
    for name, comments in verdict_comments.domains(validation=False).items():
        known = [comment for comment in comments if comment.stance != UNKNOWN]
        rows += chance.sample(known, 250 if name in verdict_comments.REAL_DOMAINS else 30)
    return [Comment(readable(each.text), None, each.stance) for each in rows]


def logits(teacher: Pretrained, texts: list[str]) -> np.ndarray:
    rows = labelled()
    head = make_pipeline(StandardScaler(), LogisticRegression(alpha=1000, max_iter=500))
    head.fit(mean_states(teacher, [each.text for each in rows]), [each.stance for each in rows])
    return head.decision_function(mean_states(teacher, texts))


def lessons() -> tuple[list[str], np.ndarray]:
    """Unlabelled texts, and the chances of each tone."""
    texts = unlabelled.texts(TAUGHT)
    return texts, softmax(np.mean([logits(teacher, texts) for teacher in TEACHERS], axis=0), axis=1).astype(np.float32)
