"""The four jobs as stateless endpoints, for gradio_client, curl and MCP. Docstrings here are their documentation."""

import base64
import binascii
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any, Literal

import gradio as gr

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.ui.jobs import Job
from embeddings.ui.photos.answer import suited_model
from embeddings.ui.visit import AUTO, INCOME, Visit
from embeddings.ui.wiring import ready
from embeddings.ui.words.neighbours import chosen_model
from embeddings.words import neighbours

MOST_NEIGHBOURS = 100
# Enough work to be worth a GPU, or the check would never reach it.
CHECKED_EPOCHS = 12


@contextmanager
def _checked(**texts: object) -> Iterator[None]:
    """Nothing checks an endpoint's arguments against its signature, so this does."""
    ready.wait()
    try:
        for name, text in texts.items():
            if not isinstance(text, str):
                raise InputError("ui.not_text", name=name)
            limits.check("text_chars", len(text))
        yield
    except InputError as error:
        raise gr.Error(escape(str(error), quote=False), print_exception=False) from error


def _one_of(name: str, value: object, *choices: str) -> None:
    if value not in choices:
        raise InputError("core.choice", name=name, value=str(value)[:60], choices=", ".join(choices))


def nearest_words(
    word: str, k: int = 10, model: Literal["default", "general", "english", "comments", "classic"] = "default"
) -> dict[str, Any]:
    """Find the Spanish or English words that are used most like a given one, and its counterpart in the other language.

    Args:
        word: One word. Capitals, accents, plurals and small typos don't matter.
        k: How many neighbours, from 1 to 100.
        model: default (the word's own language), general (Spanish), english, comments (to a distributor) or classic.
    """
    with _checked(word=word):
        _one_of("model", model, "default", "general", "english", "comments", "classic")
        if not isinstance(k, int) or not 1 <= k <= MOST_NEIGHBOURS:
            raise InputError("core.range", name="k", value=k, least=1, most=MOST_NEIGHBOURS)
        found = neighbours(word, k, chosen_model(Visit(), model))
        return found.as_dict() | {"matches": [{"label": match.label, "score": match.score} for match in found.matches]}


def compare_complaints(a: str, b: str, encoder: Literal["accurate", "fast"] = "accurate") -> dict[str, Any]:
    """Tell whether two comments say the same, the opposite, or something different, and the tone of each.

    Args:
        a: The first comment, in Spanish or English.
        b: The second comment.
        encoder: accurate, or fast, which is less often right.
    """
    with _checked(a=a, b=b, encoder=encoder):
        from embeddings import texts

        return texts.compare(a, b, encoder=encoder).as_dict()


def comment_tone(text: str, encoder: Literal["accurate", "fast"] = "accurate") -> dict[str, Any]:
    """Tell whether a comment is negative, neutral or positive, with a score from -1 to 1.

    Args:
        text: The comment, in Spanish or English. A polite report of a problem is negative.
        encoder: accurate, or fast, which is less often right.
    """
    with _checked(text=text, encoder=encoder):
        from embeddings import texts

        return vars(texts.tone(text, encoder=encoder)[0])


def match_photo(pixels: list[float] | None = None, picture: str = "") -> dict[str, Any]:
    """Name the product in a 6x6 pattern or in a real photo. The label is null for "I don't know".

    Args:
        pixels: The 36 numbers of a 6x6 pattern, row by row.
        picture: Or else an image file's bytes in base64.
    """
    with _checked():
        from embeddings.photos import looks_like_grid

        source: Any = pixels
        if picture and isinstance(picture, str):
            limits.check("upload_bytes", len(picture) * 3 / 4)
            try:
                source = base64.b64decode(picture.rpartition(",")[2])
            except (binascii.Error, ValueError):
                raise InputError("files.not_picture_data") from None
        elif not isinstance(pixels, list) or len(pixels) not in (6, 36):
            raise InputError("photos.not_a_grid")
        name, model = suited_model(Visit(), AUTO, isinstance(source, list) or looks_like_grid(source))
        return {"model": name, **model.match(source).as_dict()}


def predict_income(record: dict[str, Any]) -> dict[str, Any]:
    """Estimate whether someone in the 1994 US census earned over $50,000. For learning, not for deciding about people.

    Args:
        record: Any of age, education-num (1 to 16), occupation, workclass, hours-per-week, marital-status, relationship, sex, race, native-country, capital-gain and capital-loss, with UCI Adult's values.
    """  # noqa: E501 - MCP keeps only an argument's first line
    with _checked():
        from embeddings.tables import adult, explain, one_row, predict_rows

        if not isinstance(record, dict) or not all(
            isinstance(value, str | int | float | None) for value in record.values()
        ):
            raise InputError("ui.not_a_record")
        limits.check("text_chars", len(str(record)))
        model = Visit().model(INCOME, "adult")
        row = one_row(model, adult.checked(record))
        return predict_rows(model, row)[0].as_dict() | {"pushes": explain(model, row)}


def check_training() -> dict[str, Any]:
    """Train a network on Adult for a few seconds, and say which device did it and how well."""
    with _checked(), (job := Job()).turn():
        from embeddings.tables import adult

        settings: dict[str, Any] = {"model": "network", "network": {"epochs": CHECKED_EPOCHS}}
        model = adult.train(*adult.official_split(), report=job.report, **settings)
        notes = [*map(str, job.done(model.device_))]
    return {"device": model.device_, "accuracy": model.study_["scores"]["accuracy"], "notes": notes}


def build() -> None:
    for endpoint in (nearest_words, compare_complaints, comment_tone, match_photo, predict_income):
        gr.api(endpoint, api_name=endpoint.__name__, concurrency_limit=2)
    gr.api(check_training, api_name="check_training", api_visibility="undocumented")
