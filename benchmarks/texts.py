"""Texts beside sentence-transformers: python -m benchmarks.texts [encoders] [verdicts] [scale]"""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.measuring import DATA, alone, run, show, timed
from embeddings.folding import strip_accents
from embeddings.texts import TextIndex, compare_pairs
from embeddings.texts.encoders import get_encoder
from embeddings.texts.minilm import MINILM
from embeddings.vectors import unit


def pairs(path):
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE)


def complaints():
    table = pd.read_csv(DATA / "texts" / "avisos_madrid.csv")
    return table["texto"].tolist(), table["categoria"].to_numpy()


def sts(encode):
    """Spearman on STS17, then with one side in capitals and without accents."""
    table = pairs(DATA / "texts" / "sts17_es.tsv")
    sides = [table["b"].tolist(), [strip_accents(text.lower()).upper() for text in table["b"]]]
    first = unit(encode(table["a"].tolist()))
    return [float(spearmanr((first * unit(encode(side))).sum(axis=1), table["score"]).statistic) for side in sides]


def encoders():
    from sentence_transformers import SentenceTransformer

    texts, categories = complaints()
    groups = len(set(categories))
    show("Encoder", "STS17", "Shouted", "P@10", "Grouping AMI", "Texts a second", "Faster")
    stock = SentenceTransformer(MINILM.repo, device="cpu")
    scores = sts(stock.encode)
    vectors, stock_seconds = timed(stock.encode, texts, normalize_embeddings=True)
    alike = vectors @ vectors.T - 3 * np.eye(len(texts), dtype=np.float32)
    precision = (categories[np.argpartition(-alike, 10)[:, :10]] == categories[:, None]).mean()
    grouping = adjusted_mutual_info_score(categories, KMeans(groups, random_state=0).fit_predict(vectors))
    show("sentence-transformers", *scores, precision, grouping, len(texts) / stock_seconds, 1)
    for name in ("accurate", "fast"):
        scores = sts(get_encoder(name, "cpu").encode)
        index, seconds = timed(TextIndex(encoder=name, device="cpu").fit, texts)
        precision = np.mean(
            [categories[hit.row] == categories[row] for row in index.rows_ for hit in index.similar_to(row)]
        )
        grouping = adjusted_mutual_info_score(categories, index.with_results(groups=index.group(groups))["group"])
        show(name, *scores, precision, grouping, len(texts) / seconds, stock_seconds / seconds)


def verdicts():
    for path in (DATA / "texts" / "verdict_pairs.tsv", Path(__file__).with_name("verdict_check.tsv")):
        show_verdicts(pairs(path))


def show_verdicts(table):
    for name in ("accurate", "fast"):
        table[name] = [
            result.verdict for result in compare_pairs(list(zip(table["a"], table["b"], strict=True)), encoder=name)
        ]
    show("Pairs", "How many", "accurate", "fast")
    for kind, rows in [("All", table), *table.groupby("kind")]:
        show(kind, len(rows), *((rows[name] == rows["label"]).mean() for name in ("accurate", "fast")))
    opposites = table[table["label"] == "opposite"]
    show(
        "Opposites called the same",
        len(opposites),
        *((opposites[name] == "same").mean() for name in ("accurate", "fast")),
    )


def work_through(rows):
    """Each text joins the halves of two complaints, so that nearly all differ."""
    halves = [text.split() for text in complaints()[0]]
    chosen = np.random.default_rng(0).integers(len(halves), size=(rows, 2))
    texts = [" ".join(halves[a][: 1 + len(halves[a]) // 2] + halves[b][len(halves[b]) // 2 :]) for a, b in chosen]
    index, encoding = timed(TextIndex(encoder="fast").fit, texts)
    searches = [timed(index.search, query)[1] for query in ("farola apagada", "basura en la acera")]
    return encoding, *searches, timed(index.group)[1], timed(index.duplicates)[1]


def scale():
    show("Texts (fast encoder)", "Encode, s", "First search", "Next search", "Group", "Duplicates", "Peak GB")
    for rows in (10_000, 100_000):
        seconds, peak = alone(work_through, rows)
        show(rows, *seconds, peak)


if __name__ == "__main__":
    run(encoders=encoders, verdicts=verdicts, scale=scale)
