"""Several views of the words as one vector a word."""

import re
from collections.abc import Mapping

import numpy as np

from embeddings.vectors import unit
from scripts.lexicon import dictionaries
from scripts.lexicon.views import View, Words, as_matrix, shares
from scripts.lexicon.vocabulary import PARTS_OF_SPEECH, is_mostly, lemma, parts_of_speech

# The views are related to one another on this many of the best-known words.
SAMPLE = 25_000
# The weight of a word's like, and the cosine with them below which it was known in another sense. A group is looser.
GLOSSARY_PULL, GROUP_PULL = (0.5, 0.7), (0.2, 0.45)
IN_DOUBT, TRANSLATED = 10, 0.5
# A verb is a fair neighbour for a noun, but a name seldom is.
APART = np.array([2 if part == "prop" else 1 for part in PARTS_OF_SPEECH], np.float32)

Alike = dict[tuple[str, str], dict[tuple[str, str], float]]


def fuse(views: Mapping[str, View], weights: Mapping[str, float], dims: int, power: float = 0.15) -> np.ndarray:
    """Where a view is not trusted, the others fill in for it by regression. Then all are joined and reduced."""
    trust = np.array([view.trust for view in views.values()])
    sample = np.argsort(-np.log(trust + 0.05).sum(axis=0), kind="stable")[:SAMPLE]
    filled = {name: view.matrix * view.trust[:, None] for name, view in views.items()}
    for _ in range(2):
        filled = {name: _filled_in(views[name], _without(filled, name), sample) for name in views}
    joined = np.hstack([weights[name] ** 0.5 * matrix for name, matrix in filled.items()])
    joined -= joined[sample].mean(axis=0)
    variances, directions = np.linalg.eigh(joined[sample].T @ joined[sample])
    return unit(joined @ (directions[:, -dims:] / variances[-dims:] ** power)[:, ::-1])


def _without(matrices: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    return np.hstack([matrix for other, matrix in matrices.items() if other != name])


def _filled_in(view: View, others: np.ndarray, sample: np.ndarray) -> np.ndarray:
    known = others[sample]
    mapping = np.linalg.solve(
        known.T @ known + 10 * np.eye(known.shape[1], dtype=np.float32), known.T @ view.matrix[sample]
    )
    trust = view.trust[:, None]
    return unit(trust * view.matrix + (1 - trust) * unit(others @ mapping))


def pulled_together(words: Words, matrix: np.ndarray) -> np.ndarray:
    """Each word moves towards its like in the glossary and its group, and an English one towards its translations."""
    in_glossary = {
        (word, "es"): {(other, "es"): 1 / (1 + place / 2) for place, other in enumerate(others.lower().split())}
        for word, *_, others in dictionaries.glossary().itertuples(index=False)
    }
    in_group: Alike = {}
    for group in dictionaries.groups():
        members = [[(spanish, "es"), (english, "en")] for spanish, english in group]
        for pair in members:
            for entry in pair:
                in_group.setdefault(entry, {other: 1 for others in members if others is not pair for other in others})
    matrix = _pulled(words, _pulled(words, matrix, in_glossary, *GLOSSARY_PULL), in_group, *GROUP_PULL)
    return unit(matrix + TRANSLATED * (words.to_spanish @ matrix))


def _pulled(words: Words, matrix: np.ndarray, alike: Alike, weight: float, same_sense: float) -> np.ndarray:
    rows = []
    for word, language in words.all:
        # A word's other forms go with it, but "trained" is no form of the noun "train".
        base = lemma(word, language)
        follows = word.startswith(base) and word.endswith("s") or language == "es" or is_mostly(base, "v", language)
        found = alike.get((word, language)) or (alike.get((base, language), {}) if follows else {})
        rows.append({words.rows[other]: share for other, share in found.items() if other in words.rows})
    pull = unit(shares(as_matrix(rows, len(rows))) @ matrix)
    # Where the other sources knew another sense (papa as the Pope), a blend would be neither: ours wins.
    doubt = (same_sense - np.einsum("ij,ij->i", matrix, pull)).clip(0)[:, None]
    return unit(matrix + (weight + IN_DOUBT * doubt) * pull)


def with_grammar(words: Words, matrix: np.ndarray, weight: float = 0.27) -> np.ndarray:
    """Ten more dimensions, so that a verb's neighbours are verbs, and rey - hombre + mujer is not "reinas"."""
    uses = np.zeros((len(matrix), len(PARTS_OF_SPEECH)), np.float32)
    for row, (word, language) in enumerate(words.all):
        listed = parts_of_speech(language)
        found = listed.get(lemma(word, language)) or listed.get(word) or {}
        uses[row] = [found.get(part, 0) for part in PARTS_OF_SPEECH]
    known, uses = uses.any(axis=1), unit(uses)
    mean = uses[known].mean(axis=0)
    # For a word in no dictionary, its vector says.
    uses[~known] = unit((matrix[~known] @ np.linalg.lstsq(matrix[known], uses[known] - mean)[0] + mean).clip(0))
    is_verb = uses[:, PARTS_OF_SPEECH.index("v")] > 0.8
    inflections = np.array(
        [_inflection(*entry, verb) for entry, verb in zip(words.all, is_verb, strict=True)], np.float32
    )
    return unit(np.hstack([matrix, weight * (uses - mean) * APART, weight * inflections]))


def _inflection(word: str, language: str, is_verb: bool) -> list[bool]:
    """Plural, feminine, gerund, past, and any other form of a verb."""
    if word == lemma(word, language):
        return [False] * 5
    gerund = word.endswith(("ndo", "ing"))
    if language == "en":
        past = word.endswith("ed") or (is_verb and not gerund and not word.endswith("s"))
        return [word.endswith("s") and not is_verb, False, gerund, past, word.endswith("s") and is_verb]
    past = is_verb and bool(re.search("(ó|é|í|ron|ste|[ai]d[oa]s?|aba[ns]?|ía[ns]?)$", word))
    nominal = [
        word.endswith("s") and not is_verb,
        word.endswith(("a", "as")) and not is_verb and not lemma(word, "es").endswith("a"),
    ]
    return [*nominal, gerund, past, is_verb and not (gerund or past)]
