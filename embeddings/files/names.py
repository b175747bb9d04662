"""Names of columns and sheets, as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from embeddings.errors import InputError
from embeddings.language.folding import fold
from embeddings.messages import listed

CODE_NAMES = {
    *("id", "cod", "code", "codigo", "sku", "zip", "zipcode", "postal"),
    *("ubigeo", "ruc", "dni", "rut", "cuit", "nit", "ean", "uuid"),
}
TEXT_NAME = re.compile(
    "text|coment|comment|review|resena|opinion|queja|reclam|complaint|mensaje|message|feedback|observaci|sugerenc"
)


def simplified(name: object) -> str:
    """A name without case, accents or spacing: "Año de alta" and "ano_de_alta" agree."""
    return re.sub(r"[\u0300-\u036f\s_-]", "", unicodedata.normalize("NFKD", str(name)).casefold())


def name_words(name: object) -> set[str]:
    """{"fecha", "alta"} for fechaAlta, FECHA_ALTA or "Fecha alta"."""
    return set(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))).split())


def find_column(columns: Iterable[str], name: str) -> str:
    """The column called `name`: exactly, or else ignoring case, accents and spacing.

    >>> find_column(["Año de alta", "Edad"], "ano_de_alta")
    'Año de alta'
    """
    columns = list(columns)
    if name in columns:
        return name
    alike = [column for column in columns if simplified(column) == simplified(name)]
    if len(alike) > 1:
        raise InputError("files.column_ambiguous", column=name, columns=listed(alike))
    if not alike:
        raise InputError("files.no_column", column=name, columns=listed(columns, most=40))
    return alike[0]


def distinct(names: list[str]) -> list[str]:
    """The names with _2, _3... after repeats, leaving alone every name that is already unique."""
    taken = set(names)
    copies: dict[str, int] = {}
    result = []
    for name in names:
        new = name
        if name in copies:
            while new in taken:
                copies[name] += 1
                new = f"{name}_{copies[name]}"
            taken.add(new)
        copies.setdefault(name, 1)
        result.append(new)
    return result


def column_names(header: Iterable[str]) -> list[str]:
    """A header's cells as names: on one line, never blank and never repeated."""
    names = (" ".join(unicodedata.normalize("NFC", cell).split()) for cell in header)
    return distinct([name or f"column_{position}" for position, name in enumerate(names, 1)])
