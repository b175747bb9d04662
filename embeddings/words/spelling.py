"""From what someone typed to a word that the model has."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from embeddings.language.folding import fold
from embeddings.language.plurals import other_numbers
from embeddings.messages import Message
from embeddings.vectors import Vectors
from embeddings.words import typos
from embeddings.words.lexicon import Lexicon, Standing
from embeddings.words.pieces import PieceFinder

# A typo's score is log10 of the word's count over the model's smallest, less the cost of the slips. It competes with
# "a real word that the model lacks", which each further letter makes less likely to lie so near another by chance.
UNSEEN_WORD, EACH_LETTER = 2.1, -0.6
# A second reading is offered when it is at least about a tenth as likely.
CLOSE_SECOND = 1.1
ACCENTED = dict(zip("aeioun", "áéíóúñ", strict=True))


@dataclass(frozen=True)
class Found:
    """`how` is "known", "number" (plural or singular), "other_language", "typo" or "pieces". `row` is None for a word
    that the model lacks. `alternative` is a close second reading, and `odds` says how likely a typo's first one is."""

    typed: str
    label: str
    how: str
    row: int | None
    vector: np.ndarray
    alternative: str | None = None
    odds: float = 0.0

    @property
    def note(self) -> Message | None:
        names = {"typed": self.typed[:60], "label": self.label[:60]}
        if self.alternative:
            return Message(f"words.read_by_{self.how}_or", **names, alternative=self.alternative[:60])
        return None if self.how == "known" else Message(f"words.read_by_{self.how}", **names)


class Speller:
    def __init__(self, vectors: Vectors, lexicon: Lexicon) -> None:
        self.vectors, self.lexicon = vectors, lexicon

    def find(self, typed: str) -> Found | None:
        """The word itself, or its other number."""
        if (row := self.vectors.find(typed)) is not None:
            return self._found(typed, "known", row)
        if _can_be_guessed(folded := fold(typed)):
            for form in other_numbers(folded):
                row = self.vectors.find(form)
                if row is not None and self.lexicon.standing[row] >= Standing.KNOWN:
                    return self._found(typed, "number", row)
        return None

    def with_accent(self, found: Found) -> Found:
        """People drop accents, so "mama" also offers "mamá" if that is about as common."""
        word, counts, families = found.label, self.vectors.counts, self.lexicon.families
        spellings = (word[:i] + ACCENTED[letter] + word[i + 1 :] for i, letter in enumerate(word) if letter in ACCENTED)
        for row in (self.vectors.rows[other] for other in spellings if other in self.vectors.rows):
            is_common = counts is not None and 2 * counts[row] >= counts[found.row]
            if is_common and families[row] != families[found.row] and self.lexicon.standing[row] == Standing.OFFERED:
                return replace(found, alternative=self.vectors.labels[row])
        return found

    def guess(self, typed: str) -> Found | None:
        """The likeliest word that it is a typo of, or else a vector from its pieces."""
        if not _can_be_guessed(folded := fold(typed)):
            return None
        odds, rows = self.readings(folded)
        if len(rows) and odds[0] > 0:
            families = self.lexicon.families[rows]
            seconds = rows[(odds > odds[0] - CLOSE_SECOND) & (families != families[0])]
            alternative = self.vectors.labels[seconds[0]] if len(seconds) else None
            label, vector = self.vectors.labels[rows[0]], self.vectors.matrix[rows[0]]
            return Found(typed, label, "typo", int(rows[0]), vector, alternative, float(odds[0]))
        built = self._pieces.vector(folded)
        return None if built is None else Found(typed, typed.strip().lower(), "pieces", None, built)

    def readings(self, folded: str) -> tuple[np.ndarray, np.ndarray]:
        """The words within two slips, likeliest first: log10 of each one's odds against an unseen word, and its row."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        near = process.extract(folded, self.vectors.folded, scorer=OSA.distance, score_cutoff=2, limit=None)
        rows = np.array([row for _, _, row in near if self.lexicon.standing[row] >= Standing.KNOWN], int)
        costs = np.array([typos.cost(folded, self.vectors.folded[row]) for row in rows])
        odds = self._commonness[rows] - costs - (UNSEEN_WORD + EACH_LETTER * len(folded))
        order = np.argsort(-odds, kind="stable")
        return odds[order], rows[order]

    def _found(self, typed: str, how: str, row: int) -> Found:
        return Found(typed, self.vectors.labels[row], how, row, self.vectors.matrix[row])

    @cached_property
    def _commonness(self) -> np.ndarray:
        """Imported vectors have no counts, but come commonest first, and counts fall as 1 / rank."""
        counts = self.vectors.counts
        logs = -np.log10(1 + np.arange(len(self.vectors))) if counts is None else np.log10(counts.clip(1))
        return logs - np.quantile(logs, 0.05)

    @cached_property
    def _pieces(self) -> PieceFinder:
        return PieceFinder(self.vectors)


def _can_be_guessed(folded: str) -> bool:
    return " " not in folded and len(folded) >= 3 and not any(map(str.isdigit, folded))
