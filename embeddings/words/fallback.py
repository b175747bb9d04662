"""Choose the model that should answer, so that an everyday word of either language is not refused."""

from collections.abc import Callable, Sequence
from functools import partial

from embeddings.messages import Message, listed
from embeddings.words.model import LARGE_MODELS, WordModel, large_model

# How far a model has to stretch for a word. A real word in one model beats a guess in another: "carta" is no "carga".
STRETCH = {"known": 0, "quoted": 1, "number": 2, "other_language": 3, "typo": 4, "pieces": 5, "unknown": 6}
# Of two readings of a typo, a later model's must be this much likelier, in log10.
LIKELIER = 0.5


def model_for(
    words: Sequence[str], chosen: WordModel | None = None, *others: Callable[[], WordModel], language: str = "es"
) -> tuple[WordModel, list[Message]]:
    """The first model that knows these words best, with notes on how they were read.

    The `others` are loaded only if needed. Unless given, they are `general` and `english`, `language`'s first.
    """
    others = others or tuple(partial(large_model, each) for each in sorted(LARGE_MODELS, key=language.__ne__))
    model = chosen or others[0]()
    for load in others:
        if not all(map(model.is_native, words)) and _reads_better(load(), model, words):
            model = load()
    notes = [note for word in words if (note := model.look_up(word).note)]
    if chosen and model is not chosen:
        lacking = listed([word[:60] for word in words if not chosen.is_native(word)])
        notes.insert(
            0, Message("words.from_english" if model.language_ == "en" else "words.from_general", words=lacking)
        )
    return model, notes


def _reads_better(model: WordModel, than: WordModel, words: Sequence[str]) -> bool:
    if model is than:
        return False
    if all(map(model.is_native, words)):
        return True
    (stretch, odds), (old_stretch, old_odds) = _stretch(model, words), _stretch(than, words)
    if stretch != old_stretch:
        return stretch < old_stretch
    # A user's model keeps its own reading of a typo: its odds are from another text.
    return than.language_ is not None and odds > old_odds + LIKELIER


def _stretch(model: WordModel, words: Sequence[str]) -> tuple[list[int], float]:
    """For each word, the worst first; and the odds of the typos among them."""
    found = [model.find(word) for word in words]
    ways = [
        "unknown" if not each else "quoted" if each.how == "known" and not model.is_native(each.typed) else each.how
        for each in found
    ]
    return sorted((STRETCH[way] for way in ways), reverse=True), sum(each.odds for each in found if each)
