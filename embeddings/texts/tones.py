"""Is a comment negative, neutral or positive?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from embeddings.device import Report, quiet
from embeddings.language.folding import WORD
from embeddings.texts.encoders import Encoder, as_texts, get_encoder
from embeddings.texts.opinions import TONES, read_opinions
from embeddings.texts.signs import readable


@dataclass(frozen=True)
class Tone:
    """`tone_score` is the chance of positive less the chance of negative, from -1 to 1."""

    tone: str
    tone_score: float

    @classmethod
    def of(cls, chances: list[float]) -> "Tone":
        return cls(TONES[chances.index(max(chances))], chances[2] - chances[0])


def tone(
    texts: str | Iterable[str], *, encoder: str | Encoder = "accurate", device: str = "auto", report: Report = quiet
) -> list[Tone]:
    """A tone for each text. A polite report of a problem is negative, and a blank is neutral.

    >>> [each.tone for each in tone(["llegó rapidísimo :)", "el pedido no llegó"], encoder="fast")]
    ['positive', 'negative']
    """
    chosen, listed = get_encoder(encoder, device), as_texts(texts)
    spelled = [readable(text) for text in listed]
    worded = [text for text in dict.fromkeys(spelled) if WORD.search(text)]
    chances = read_opinions(chosen, worded, report).tones.tolist() if worded else []
    found = dict(zip(worded, map(Tone.of, chances), strict=True))
    return [found.get(text, Tone("neutral", 0.0)) for text in spelled]


def tone_columns(tones: Sequence[Tone]) -> dict[str, Sequence[object]]:
    """To add to the user's rows."""
    columns: dict[str, Sequence[object]] = {
        "tone": [each.tone for each in tones],
        "tone_score": [round(each.tone_score, 3) for each in tones],
    }
    return {name: column for name, column in columns.items() if tones}
