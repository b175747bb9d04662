"""Do two texts say the same, the opposite, or something else?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from embeddings.arguments import each, text_of
from embeddings.device import Report, part_of, quiet
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.language.folding import WORD
from embeddings.messages import Message
from embeddings.texts import parts
from embeddings.texts.deciding import deciding_words
from embeddings.texts.encoders import Encoder, encode, get_encoder, name_of
from embeddings.texts.judge import DIFFERENT, OPPOSITE, SAME, VERDICTS, judge
from embeddings.texts.opinions import read_opinions
from embeddings.texts.parts import Span
from embeddings.texts.signs import readable
from embeddings.texts.tones import Tone, tone
from embeddings.vectors import unit

LOW_CONFIDENCE = 0.6
# Two sentences of long texts have to clash this clearly to outweigh all the rest.
CLEAR_CLASH = 0.7


@dataclass(frozen=True)
class Comparison:
    """`score` is the cosine of the two texts. `deciding` holds (start, end) spans in each text."""

    verdict: str | None
    confidence: float
    score: float
    probabilities: dict[str, float]
    encoder: str
    notes: tuple[Message, ...] = ()
    deciding: tuple[tuple[Span, ...], tuple[Span, ...]] = ((), ())
    tones: tuple[Tone, ...] = ()

    @property
    def is_unsure(self) -> bool:
        return self.confidence < LOW_CONFIDENCE

    def as_dict(self, language: str = "en") -> dict[str, object]:
        notes = [note.say(language) for note in self.notes]
        return vars(self) | {"notes": notes, "tones": [*map(vars, self.tones)]}


def compare(
    a: str, b: str, *, encoder: str | Encoder = "accurate", device: str = "auto", report: Report = quiet
) -> Comparison:
    """The verdict on two texts, with the words that decided it and the tone of each.

    >>> compare("llegó completo", "llegó incompleto", encoder="fast").verdict
    'opposite'
    """
    chosen = get_encoder(encoder, device)
    result, spans = _compare([(a, b)], chosen, report)[0]
    deciding = deciding_words((a, b), spans, VERDICTS.index(str(result.verdict)), chosen)
    return replace(result, deciding=deciding, tones=tuple(tone([a, b], encoder=chosen, report=part_of(report, 1, 1))))


def compare_pairs(
    pairs: Sequence[tuple[str, str]],
    *,
    encoder: str | Encoder = "accurate",
    device: str = "auto",
    report: Report = quiet,
) -> list[Comparison]:
    """`compare` for many pairs or a DataFrame of them, without the deciding words and the tones.

    A pair with a blank keeps its place, with the verdict None and a note."""
    listed = _as_pairs(pairs)
    worded = [pair for pair in listed if all(map(_has_words, pair))]
    found = iter(_compare(worded, get_encoder(encoder, device), report) if worded else ())
    skipped = Comparison(None, 0.0, 0.0, {}, name_of(get_encoder(encoder, device)), (Message("texts.pair_skipped"),))
    return [next(found)[0] if all(map(_has_words, pair)) else skipped for pair in listed]


def _as_pairs(pairs: Any) -> list[tuple[str, str]]:
    if hasattr(pairs, "itertuples"):
        pairs = (pairs[["a", "b"]] if {"a", "b"} <= set(pairs) else pairs).itertuples(index=False)
    rows = [tuple(map(text_of, each(pair))) for pair in each(pairs)]
    if any(len(row) != 2 for row in rows):
        raise InputError("texts.not_pairs")
    return [(a, b) for a, b in rows]


def _has_words(text: str) -> bool:
    limits.check("text_chars", len(text))
    return bool(WORD.search(readable(text)))


def likeness(a: str, b: str, encoder: Encoder) -> float:
    """The cosine alone. With a word model, this is the classic mean of words."""
    return float(_scores([(a, b)], encoder, quiet)[0])


def _scores(pairs: Sequence[tuple[str, str]], encoder: Encoder, report: Report) -> np.ndarray:
    texts = [text for pair in pairs for text in pair]

    def refuse(key: str, position: int) -> InputError:
        which = Message("texts.second" if position % 2 else "texts.first")
        where = Message("texts.in_pair", which=which, pair=position // 2 + 1) if len(pairs) > 1 else which
        return InputError(key, which=where)

    for position, text in enumerate(texts):
        if not _has_words(text_of(text)) or not isinstance(text, str):
            raise refuse("texts.no_words", position)
    vectors = unit(encode(encoder, [text if WORD.search(text) else readable(text) for text in texts], report))
    if len(empty := np.flatnonzero(~vectors.any(axis=1))):
        raise refuse("texts.nothing_known", int(empty[0]))
    return (vectors[::2] * vectors[1::2]).sum(axis=1).clip(-1, 1)


def _compare(
    pairs: Sequence[tuple[str, str]], encoder: Encoder, report: Report
) -> list[tuple[Comparison, tuple[Span, Span]]]:
    """Each result, with the two parts that weighed most in it."""
    scores = _scores(pairs, encoder, part_of(report, 0, 0.2))
    differences = [parts.difference(a, b) for a, b in pairs]
    # For each pair: the whole texts, where they differ if they share an opening or an ending, and like sentences.
    readings = [
        [((0, len(a)), (0, len(b))), *([found.spans] if found else []), *parts.like_sentences(a, b)]
        for (a, b), found in zip(pairs, differences, strict=True)
    ]
    asked = [
        (readable(a[slice(*x)]), readable(b[slice(*y)]))
        for (a, b), spans in zip(pairs, readings, strict=True)
        for x, y in spans
    ]
    judged = np.split(judge(encoder, asked, part_of(report, 0.2, 1)), np.cumsum([*map(len, readings)])[:-1])
    shared = [readable(found.shared) for found in differences if found]
    is_neutral = iter(read_opinions(encoder, shared).tones.argmax(axis=1) == 1 if shared else ())
    results = []
    for score, spans, chances, found in zip(scores, readings, judged, differences, strict=True):
        chosen = _decisive(chances, has_difference=bool(found), shares_no_opinion=bool(found and next(is_neutral)))
        best, probabilities = int(chances[chosen].argmax()), dict(zip(VERDICTS, chances[chosen].tolist(), strict=True))
        result = Comparison(VERDICTS[best], float(chances[chosen, best]), float(score), probabilities, name_of(encoder))
        notes = [Message("texts.low_confidence")] if result.is_unsure else []
        notes += [Message("texts.in_part")] if chosen else []
        results.append((replace(result, notes=tuple(notes)), spans[chosen]))
    return results


def _decisive(chances: np.ndarray, *, has_difference: bool, shares_no_opinion: bool) -> int:
    """Which reading gives the verdict. Row 0 is the whole, and row 1 the difference if there is one."""
    verdicts = chances.argmax(axis=1)
    if has_difference and verdicts[1] == OPPOSITE:
        return 0 if verdicts[0] == OPPOSITE and chances[0, OPPOSITE] > chances[1, OPPOSITE] else 1
    if chances[1:, OPPOSITE].max(initial=0) >= CLEAR_CLASH:
        return 1 + int(chances[1:, OPPOSITE].argmax())
    # After a shared complaint, two other remarks leave it the same complaint. After a shared greeting they don't.
    if (
        has_difference
        and verdicts[0] != verdicts[1]
        and (verdicts[1] == SAME or (verdicts[1] == DIFFERENT and shares_no_opinion))
    ):
        return 1
    return 0
