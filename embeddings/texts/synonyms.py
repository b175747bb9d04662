"""One spelling for the words of a file that are forms, misspellings or synonyms of one another."""

import json
import lzma
from collections import Counter
from collections.abc import Container
from functools import cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from embeddings.language.folding import sound
from embeddings.paths import ASSETS

DICTIONARY = ASSETS / "texts" / "synonyms.json.xz"
CHAT = {"q": "que", "k": "que", "xq": "porque", "pq": "porque", "x": "por", "d": "de", "pa": "para", "tb": "tambien"}
# In a shorter word, one letter's difference is too often another word.
LEAST_LETTERS_FOR_A_SLIP = 5
_REPEATED = regex.compile(r"(\p{L})\1+")


def usual_spellings(counts: Counter[str], names: Container[str]) -> dict[str, str]:
    """For each folded word, the one that stands for it. `names` are only ever themselves, however they are spelled."""
    forms, synonyms = _dictionary()
    real = [word for word, _ in counts.most_common() if word in forms]
    said: dict[str, str] = {}
    for word in [*real, *counts]:
        said.setdefault(_said(word), word)
    by_start: dict[str, list[str]] = {}
    for word in real:
        by_start.setdefault(word[0], []).append(word)

    def meant(word: str) -> str:
        """A real word is never taken for a slip: caja is not casa."""
        if word in CHAT or word in forms or not word.isalpha():
            return CHAT.get(word, word)
        if (same_sound := said[_said(word)]) != word or word in names or len(word) < LEAST_LETTERS_FOR_A_SLIP:
            return same_sound
        slip = process.extractOne(word, by_start.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
        return slip[0] if slip else word

    usual: dict[str, str] = {}
    leaders: dict[str, str] = {}
    for word, _ in counts.most_common():
        plain = meant(word) if word in names else forms.get(meant(word)) or meant(word)
        if plain not in leaders and word not in names:
            # Only a leader takes followers, so that no chain of near synonyms joins two different things.
            leaders[plain] = next(
                (other for other in synonyms.get(plain, "").split() if leaders.get(other) == other), plain
            )
        usual[word] = plain if word in names else leaders[plain]
    return usual


def _said(word: str) -> str:
    return _REPEATED.sub(r"\1", sound(word))


@cache
def _dictionary() -> tuple[dict[str, str], dict[str, str]]:
    """Each word's plain form, or "" if it is that; and each plain form's synonyms."""
    stored = json.loads(lzma.decompress(DICTIONARY.read_bytes()))
    return stored["forms"], stored["synonyms"]
