"""A model's study in sentences."""

from typing import Any

from embeddings.messages import Message, listed
from embeddings.tables.measures import in_focus
from embeddings.tables.model import TableModel

MOST_DRIVERS, LEAST_DRIVE = 5, 0.01


def how_split(group: str | None, date: str | None) -> list[Message]:
    if group:
        return [Message("tables.split_by_group", column=group)]
    return [Message("tables.split_by_date", column=date)] if date else []


def drivers(model: TableModel) -> dict[str, float]:
    """The columns whose shuffling adds most to the loss, with that share."""
    ranked = list(model.study_.get("importance", {}).items())[:MOST_DRIVERS]
    return {name: growth for name, growth in ranked if growth >= LEAST_DRIVE}


def summary(model: TableModel) -> list[Message]:
    """The held-out scores, what they were measured on and what drives them, then the model's notes."""
    study, kind = model.study_, "classes" if model.blend_.target.has_classes else "numbers"
    if not (scores := study.get("scores")):
        return list(model.notes_)
    split = study.get("split", {})
    said = [Message(f"tables.scored_{kind}", **scores), *how_split(split.get("group"), split.get("date"))]
    if "known" in study:
        said.append(Message(f"tables.known_{kind}", column=split["group"], **study["known"]))
    if any(name.startswith("last_period") for name in scores):
        said.append(Message(f"tables.last_period_{kind}", **scores))
    if split.get("copies"):
        said.append(Message("tables.copies", rows=split["copies"]))
    said += _of_classes(study["classes"], scores) if "classes" in study else []
    if not study.get("beats_guessing", True):
        said.append(Message("tables.no_better"))
    elif names := list(drivers(model)):
        said.append(Message("tables.drivers", columns=listed(names)))
    return [*said, *model.notes_]


def _of_classes(classes: list[dict[str, Any]], scores: dict[str, float]) -> list[Message]:
    counts = [f"{each['class']} ({each['rows']:,})" for each in sorted(classes, key=lambda each: -each["rows"])]
    said = [Message("tables.classes", count=len(classes), classes=listed(counts))]
    if chosen := in_focus(classes):
        said.append(Message("tables.ranking" + "_many" * (len(classes) > 2), name=chosen[0]["class"], **scores))
    return said
