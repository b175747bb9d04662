"""Open a saved model of unknown kind. Nothing here touches the network."""

from importlib import import_module
from pathlib import Path

from embeddings.keeping import bundle
from embeddings.keeping.model import Model

CLASSES = {
    "words": "words.WordModel",
    "texts": "texts.TextIndex",
    "topics": "texts.Topics",
    "photos": "photos.PhotoModel",
    "tables": "tables.TableModel",
}


def class_of(kind: str) -> type[Model]:
    """Each kind imports only its own libraries: a word look-up never waits for XGBoost."""
    domain, name = CLASSES[kind].split(".")
    return getattr(import_module(f"embeddings.{domain}"), name)


def load(model: str | Path, kind: str | None = None) -> Model:
    """A model from a folder, a zip, or a bundled name such as "general". With `kind`, any other is refused."""
    stored = bundle.read(model, kind)
    return class_of(stored.kind).from_stored(stored, Path(model).name)
