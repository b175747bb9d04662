"""What each source says about each word, and how far it can be trusted there.

Rows are the Spanish words and then the English ones. A source of one language reaches the other through translations.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from embeddings.keeping.pretrained import Pretrained
from embeddings.texts import minilm
from embeddings.vectors import Vectors, unit
from scripts.corpora import DATA
from scripts.lexicon import dictionaries, translations
from scripts.lexicon.vocabulary import lemma

MPNET = Pretrained(
    "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130", minilm.MINILM.files
)
# An encoder that cuts a word into pieces mostly sees its spelling: leche and lechuga.
TRUST_BY_PIECES = {1: 1.0, 2: 0.3}
TRUST_IN_MORE_PIECES = 0.1
# Counts are half trusted at this many occurrences.
ENOUGH_OCCURRENCES = 60
TRUST_IN_NEAREST = 0.2
THROUGH_TRANSLATION = 0.7
MOST_GLOSSES = 6


@dataclass(frozen=True)
class View:
    matrix: np.ndarray  # (words, dims): unit rows, or zeros
    trust: np.ndarray  # (words,): from 0 to 1

    def through(self, shares: sparse.csr_array) -> "View":
        """Each row as a mean of others. A row of `shares` adds up to 1 at most."""
        return View(unit(shares @ (self.matrix * self.trust[:, None])), shares @ self.trust)

    def helped_by(self, other: "View", weight: float) -> "View":
        mixed = self.matrix * self.trust[:, None] + other.matrix * (weight * other.trust[:, None])
        return View(unit(mixed), 1 - (1 - self.trust) * (1 - min(1, weight) * other.trust))


@dataclass(frozen=True)
class Words:
    spanish: list[str]
    english: list[str]

    @cached_property
    def all(self) -> list[tuple[str, str]]:
        return [(word, "es") for word in self.spanish] + [(word, "en") for word in self.english]

    @cached_property
    def rows(self) -> dict[tuple[str, str], int]:
        return {entry: row for row, entry in enumerate(self.all)}

    @cached_property
    def zipf(self) -> np.ndarray:
        return np.array([dictionaries.zipf(language).get(word, 2) for word, language in self.all], np.float32)

    @cached_property
    def families(self) -> np.ndarray:
        """For each word, the row of the commonest form of its lemma."""
        first: dict[tuple[str, str], int] = {}
        return np.array([first.setdefault((lemma(*entry), entry[1]), row) for row, entry in enumerate(self.all)])

    @cached_property
    def glosses(self) -> list[dict[str, float]]:
        """Each Spanish word's strongest translations."""
        ranked = (sorted(translations.of_word(word).items(), key=lambda item: -item[1]) for word in self.spanish)
        return [dict(each[:MOST_GLOSSES]) for each in ranked]

    @cached_property
    def translation(self) -> sparse.csr_array:
        """(words, words), symmetric: how strongly two words translate each other."""
        found = [{self.rows[g, "en"]: n for g, n in each.items() if (g, "en") in self.rows} for each in self.glosses]
        one_way = as_matrix(found + [{}] * len(self.english), len(self.all))
        return one_way + one_way.T

    @cached_property
    def to_spanish(self) -> sparse.csr_array:
        """For each English word, its Spanish ones. A lemma's fifty conjugations must not outvote a noun."""
        use = 10**self.zipf
        within_family = use / np.bincount(self.families, use)[self.families]
        is_english = np.arange(len(self.all)) >= len(self.spanish)
        weights = self.translation.power(1.5) * (within_family * self.zipf**2 / 16)[None] * is_english[:, None]
        return self.as_far_as_main(weights)

    def as_far_as_main(self, weights: sparse.csr_array) -> sparse.csr_array:
        """Shares of translations. "haya" is a beech, but mostly a form of "haber", so it says little of beeches."""
        main = np.array([max(each.values(), default=1) for each in self.glosses] + [np.inf] * len(self.english))
        is_main = (self.translation * (1 / main)[None]).minimum(1)
        is_main = is_main + is_main.T
        return (shares((weights * is_main).tocsr()) * is_main).tocsr().astype(np.float32)

    @cached_property
    def to_family(self) -> sparse.csr_array:
        """For each word, the other forms of its lemma."""
        rows = np.arange(len(self.all))
        member = sparse.csr_array((np.ones(len(rows), np.float32), (rows, self.families)), (len(rows), len(rows)))
        others = member @ member.T - sparse.eye_array(len(rows))
        return shares((others * 10 ** (self.zipf / 2)[None]).tocsr())


