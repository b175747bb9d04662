"""Where a model is: a folder, a zip, or one of those that ship with the package."""

from pathlib import Path

from embeddings.errors import InputError
from embeddings.keeping import storage
from embeddings.messages import listed
from embeddings.paths import MODELS


def bundled_names(kind: str | None = None) -> list[str]:
    return sorted({path.parent.name for path in MODELS.glob(f"{kind or '*'}/*/{storage.CONFIG}")})


def read(model: str | Path, kind: str | None = None) -> storage.Stored:
    """With `kind`, any other is refused. A bundled name that several kinds share means words unless `kind`
    or the name says otherwise, as in "photos/classic"."""
    kinds = [kind] if kind else storage.KINDS
    bundled = [
        MODELS / each / name for each in kinds for name in bundled_names(each) if str(model) in (name, f"{each}/{name}")
    ]
    # A folder of one's own wins over a bundled name, but only if it is a model.
    path = bundled[0] if bundled and not Path(model, storage.CONFIG).is_file() else Path(model)
    if not storage.exists(path):
        raise InputError("core.no_such_model", name=str(model), bundled=listed(bundled_names(kind)))
    stored = storage.load(path)
    if kind and stored.kind != kind:
        raise InputError("core.wrong_kind", name=path.name, found=stored.kind, wanted=kind)
    return stored
