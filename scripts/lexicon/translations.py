"""How strongly each Spanish word and each English word or phrase stand for one another."""

from collections import Counter, defaultdict
from functools import cache

from embeddings.language.folding import split_words
from scripts.lexicon import dictionaries
from scripts.lexicon.vocabulary import lemma

# Without a dictionary's word for it, two words must share this much of their sentences to be translations.
LEAST_OVERLAP, LEAST_SENTENCES = 0.3, 3
USAGE_WEIGHT, GLOSSARY_LEAD = 20, 2.5


def _overlaps(sentences: list[tuple[set[str], set[str]]]) -> dict[str, dict[str, float]]:
    """Dice's overlap of the sentences that have a Spanish word and those whose translation has an English one."""
    spanish, english = (Counter(word for pair in sentences for word in pair[side]) for side in (0, 1))
    together = Counter((a, b) for ours, theirs in sentences for a in ours for b in theirs)
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for (a, b), count in together.items():
        found[a][b] = 2 * count / (spanish[a] + english[b] + 2 * LEAST_SENTENCES)
    return found


@cache
def _split_sentences() -> list[tuple[set[str], set[str]]]:
    return [(set(split_words(es)), set(split_words(en))) for en, es in dictionaries.sentence_pairs().to_numpy()]


@cache
def _uses(language: str) -> Counter[str]:
    return Counter(word for pair in _split_sentences() for word in pair[language == "en"])


def uses(word: str, language: str) -> int:
    """How many of the translated sentences have the word."""
    return _uses(language)[word]


@cache
def of_lemmas() -> dict[str, dict[str, float]]:
    """A dictionary lists senses in no useful order, so translated sentences say which are the usual ones."""
    sentences = [({lemma(w, "es") for w in es}, {lemma(w, "en") for w in en}) for es, en in _split_sentences()]
    overlaps, common = _overlaps(sentences), dictionaries.zipf("en")
    found = {}
    for word in dictionaries.glosses().keys() | overlaps.keys():
        used = overlaps.get(word, {})
        best = max(used.values(), default=0)
        listed = {other: 0.5 for other, overlap in used.items() if overlap >= max(LEAST_OVERLAP, 0.8 * best)}
        listed |= dictionaries.glosses().get(word, {})
        # A common English word is the likelier meaning, and the better known to the encoder.
        weights = {
            gloss: weight * min(1, max(0.3, common.get(gloss, 3) / 4)) * (1 + USAGE_WEIGHT * used.get(gloss, 0))
            for gloss, weight in listed.items()
        }
        # The glossary gives today's main sense, whatever the older sources say.
        strongest = max(weights.values(), default=0)
        for gloss, share in dictionaries.glossary_glosses().get(word, {}).items():
            weights[gloss] = max(weights[gloss], GLOSSARY_LEAD * share * max(strongest, 3))
        if weights:
            found[word] = weights
    return found


@cache
def _of_forms() -> dict[str, dict[str, float]]:
    return _overlaps(_split_sentences())


def of_word(word: str) -> dict[str, float]:
    """A form takes its lemma's translations, and those that the sentences show for it: hermana -> sister."""
    lemmas = of_lemmas()
    found = dict(lemmas.get(word, {}))
    if (base := lemma(word, "es")) != word:
        share = 0.3 if found else 1
        for gloss, weight in lemmas.get(base, {}).items():
            found[gloss] = found.get(gloss, 0) + share * weight
    used = _of_forms().get(word, {})
    best = max(used, key=used.__getitem__, default="")
    if used.get(best, 0) >= LEAST_OVERLAP and word not in dictionaries.glossary_glosses():
        found[best] = found.get(best, 0) + 1.5 * max(found.values(), default=1)
    return found
