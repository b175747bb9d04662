"""Words as people type them: what a word is, and which differences don't count."""

import unicodedata
from collections import Counter

import regex

# \w alone would cut Hindi or Thai words at every vowel sign.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_INVISIBLE = regex.compile("[\u00ad\u200b\ufeff]")
# Latin accents only, and not the tilde of ñ: año and ano are different words.
_ACCENT = regex.compile(r"(?<=[a-z])(?!(?<=n)\u0303)[\u0300-\u036f]+")
# Letters that Spanish spells apart and says alike, so that a slip between them is the likeliest typo.
SOUND_ALIKE = (("v", "b"), ("ll", "y"), ("ce", "se"), ("ci", "si"), ("z", "s"), ("qu", "k"), ("ñ", "n"))


def lower(text: str) -> str:
    """Lower case, with one way to write each accented letter."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).replace("´", "'")).lower()


def split_words(text: str) -> list[str]:
    """'¡Llegó el AZÚCAR!' -> ['llegó', 'el', 'azúcar']"""
    return WORD.findall(lower(text))


def strip_accents(lowered: str) -> str:
    if lowered.isascii():
        return lowered
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", lowered)))


def fold(text: str) -> str:
    """The text without capitals, accents or punctuation."""
    return strip_accents(" ".join(split_words(text)))


def name_key(name: str) -> str:
    """Case, accents and spacing don't tell two names apart."""
    return strip_accents(lower(" ".join(name.split())))


def usual_spellings(names: list[str]) -> list[str]:
    """Each name as it is most often spelled.

    >>> usual_spellings(["plátano", "Platano ", "plátano"])
    ['plátano', 'plátano', 'plátano']
    """
    counts = Counter(names)
    usual = {name_key(name): " ".join(name.split()) for name, _ in reversed(counts.most_common())}
    spelled = {name: usual[name_key(name)] for name in counts}
    return [spelled[name] for name in names]


def sound(word: str) -> str:
    """One spelling for folded words that are said alike."""
    for spelling, sound in SOUND_ALIKE:
        word = word.replace(spelling, sound)
    return word.removeprefix("h").replace("ca", "ka").replace("co", "ko").replace("cu", "ku")
