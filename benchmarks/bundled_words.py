"""The bundled word models, and training from them: python -m benchmarks.bundled_words [pairs] [small] [lists]"""

import csv
import lzma
from collections import Counter

import numpy as np
from scipy.stats import spearmanr

from benchmarks.measuring import DATA, run, show, timed
from embeddings import InputError, files, load
from embeddings.language.folding import split_words
from embeddings.paths import ROOT
from embeddings.vectors import Vectors
from embeddings.words import WordModel, neighbours

GOLD = {"general": ("multisimlex_es", "wordsim353_es"), "english": ("simlex999_en", "wordsim353_en")}
SMALL_WORDS, MADE_UP = 60_000, 50


def rows_of(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def spearman(name, vectors, *also_known_to):
    """Over the pairs whose words all these models have, as spelled; and how many of all the pairs those are."""
    gold = [(a.lower(), b.lower(), float(score)) for a, b, score in rows_of(DATA / "wordsim" / f"{name}.tsv")]
    known = [pair for pair in gold if all(word in each.rows for word in pair[:2] for each in (vectors, *also_known_to))]
    score = spearmanr([(vectors.similarity(a, b), score) for a, b, score in known]).statistic
    return f"{score:.3f} ({len(known)} of {len(gold)})"


def pairs():
    stored = np.load(DATA / "lexicon" / "es_web_vectors.npz")
    # A word without a lower-case vector gets its capitalised one.
    order = np.argsort([not word.islower() for word in stored["words"]], kind="stable")
    web = Vectors(np.char.lower(stored["words"][order]).tolist(), stored["vectors"][order])
    ours = {name: load(name).vectors_ for name in GOLD}
    show("Model", "Words", "SimLex", "WordSim-353")
    for name, vectors in ours.items():
        show(name, len(vectors), *(spearman(gold, vectors) for gold in GOLD[name]))
    show("web vectors", len(web.rows), *(spearman(gold, web, ours["general"]) for gold in GOLD["general"]))
    show("general, on their pairs", "", *(spearman(gold, ours["general"], web) for gold in GOLD["general"]))
    commonest = [word for word, _ in rows_of(DATA / "lexicon" / "frequency_es.tsv.xz")[:20_000]]
    for name, vectors in (("general", ours["general"]), ("web vectors", web)):
        show(f"{name} finds, of the 20,000 commonest", float(np.mean([word in vectors for word in commonest])))


def small_corpora():
    texts = {
        "Madrid complaints": files.read_texts(DATA / "texts" / "avisos_madrid.csv", "texto"),
        "Reviews": [row[2] for row in rows_of(DATA / "texts" / "mabsa_es.tsv")],
    }
    for name, lines in texts.items():
        split = [split_words(lines[row]) for row in np.random.default_rng(0).permutation(len(lines))]
        yield name, split[: np.searchsorted(np.cumsum([*map(len, split)]), SMALL_WORDS)]


def disguised(lines, share):
    """`share` of the uses of 50 words as made-up words; and which stands for which."""
    random, counts, known = (
        np.random.default_rng(0),
        Counter(w for line in lines for w in line),
        load("general").vectors_,
    )
    usable = [word for word, count in counts.most_common()[60:] if count >= 20 and len(word) > 3 and word in known.rows]
    names = {word: "".join(random.choice(list("qxzkwj"), 7)) for word in random.choice(usable, MADE_UP, False).tolist()}
    return [[names[w] if w in names and random.random() < share else w for w in line] for line in lines], names


def small():
    general = load("general")
    show("Text", "Start", "Seconds", "Multi-SimLex", "Half disguised: in the top 10", "All disguised: in the top 10")
    for name, lines in small_corpora():
        for start in ("auto", None):
            model, seconds = timed(WordModel(start_from=start).fit, lines)
            half, names = disguised(lines, 0.5)
            trained = WordModel(start_from=start).fit(half).vectors_
            beside = [word in [match.label for match in trained.nearest(names[word])] for word in names]
            # With every use disguised, the original is gone from the text. Only the bundled model still has it.
            whole, names = disguised(lines, 1)
            trained = WordModel(start_from=start).fit(whole).vectors_
            found = [
                word in [m.label for m in general.vectors_.nearest(trained[names[word]])] for word in names if start
            ]
            score = spearman("multisimlex_es", model.vectors_)
            show(
                name, start or "scratch", seconds, score, float(np.mean(beside)), float(np.mean(found)) if start else ""
            )


def lists():
    """To be read: no score says whether a list is sensible."""
    for language, word in (
        row for path in sorted(ROOT.glob("benchmarks/everyday_words*.tsv")) for row in rows_of(path)
    ):
        try:
            answer = neighbours(word, 8, language=language)
        except InputError:
            show(language, word, "unknown")
            continue
        show(
            language,
            word,
            answer.found.how,
            " ".join(match.label for match in answer.matches),
            answer.counterpart.label,
        )


if __name__ == "__main__":
    run(pairs=pairs, small=small, lists=lists)
