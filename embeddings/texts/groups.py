"""Comments in groups, each named by the phrases that set it apart."""

from collections import Counter
from dataclasses import dataclass
from math import log

import numpy as np
from sklearn.cluster import KMeans

from embeddings.errors import InputError
from embeddings.language.folding import fold, split_words, strip_accents
from embeddings.language.function_words import DENIALS, FUNCTION_WORDS
from embeddings.language.plurals import without_number
from embeddings.vectors import unit

MOST_GROUPS = 200
# Centres are found on a sample this large, and names on this many comments a group.
SAMPLE_ROWS, NAMING_ROWS = 20_000, 400
STOP_WORDS = FUNCTION_WORDS | {"buenas", "buenos", "favor", "gracias", "hola", "lleva"}


@dataclass(frozen=True)
class Group:
    """`rows` count from 0 in the file; `examples` are the most typical of them."""

    name: str
    rows: list[int]
    examples: list[str]


def find_groups(texts: list[str], features: np.ndarray, rows: np.ndarray, groups: int | None) -> list[Group]:
    """`features` and `rows` have an entry for each text."""
    most = min(MOST_GROUPS, len(texts))
    if groups is not None and not 1 <= groups <= most:
        raise InputError("core.range", name="groups", value=groups, least=1, most=most)
    sample = np.sort(np.random.default_rng(0).permutation(len(texts))[:SAMPLE_ROWS])
    count = min(groups or int(np.clip(round(len(texts) ** (1 / 3)), 2, 40)), len({fold(texts[i]) for i in sample}))
    centres = unit(
        KMeans(count, n_init=3 if len(sample) < 5000 else 1, random_state=0).fit(features[sample]).cluster_centers_
    )
    closeness = features @ centres.T
    nearest = closeness.argmax(axis=1)
    members = [np.flatnonzero(nearest == centre) for centre in np.unique(nearest)]
    members.sort(key=lambda places: (-len(places), places[0]))
    names = _names([[texts[i] for i in places[:: 1 + len(places) // NAMING_ROWS]] for places in members])
    found = []
    for name, places in zip(names, members, strict=True):
        typical = places[np.argsort(-closeness[places, nearest[places[0]]], kind="stable")[:200]]
        examples = list({fold(texts[i]): texts[i] for i in typical}.values())[:3]
        found.append(Group(name, rows[places].tolist(), examples))
    return found


def _names(groups: list[list[str]]) -> list[str]:
    """Up to three phrases each, common inside the group and rare outside it. No two names are the same."""
    spellings: dict[str, Counter[str]] = {}
    inside = [Counter(key for text in texts for key in _phrases(text, spellings)) for texts in groups]
    overall: Counter[str] = Counter()
    for counts in inside:
        overall.update(counts)
    total = sum(map(len, groups))
    names: list[str] = []
    for texts, counts in zip(groups, inside, strict=True):
        scores = {}
        for key, count in counts.items():
            lift = count / len(texts) / ((overall[key] - count + 1) / (total - len(texts) + 2))
            # A phrase is rarer than its words, and reads better.
            scores[key] = (count - 0.5) * log(1 + lift) * (1.6 if " " in key else 1)
        chosen: list[str] = []
        for key in sorted(scores, key=lambda key: (-scores[key], key))[:50]:
            if len(chosen) < 3 and not any(_stems(key) & _stems(other) for other in chosen):
                chosen.append(key)
        name = ", ".join(spellings[key].most_common(1)[0][0] for key in chosen) or texts[0][:40]
        names.append(name if name not in names else f"{name} ({len(names) + 1})")
    return names


def _phrases(text: str, spellings: dict[str, Counter[str]]) -> set[str]:
    """Runs of one to three words that start and end on an informative word. Also counts how each is spelled."""
    words = split_words(text)[:60]
    plain = [strip_accents(word) for word in words]
    informative = [word not in STOP_WORDS and len(word) > 1 and not word.isdigit() for word in plain]
    found = set()
    for start in range(len(words)):
        # "llegó" alone would name a group that says "no llegó".
        if informative[start] and not (start and plain[start - 1] in DENIALS):
            for end in range(start + 1, min(start + 3, len(words)) + 1):
                if informative[end - 1] and plain[end - 1] not in DENIALS:
                    key = " ".join(plain[start:end])
                    spellings.setdefault(key, Counter())[" ".join(words[start:end])] += 1
                    found.add(key)
    return found


def _stems(phrase: str) -> set[str]:
    return {without_number(word)[:5] for word in phrase.split() if word not in STOP_WORDS | DENIALS}
