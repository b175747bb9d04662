"""What belongs to one visitor, and the store that keeps it from one page load to the next."""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

from embeddings import loading
from embeddings.errors import InputError
from embeddings.keeping.model import Model
from embeddings.messages import Message
from embeddings.ui.jobs import Job
from embeddings.ui.state import State, Upload

if TYPE_CHECKING:
    from embeddings.photos import PhotoModel
    from embeddings.tables import TableModel
    from embeddings.texts import TextIndex, Topics
    from embeddings.words import WordModel

MINE, AUTO = "mine", "auto"
VISIT_SECONDS = 2 * 3600
# Past these, the visit that has been idle longest goes. One with no model or file of its own takes about 140 kB.
MOST_VISITS, MOST_WITH_DATA = 500, 100


@dataclass(frozen=True)
class Slot[Kind: Model]:
    """A visitor has one model in each. Drawing a pattern must not replace the model of their real photos."""

    name: str
    kind: str
    bundled: str | None = None


WORDS: "Slot[WordModel]" = Slot("words", "words", "general")
TEXTS: "Slot[TextIndex]" = Slot("texts", "texts")
TOPICS: "Slot[Topics]" = Slot("topics", "topics")
GRIDS: "Slot[PhotoModel]" = Slot("grids", "photos", "grids")
PHOTOS: "Slot[PhotoModel]" = Slot("photos", "photos", "grocery")
TABLES: "Slot[TableModel]" = Slot("tables", "tables")
INCOME: "Slot[TableModel]" = Slot("income", "tables", "adult")
# The owner's models from the Hub, by slot. Filled once, before any visitor is served.
OWNERS: dict[str, Model] = {}


def slot_of(model: Model) -> str:
    if getattr(model, "study_", None) and model.about == loading.class_of("tables").bundled().about:
        return INCOME.name
    return GRIDS.name if getattr(model, "features_", None) == "pixels" else model.kind


@dataclass
class Held:
    model: Model
    notes: Sequence[Message]  # a heading, then how it came to be
    public: str | None = None  # "owner/name@revision" if anyone may pull it, which lets a link carry it


@dataclass
class Settings(State):
    language: str = "es"


@dataclass
class Screen:
    """What one browser tab shows, so that only what differs is sent."""

    language: str
    values: list[object]
    marks: dict[object, int]


class Visit:
    def __init__(self, kinds: Iterable[type[State]] = (Settings,)) -> None:
        self.states = {kind: kind() for kind in kinds}
        self.models: dict[str, Held] = {}
        self.jobs: dict[str, Job] = {}  # each panel's latest
        self.latest: dict[str, float] = {}  # the browser's number for the last request that changed each panel
        self.open: list[str] = []  # the panels on show
        self.screens: dict[int, Screen] = {}
        self.lock, self.last_used = threading.Lock(), time.monotonic()

    def __getitem__[Of: State](self, kind: type[Of]) -> Of:
        return cast(Of, self.states[kind])

    @property
    def language(self) -> str:
        return self[Settings].language

    def say(self, message: str | Message, **values: object) -> str:
        return (Message(message, **values) if isinstance(message, str) else message).say(self.language)

    def adopt(self, model: Model, notes: Sequence[Message], public: str | None = None) -> None:
        self.models[slot_of(model)] = Held(model, notes, public)
        for state in self.states.values():
            state.on_model(slot_of(model), model)

    def find[Kind: Model](self, slot: Slot[Kind]) -> Kind | None:
        """The visitor's own model, else the owner's."""
        return cast(Kind | None, self.models[slot.name].model if slot.name in self.models else OWNERS.get(slot.name))

    def model[Kind: Model](self, slot: Slot[Kind], choice: str = AUTO) -> Kind:
        """The one chosen by name, or else the visitor's own, the owner's or the bundled one."""
        found = self.find(slot) if choice == AUTO or (choice == MINE and slot.name in self.models) else None
        name = slot.bundled if choice == AUTO else choice
        if found is None and name in (None, MINE):
            raise InputError("ui.no_own_model")
        return cast(Kind, loading.class_of(slot.kind).bundled(name)) if found is None else found

    @property
    def has_data(self) -> bool:
        values = (value for state in self.states.values() for value in vars(state).values())
        return bool(self.models or self.jobs) or any(isinstance(value, Upload) for value in values)


@dataclass
class Visits:
    """By the random key that each browser tab keeps. They are in order of last use."""

    kinds: set[type[State]] = field(default_factory=set)
    _visits: dict[str, Visit] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __getitem__(self, key: str) -> Visit:
        with self._lock:
            visit = self._visits[key] = self._visits.pop(key) if key in self._visits else Visit(self.kinds)
            visit.last_used = time.monotonic()
        return visit

    def sweep(self) -> None:
        with self._lock:
            room = {True: MOST_WITH_DATA, False: MOST_VISITS}
            for key, visit in reversed(list(self._visits.items())):
                room[has_data := visit.has_data] -= 1
                if room[has_data] < 0 or time.monotonic() - visit.last_used > VISIT_SECONDS:
                    del self._visits[key]
