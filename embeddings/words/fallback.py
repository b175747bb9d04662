"""Choose between a small model and the general one, so that an everyday word is not refused."""

from collections.abc import Callable, Sequence

from embeddings.messages import Message, listed
from embeddings.words.model import WordModel


def model_for(
    words: Sequence[str], chosen: WordModel, general: Callable[[], WordModel]
) -> tuple[WordModel, list[Message]]:
    """The model that should answer about these words, with notes on how they were read.

    A real word in the general model beats a guess in the chosen one: "carta" is no typo of "carga".
    """
    model, notes = chosen, []
    lacking = [word for word in words if not chosen.find(word, guess=False)]
    if lacking and (other := general()) is not chosen and _rank(other, words) < _rank(chosen, words):
        model, notes = other, [Message("words.from_general", words=listed([w[:60] for w in lacking]))]
    return model, notes + [note for word in words if (note := model.look_up(word).note)]


def _rank(model: WordModel, words: Sequence[str]) -> int:
    """How far the model has to stretch for the word that it knows least."""
    stretch = {"known": 0, "number": 0, "typo": 1, "pieces": 2}
    return max(stretch[found.how] if (found := model.find(word)) else 3 for word in words)
