"""The bundled Adult models: the default one, and the three classic ones."""

from embeddings import presets
from embeddings.keeping.cards import About
from embeddings.paths import MODELS
from embeddings.tables import adult

CREDITS = "UCI Adult: Barry Becker and Ronny Kohavi, 1996, CC BY 4.0."
LIMITS = "This is 1994 US census data, for learning. Never use it to decide anything about a person."


def default() -> None:
    model = adult.train(*adult.official_split())
    model.about = About("UCI Adult's training file; scores are on its official test file.", CREDITS, LIMITS)
    model.save(MODELS / "tables" / "adult")


def classic() -> None:
    for name, params in presets.TABLES.items():
        model = adult.train(*adult.classic_split(), **params, **adult.CLASSIC_COLUMNS)
        model.about = About(
            "The complete rows of UCI Adult's training file, less a fifth for the scores.", CREDITS, LIMITS
        )
        model.save(MODELS / "tables" / name)
