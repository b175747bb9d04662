"""The column to predict, as class numbers or scaled numbers."""

import numpy as np
import pandas as pd

from embeddings.errors import InputError
from embeddings.files.cells import Cells, is_placeholder, place
from embeddings.files.columns import fit_parsers, guess_parser
from embeddings.language.folding import fold
from embeddings.tables.categories import BLANK, Levels, distinct_labels
from embeddings.tables.target import Target

MOST_CLASSES = 100
YES_OR_NO = dict.fromkeys(("si", "s", "yes", "y", "1", "true", "t", "verdadero", "v", "sim"), "yes")
YES_OR_NO |= dict.fromkeys(("no", "n", "0", "false", "f", "falso", "nao"), "no")
# Whole numbers with this few values are taken as classes (0 and 1, or one to five stars).
MOST_NUMBERED_CLASSES = 10


def is_blank(answers: pd.Series) -> np.ndarray:
    positions, labels = distinct_labels(answers)
    return np.array([label == BLANK or is_placeholder(label) for label in labels], bool)[positions]


def holds_classes(answers: pd.Series) -> bool:
    values = answers[~is_blank(answers)].infer_objects()
    if pd.api.types.is_datetime64_any_dtype(values):
        raise InputError("tables.date_target", column=answers.name)
    if pd.api.types.is_bool_dtype(values) or isinstance(values.dtype, pd.CategoricalDtype):
        return True
    if pd.api.types.is_numeric_dtype(values):
        return bool(values.nunique() <= MOST_NUMBERED_CLASSES and (values % 1 == 0).all())
    cells = Cells(values)
    # A few words among many prices are slips to report, not a reason to make each price a class.
    mostly_numbers = (
        len(cells.texts) > 20
        and (cells.numbers(guess_parser(cells).unit).valid | ~np.isnan(cells.stored))[cells.positions].mean() > 0.5
    )
    return not mostly_numbers or bool(cells.texts.str.fullmatch(r"0\d+").any())


def read_classes(answers: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them. "Sí" and "sí " are one class."""
    _refuse_blanks(answers)
    values = answers.astype(object).infer_objects() if answers.dtype == "category" else answers.infer_objects()
    if pd.api.types.is_numeric_dtype(values):
        if (values.astype(float) % 1 != 0).any():
            raise InputError("tables.continuous", column=answers.name)
        classes, numbered = np.unique(np.array(values.tolist()), return_inverse=True)
    else:
        levels = Levels.of(values)
        classes, positions = np.unique(np.array(_one_yes_one_no(levels.labels), object), return_inverse=True)
        numbered = positions[levels.number(values) - 1]
    if len(classes) < 2:
        raise InputError("tables.one_class", column=answers.name, value=classes[0])
    if len(classes) > MOST_CLASSES:
        raise InputError("tables.many_classes", column=answers.name, classes=len(classes), most=MOST_CLASSES)
    return classes, numbered


def _one_yes_one_no(labels: list[str]) -> list[str]:
    """Each way to say yes becomes the commonest word for it, and likewise no. A letter or a figure counts only where
    nothing but yes and no is said: S may be a size, and 1 a grade."""
    meanings = {label: YES_OR_NO.get(fold(label.removesuffix(".0"))) if "-" not in label else None for label in labels}
    if not set(meanings.values()) <= {"yes", "no"}:
        meanings = {label: meaning for label, meaning in meanings.items() if len(fold(label)) > 1}
    if not {"yes", "no"} <= set(meanings.values()):
        return labels
    by_choice = sorted(meanings, key=lambda label: (not label[0].isalpha(), len(fold(label)) == 1))
    usual = {meanings[label]: label for label in reversed(by_choice) if meanings[label]}
    return [usual.get(meanings.get(label), label) for label in labels]


def as_numbers(answers: pd.Series) -> np.ndarray:
    name = str(answers.name)
    return fit_parsers(answers.to_frame(name), {name: "number"})[name].parse(answers)


def read_numbers(answers: pd.Series) -> tuple[Target, np.ndarray]:
    numbers = as_numbers(answers)
    _refuse_blanks(pd.Series(numbers, answers.index, name=answers.name))
    target = Target.of_numbers(numbers)
    return target, (numbers - target.shift) / target.scale


def read_any(answers: pd.Series) -> tuple[Target, np.ndarray]:
    if not holds_classes(answers):
        return read_numbers(answers)
    classes, numbered = read_classes(answers)
    return Target.of_classes(len(classes)), numbered


def _refuse_blanks(answers: pd.Series) -> None:
    blank = np.flatnonzero(is_blank(answers))
    if len(blank):
        raise InputError("tables.blank_target", place=place(answers, int(blank[0])), rows=len(blank))
