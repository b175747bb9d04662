"""One file sorted into topics, and what a user can do about it. Each change gives a new `Sorting`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from embeddings.errors import InputError
from embeddings.language.folding import name_key
from embeddings.texts import encoders
from embeddings.texts.encoders import Encoder
from embeddings.texts.topics import finding, fitting
from embeddings.texts.topics.comments import Comments
from embeddings.texts.topics.features import Features
from embeddings.texts.topics.fitting import Linear
from embeddings.texts.topics.learning import UNKNOWN, neighbour_graph, one_hot, ridge
from embeddings.texts.topics.model import Topics
from embeddings.texts.topics.naming import name_groups
from embeddings.texts.topics.typed import CATCH_ALLS, MOST_TOPICS, Topic, checked_name
from embeddings.vectors import unit

# A correction pulls this many times harder than it needs to, against rows that each resist this much.
PULL, RESISTANCE = 2.5, 0.04


@dataclass(frozen=True)
class Sorting:
    model: Topics
    comments: Comments
    given: Mapping[int, int] = field(default_factory=dict)  # labelled and corrected rows, and their columns
    new: frozenset[str] = frozenset()  # topics that a saved model lacked

    @classmethod
    def named(
        cls, subjects: list[str], vectors: np.ndarray, encoder: Encoder, typed: list[Topic], labels: list[str]
    ) -> Self:
        others = next((topic.name for topic in typed if name_key(topic.name) in CATCH_ALLS), None)
        topics = [topic for topic in typed if topic.name != others]
        if not topics:
            raise InputError("topics.only_catch_all", name=others)
        places = {name_key(topic.name): place for place, topic in enumerate(topics)} | {"": UNKNOWN}
        of_label = {label: places.get(name_key(label), len(topics)) for label in set(labels)}
        known = np.array([of_label[label] for label in labels])
        declared = [text for topic in topics for text in (topic.name, topic.description, *topic.examples)]
        comments = Comments.of(subjects, vectors, encoder, declared=declared, labelled=known != UNKNOWN)
        linear = fitting.from_names(comments, topics, known, encoder)
        centres = finding.centres_of(comments.sampled, finding.find_groups(comments.sampled, comments.graph))
        owners = [others, *(topic.name for topic in topics)]
        model = Topics(encoders.name_of(encoder), comments.space, linear, owners, centres, typed)
        return cls(
            model,
            comments,
            {row: (place + 1) % len(owners) for row, place in enumerate(known.tolist()) if place != UNKNOWN},
        )

    @classmethod
    def found(
        cls, subjects: list[str], vectors: np.ndarray, encoder: Encoder, count: int | None, *, refuse: bool = True
    ) -> Self:
        most = min(MOST_TOPICS, sum(map(bool, subjects)))
        if count is not None and not 1 <= count <= most:
            raise InputError("core.range", name="groups", value=count, least=1, most=most)
        comments = Comments.of(subjects, vectors, encoder)
        linear = fitting.found(comments, count, encoder if refuse else None)
        columns = linear.scores(comments.sampled).argmax(axis=1)
        groups = finding.find_groups(comments.sampled, comments.graph) if count else columns
        model = Topics(
            encoders.name_of(encoder), comments.space, linear, [None], finding.centres_of(comments.sampled, groups)
        )
        names = _names(comments, [comments.sample[columns == column] for column in range(1, len(linear.bias))])
        return cls(model.changed(owners_=[None, *model.unused(names)]), comments)

    @classmethod
    def by_model(cls, subjects: list[str], vectors: np.ndarray, encoder: Encoder, model: Topics) -> Self:
        """With a topic more for each group of comments that the model has met nothing like."""
        comments = Comments.of(subjects, vectors, encoder, model.space_)
        sorting, groups = cls(model, comments), finding.find_groups(comments.sampled, comments.graph)
        new = finding.new_groups(comments.sampled, groups, model.known_groups_)
        is_off_topic = fitting.off_topic(comments, encoder)[0] if new else groups < 0
        if not (new := [rows for rows in new if is_off_topic[rows].mean() < 0.5][: MOST_TOPICS - len(model.names)]):
            return sorting
        centres = [finding.centres_of(comments.sampled[rows], 0 * rows) for rows in new]
        model = model.changed(known_groups_=np.hstack([model.known_groups_, *centres]))
        members = [comments.sample[rows] for rows in new]
        names = model.unused(_names(comments, members))
        return replace(sorting, model=model, new=frozenset(names))._with_topics(names, members)

    @cached_property
    def scores(self) -> np.ndarray:
        return self.model.linear_.scores(self.comments.features)

    @cached_property
    def columns(self) -> np.ndarray:
        found = self.scores.argmax(axis=1) * np.array([*map(bool, self.comments.subjects)])
        found[list(self.given)] = list(self.given.values())
        return found

    @cached_property
    def topics(self) -> np.ndarray:
        """Each row's topic, or None."""
        return np.array(self.model.owners_, object)[self.columns]

    def rows_of(self, topic: str | None) -> np.ndarray:
        return np.flatnonzero(self._is_of(topic)[self.columns])

    def _is_of(self, topic: str | None) -> np.ndarray:
        return np.array([owner == topic for owner in self.model.owners_])

    def most_typical(self, rows: np.ndarray, described: Features | None = None) -> np.ndarray:
        """These rows, first those nearest their centre and what the user `described`."""
        features = self.comments.features[rows]
        aim = sum(
            unit(each.sums(np.ones((len(each), 1), np.float32)).T).T for each in (features, described or features)
        )
        return rows[np.argsort(-(features @ np.asarray(aim))[:, 0], kind="stable")]

    def doubtful(self, count: int) -> list[tuple[int, str | None]]:
        """The rows whose answer would teach most, each with its second-best topic: close calls among many like them."""
        rows, owners = self.comments.sample, self.model.owners_
        is_own = np.array([self._is_of(owner) for owner in owners])[self.columns[rows]]
        others = np.where(is_own, -np.inf, self.scores[rows])
        margins = self.scores[rows, self.columns[rows]] - others.max(axis=1)
        worth = np.exp(-3 * margins.clip(0)) * np.sqrt(self.comments.graph.sum(axis=1) + 1e-6)
        worth[np.isin(rows, list(self.given))] = 0
        found: list[tuple[int, str | None]] = []
        while len(found) < count and worth.max() > 0:
            place = worth.argmax()
            found.append((int(rows[place]), owners[others[place].argmax()]))
            # One answer settles the rows like it.
            worth *= 1 - self.comments.sampled.likeness(self.comments.sampled[place : place + 1])[:, 0].clip(0, 1)
            worth[place] = 0
        return found

    def renamed(self, topics: Iterable[str], name: str) -> Self:
        """Several topics under one name are merged."""
        old, name = {*map(self.model.find, topics)}, checked_name(name)
        if any(name_key(own) == name_key(name) for own in set(self.model.names) - old):
            raise InputError("topics.name_taken", name=name)
        merged = [topic for topic in self.model.typed_ if topic.name in old]
        examples = tuple(text for topic in merged for text in topic.examples)
        typed = [topic for topic in self.model.typed_ if topic.name not in old]
        typed += [Topic(name, "; ".join(topic.description for topic in merged if topic.description), examples)]
        model = self.model.changed(owners_=[name if own in old else own for own in self.model.owners_], typed_=typed)
        return replace(self, model=model, new=self.new - old | ({name} if old <= self.new else set()))

    def split(self, topic: str | None) -> Self:
        """A topic in two; or, for None, the comments without one in as many groups as they form."""
        topic = topic and self.model.find(topic)
        rows = np.intersect1d(self.rows_of(topic), self.comments.sample)
        features = self.comments.features[rows]
        groups = (
            finding.find_groups(features, neighbour_graph(features), 2 if topic else None)
            if len(rows) > 3
            else rows[:0]
        )
        if not len(groups) or (topic and not groups.any()):
            raise InputError("topics.cannot_split", name=topic or "")
        members = [rows[groups == group] for group in range(groups.max() + 1)]
        if topic is None:
            return self._with_topics(self.model.unused(_names(self.comments, members)), members)
        phrases = name_groups(
            [[self.comments.subjects[row] for row in each] for each in members], self.model.space_.everywhere, 1
        )
        first, second = self.model.unused(f"{topic[:100]} · {phrase[:60]}" for phrase in phrases)
        return self.renamed([topic], first)._with_topics([second], members[1:])

    def corrected(self, corrections: Mapping[int, str | None]) -> Self:
        """A name that no topic has starts a new one. Rows like the corrected ones follow them."""
        sorting, wanted = self, {}
        for row, name in corrections.items():
            if not 0 <= row < len(self.columns):
                raise InputError("core.range", name="row", value=row, least=0, most=len(self.columns) - 1)
            if name is not None and name_key(name) not in map(name_key, sorting.model.names):
                sorting = sorting._with_columns([checked_name(name)])
            is_own = sorting._is_of(sorting.model.find(name) if name else sorting.model.owners_[0])
            wanted[row] = int(np.where(is_own, sorting.scores[row], -np.inf).argmax())
        return replace(sorting._moved(wanted, PULL, RESISTANCE), given={**self.given, **wanted})

    def _with_columns(self, names: Sequence[str]) -> Self:
        linear, more = self.model.linear_, (0, len(names))
        wider = Linear(np.pad(linear.weights, ((0, 0), more)), np.pad(linear.bias, more))
        return replace(self, model=self.model.changed(linear_=wider, owners_=[*self.model.owners_, *names]))

    def _with_topics(self, names: Sequence[str], members: Sequence[np.ndarray]) -> Self:
        first = len(self.model.owners_)
        wanted = {row: first + number for number, rows in enumerate(members) for row in rows.tolist()}
        given = {row: wanted.get(row, column) for row, column in self.given.items()}
        return replace(self._with_columns(names)._moved(wanted, 1, 1), given=given)

    def _moved(self, wanted: Mapping[int, int], pull: float, resistance: float) -> Self:
        """Change the weights as little as will move these rows, so that the rows unlike them stay where they are."""
        rows = np.concatenate([list(wanted), np.setdiff1d(self.comments.sample, list(wanted))]).astype(int)
        gaps = np.zeros((len(rows), self.scores.shape[1]), np.float32)
        gaps[: len(wanted)] = one_hot(np.array([*wanted.values()]), gaps.shape[1]) - self.scores[rows[: len(wanted)]]
        weights = np.where(np.isin(rows, [*wanted, *self.given]), 1, resistance)
        linear = self.model.linear_
        moved = Linear(linear.weights + pull * ridge(self.comments.features[rows], gaps, weights), linear.bias)
        return replace(self, model=self.model.changed(linear_=moved))


def _names(comments: Comments, members: Sequence[np.ndarray]) -> list[str]:
    """Against each other, and against the rest of the file."""
    rest = np.setdiff1d(comments.sample, np.concatenate(members))
    texts = [[comments.subjects[row] for row in rows] for rows in (*members, rest)]
    return name_groups(texts, comments.space.everywhere)[:-1]
