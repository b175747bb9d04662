"""Topics as a model, which sorts any file of comments the same way."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import asdict, fields
from typing import Self

import numpy as np

from embeddings.errors import InputError
from embeddings.keeping import cards, storage
from embeddings.keeping.model import Model
from embeddings.language.folding import name_key
from embeddings.messages import Message, listed
from embeddings.texts import encoders
from embeddings.texts.topics import word_vectors
from embeddings.texts.topics.features import STEM_BUCKETS, Space
from embeddings.texts.topics.fitting import Linear
from embeddings.texts.topics.typed import MOST_TOPICS, Topic
from embeddings.vectors import Vectors

SPACE_ARRAYS = ("nuisance", "centre", "buckets", "rarity")


class Topics(Model):
    """Made by `make_report`, as a report's `model`, and given to it again for the next file.

    Each column of the linear model has an owner, which is a topic's name or None. Merged topics own several."""

    kind, _learnt = "topics", "linear_"

    def __init__(
        self,
        encoder_name: str,
        space: Space,
        linear: Linear,
        owners: Sequence[str | None],
        known_groups: np.ndarray,
        typed: Sequence[Topic] = (),
    ) -> None:
        self.encoder_name, self.space_, self.linear_, self.owners_ = encoder_name, space, linear, list(owners)
        self.known_groups_ = known_groups  # the centres of the groups that it has met, to tell a new one
        self.typed_ = list(typed)

    @property
    def names(self) -> list[str]:
        return [name for name in dict.fromkeys(self.owners_[1:] + self.owners_[:1]) if name]

    def find(self, name: str) -> str:
        for own in self.names:
            if name_key(own) == name_key(name):
                return own
        raise InputError("topics.no_such_topic", name=name[:60], topics=listed(self.names))

    def changed(self, **attributes: object) -> Self:
        model = copy(self)
        vars(model).update(attributes)
        if len(model.names) > MOST_TOPICS:
            raise InputError("core.range", name="topics", value=len(model.names), least=1, most=MOST_TOPICS)
        return model

    def unused(self, names: Iterable[str]) -> list[str]:
        """The names, numbered where a topic or an earlier one has them."""
        taken, found = {*map(name_key, self.names)}, []
        for name in names:
            numbered = (name if number == 1 else f"{name} ({number})" for number in range(1, len(taken) + 2))
            found.append(next(each for each in numbered if name_key(each) not in taken))
            taken.add(name_key(found[-1]))
        return found

    def vectors_of(self, column: str | None = None) -> Vectors:
        directions = self.linear_.weights[: len(self.space_.centre)].T
        return Vectors(self.names, [directions[[own == name for own in self.owners_]].sum(0) for name in self.names])

    def _to_stored(self) -> storage.Stored:
        space = {field.name: getattr(self.space_, field.name) for field in fields(Space)}
        arrays = {name: space.pop(name) for name in SPACE_ARRAYS} | vars(self.linear_)
        fitted: dict[str, object] = {"encoder": encoders.version_of(self.encoder_name), "words": word_vectors.version()}
        labels = {"bias": [owner or "" for owner in self.owners_]}
        fitted |= {"space": space, "typed": [*map(asdict, self.typed_)]}
        return storage.Stored(
            self.kind, {"encoder": self.encoder_name}, fitted, arrays | {"groups": self.known_groups_}, labels
        )

    @classmethod
    def _from_stored(cls, stored: storage.Stored) -> Self:
        name, fitted, arrays = stored.params["encoder"], stored.fitted, stored.arrays
        if fitted["encoder"] != encoders.VERSIONS[name] or fitted["words"] != word_vectors.version():
            raise InputError("texts.other_encoder", encoder=name)
        owners = [owner or None for owner in stored.labels["bias"]]
        space = Space(**fitted["space"] | {each: arrays[each] for each in SPACE_ARRAYS})
        storage.require(0 < len(owners) <= 4 * MOST_TOPICS, "topics")
        storage.require(space.buckets.max(initial=0) < STEM_BUCKETS, "stems")
        typed = [Topic(each["name"], each["description"], tuple(each["examples"])) for each in fitted["typed"]]
        model = cls(name, space, Linear(arrays["weights"], arrays["bias"]), owners, arrays["groups"], typed)
        # One answer shows whether the shapes fit together.
        trial = space.transform(["a"], np.ones((1, getattr(encoders.get_encoder(name), "dims", 0)), np.float32))
        storage.require(model.linear_.scores(trial).shape == (1, len(owners)), "weights")
        storage.require(arrays["groups"].ndim == 2 and len(arrays["groups"]) == space.width, "groups")
        return model

    def contents(self) -> Message:
        return Message("topics.contents", topics=len(self.names), examples=self._examples)

    @property
    def _examples(self) -> int:
        return sum(len(topic.examples) for topic in self.typed_)

    def card(self) -> str:
        typed = {topic.name: topic for topic in self.typed_}
        described = (typed.get(name, Topic(name)) for name in self.names)
        return cards.render(
            kind=self.kind,
            title="Topics for comments",
            trained_on=f"A file of comments, none of which is stored. It holds {len(self.names)} topics' names and "
            f"the {self._examples} typed examples below, weights for the hashed word stems that two or more comments "
            f"shared, and the words that were everywhere in the file: {listed(self.space_.everywhere, 50) or 'none'}.",
            more_data=cards.table(
                ["Topic", "Description", "Examples"],
                [(topic.name, topic.description, " / ".join(topic.examples)) for topic in described],
            ),
            settings={"encoder": self.encoder_name, **encoders.version_of(self.encoder_name)},
            scores={},
            limits="A comment gets one topic, even if it is about two.",
            imports="from embeddings.texts import make_report\n",
            usage='print(make_report(["el pedido llegó tarde", "me cobraron dos veces"], model=model).row_topics)',
            about=self.about,
        )
