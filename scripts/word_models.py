"""The two small word models, which teach counting."""

from embeddings import files, presets
from embeddings.keeping.cards import About
from embeddings.paths import EXAMPLES, MODELS
from embeddings.words import WordModel
from scripts.corpora import DATA

COMMENTS = EXAMPLES / "comentarios.csv"


def classic() -> None:
    model = WordModel(**presets.WORDS["classic"]).fit(files.stream_text(DATA / "classic" / "comentarios.txt"))
    model.about = About(
        "26 comments to a food distributor.",
        "The comments and the recipe are from Miss Yera's deep-learning book.",
    )
    model.save(MODELS / "words" / "classic")


def comments() -> None:
    model = WordModel(start_from=None, min_count=5).fit(files.read_texts(COMMENTS, "comentario"))
    model.about = About("Model-written comments to a Peruvian food distributor.", limits="No real customer wrote them.")
    model.save(MODELS / "words" / "comments")
