"""What the four kinds of model share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self, cast

from embeddings.errors import InputError
from embeddings.keeping import bundle, storage
from embeddings.keeping.cards import About
from embeddings.messages import Message
from embeddings.paths import MODELS
from embeddings.vectors import Vectors


class NotFitted(InputError, AttributeError):
    """A model was asked before `fit`."""


class Model(ABC):
    """What `fit` learns has a name that ends in "_". `notes_` is what it had to say, so a loaded model has none."""

    kind: ClassVar[str]
    default: ClassVar[str] = ""  # the bundled model that answers when none is named
    _learnt: ClassVar[str] = "vectors_"  # an attribute that only a fitted model has
    _not_fitted: ClassVar[type[NotFitted]] = NotFitted

    about = About()
    notes_: Sequence[Message] = ()
    device_ = "cpu"

    @abstractmethod
    def card(self) -> str:
        """The README.md of a saved copy."""

    @abstractmethod
    def contents(self) -> Message:
        """What of the user's data a saved copy holds."""

    @abstractmethod
    def _to_stored(self) -> storage.Stored: ...

    @classmethod
    @abstractmethod
    def _from_stored(cls, stored: storage.Stored) -> Self: ...

    def vectors_of(self, column: str | None = None) -> Vectors:
        """What to export or draw. Only a table model has columns."""
        return getattr(self, "vectors_")  # noqa: B009 - its type differs by kind

    def save(self, path: str | Path) -> Path:
        """Write a model folder, or a zip if the path ends in .zip."""
        return storage.save(self.stored(), self.card(), path)

    @classmethod
    def load(cls, model: str | Path) -> Self:
        """From a folder, a zip, or a bundled name. A model of another kind is refused."""
        return cls.from_stored(bundle.read(model, cls.kind), Path(model).name)

    @classmethod
    def bundled(cls, name: str | None = None) -> Self:
        """Loaded once and shared: treat it as read-only."""
        return cast(Self, _load_once(cls, MODELS / cls.kind / (name or cls.default)))

    def stored(self) -> storage.Stored:
        stored = self._to_stored()
        return replace(stored, fitted=stored.fitted | {"about": asdict(self.about)})

    @classmethod
    def from_stored(cls, stored: storage.Stored, name: str) -> Self:
        with storage.checked(name):
            model = cls._from_stored(stored)
            model.about = About(**stored.fitted["about"])
        return model

    if not TYPE_CHECKING:  # or mypy would accept any misspelt attribute

        def __getattr__(self, name: str) -> object:
            if self._learnt not in vars(self) and not name.startswith("__"):
                raise self._not_fitted("core.not_fitted", model=type(self).__name__, name=name)
            return object.__getattribute__(self, name)


@cache
def _load_once(kind: type[Model], folder: Path) -> Model:
    return kind.load(folder)
