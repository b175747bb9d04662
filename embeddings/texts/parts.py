"""The parts of two texts that deserve a verdict of their own, because what the texts share would drown them."""

from dataclasses import dataclass
from os.path import commonprefix

import numpy as np
import regex

from embeddings.language.folding import WORD, fold
from embeddings.texts.static import FastEncoder
from embeddings.vectors import unit

Span = tuple[int, int]

# The judges learnt from texts up to this long.
LONGEST_PART = 40
# A difference is read from the start of its clause, or with this many words before it if the clause is longer.
CONTEXT = 6
LEAST_SHARED, LIKE_SENTENCES = 2, 0.75
_TOKEN = regex.compile(rf"{WORD.pattern}|[^\s\p{{L}}\p{{N}}]")
_BREAKS = frozenset((*".,;!?", "y", "pero", "and", "but"))
_SENTENCE = regex.compile(r".+?(?:[.!?;]+(?=\s)|\n|$)", regex.DOTALL)


@dataclass(frozen=True)
class Difference:
    """Where two texts differ, and the opening and ending that they share."""

    spans: tuple[Span, Span]
    shared: str


def difference(a: str, b: str) -> Difference | None:
    """None if they share no whole clause at either end, or if one only adds to the other."""
    found = [list(_TOKEN.finditer(text)) for text in (a, b)]
    x, y = ([fold(token[0]) or token[0] for token in tokens] for tokens in found)
    opening = len(commonprefix([x, y]))
    ending = len(commonprefix([x[opening:][::-1], y[opening:][::-1]]))
    opening, ending = _whole_clauses(x[:opening]), _whole_clauses(x[::-1][:ending])
    shared = [word for word in x[:opening] + x[len(x) - ending :] if word not in _BREAKS]
    rests = [tokens[opening : len(tokens) - ending] for tokens in found]
    if len(shared) < LEAST_SHARED or not all(any(WORD.match(token[0]) for token in rest) for rest in rests):
        return None
    of_a, of_b = ((rest[0].start(), rest[-1].end()) for rest in rests)
    return Difference((of_a, of_b), f"{a[: of_a[0]]} {a[of_a[1] :]}")


def _whole_clauses(shared: list[str]) -> int:
    """How many of these tokens to set aside, leaving the differing clause whole."""
    last_break = max((place + 1 for place, token in enumerate(shared) if token in _BREAKS), default=0)
    return last_break if len(shared) - last_break <= 2 * CONTEXT else len(shared) - CONTEXT


def like_sentences(a: str, b: str) -> list[tuple[Span, Span]]:
    """For long texts, each sentence with one of the other text that is worded much like it, but not the same."""
    if max(len(WORD.findall(text)) for text in (a, b)) <= LONGEST_PART:
        return []
    of_a, of_b = _sentences(a), _sentences(b)
    if not of_a or not of_b:
        return []
    x, y = ([fold(text[slice(*span)]) for span in spans] for text, spans in ((a, of_a), (b, of_b)))
    alike = unit(FastEncoder().encode(x)) @ unit(FastEncoder().encode(y)).T
    in_both = set(x) & set(y)
    alike[:, [sentence in in_both for sentence in y]] = 0
    best = enumerate(alike.argmax(axis=1).tolist())
    return [(of_a[i], of_b[j]) for i, j in best if alike[i, j] >= LIKE_SENTENCES and x[i] not in in_both]


def _sentences(text: str) -> list[Span]:
    spans = []
    for sentence in _SENTENCE.finditer(text):
        words = [word.span() for word in WORD.finditer(text, *sentence.span())]
        if words:
            runs = np.array_split(words, -(-len(words) // LONGEST_PART))
            spans += [(int(run[0, 0]), int(run[-1, 1])) for run in runs]
    return spans
