"""The bundled word models."""

from itertools import chain

from embeddings import files, presets
from embeddings.cards import About
from embeddings.paths import EXAMPLES, MODELS
from embeddings.words import WordModel
from scripts.corpora import DATA, corpus_lines, debian_lines

COMMENTS = EXAMPLES / "comentarios.csv"
# The little modern prose that there is counts several times, so that today's words make the vocabulary.
MODERN_REPEATS = 2


def classic() -> None:
    model = WordModel(**presets.WORDS["classic"]).fit(files.stream_text(DATA / "classic" / "comentarios.txt"))
    model.about = About(
        "26 comments to a food distributor.",
        "The comments and the recipe are from Miss Yera's deep-learning book.",
    )
    model.save(MODELS / "words" / "classic")


def comments() -> None:
    model = WordModel(min_count=5).fit(files.read_texts(COMMENTS, "comentario"))
    model.about = About("Model-written comments to a Peruvian food distributor.", limits="No real customer wrote them.")
    model.save(MODELS / "words" / "comments")


def general() -> None:
    old = chain(corpus_lines("es_novels_america"), corpus_lines("es_novels_spain"))
    modern = corpus_lines("es_wikipedia_web")
    lines = chain(old, corpus_lines("es_science"), debian_lines(), modern * MODERN_REPEATS)
    model = WordModel(max_words=42_000, pieces=0.6).fit(lines).compact()
    model.about = About(
        "Spanish novels of 1830-1910, with some science textbooks, Wikipedia, software manuals and sayings.",
        "conha19 (U. Henny-Krahmer) and ELTeC-spa (B. Navarro Colorado), public domain; OpenStax, "
        "CC BY 4.0; MLQA, XQuAD and "
        "UD Spanish GSD and PUD, CC BY-SA; the Spanish help of LibreOffice (MPL 2.0) and GIMP "
        "(GFDL); the Debian Administrator's "
        "Handbook, Debian Reference, Debian Edu manual and fortunes-es (GPL). These vectors are "
        "shared under CC BY-SA 4.0.",
        "Most of its text is old: over four words in five come from novels written before 1910, "
        "with their spellings and views.",
    )
    model.save(MODELS / "words" / "general")
