"""Comments as topics see them: the encoder's vector, the mean of their words' vectors, and their stems."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from embeddings.language.function_words import DENIALS, FUNCTION_WORDS
from embeddings.language.plurals import without_number
from embeddings.texts.grams import count_words
from embeddings.texts.topics import word_vectors
from embeddings.vectors import unit

STEM_BUCKETS = 2**18
# The say of the encoder, the words and the stems. MiniLM is at its best in English.
SHARES = {"es": (1 / 3, 1 / 3, 1 / 3), "en": (0.56, 0.22, 0.22), "fast": (0.25, 0.4, 0.35)}
# A word is "everywhere" if this share of the comments have it, and they are like the others in all else.
EVERYWHERE_SHARE, EVERYWHERE_ROWS, LEAST_EFFECT = 0.15, 12, 0.03
CENTRE_ROWS = 20


@dataclass(frozen=True)
class Features:
    """A matrix whose left part is dense and whose right part is sparse. Its rows are at most 1 long."""

    dense: np.ndarray
    stems: sparse.csr_array

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: np.ndarray | slice) -> "Features":
        return Features(self.dense[rows], self.stems[rows])

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        width = self.dense.shape[1]
        return self.dense @ weights[:width] + self.stems @ weights[width:]

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """(features, columns): the rows added up with each column of weights."""
        return np.vstack([self.dense.T @ weights, self.stems.T @ weights])

    def likeness(self, other: "Features") -> np.ndarray:
        found = self.dense @ other.dense.T
        found += (self.stems @ other.stems.T).toarray()
        return found

    @property
    def squares(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.dense, self.dense) + self.stems.power(2).sum(axis=1)

    @staticmethod
    def stack(*parts: "Features") -> "Features":
        return Features(np.vstack([part.dense for part in parts]), sparse.vstack([part.stems for part in parts], "csr"))


@dataclass(frozen=True)
class Space:
    """What one file taught about its comments, so that later ones are measured the same way."""

    language: str
    shares: tuple[float, float, float]
    everywhere: list[str]  # such as the company's name
    nuisance: np.ndarray  # (directions, dims): where those words push the encoder's vectors
    centre: np.ndarray  # of the encoder's vectors, then the words'
    buckets: np.ndarray  # of the stems that are kept, sorted
    rarity: np.ndarray  # of each

    @classmethod
    def fit(cls, subjects: Sequence[str], vectors: np.ndarray, declared: Sequence[str], *, is_accurate: bool) -> Self:
        """Stems are kept only if two comments have them, or the `declared` names and examples do."""
        counts, words = count_words(subjects)
        language = word_vectors.language_of(words, counts.sum(axis=0))
        holds = _present(counts)
        everywhere = _everywhere(holds, words, language, {*count_words(declared)[1]})
        vectors, having = unit(vectors), holds[:, everywhere].toarray()
        pushes = (having - having.mean(axis=0)).T @ vectors
        ignored = [words[number] for number in everywhere]
        comments_with = np.bincount(_stems(counts, words, ignored).indices, minlength=STEM_BUCKETS)
        buckets = np.union1d(np.flatnonzero(comments_with > 1), _stems(*count_words(declared), ignored).indices)
        rarity = np.log((len(subjects) + 1) / (comments_with[buckets] + 1)).astype(np.float32) + 0.5
        shares = SHARES[language if is_accurate else "fast"]
        nuisance = np.linalg.qr(pushes.T)[0].T.astype(np.float32)
        space = cls(language, shares, ignored, nuisance, np.zeros(0), buckets.astype(np.int32), rarity)
        centre = np.hstack(space._views(counts, words, vectors)).sum(axis=0) / (len(subjects) + CENTRE_ROWS)
        return replace(space, centre=centre)

    @property
    def width(self) -> int:
        return len(self.centre) + len(self.buckets)

    def _views(self, counts: sparse.csr_array, words: list[str], vectors: np.ndarray) -> list[np.ndarray]:
        known = word_vectors.weighted_vectors(words, self.language)
        known[[word in FUNCTION_WORDS or word in self.everywhere for word in words]] = 0
        return [unit(vectors - vectors @ self.nuisance.T @ self.nuisance), unit(_present(counts) @ known)]

    def transform(self, subjects: Sequence[str], vectors: np.ndarray, *, are_names: bool = False) -> Features:
        """Names are short and of one style, so they are centred among themselves."""
        counts, words = count_words(subjects)
        views = self._views(counts, words, vectors)
        centres = np.split(self.centre, [vectors.shape[1]])
        for view, centre, share in zip(views, centres, self.shares, strict=False):
            is_known = view.any(axis=1, keepdims=True)
            view -= view.sum(axis=0) / (len(view) + 2) if are_names else centre
            view[:] = unit(view) * is_known * share**0.5
        stems = _stems(counts, words, self.everywhere)
        # Stems that are not kept still count in the length, or one shared word would make two comments alike.
        rarity = np.full(STEM_BUCKETS, self.rarity.max(initial=1) / 2, np.float32)
        rarity[self.buckets] = self.rarity
        stems.data = rarity[stems.indices]
        stems.data *= np.repeat(self.shares[2] / stems.power(2).sum(axis=1).clip(1e-9), np.diff(stems.indptr)) ** 0.5
        return Features(np.hstack(views, dtype=np.float32), stems[:, self.buckets])


def _present(counts: sparse.csr_array) -> sparse.csr_array:
    found = counts.copy()
    found.sum_duplicates()
    found.data[:] = 1
    return found


def _stems(counts: sparse.csr_array, words: list[str], ignored: list[str]) -> sparse.csr_array:
    """(texts, STEM_BUCKETS) of 0 and 1: the starts of informative words, and each pair of them in a row."""
    is_informative = np.array([word not in FUNCTION_WORDS and word not in ignored for word in words], bool)
    plain = ["no" if word in DENIALS else without_number(word) for word in words]
    hashes = np.array(
        [[zlib.crc32(f"{size}{word[:size]}".encode()) for size in (4, 5, 7)] for word in plain], np.uint32
    )
    kept = is_informative[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))[kept]
    running = hashes.reshape(-1, 3)[counts.indices[kept]]
    follows = rows[1:] == rows[:-1]
    pairs = (running[:-1, 1] * np.uint32(31) + running[1:, 1])[follows]
    columns = (np.concatenate([running.ravel(), pairs]) % STEM_BUCKETS).astype(np.int32)
    places = np.concatenate([rows.repeat(3), rows[1:][follows]]), columns
    return _present(sparse.csr_array((np.ones(len(columns), np.float32), places), (counts.shape[0], STEM_BUCKETS)))


def _everywhere(holds: sparse.csr_array, words: list[str], language: str, declared: set[str]) -> list[int]:
    """A company's name or a signature, but not the subject of the file's largest topic."""
    total, comments_with = holds.shape[0], holds.sum(axis=0)
    is_common = comments_with >= max(EVERYWHERE_ROWS, EVERYWHERE_SHARE * total)
    is_function = np.array([word in FUNCTION_WORDS or word in DENIALS for word in words], bool)
    rest = unit(holds @ (word_vectors.weighted_vectors(words, language) * ~(is_common | is_function)[:, None]))
    rest -= rest.mean(axis=0)
    found = []
    for number in np.flatnonzero(is_common & ~is_function).tolist():
        having, count = holds[:, [number]].toarray()[:, 0], comments_with[number]
        # How far apart the comments with it and without it are, less what chance alone gives.
        gap = (
            ((having @ rest) ** 2).sum()
            * (total / (count * max(1, total - count))) ** 2
            / max(rest.var(axis=0).sum(), 1e-9)
        )
        is_idle = count > 0.9 * total or gap - 1.5 * total / (count * (total - count)) < LEAST_EFFECT
        if is_idle and words[number] not in declared:
            found.append(number)
    return found
