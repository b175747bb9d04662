"""Do two texts say the same, the opposite, or something else?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.folding import WORD, fold, wording
from embeddings.messages import Message
from embeddings.texts.deciding import Span, deciding_words
from embeddings.texts.encoders import Encoder, encode, get_encoder, judge, name_of
from embeddings.texts.static import FastEncoder
from embeddings.vectors import unit

VERDICTS = SAME, OPPOSITE, DIFFERENT = ("same", "opposite", "different")
LOW_CONFIDENCE = 0.6
# Calling opposites the same hides a complaint, so "same" must be this many times likelier than "opposite". It is the
# least caution that calls under 6% of validation opposites the same; the fast judge has no accuracy to spare.
CAUTION = {"accurate": 2}
# The judges learnt from texts up to this long; a longer one is judged sentence by sentence.
LONGEST_PART = 40
_SENTENCE = regex.compile(r".+?(?:[.!?;]+(?=\s)|\n|$)", regex.DOTALL)


@dataclass(frozen=True)
class Comparison:
    """`score` is the cosine of the two texts. `deciding` holds (start, end) spans in each text."""

    verdict: str
    confidence: float
    score: float
    probabilities: dict[str, float]
    encoder: str
    notes: tuple[Message, ...] = ()
    deciding: tuple[tuple[Span, ...], tuple[Span, ...]] = ((), ())

    def as_dict(self, language: str = "en") -> dict[str, object]:
        return vars(self) | {"notes": [note.say(language) for note in self.notes]}


def compare(
    a: str, b: str, *, encoder: str | Encoder = "accurate", device: str = "auto", report: Report = quiet
) -> Comparison:
    """The verdict on two texts, with the words that decided it.

    >>> compare("llegó completo", "llegó incompleto", encoder="fast").verdict
    'opposite'
    """
    chosen = get_encoder(encoder, device)
    result, spans = _compare([(a, b)], chosen, report)[0]
    deciding = deciding_words((a, b), spans, VERDICTS.index(result.verdict), chosen, agree=result.verdict == SAME)
    return replace(result, deciding=deciding)


def compare_pairs(
    pairs: Sequence[tuple[str, str]],
    *,
    encoder: str | Encoder = "accurate",
    device: str = "auto",
    report: Report = quiet,
) -> list[Comparison]:
    """`compare` for many pairs, without the deciding words."""
    return [result for result, _ in _compare(pairs, get_encoder(encoder, device), report)] if pairs else []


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
        if not isinstance(text, str) or not WORD.search(text):
            raise refuse("texts.no_words", position)
        limits.check("text_chars", len(text))
    vectors = unit(encode(encoder, texts, report))
    if len(empty := np.flatnonzero(~vectors.any(axis=1))):
        raise refuse("texts.nothing_known", int(empty[0]))
    return (vectors[::2] * vectors[1::2]).sum(axis=1).clip(-1, 1)


def _compare(
    pairs: Sequence[tuple[str, str]], encoder: Encoder, report: Report
) -> list[tuple[Comparison, tuple[Span, Span]]]:
    """Each result, with the two parts that weighed most in it."""
    scores = _scores(pairs, encoder, report)
    aligned = [_align(a, b) for a, b in pairs]
    parts = [(a[slice(*x)], b[slice(*y)]) for (a, b), spans in zip(pairs, aligned, strict=True) for x, y in spans]
    judged = _judge_unequal(encoder, parts, report)
    results = []
    for score, spans, chances in zip(
        scores, aligned, np.split(judged, np.cumsum([len(s) for s in aligned])[:-1]), strict=True
    ):
        # One clear contradiction outweighs any number of sentences that agree.
        clash = chances[chances[:, 1].argmax()]
        overall = clash if clash[1] >= LOW_CONFIDENCE else chances.mean(axis=0)
        best = int(overall.argmax())
        if VERDICTS[best] == SAME and overall[0] < CAUTION.get(name_of(encoder), 1) * overall[1]:
            best = VERDICTS.index(OPPOSITE)
        notes = [Message("texts.low_confidence")] if overall[best] < LOW_CONFIDENCE else []
        notes += [Message("texts.in_parts", parts=len(spans))] if len(spans) > 1 else []
        probabilities = dict(zip(VERDICTS, overall.tolist(), strict=True))
        result = Comparison(
            VERDICTS[best], float(overall[best]), float(score), probabilities, name_of(encoder), tuple(notes)
        )
        results.append((result, spans[chances[:, best].argmax()]))
    return results


def _judge_unequal(encoder: Encoder, pairs: list[tuple[str, str]], report: Report = quiet) -> np.ndarray:
    """The same words in the same order need no judge."""
    chances = np.tile([1.0, 0.0, 0.0], (len(pairs), 1))
    unequal = [position for position, (a, b) in enumerate(pairs) if wording(a) != wording(b)]
    chances[unequal] = judge(encoder, [pairs[position] for position in unequal], report)
    # The judges learnt from words. Where only signs differ they cannot know, and must not seem to.
    chances[[position for position in unequal if fold(pairs[position][0]) == fold(pairs[position][1])]] = 0.5, 0.5, 0
    return chances


def _align(a: str, b: str) -> list[tuple[Span, Span]]:
    """Short texts whole; otherwise each part of either text with the likest part of the other."""
    if max(len(WORD.findall(text)) for text in (a, b)) <= LONGEST_PART:
        return [((0, len(a)), (0, len(b)))]
    of_a, of_b = _parts(a), _parts(b)
    x, y = (
        unit(FastEncoder().encode([text[slice(*span)] for span in spans])) for text, spans in ((a, of_a), (b, of_b))
    )
    alike = x @ y.T
    matched = {*enumerate(alike.argmax(axis=1)), *((i, j) for j, i in enumerate(alike.argmax(axis=0)))}
    return [(of_a[i], of_b[j]) for i, j in sorted(matched)]


def _parts(text: str) -> list[Span]:
    spans = []
    for sentence in _SENTENCE.finditer(text):
        words = [word.span() for word in WORD.finditer(text, *sentence.span())]
        if words:
            spans += [
                (int(run[0, 0]), int(run[-1, 1])) for run in np.array_split(words, -(-len(words) // LONGEST_PART))
            ]
    return spans
