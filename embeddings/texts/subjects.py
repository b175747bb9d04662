"""What is left of a comment without the parts that any comment might have."""

import regex

from embeddings.language.folding import WORD

_ADDRESS = r"https?://\S+|www\.\S+|\S+@\w+\.\S+|\b[\w-]+\.(?:com|co|net|org|ly|me|gl)/\S*|(?<!\w)@[\w<>]+(?:\.\w+)*"
_COURTESIES = (
    r"h?ola+ buen[oa]s|hola+|(?:muy )?buen[oa]?s? (?:d[ií]as?|tardes?|noches?)|^buenas(?=[,.!])|estimad[oa]s?",
    r"(?:muchas |mil |much[ií]simas )?gracias(?! a\b)(?: de antemano)?|(?:un )?saludos?(?: cordiales?)?",
    r"atentamente|por ?fa(?:vor)?|x ?fa(?:vor)?|quedo atent[oa]|^rt",
    r"hi|hello|hey|dear|good (?:morning|afternoon|evening)|thanks|thank you|please|pls|(?:best|kind) regards",
)
_ADDRESSES = regex.compile(_ADDRESS, regex.IGNORECASE)
_COURTESY = regex.compile(rf"\b(?:{'|'.join(_COURTESIES)})\b[,.!:]*", regex.IGNORECASE)


def subject_of(text: str) -> str:
    """Without links and handles, and without greetings and thanks unless they are all that it says.

    >>> subject_of("Hola @tienda, buenas tardes. No llegó el pedido https://t.co/x1 Gracias!")
    'No llegó el pedido'
    >>> subject_of("@tienda gracias"), subject_of("@tienda https://t.co/x1")
    ('gracias', '')
    """
    said = _ADDRESSES.sub(" ", text) if "@" in text or "/" in text or "ww." in text else text
    for left in (_COURTESY.sub(" ", said), said):
        if WORD.search(left):
            return text if left == text else " ".join(left.split()).lstrip(" ,.;:!")
    return ""
