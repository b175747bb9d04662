"""Build `general` and `english`: one space for both languages, from every source that knows each word."""

import hashlib

import numpy as np

from embeddings.device import quiet
from embeddings.keeping.cards import About
from embeddings.paths import MODELS
from embeddings.vectors import Vectors
from embeddings.words import WordModel, training
from embeddings.words.counted import Counted
from embeddings.words.lexicon import Lexicon, Standing
from embeddings.words.model import LARGE_MODELS
from scripts.lexicon import counting, fusion, standing, views, vocabulary
from scripts.lexicon.views import View, Words

# With the grammar that makes 120, and with CONTEXTS as much as a file of 9 MB holds.
DIMS = 110
CONTEXTS = {"es": 360_000, "en": 200_000}
# Chosen on development_pairs.tsv, less the pairs that a benchmark has too.
WEIGHTS = {"counts": 0.7, "web": 1.0, "minilm": 0.9, "english": 0.8, "definitions": 1.3}
LEAST_OCCURRENCES = 20

ABOUT = About(
    "Spanish and English in one space, joined from five sources, each trusted as far as it knows a word: counts "
    "over 47 million words of Spanish (parliament, novels, textbooks, Wikipedia and everyday sentences), fastText "
    "vectors from the web, two sentence encoders, and dictionaries with a model-written glossary of regional and "
    "recent words and model-written groups of everyday ones.",
    "ParlaMint-ES, OpenStax and Open English WordNet, CC BY 4.0; conha19 (U. Henny-Krahmer) and ELTeC-spa (B. "
    "Navarro Colorado), public domain; MLQA, XQuAD and UD Spanish GSD and PUD, CC BY-SA; Tatoeba's volunteers, CC "
    "BY 2.0; Explosion's fastText vectors, CC0; wordfreq (R. Speer, with data from Google Books Ngrams, the Leeds "
    "Internet Corpus, Wikipedia, ParaCrawl, OpenSubtitles and the freely available SUBTLEX lists of M. Brysbaert "
    "and others), CC BY-SA 4.0; Wiktionary's editors and doozan/spanish_data, CC BY-SA 3.0; "
    "paraphrase-multilingual-MiniLM-L12-v2 and all-mpnet-base-v2 (Sentence Transformers), Apache 2.0. These vectors "
    "are shared under CC BY-SA 4.0.",
    "A word has one vector for all its senses. Its count is its uses in a billion words of today's language.",
)


def look_at_sources(spanish: Counted) -> tuple[Words, dict[str, View]]:
    ours = training.from_scratch(spanish, "auto", quiet).vectors
    seen = {word for word, count in zip(ours.labels, ours.counts, strict=True) if count >= LEAST_OCCURRENCES}
    words = Words(vocabulary.choose("es", seen | views.web_vectors()[1].keys()), vocabulary.choose("en", ()))
    found = (
        views.counted(words, ours),
        views.from_the_web(words),
        views.multilingual(words),
        *views.english_meanings(words),
    )
    return words, dict(zip(WEIGHTS, found, strict=True))


def save(words: Words, sources: dict[str, View], counted: dict[str, Counted]) -> None:
    matrix = fusion.with_grammar(words, fusion.pulled_together(words, fusion.fuse(sources, WEIGHTS, DIMS)))
    standings = standing.standings(words, matrix, sum(view.trust for view in sources.values()))
    # "dog" is a common word in Spanish text too, but only the English sources know what it means.
    for row in np.flatnonzero(standings == Standing.FOREIGN):
        matrix[row] = matrix[words.rows[words.all[row][0], standing.OTHER[words.all[row][1]]]]
    counterparts = standing.counterparts(words, matrix, standings)
    families = standing.families(words, matrix, standings)
    for language, rows in (("es", slice(0, len(words.spanish))), ("en", slice(len(words.spanish), None))):
        vectors = Vectors([word for word, _ in words.all[rows]], matrix[rows], np.rint(10 ** words.zipf[rows]))
        lexicon = Lexicon(standings[rows], families[rows] - rows.start, counterparts[rows])
        contexts = counting.evidence(counted[language], vectors, lexicon, language, CONTEXTS[language])
        model = WordModel.from_vectors(vectors, contexts, lexicon).compact()
        model.language_, model.space_, model.about = language, hashlib.sha256(matrix).hexdigest()[:16], ABOUT
        model.save(MODELS / "words" / LARGE_MODELS[language])


def build() -> None:
    counted = {"es": counting.spanish(), "en": counting.english()}
    save(*look_at_sources(counted["es"]), counted)
