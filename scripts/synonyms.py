"""The dictionary behind duplicates: which spellings are words, which are forms of one, and which mean the same."""

import json
import lzma
from collections import defaultdict
from itertools import permutations

from embeddings import load
from embeddings.language.folding import fold
from embeddings.texts.synonyms import DICTIONARY
from embeddings.words.lexicon import Standing
from scripts.lexicon import dictionaries, translations
from scripts.lexicon.vocabulary import PARTS_OF_SPEECH, is_listed, is_mostly, lemma

MODELS = {"es": "general", "en": "english"}
# Vectors alone would join lunes and martes, and a dictionary alone the two senses of "banco". Both have to agree.
LEAST_COSINE = {"es": 0.8, "en": 0.88}


def _plain_form(word: str, language: str) -> str:
    """Number and gender don't change a complaint. A verb's tense and person do."""
    base = lemma(word, language)
    if not is_mostly(base, "v", language):
        return base if language == "es" or word.endswith("s") else word
    for ending in ("ad", "id"):
        stem, found, rest = word.rpartition(ending)
        if language == "es" and found and rest in ("o", "a", "os", "as"):
            return f"{stem}{ending}o"
    return word


def _main_sense(word: str) -> str | None:
    """Only that one: "acera" and "calzada" share "pavement"."""
    weights = translations.of_lemmas().get(word, {})
    return max(weights, key=weights.__getitem__, default=None)


def build() -> None:
    forms: dict[str, str] = {}
    synonyms = defaultdict(set)
    for language, name in MODELS.items():
        model = load(name)
        vectors, standing = model.vectors_, model.lexicon_.standing
        words = [
            word
            for word in vectors.labels
            if is_listed(word, language) and standing[vectors.rows[word]] != Standing.FOREIGN
        ]
        for word in words:
            forms.setdefault(fold(word), fold(_plain_form(word, language)))
        by_sense = defaultdict(list)
        for word in words:
            if language == "es" and (sense := _main_sense(word)):
                by_sense[sense].append(word)
        groups = by_sense.values() if language == "es" else (names for names, _ in dictionaries.synsets())
        for a, b in (pair for group in groups for pair in permutations([w for w in group if w in vectors.rows], 2)):
            one_part = any(
                is_mostly(a, part, language) and is_mostly(b, part, language) for part in PARTS_OF_SPEECH[:-1]
            )
            if one_part and vectors.similarity(a, b) >= LEAST_COSINE[language]:
                synonyms[fold(_plain_form(a, language))].add(fold(_plain_form(b, language)))
    stored = {"forms": {word: "" if word == plain else plain for word, plain in sorted(forms.items())}}
    stored["synonyms"] = {word: " ".join(sorted(others)) for word, others in sorted(synonyms.items())}
    DICTIONARY.write_bytes(lzma.compress(json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()))