def as_matrix(rows: Sequence[dict[int, float]], width: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    weights = np.array([weight for row in rows for weight in row.values()], np.float32)
    return sparse.csr_array(
        (weights, np.array([column for row in rows for column in row], int), starts), (len(rows), width)
    )


def shares(weights: sparse.csr_array) -> sparse.csr_array:
    return (weights * (1 / weights.sum(axis=1).clip(1e-9))[:, None]).tocsr().astype(np.float32)


def whitened(matrix: np.ndarray, sample: np.ndarray, dims: int = 300, power: float = 0.3) -> np.ndarray:
    """Centred, with the sample's leading directions evened out in part, so that no few of them settle every cosine."""
    mean = unit(sample).mean(axis=0)
    variances, directions = np.linalg.eigh(np.cov(unit(sample).T))
    return unit((unit(matrix) - mean) @ (directions[:, -dims:] / variances[-dims:] ** power).astype(np.float32))


def _spanish_view(words: Words, source: Vectors, rows: np.ndarray, trust: np.ndarray) -> View:
    """`rows` and `trust` are for the Spanish words."""
    more = (0, len(words.english))
    matrix = whitened(source.matrix, source.matrix[:20_000])[np.pad(rows, more)]
    view = View(matrix, np.pad(trust, more).astype(np.float32))
    view = view.helped_by(view.through(words.to_family), 0.5)
    return view.helped_by(view.through(words.to_spanish), THROUGH_TRANSLATION)


def counted(words: Words, ours: Vectors) -> View:
    """Trusted less for a word that our text uses far less than people do today: it may have had another sense."""
    rows = np.array([ours.rows.get(word, -1) for word in words.spanish])
    counts = np.where(rows >= 0, ours.counts[rows], 0)
    as_used_today = (1e9 * counts / ours.counts.sum()) / 10 ** words.zipf[: len(rows)]
    return _spanish_view(
        words, ours, rows, counts / (counts + ENOUGH_OCCURRENCES) * (2 * as_used_today).clip(max=1) ** 0.5
    )


def web_vectors() -> tuple[Vectors, dict[str, int], dict[str, int]]:
    """The vectors, each word's row, and for rarer words the row of the nearest."""
    stored = np.load(DATA / "lexicon" / "es_web_vectors.npz")
    web = Vectors(stored["words"].tolist(), stored["vectors"])
    # Of "Lima" and "lima", the commoner.
    own = {word.lower(): row for row, word in reversed(list(enumerate(web.labels)))}
    own |= {word: row for word, row in web.rows.items() if word.islower() and row < 2 * own[word]}
    nearest = dictionaries.lexicon("es_web_nearest").to_numpy()
    return web, own, {word: web.rows[other] for word, other in nearest if other in web.rows}


def from_the_web(words: Words) -> View:
    web, own, nearest = web_vectors()
    rows = np.array([own.get(word, nearest.get(word, -1)) for word in words.spanish])
    trust = [1 if word in own else TRUST_IN_NEAREST * (word in nearest) for word in words.spanish]
    return _spanish_view(words, web, rows, np.array(trust))


def encode(encoder: Pretrained, texts: Sequence[str]) -> np.ndarray:
    from sentence_transformers import SentenceTransformer

    from embeddings.device import quick_dtype, resolve

    model = SentenceTransformer(
        encoder.repo, revision=encoder.revision, model_kwargs={"dtype": quick_dtype(resolve("auto"))}
    )
    model.max_seq_length = 32
    return model.encode(list(texts), batch_size=128).astype(np.float32)


def _encoded(encoder: Pretrained, texts: Sequence[str]) -> View:
    """Trusted as far as the encoder has a piece for each whole word."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(encoder.repo, revision=encoder.revision)
    pieces = [len(each) for each in tokenizer(list(texts), add_special_tokens=False).input_ids]
    spare = [count - len(text.replace("-", " - ").split()) for count, text in zip(pieces, texts, strict=True)]
    trust = np.array([TRUST_BY_PIECES.get(1 + count, TRUST_IN_MORE_PIECES) for count in spare], np.float32)
    matrix = encode(encoder, texts)
    return View(whitened(matrix, matrix[trust == 1]), trust)


def multilingual(words: Words) -> View:
    """MiniLM on the word alone. A word of both languages is read in the one where it is commoner."""
    view = _encoded(minilm.MINILM, [word for word, _ in words.all])
    other = np.array(
        [dictionaries.zipf("en" if language == "es" else "es").get(word, 0) for word, language in words.all]
    )
    view = View(view.matrix, view.trust * (1.2 + words.zipf - other).clip(0.1, 1).astype(np.float32))
    view = view.helped_by(view.through(words.to_family), 0.3)
    return view.helped_by(view.through(words.as_far_as_main(words.translation)), 0.5)


def _with_glosses(words: Words) -> tuple[list[str], sparse.csr_array]:
    """The English words and glosses, and each word's shares of them."""
    texts = list(dict.fromkeys([*words.english, *(gloss for each in words.glosses for gloss in each)]))
    numbers = {text: number for number, text in enumerate(texts)}
    rows = [{numbers[gloss]: weight**1.5 for gloss, weight in each.items()} for each in words.glosses]
    return texts, shares(as_matrix(rows + [{numbers[word]: 1} for word in words.english], len(texts)))


def _senses(words: Words, texts: list[str]) -> tuple[list[str], dict[str, dict[int, float]], list[dict[int, float]]]:
    """Definitions; those of each English text; and those that Wiktionary gives for each Spanish word."""
    numbers: dict[str, int] = {}
    of_english: dict[str, dict[int, float]] = defaultdict(dict)
    known = set(dictionaries.zipf("en")) & set(texts)
    for names, text in dictionaries.synsets():
        for place, name in enumerate(map(str.lower, names)):
            if name in known:
                of_english[name][numbers.setdefault(f"{', '.join(names[:2])}: {text}", len(numbers))] = 1 / (
                    1 + place / 2
                )
    of_spanish: dict[str, dict[int, float]] = defaultdict(dict)
    for spanish, english, sense, weight in dictionaries.translated_senses():
        if (row := words.rows.get((spanish, "es"))) is not None and english in words.glosses[row]:
            of_spanish[spanish][numbers.setdefault(sense, len(numbers))] = weight * words.glosses[row][english]
    return list(numbers), of_english, [of_spanish.get(w) or of_spanish.get(lemma(w, "es"), {}) for w in words.spanish]


def english_meanings(words: Words) -> tuple[View, View]:
    """An English encoder on each word or its glosses, and on the definitions of the senses that it has."""
    texts, of_words = _with_glosses(words)
    definitions, of_english, of_spanish = _senses(words, texts)
    plain, defined = unit(encode(MPNET, texts)), unit(encode(MPNET, definitions))
    # "fast" alone is about speed. Wiktionary's sense for "ayunar" picks the other one among WordNet's.
    translated = shares(as_matrix(of_spanish + [{}] * len(words.english), len(definitions)))
    meant = unit(0.5 * unit(of_words @ plain) + unit(translated @ defined))
    rows = []
    for row, vector in enumerate(meant):
        found: dict[int, float] = defaultdict(float)
        glosses = slice(*of_words.indptr[row : row + 2])
        for text, share in zip((texts[i] for i in of_words.indices[glosses]), of_words.data[glosses], strict=True):
            senses = of_english.get(text) or of_english.get(lemma(text, "en"), {})
            fits = np.exp(12 * defined[list(senses)] @ vector) * list(senses.values())
            for number, fit in zip(senses, fits / fits.sum(), strict=True):
                found[number] += share * fit
        rows.append(found)
    every_sense = View(whitened(defined, defined), np.ones(len(defined), np.float32))
    by_definition = every_sense.through(as_matrix(rows, len(defined))).helped_by(every_sense.through(translated), 0.5)
    alone = _encoded(MPNET, texts).through(of_words)
    # A gloss is trusted alone only as far as its usual sense is the one meant.
    usual = np.einsum("ij,ij->i", unit(of_words @ plain), meant)
    alone = View(alone.matrix, alone.trust * ((usual - 0.65) / 0.2).clip(0.1, 1))
    return alone.helped_by(alone.through(words.to_family), 0.3), by_definition
