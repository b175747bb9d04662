"""Word vectors beside gensim and fastText: python -m benchmarks.words [gensim] [fasttext] [scale] [queries]"""

import csv
import lzma
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.measuring import DATA, alone, run, show, timed
from embeddings import load
from embeddings.language.folding import split_words
from embeddings.vectors import Vectors
from embeddings.words import train_on_files

SCRATCH = tempfile.TemporaryDirectory()


def raw_corpus(copies=1):
    path = Path(SCRATCH.name) / f"raw-{copies}.txt"
    if not path.exists():
        text = lzma.decompress((DATA / "corpora" / "es_novels_america.txt.xz").read_bytes())
        with path.open("wb") as file:
            file.write(text)
            # Each further copy has its lines' words shuffled, so that it brings new pairs as new text would.
            random = np.random.default_rng(0)
            for _ in range(copies - 1):
                for words in map(bytes.split, text.splitlines()):
                    random.shuffle(words)
                    file.write(b" ".join(words) + b"\n")
    return path


def gold(name):
    with (DATA / "wordsim" / f"{name}_es.tsv").open(encoding="utf-8") as file:
        return [[cell.lower() for cell in row] for row in csv.reader(file, delimiter="\t")][1:]


def quality(vectors):
    """Spearman over the pairs with both words known; analogies among the 30,000 commonest, inputs left out."""
    rows, units, scores = vectors.rows, vectors.units, []
    for name in ("multisimlex", "wordsim353"):
        known = [
            (units[rows[a]] @ units[rows[b]], float(score)) for a, b, score in gold(name) if a in rows and b in rows
        ]
        scores.append(float(spearmanr(known).statistic))
    asked = np.array([[rows.get(word, 30_000) for word in line] for line in gold("analogies")])
    a, b, c, d = asked[(asked < 30_000).all(axis=1)].T
    found = (units[b] - units[a] + units[c]) @ units[:30_000].T
    for given in (a, b, c):
        found[np.arange(len(given)), given] = -np.inf
    return *scores, float((found.argmax(axis=1) == d).mean())


def ours(corpus, folder, seed=0):
    """From raw text to a saved model, with the imports of torch and the rest on the clock."""
    started = time.perf_counter()
    train_on_files([corpus], dims=100, window=5, min_count=5, random_state=seed, device="cpu").save(folder)
    return time.perf_counter() - started


def beside_ours():
    """Show our row. Returns our seconds, and the text as the peers want it: split, in memory and in a file."""
    folders, split = [Path(SCRATCH.name) / f"model-{seed}" for seed in range(5)], Path(SCRATCH.name) / "split.txt"
    runs = [alone(ours, raw_corpus(), folder, seed) for seed, folder in enumerate(folders)]
    scores = np.mean([quality(load(folder).vectors_) for folder in folders], axis=0).tolist()
    seconds = float(np.median([each for each, _ in runs]))
    show("Model", "Seconds", "Ours is faster by", "Multi-SimLex", "WordSim-353", "Analogies")
    show(f"Vecinas (peak {max(peak for _, peak in runs):.2f} GB)", seconds, 1, *scores)
    lines = [split_words(line) for line in raw_corpus().read_text("utf-8").splitlines()]
    split.write_text("\n".join(map(" ".join, lines)), "utf-8")
    return seconds, lines, split


def against_gensim():
    from gensim.models import Word2Vec

    seconds, lines, _ = beside_ours()
    for name, skip_gram in (("gensim CBOW", 0), ("gensim skip-gram", 1)):
        model, took = timed(Word2Vec, lines, vector_size=100, window=5, min_count=5, epochs=5, workers=2, sg=skip_gram)
        show(name, took, took / seconds, *quality(Vectors(model.wv.index_to_key, model.wv.vectors)))


def against_fasttext():
    import fasttext

    seconds, _, split = beside_ours()
    model, took = timed(
        fasttext.train_unsupervised, str(split), dim=100, ws=5, minCount=5, epoch=5, thread=2, verbose=0
    )
    show(
        "fastText skip-gram",
        took,
        took / seconds,
        *quality(Vectors(model.words, [model[word] for word in model.words])),
    )


def scale():
    show("Copies of the corpus", "Seconds", "Peak GB")
    for copies in (1, 10):
        show(copies, *alone(ours, raw_corpus(copies), Path(SCRATCH.name) / "model"))


def queries():
    from gensim.models import KeyedVectors

    model = train_on_files([raw_corpus()], dims=100, window=5, min_count=5, device="cpu")
    vectors, theirs = model.vectors_, KeyedVectors(model.vectors_.dims)
    theirs.add_vectors(list(vectors.labels), vectors.matrix)
    words = vectors.labels[:4000:2]
    ways = {
        "gensim most_similar": lambda: [theirs.most_similar(word) for word in words],
        "nearest": lambda: [model.nearest(word) for word in words],
        "nearest_many": lambda: vectors.nearest_many(words),
    }
    took = {name: min(timed(way)[1] for _ in range(3)) for name, way in ways.items()}
    show("Query", "Milliseconds a word", "Faster")
    for name, seconds in took.items():
        show(name, 1000 * seconds / len(words), took["gensim most_similar"] / seconds)


if __name__ == "__main__":
    run(gensim=against_gensim, fasttext=against_fasttext, scale=scale, queries=queries)
