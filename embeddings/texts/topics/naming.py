"""A name for each group of comments, from the phrases that set it apart."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import log

from embeddings.cancelling import stoppable
from embeddings.language.folding import split_words, strip_accents
from embeddings.language.function_words import DENIALS, FUNCTION_WORDS
from embeddings.language.plurals import without_number

NAMING_ROWS = 400
STOP_WORDS = FUNCTION_WORDS | {
    *("lleva", "llevo", "llevan", "quiero", "quisiera", "necesito", "puedo", "favor", "hoy", "ayer", "sigue", "d", "k"),
    *("can", "need", "want", "get", "just", "why", "where", "like", "know", "should", "don", "didn", "doesn", "isn"),
}


def name_groups(groups: Sequence[Sequence[str]], ignored: Collection[str], most: int = 3) -> list[str]:
    """Up to `most` phrases each, common inside the group and rare outside it. Two names may be the same."""
    groups = [texts[:: 1 + len(texts) // NAMING_ROWS] for texts in groups]
    spellings: dict[str, Counter[str]] = {}
    inside = [
        Counter(key for text in texts for key in _phrases(text, ignored, spellings)) for texts in stoppable(groups)
    ]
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
            scores[key] = (count - 0.5) * log(1 + lift) * (1.6 if " " in key and count > 1 else 1)
        ranked = sorted(scores, key=lambda key: (-scores[key], key))[:50]
        chosen: list[str] = []
        for key in ranked:
            # What only a few of them say would promise more than the group holds, and may be someone's name.
            is_shared = counts[key] > 1 and scores[key] >= 0.2 * scores[ranked[0]]
            if not chosen or (len(chosen) < most and is_shared and not _stems(key) & _stems(" ".join(chosen))):
                chosen.append(key)
        names.append(", ".join(spellings[key].most_common(1)[0][0] for key in chosen)[:120] or "#")
    return names


def _phrases(text: str, ignored: Collection[str], spellings: dict[str, Counter[str]]) -> set[str]:
    """Runs of one to three words that start and end on an informative word. Also counts how each is spelled."""
    words = split_words(text)[:60]
    plain = [strip_accents(word) for word in words]
    informative = [
        word not in STOP_WORDS and word not in ignored and len(word) > 1 and word.isalpha() for word in plain
    ]
    found = set()
    for start in range(len(words)):
        # "llegó" alone would name a group that says "no llegó".
        if informative[start] and not (start and plain[start - 1] in DENIALS):
            for end in range(start + 1, min(start + 3, len(words)) + 1):
                if plain[end - 1] in ignored:
                    break
                if informative[end - 1] and plain[end - 1] not in DENIALS:
                    key = " ".join(plain[start:end])
                    spellings.setdefault(key, Counter())[" ".join(words[start:end])] += 1
                    found.add(key)
    return found


def _stems(phrase: str) -> set[str]:
    return {without_number(word)[:5] for word in phrase.split() if word not in STOP_WORDS | DENIALS}
