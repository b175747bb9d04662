"""The words without which a verdict loses most."""

from collections.abc import Iterable

import numpy as np
import regex

from embeddings.language.folding import WORD, fold
from embeddings.language.function_words import FUNCTION_WORDS
from embeddings.texts.encoders import Encoder
from embeddings.texts.judge import SAME, judge
from embeddings.texts.parts import Span
from embeddings.texts.signs import WORD_OR_SIGN, readable

MOST_DECIDING, MOST_TRIED = 3, 10


def deciding_words(
    texts: tuple[str, str], spans: tuple[Span, Span], verdict: int, encoder: Encoder
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """`spans` are the parts that were judged, and `verdict` is the judge's column for the answer given."""
    whole = [text[slice(*span)] for text, span in zip(texts, spans, strict=True)]
    others = [set(fold(text).split()) for text in reversed(whole)]
    trials, removed = [(readable(whole[0]), readable(whole[1]))], []
    for side, (text, (start, end)) in enumerate(zip(texts, spans, strict=True)):
        for word in _worth_trying(WORD_OR_SIGN.finditer(text, start, end), others[side], verdict):
            without = readable(f"{text[start : word.start()]} {text[word.end() : end]}")
            trials.append((without, trials[0][1]) if side == 0 else (trials[0][0], without))
            removed.append((side, word.span()))
    # The trials are most of a comparison's time, so they are read in one order, whichever text came first.
    ordered = trials if whole[0] <= whole[1] else [(b, a) for a, b in trials]
    chances = judge(encoder, ordered, are_trials=True)[:, verdict].clip(1e-4, 1 - 1e-4)
    odds = np.log(chances / (1 - chances))
    drops = odds[0] - odds[1:]
    if verdict != SAME:
        # What sets two texts apart is mostly what they don't share.
        drops *= [0.3 if fold(texts[side][slice(*span)]) in others[side] else 1 for side, span in removed]
    found = []
    for side in (0, 1):
        ranked = sorted(
            ((drop, span) for drop, (of, span) in zip(drops, removed, strict=True) if of == side),
            reverse=True,
        )
        least = max(0.5 * ranked[0][0], 0.1 * drops.max(), 0.05) if ranked else 0
        found.append(tuple(sorted(span for drop, span in ranked[:MOST_DECIDING] if drop >= least)))
    a, b = (found[side] or _answering(texts[side], spans[side], texts[1 - side], found[1 - side]) for side in (0, 1))
    return a, b


def _worth_trying(words: Iterable[regex.Match], in_other: set[str], verdict: int) -> list[regex.Match]:
    """Informative words first; of those, the shared ones if the texts agree, and else the others."""

    def order(word: regex.Match) -> tuple[bool, bool]:
        return fold(word[0]) in FUNCTION_WORDS, (fold(word[0]) in in_other) != (verdict == SAME)

    return sorted(words, key=order)[:MOST_TRIED]


def _answering(text: str, part: Span, other: str, marked: tuple[Span, ...]) -> tuple[Span, ...]:
    """A "no" has no word facing it, so the word that it denies is marked: the next long one that both texts have."""
    own = {fold(word[0]): word.span() for word in WORD.finditer(text, *part)}
    following = [fold(word[0]) for word in WORD.finditer(other, marked[0][1])] if marked else []
    shared = [word for word in following if word in own]
    return tuple(own[word] for word in sorted(shared, key=lambda word: len(word) < 4)[:1])
