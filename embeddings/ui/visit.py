"""What belongs to one visitor: their language, their models and their files."""

import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embeddings import loading
from embeddings.device import Report, quiet
from embeddings.errors import InputError
from embeddings.messages import Message

MINE, DEFAULT = "mine", "default"
# A visitor has one model in each. Drawing a pattern must not replace the model of their real photos.
SLOTS = ("words", "texts", "grids", "photos", "tables", "income")
# The owner's models from the Hub, by slot. Filled once, before any visitor is served.
OWNERS: dict[str, Any] = {}


def slot_of(model: Any) -> str:
    if model.kind == "tables" and model.about_ == loading.bundled("tables").about_ and model.study_:
        return "income"
    return "grids" if getattr(model, "features_", None) == "pixels" else model.kind


@dataclass
class Visit:
    language: str = "es"
    models: dict[str, Any] = field(default_factory=dict)
    # "owner/name@revision" for the models that anyone may pull, which are the only ones a link can carry.
    public: dict[str, str] = field(default_factory=dict)
    # What a tab keeps between two clicks.
    kept: dict[str, Any] = field(default_factory=dict)
    # For each result on the page, the number of the last request for it.
    last_asked: dict[int, int] = field(default_factory=dict)
    cancellations: int = 0
    # The count when training was last asked for, so that a job still in the queue can be cancelled too.
    cancellations_when_asked: int = 0
    has_asked: bool = False
    _folder: tempfile.TemporaryDirectory[str] | None = None

    def say(self, message: str | Message, **values: object) -> str:
        return (Message(message, **values) if isinstance(message, str) else message).say(self.language)

    def adopt(self, model: Any) -> str:
        slot = slot_of(model)
        self.models[slot] = model
        self.public.pop(slot, None)
        if slot == "tables":
            self.kept.pop("record", None)
        return slot

    def own(self, slot: str) -> Any:
        if slot not in self.models:
            raise InputError("ui.no_own_model")
        return self.models[slot]

    def own_or_owners(self, slot: str) -> Any:
        return OWNERS[slot] if slot in OWNERS and slot not in self.models else self.own(slot)

    def words(self, choice: str = DEFAULT) -> Any:
        """None leaves the choice to the words asked about: `general` or `english`."""
        if choice == DEFAULT:
            return OWNERS.get("words")
        return self.own("words") if choice == MINE else loading.bundled("words", choice)

    def path(self, name: str) -> Path:
        """A place for a download, deleted with the visit."""
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="vecinas-")
        return Path(self._folder.name) / name


@dataclass(frozen=True)
class Job:
    """What a long handler gets besides the visit: where to report, and how to say that it is done."""

    report: Report = quiet
    started: float = 0.0
    signed_in: Any = None
    gpu_notes: list[Message] = field(default_factory=list)

    def done(self, device: str) -> list[Message]:
        seconds = time.monotonic() - self.started
        return [
            Message("core.trained", seconds=seconds, device="GPU (CUDA)" if device == "cuda" else "CPU"),
            *self.gpu_notes,
        ]
