"""Emoji, faces and signs as words, so that models which learnt from words can read them."""

import unicodedata

import regex

from embeddings.language.folding import WORD, lower

_EYES, _NOSE = "[:;=]", "[-']?"
_FACES = (
    (rf"{_EYES}{_NOSE}(?:\)+|[d\]](?!\w))|\(:(?!\w)|\^[_.]?\^|<3(?![\d.,]| ?[a-zá-ú])", "🙂"),
    (rf"{_EYES}{_NOSE}\(+|:{_NOSE}[c\[](?!\w)|(?<!\w)(?:d:|t[_.]t)(?!\w)", "😞"),
    (rf":{_NOSE}[/\\|s](?![\w/])|-[_.]-|¬¬", "😕"),
)
_SIGNS = (
    *_FACES,
    # "No, llegó completo" says that it did.
    (r"(?<=^|[.!?] )no,", ""),
    (r"(?:<=?|≤)(?= ?[$€]?\d)", "menos de"),
    (r"(?:>=?|≥)(?= ?[$€]?\d)", "más de"),
    (r"(?<![\w)])[-−](?=[$€]?\d)", "menos"),
    (r"(?<!\w)\+(?=[$€]?\d)", "más"),
)
_REWRITES = [(regex.compile(pattern), f" {words} ") for pattern, words in _SIGNS]
_FACE = "|".join(pattern for pattern, _ in _FACES)
WORD_OR_SIGN = regex.compile(rf"(?i){_FACE}|{WORD.pattern}|[\p{{So}}\p{{Sc}}<>]")
_STARS = regex.compile("(?:[⭐★]\ufe0f? ?)+☆*")
# A run of one emoji says no more than one does. Skin tones and joiners say nothing here.
_SYMBOL = regex.compile(r"([\p{So}\p{Sc}--°])(?:\1|[\ufe0f\u200d\p{Emoji_Modifier}])*", regex.VERSION1)
_FILLER = regex.compile(r"\b(?:sign|symbol|heavy|black|white|mark)\b")
# To MiniLM a grin or an open mouth sounds like trouble, so all glad faces share the name that it reads as glad.
_SMILE = regex.compile(r"(?:grinning|smiling) (?:cat )?face(?!.*(?:tear|horns|sweat|one small))")
_HAS_SIGNS = regex.compile(r"[^\p{L}\p{N} ,.¿?¡!]|no,|t\.t")
LINK_OR_HANDLE = regex.compile(r"(?i)https?://\S+|www\.\S+|(?<!\w)@[\w<>]+")


def readable(text: str) -> str:
    """What the verdict and the tone read: no links or handles, unless they are all that there is.

    >>> readable("Servicio :( @tienda <5 días")
    'servicio (disappointed face) menos de 5 días'
    """
    return spell_out(LINK_OR_HANDLE.sub(" ", text)) or spell_out(text)


def spell_out(text: str) -> str:
    """In lower case. Emoji get their Unicode names, which the encoders know as English."""
    spelled = lower(text)
    if _HAS_SIGNS.search(spelled):
        for pattern, words in _REWRITES:
            spelled = pattern.sub(words, spelled)
        spelled = _STARS.sub(lambda stars: f" {len(regex.findall('[⭐★]', stars[0]))} de 5 estrellas ", spelled)
        spelled = _SYMBOL.sub(lambda found: f" ({_name(found[1])}) ", spelled)
    return " ".join(spelled.split())


def _name(symbol: str) -> str:
    name = " ".join(_FILLER.sub("", unicodedata.name(symbol, "").lower()).split())
    return "smiling face with smiling eyes" if _SMILE.match(name) else name
