"""Reading the files that people really have, and writing ones that other tools open.

Names load on first use, so that a command which reads no table never waits for pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from embeddings.files.catalogues import PictureReading as PictureReading
    from embeddings.files.catalogues import open_labelled_pictures as open_labelled_pictures
    from embeddings.files.catalogues import read_labelled_pictures as read_labelled_pictures
    from embeddings.files.decoding import stream_text as stream_text
    from embeddings.files.exports import with_columns as with_columns
    from embeddings.files.exports import write_table as write_table
    from embeddings.files.grids import read_grid as read_grid
    from embeddings.files.kinds import is_table as is_table
    from embeddings.files.names import find_column as find_column
    from embeddings.files.parsers import parse_dates as parse_dates
    from embeddings.files.parsers import parse_numbers as parse_numbers
    from embeddings.files.pictures import PictureFile as PictureFile
    from embeddings.files.pictures import read_picture as read_picture
    from embeddings.files.tables import Reading as Reading
    from embeddings.files.tables import open_table as open_table
    from embeddings.files.tables import read_table as read_table
    from embeddings.files.texts import TextReading as TextReading
    from embeddings.files.texts import open_texts as open_texts
    from embeddings.files.texts import read_texts as read_texts
    from embeddings.files.vectors import read_vectors as read_vectors
    from embeddings.files.vectors import write_vectors as write_vectors

_NAMES = {
    "catalogues": ("PictureReading", "open_labelled_pictures", "read_labelled_pictures"),
    "decoding": ("stream_text",),
    "exports": ("with_columns", "write_table"),
    "grids": ("read_grid",),
    "kinds": ("is_table",),
    "names": ("find_column",),
    "parsers": ("parse_dates", "parse_numbers"),
    "pictures": ("PictureFile", "read_picture"),
    "tables": ("Reading", "open_table", "read_table"),
    "texts": ("TextReading", "open_texts", "read_texts"),
    "vectors": ("read_vectors", "write_vectors"),
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
