"""Which words of the two large models may be offered as neighbours."""

import re
from collections import defaultdict

import numpy as np
from rapidfuzz.distance import OSA

from embeddings.words.lexicon import Standing
from scripts.lexicon import dictionaries, translations
from scripts.lexicon.views import Words, as_matrix
from scripts.lexicon.vocabulary import headwords, is_listed, lemma

OTHER = {"es": "en", "en": "es"}
# A word may be foreign when it is this much commoner in the other language, in log10.
FOREIGN_LEAD, FOREIGN_LEAD_IF_LISTED = 0.7, {"es": 1.0, "en": 1.05}
SENTENCES_OF_OWN_MEANING = {"es": 3, "en": 1}
SAME_MEANING, ONE_WORD = 0.6, 0.85
# Rarer words are seldom what a visitor would think of, and the sources know them least.
LEAST_ZIPF, LEAST_ZIPF_UNLISTED, LEAST_ZIPF_IN_GLOSSARY, LEAST_TRUST = 2.9, 3.4, 2.6, 1.5
SHORT, LEAST_ZIPF_IF_SHORT = 5, 3.9
TRANSLATION_BONUS = 0.15
RUDE = re.compile(r"vulgar|offensive|derogatory|pejorative|slur|obscene|disparaging")


def offensive_words(words: Words) -> set[tuple[str, str]]:
    """Our own list, and the words that a dictionary marks as rude in their main sense."""
    found = {(word, language) for language in OTHER for word in dictionaries.offensive(language)}
    found |= {(word, OTHER[language]) for word, language in found if not is_listed(word, OTHER[language])}
    rude_senses = defaultdict(str)
    for word, _, label, text in dictionaries.lexicon("wiktionary_es_en").itertuples(index=False):
        rude_senses[word.lower()] += text.lower() * bool(RUDE.search(label))
    for word, glosses in zip(words.spanish, words.glosses, strict=True):
        main = next(iter(glosses), None)
        if main and re.search(rf"\b{re.escape(main)}\b", rude_senses[word]) and translations.uses(word, "es") < 3:
            found.add((word, "es"))
    rude = defaultdict(list)
    for names, text in dictionaries.synsets():
        is_rude = bool(RUDE.search(text) and re.search(r"^\(|(terms?|names?|slang|words?) for", text))
        for name in names:
            rude[name.lower(), "en"].append(is_rude)
    return found | {entry for entry, senses in rude.items() if np.mean(senses) > 0.5}


def _is_foreign(word: str, language: str, words: Words, matrix: np.ndarray) -> bool:
    """Frequency lists are full of quoted English; translated sentences are not."""
    other = OTHER[language]
    lead = dictionaries.zipf(other).get(word, 0) - dictionaries.zipf(language).get(word, 2)
    listed = is_listed(word, language) and len(word) > 2
    twin = words.rows.get((word, other))
    if (
        twin is None
        or lead < (FOREIGN_LEAD_IF_LISTED[language] if listed else FOREIGN_LEAD)
        or (word in dictionaries.ours(language) and (language == "es" or lead < FOREIGN_LEAD_IF_LISTED["en"]))
    ):
        return False
    here, there = (translations.uses(word, each) for each in (language, other))
    own_meaning = listed and matrix[twin] @ matrix[words.rows[word, language]] < SAME_MEANING
    return not (here >= max(2, 0.05 * there) or (own_meaning and here >= SENTENCES_OF_OWN_MEANING[language]))


def _is_entry(word: str, language: str) -> bool:
    """Is it a form that a dictionary would list, or the plural of a word that is seldom singular?"""
    base, common = lemma(word, language), dictionaries.zipf(language)
    if word in (f"{base}s", f"{base}es"):
        return common.get(word, 0) > common.get(base, 0) + 0.4
    if language == "es":
        return word == base or word in dictionaries.glosses()
    # "meeting" is a word of its own; "groomed" and "vested" only borrow the meaning of a noun.
    is_own = word in headwords("en") and common.get(word, 0) > common.get(base, 0) - 0.2 and not word.endswith("ed")
    return word == base or is_own or word in dictionaries.ours("en")


