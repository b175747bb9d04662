"""Comments that repeat one another.

Removing a false duplicate loses a complaint, and no likeness tells lunes from martes. So two comments are duplicates
only if they have the same informative words in the same order, give or take spelling, number, gender and synonyms.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from embeddings.device import Progress, Report
from embeddings.language.folding import WORD, fold, strip_accents
from embeddings.messages import Message
from embeddings.texts.signs import spell_out
from embeddings.texts.synonyms import usual_spellings

# Far fewer than the function words: "con", "y", "antes" and "más" all change a complaint.
FILLERS = frozenset((
    "el", "la", "los", "las", "un", "una", "unos", "unas", "de", "del", "en", "que", "hay", "es", "esta",
    "estan", "se", "muy", "the", "an", "is", "are", "of", "very",
))  # fmt: skip
_COURTESY = regex.compile(
    r"\b(?:hola|buen[oa]s (?:dias|tardes|noches)|buen dia|por ?favor|porfa|(?:muchas )?gracias(?! a\b)|(?:un )?saludos?"
    r"|hello|hi|please|thanks(?! to\b)|thank you)\b"
)
# A figure keeps its marks: 1.5 is not 15, nor 5% 5.
_TOKEN = regex.compile(rf"\d+(?:[.,:/]\d+)+|{WORD.pattern}|[%<>=]")
_CAPITALISED = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}+")
REPORT_EVERY = 10_000


def find_duplicates(texts: Sequence[str], report: Report) -> list[list[int]]:
    """Sets of positions, the largest first."""
    split: dict[str, list[str]] = {}
    for done, text in enumerate(texts):
        if done % REPORT_EVERY == 0:
            report(Progress(done / len(texts), Message("texts.checking", done=done, total=len(texts))))
        if text not in split:
            plain = strip_accents(spell_out(text))
            split[text] = _TOKEN.findall(_COURTESY.sub("", plain)) or _TOKEN.findall(plain)
    counts = Counter(word for words in split.values() for word in words)
    usual = usual_spellings(counts, _names(list(split), counts))
    sets = defaultdict(list)
    for position, text in enumerate(texts):
        if words := split[text]:
            sets[_informative(words, usual)].append(position)
    return sorted((rows for rows in sets.values() if len(rows) > 1), key=lambda rows: (-len(rows), rows[0]))


def _names(texts: list[str], counts: Counter[str]) -> set[str]:
    """The words that are mostly capitalised inside a sentence."""
    capitalised = Counter(word for text in texts for word in _CAPITALISED.findall(text))
    return {fold(word) for word, count in capitalised.items() if 2 * count >= counts[fold(word)]}


def _informative(words: list[str], usual: dict[str, str]) -> tuple[str, ...]:
    spelled = ["a" if word == "al" else word if word in FILLERS else usual[word] for word in words]
    return tuple(word for word in spelled if word not in FILLERS) or tuple(spelled)
