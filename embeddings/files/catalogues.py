"""Listing a folder or zip of photos that has one subfolder for each product."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.pictures import SUFFIXES, PictureFile
from embeddings.files.sources import AnyPath, checked_file, is_hidden, open_zip
from embeddings.language.folding import fold, usual_spellings
from embeddings.messages import Message, listed

VIEWS = {
    *("frente", "frontal", "lado", "lados", "lateral", "costado", "perfil", "atras", "detras", "dorso", "reverso"),
    *(
        "arriba",
        "abajo",
        "cerca",
        "lejos",
        "izquierda",
        "derecha",
        "izquierdo",
        "derecho",
        "vista",
        "de",
        "foto",
        "fotos",
    ),
    *("imagenes", "nuevas", "dia", "noche", "lunes", "martes", "miercoles", "jueves", "viernes", "sabado", "domingo"),
    *("front", "side", "back", "top", "bottom", "left", "right", "close", "far", "view", "photos", "images", "img"),
    *("new", "day", "night", "train", "test", "val"),
}


@dataclass(frozen=True)
class PictureReading:
    pictures: list[PictureFile]
    labels: list[str]
    skipped: int  # stray files, and pictures outside every product's folder
    notes: list[Message]


def open_labelled_pictures(folder_or_zip: AnyPath) -> PictureReading:
    """The pictures in order of name, each labelled by its product's folder. None is decoded yet."""
    path = Path(folder_or_zip)
    found, skipped = [], []
    for file in _in_folder(path) if path.is_dir() else _in_zip(checked_file(path)):
        if file.name.lower().endswith(SUFFIXES) and not is_hidden(file.name):
            found.append(file)
            limits.check("pictures", len(found))
        else:
            skipped.append(file.name)

    # A folder that holds every other folder wraps the products, and a picture lying in it is a stray.
    folders = {file.name.rpartition("/")[0] for file in found} - {""}
    wrapper = os.path.commonpath(folders).replace(os.sep, "/") if len(folders) > 1 else ""
    if (
        len(folders) > 1
        and all(_is_view(folder.removeprefix(wrapper)) for folder in folders)
        and not any(folder.removeprefix(wrapper).strip("/").isdigit() for folder in folders)
    ):
        wrapper = wrapper.rpartition("/")[0]  # one product, seen from several sides
    pictures, labels = [], []
    for file in sorted(found, key=lambda file: file.name):
        folder = file.name.rpartition("/")[0]
        if folder in ("", wrapper):
            skipped.append(file.name)
        else:
            pictures.append(file)
            labels.append(folder.removeprefix(wrapper).strip("/"))
    if not pictures:
        raise InputError("files.no_product_folders" if found else "files.no_pictures", name=path.name)

    products = _products(list(dict.fromkeys(labels)))
    labels = usual_spellings([products[label] for label in labels])
    notes = [Message("files.note_pictures", pictures=len(pictures), products=len(set(labels)))]
    if skipped:
        names = sorted({name.rpartition("/")[2] for name in skipped})
        notes.append(Message("files.note_skipped", count=len(skipped), names=listed(names, most=5)))
    return PictureReading(pictures, labels, len(skipped), notes)


def _is_view(name: str) -> bool:
    """A long number is a product's code."""
    return all(word in VIEWS or re.fullmatch(r"\d\d?", word) for word in re.findall(r"\d+|[^\W\d_]+", fold(name)))


def _products(folders: list[str]) -> dict[str, str]:
    """Each folder's product. That is its own name, as in frutas/plátano, unless that only says how or when the photos
    were taken, as in plátano/frente."""

    def product(parts: list[str]) -> list[str]:
        is_of_product = _is_view(parts[-1]) and not all(map(_is_view, parts))
        return product(parts[:-1]) if is_of_product else parts

    paths = {folder: product(" ".join(folder.split()).split("/")) for folder in folders}
    parents: dict[str, set[str]] = defaultdict(set)
    for parts in paths.values():
        parents[fold(parts[-1])].add(fold(" ".join(part for part in parts[:-1] if not _is_view(part))))
    # manzana/roja and cebolla/roja are two products.
    return {
        folder: " ".join(parts[-2 if len(parents[fold(parts[-1])] - {""}) > 1 else -1 :])
        for folder, parts in paths.items()
    }


def read_labelled_pictures(path: AnyPath) -> tuple[list[PictureFile], list[str]]:
    """The pictures and their labels alone."""
    reading = open_labelled_pictures(path)
    return reading.pictures, reading.labels


def _in_folder(root: Path) -> Iterator[PictureFile]:
    visited = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real = Path(folder).resolve()
        if real in visited:  # a link back to a folder above
            subfolders.clear()
            continue
        visited.add(real)
        for name in names:
            file = Path(folder, name)
            yield PictureFile(_tidy(file.relative_to(root).as_posix()), file)


def _in_zip(file: Path) -> Iterator[PictureFile]:
    archive, members = open_zip(file)  # closes when the last of its pictures is let go
    return (PictureFile(_tidy(name), member, archive) for name, member in members.items())


def _tidy(name: str) -> str:
    """macOS stores "á" as two characters, which would make two products of one."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return "/".join(part for part in name.split("/") if part.strip() not in ("", ".", ".."))