def standings(words: Words, matrix: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """`trust` is each word's sum over the sources."""
    offensive = offensive_words(words)
    # An infinitive is rare beside all its forms together.
    use = np.minimum(np.log10(np.bincount(words.families, 10**words.zipf)[words.families]), words.zipf + 0.5)
    senses = dictionaries.lexicon("wiktionary_es_en")
    sometimes_rude = set(senses.word[senses.sense.str.contains(RUDE)])
    in_sentences = np.bincount(words.families, [translations.uses(*entry) for entry in words.all]) > 0
    found = np.full(len(words.all), Standing.KNOWN, np.uint8)
    for row, (word, language) in enumerate(words.all):
        least = LEAST_ZIPF if is_listed(word, language) else LEAST_ZIPF_UNLISTED
        least = LEAST_ZIPF_IN_GLOSSARY if word in dictionaries.ours(language) else least
        # Short words that everyday sentences never use are mostly abbreviations, surnames and slips.
        if len(word) <= SHORT and word not in dictionaries.ours(language) and not in_sentences[words.families[row]]:
            least = LEAST_ZIPF_IF_SHORT if is_listed(word, language) and len(word) > 3 else np.inf
        # Harmless in one country and vulgar in the next: fit to ask about, but no loss as a neighbour.
        if (
            language == "es"
            and lemma(word, "es") in sometimes_rude
            and word not in dictionaries.ours("es")
            and translations.uses(word, "es") < 10
        ):
            least = np.inf
        if (word, language) in offensive or (lemma(word, language), language) in offensive:
            found[row] = Standing.OFFENSIVE
        elif _is_foreign(word, language, words, matrix):
            found[row] = Standing.FOREIGN
        elif _is_entry(word, language) and len(word) > 2 and use[row] >= least and trust[row] >= LEAST_TRUST:
            found[row] = Standing.OFFERED
    return found


def families(words: Words, matrix: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """Lemmas, joined where two offered words are one letter apart and mean the same: yogur and yogurt."""
    joined = words.families.copy()
    for language in OTHER:
        rows = np.array([row for row in np.flatnonzero(standing == Standing.OFFERED) if words.all[row][1] == language])
        offered = matrix[rows]
        for place, row in enumerate(rows):
            for other in rows[:place][offered[:place] @ offered[place] > ONE_WORD]:
                a, b = words.all[row][0], words.all[other][0]
                if a[:2] == b[:2] and OSA.distance(a, b) == 1:
                    joined[joined == joined[row]] = joined[other]
    return joined


def counterparts(words: Words, matrix: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """For each word, the nearest of the other language, counted from that language's first row.

    Vectors put "mamá" as near to "dad" as to "mom", so a translation, the same spelling and being common all help."""
    found, spanish = np.zeros(len(matrix), int), len(words.spanish)
    bonus = np.where(standing >= Standing.KNOWN, 0.02 * words.zipf + 0.02 * (standing == Standing.OFFERED), -np.inf)
    strongest = words.translation.max(axis=1).toarray().clip(1e-9)
    helped = TRANSLATION_BONUS * (words.translation * (1 / strongest)[:, None])
    twins = [{twin: 0.08} if (twin := words.rows.get((word, OTHER[language]))) else {} for word, language in words.all]
    for spanish_word, english_word in (pair for group in dictionaries.groups() for pair in group):
        a, b = words.rows.get((spanish_word, "es")), words.rows.get((english_word, "en"))
        if a and b:
            twins[a][b] = twins[b][a] = TRANSLATION_BONUS
    helped = (helped + as_matrix(twins, len(twins))).tocsr()
    for own, other in ((range(spanish), slice(spanish, None)), (range(spanish, len(matrix)), slice(spanish))):
        for first in own[::2000]:
            rows = slice(first, min(first + 2000, own.stop))
            found[rows] = (matrix[rows] @ matrix[other].T + helped[rows, other].toarray() + bonus[other]).argmax(axis=1)
    # A name or a loan that one language only quotes from the other is its own counterpart: Colombia.
    for row, (word, language) in enumerate(words.all):
        twin = words.rows.get((word, OTHER[language]))
        is_quoted = twin and standing[twin] == Standing.FOREIGN and word == lemma(word, language)
        if is_quoted and helped[row, twin] >= helped[[row]].max():
            found[row] = twin - spanish * (language == "es")
    return found
