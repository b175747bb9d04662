"""What a photo model says of a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from embeddings.errors import InputError
from embeddings.vectors import Match, Vectors, top_rows

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Answer:
    """`label` is None for "I don't know". Scores in `matches` are probabilities, which leave room for "none of
    these"; with least squares they are cosines. `vector` is the picture's place among the words."""

    label: str | None
    matches: list[Match]
    margin: float
    nearest_photos: list[Match]
    vector: np.ndarray
    error: InputError | None = None

    def as_dict(self) -> dict[str, Any]:
        matches, photos = ([vars(match) for match in found] for found in (self.matches, self.nearest_photos))
        return {"label": self.label, "matches": matches, "margin": self.margin, "nearest_photos": photos}


def ranked(
    products: Vectors,
    scores: np.ndarray,
    order: np.ndarray,
    known: bool,
    photos: list[Match],
    vector: np.ndarray,
    k: int,
) -> Answer:
    matches = [Match(products.labels[row], float(scores[row]), row) for row in top_rows(order, max(k, 2)).tolist()]
    margin = matches[0].score - (matches[1].score if len(matches) > 1 else 0)
    return Answer(matches[0].label if known else None, matches[:k], margin, photos, vector)


def by_chances(products: Vectors, chances: np.ndarray, known: float, photos: list[Match], k: int) -> Answer:
    """`chances` are each product's, given that the picture shows one; `known` is the chance that it does."""
    # Ordered by logarithm, since tiny probabilities would otherwise all tie.
    return ranked(
        products, chances * known, np.log(chances + 1e-300), known >= 0.5, photos, chances @ products.units, k
    )


def as_table(names: Sequence[str], answers: Sequence[Answer], language: str = "en") -> "pd.DataFrame":
    """A row for each picture. `product` is blank for "I don't know", and `likeliest` is then the best guess."""
    import pandas as pd

    return pd.DataFrame(
        {
            "file": name,
            "product": answer.label or "",
            "confidence": round(answer.matches[0].score, 3) if answer.matches else None,
            "likeliest": answer.matches[0].label if answer.matches else "",
            "note": answer.error.message.say(language) if answer.error else "",
        }
        for name, answer in zip(names, answers, strict=True)
    )
