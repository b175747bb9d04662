"""The whole answer to "what is near this word?", as the page, the API and the command give it."""

from dataclasses import dataclass
from typing import Any

from embeddings.messages import Message
from embeddings.vectors import Match
from embeddings.words.fallback import model_for
from embeddings.words.model import LARGE_MODELS, WordModel
from embeddings.words.spelling import Found


@dataclass(frozen=True)
class Neighbours:
    """`counterpart` is the nearest word of the other language; `also_in` names its model if it has this word too."""

    model: WordModel
    found: Found
    matches: list[Match]
    counterpart: Match | None
    also_in: str | None
    notes: list[Message]

    @property
    def counterpart_note(self) -> Message | None:
        other = "en" if self.model.language_ == "es" else "es"
        return Message(f"words.counterpart_{other}", word=self.counterpart.label) if self.counterpart else None

    def as_dict(self, language: str = "en") -> dict[str, Any]:
        return {
            "word": self.found.label,
            "language": self.model.language_,
            "matches": [vars(match) for match in self.matches],
            "counterpart": self.counterpart.label if self.counterpart else None,
            "also_in": self.also_in,
            "notes": [note.say(language) for note in self.notes],
        }


def neighbours(word: str, k: int = 10, chosen: WordModel | None = None, *, language: str = "es") -> Neighbours:
    """From the `chosen` model if it knows the word, or else in the word's language; `language` if it is of both.

    >>> neighbours("dog").counterpart.label
    'perro'
    """
    model, notes = model_for([word], chosen, language=language)
    found, twin = model.look_up(word), model.twin()
    is_of_both = twin and model.is_native(word) and twin.is_native(word)
    also_in = LARGE_MODELS[twin.language_] if twin and twin.language_ and is_of_both else None
    return Neighbours(model, found, model.nearest(word, k), model.counterpart(word), also_in, notes)
