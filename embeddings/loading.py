"""Open a saved model of any kind. Nothing here touches the network."""

from functools import cache
from pathlib import Path
from typing import Any

from embeddings import storage
from embeddings.errors import InputError
from embeddings.messages import listed
from embeddings.paths import MODELS

DEFAULTS = {"words": "general", "photos": "grids", "tables": "adult"}


def bundled_names(kind: str | None = None) -> list[str]:
    return sorted({path.parent.name for path in MODELS.glob(f"{kind or '*'}/*/{storage.CONFIG}")})


def locate(model: str | Path, kind: str | None = None) -> Path:
    """A model's folder or zip. A bundled name that several kinds share means words unless `kind`
    or the name says otherwise, as in "photos/classic"."""
    kinds = [kind] if kind else storage.KINDS
    bundled = [
        MODELS / each / name for each in kinds for name in bundled_names(each) if str(model) in (name, f"{each}/{name}")
    ]
    # A folder of one's own wins over a bundled name, but only if it is a model.
    if bundled and not Path(model, storage.CONFIG).is_file():
        return bundled[0]
    if not storage.exists(model):
        raise InputError("core.no_such_model", name=str(model), bundled=listed(bundled_names(kind)))
    return Path(model)


def load(model: str | Path, kind: str | None = None) -> Any:
    """A model from a folder, a zip, or a bundled name such as "general". With `kind`, any other is refused."""
    path = locate(model, kind)
    stored = storage.load(path)
    if kind and stored.kind != kind:
        raise InputError("core.wrong_kind", name=path.name, found=stored.kind, wanted=kind)
    # Each kind imports only its own libraries: a word look-up never waits for XGBoost.
    with storage.checked(path.name):
        if stored.kind == "words":
            from embeddings.words import WordModel

            return WordModel.from_stored(stored)
        if stored.kind == "texts":
            from embeddings.texts import TextIndex

            return TextIndex.from_stored(stored)
        if stored.kind == "photos":
            from embeddings.photos import saving as photos

            return photos.from_stored(stored)
        from embeddings.tables import saving as tables

        return tables.from_stored(stored)


def bundled(kind: str, name: str | None = None) -> Any:
    """A bundled model, loaded once and shared: treat it as read-only."""
    name = name or DEFAULTS[kind]
    if kind == "words":
        from embeddings.words.model import LARGE_MODELS, large_model

        # Those two find each other by themselves, and one copy of each is enough.
        for language in (language for language, large in LARGE_MODELS.items() if large == name):
            return large_model(language)
    return _load_once(MODELS / kind / name)


_load_once = cache(load)


def load_or_default(model: str | Path | None, kind: str) -> Any:
    return load(model, kind) if model else bundled(kind)
