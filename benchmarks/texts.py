"""Texts beside sentence-transformers: python -m benchmarks.texts [encoders] [scale]"""

import csv

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.measuring import DATA, alone, run, show, timed
from embeddings.language.folding import strip_accents
from embeddings.texts import TextIndex
from embeddings.texts.encoders import get_encoder
from embeddings.texts.minilm import MINILM
from embeddings.vectors import unit

QUERY = "farola apagada"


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


def precision_at_10(vectors, categories):
    alike = vectors @ vectors.T
    alike = alike.toarray() if hasattr(alike, "toarray") else alike
    np.fill_diagonal(alike, -2)
    return (categories[np.argpartition(-alike, 10)[:, :10]] == categories[:, None]).mean()


def encoders():
    """Each is timed from the texts to the answer of a first search, so with every index built."""
    from sentence_transformers import SentenceTransformer
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts, categories = complaints()
    groups = len(set(categories))
    show("Encoder", "STS17", "Shouted", "P@10", "Grouping AMI", "Texts a second", "Against sentence-transformers")
    stock = SentenceTransformer(MINILM.repo, device="cpu")
    letters = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 5), strip_accents="unicode", sublinear_tf=True, dtype=np.float32
    )

    def search_stock():
        vectors = stock.encode(texts, normalize_embeddings=True)
        return vectors, (vectors @ stock.encode(QUERY)).argsort()[-10:]

    def search_letters():
        vectors = letters.fit_transform(texts)
        return vectors, (vectors @ letters.transform([QUERY]).toarray()[0]).argsort()[-10:]

    def search_ours(name):
        index = TextIndex(encoder=name, device="cpu").fit(texts)
        return index, index.search(QUERY)

    scores = sts(stock.encode)
    (vectors, _), stock_seconds = timed(search_stock)
    grouping = adjusted_mutual_info_score(categories, KMeans(groups, random_state=0).fit_predict(vectors))
    show(
        "sentence-transformers", *scores, precision_at_10(vectors, categories), grouping, len(texts) / stock_seconds, 1
    )
    (vectors, _), seconds = timed(search_letters)
    show(
        "letter TF-IDF", "", "", precision_at_10(vectors, categories), "", len(texts) / seconds, stock_seconds / seconds
    )
    for name in ("accurate", "fast"):
        scores = sts(get_encoder(name, "cpu").encode)
        (index, _), seconds = timed(search_ours, name)
        precision = np.mean(
            [categories[hit.row] == categories[row] for row in index.rows_ for hit in index.similar_to(row)]
        )
        grouping = adjusted_mutual_info_score(categories, index.with_results(groups=index.group(groups))["group"])
        show(name, *scores, precision, grouping, len(texts) / seconds, stock_seconds / seconds)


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
    run(encoders=encoders, scale=scale)
