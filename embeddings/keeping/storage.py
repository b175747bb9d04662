"""The model folder: JSON, safetensors and XGBoost's own format. No pickle, no class paths, no code."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.targets import folder_written_aside, set_aside, written_aside

FORMAT = 2
KINDS = ("words", "texts", "photos", "tables", "topics")
CONFIG, ARRAYS, LABELS, BOOSTER, CARD = MODEL_FILES = (
    "config.json",
    "model.safetensors",
    "labels.json",
    "booster.ubj",
    "README.md",
)


@dataclass(frozen=True)
class Stored:
    """A model as plain data. `labels[name]`, where there is an array of that name, labels its rows."""

    kind: str
    params: dict[str, Any]
    fitted: dict[str, Any]
    arrays: dict[str, np.ndarray]
    labels: dict[str, list[str]] = field(default_factory=dict)
    booster: bytes | None = None
    format: int = FORMAT


def save(stored: Stored, card: str, path: str | Path) -> Path:
    """Write a model folder, or a zip if the path ends in .zip. Only a model of its kind is ever replaced."""
    return write_files(_as_files(stored, card), path)


def write_files(contents: dict[str, bytes], path: str | Path) -> Path:
    target = Path(path).resolve()
    check_replaceable(target, json.loads(contents[CONFIG])["kind"])
    if target.suffix.lower() == ".zip":
        with written_aside(target) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
        return Path(path)
    with folder_written_aside(target, MODEL_FILES) as folder:
        for name, content in contents.items():
            with (folder / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
    return Path(path)


def check_replaceable(path: str | Path, kind: str | None = None) -> None:
    """Call before a long training too, so that its result is not refused afterwards."""
    target = Path(path)
    is_zip = target.suffix.lower() == ".zip"
    if not target.exists() or (target.is_dir() and not is_zip and not _names_in(target)):
        return
    if is_zip == target.is_dir() or not _only_model_files(_names_in(target)):
        raise InputError("core.not_replaceable", name=target.name)
    found = None
    with suppress(InputError):  # a damaged model is of no kind
        found = parse_config(read_files(target)[CONFIG], target.name)["kind"]
    if kind and found and found != kind:
        raise InputError("core.other_kind_there", name=target.name, found=found)


def is_model(path: str | Path) -> bool:
    return {CONFIG, ARRAYS} <= {name.rpartition("/")[2] for name in _names_in(Path(path))}


def _names_in(path: Path) -> set[str]:
    if path.is_dir():
        return {entry.name for entry in path.iterdir()} - {".DS_Store", "Thumbs.db"}
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return set()
    with checked(path.name), zipfile.ZipFile(path) as archive:
        return set(archive.namelist())


def _only_model_files(names: set[str]) -> bool:
    return {CONFIG, ARRAYS, LABELS} <= names <= set(MODEL_FILES)


def _as_files(stored: Stored, card: str) -> dict[str, bytes]:
    config = {"format": FORMAT, "kind": stored.kind, "params": stored.params, "fitted": stored.fitted}
    # safetensors writes memory as it lies, which would scramble a transposed array.
    arrays = {name: np.ascontiguousarray(array) for name, array in stored.arrays.items()}
    contents = {
        CONFIG: json.dumps(config, indent=1, ensure_ascii=False, default=lambda x: x.tolist()).encode(),
        LABELS: json.dumps(stored.labels, ensure_ascii=False, separators=(",", ":")).encode(),
        ARRAYS: safetensors.numpy.save(arrays),
        BOOSTER: stored.booster,
        CARD: card.encode(),
    }
    return {name: content for name, content in contents.items() if content is not None}


def exists(path: str | Path) -> bool:
    return Path(path).exists() or set_aside(Path(path).resolve()).exists()


def load(path: str | Path) -> Stored:
    """Read a model folder or zip, which may come from a stranger."""
    return parse(read_files(path), Path(path).name)


def read_files(path: str | Path) -> dict[str, bytes]:
    """The model's own files, and nothing else that lies with them."""
    source = Path(path)
    if not exists(source):
        raise InputError("core.no_model", name=source.name)
    if not source.exists():
        source = set_aside(source.resolve())
    with checked(source.name):
        return _read_folder(source) if source.is_dir() else _read_zip(source)


def parse(contents: dict[str, bytes], name: str) -> Stored:
    if CONFIG not in contents:
        raise InputError("core.not_a_model", name=name)
    with checked(name):
        config = parse_config(contents[CONFIG], name)
        arrays = safetensors.numpy.load(contents[ARRAYS])
        labels = json.loads(contents[LABELS])
        for key, names in labels.items():
            require(isinstance(names, list) and set(map(type, names)) <= {str}, f"labels of {key}")
            require(key not in arrays or len(arrays[key]) == len(names), f"rows of {key}")
        for key, array in arrays.items():
            require(array.dtype.kind != "f" or bool(np.isfinite(array).all()), f"numbers of {key}")
        booster = contents.get(BOOSTER)
        return Stored(config["kind"], config["params"], config["fitted"], arrays, labels, booster, config["format"])


def parse_config(content: bytes, name: str) -> dict[str, Any]:
    with checked(name):
        config = json.loads(content)
    if not isinstance(config, dict) or not isinstance(config.get("format"), int):
        raise InputError("core.not_a_model", name=name)
    if config["format"] > FORMAT:
        raise InputError("core.newer_format", name=name, found=config["format"], known=FORMAT)
    if config.get("kind") not in KINDS:
        raise InputError("core.not_a_model", name=name)
    return config


def require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"wrong {what}")


@contextmanager
def checked(name: str) -> Iterator[None]:
    """Whatever goes wrong while a model's files are taken apart means that they are damaged."""
    try:
        yield
    except InputError:
        raise
    except (
        *(ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError),
        *(SafetensorError, zipfile.BadZipFile, zlib.error),
    ) as error:
        cause = f"missing {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0][:100]
        raise InputError("core.damaged", name=name, cause=cause) from error


def _read_folder(folder: Path) -> dict[str, bytes]:
    paths = [folder / name for name in MODEL_FILES if (folder / name).is_file()]
    limits.check("model_bytes", sum(path.stat().st_size for path in paths))
    return {path.name: path.read_bytes() for path in paths}


def _read_zip(path: Path) -> dict[str, bytes]:
    if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        raise InputError("core.not_a_model", name=path.name)
    with zipfile.ZipFile(path) as archive:
        # People unzip a model and zip its folder again, so the files may be a level down.
        configs = [name for name in archive.namelist() if name.rpartition("/")[2] == CONFIG]
        if len(configs) != 1:
            raise InputError("core.not_a_model", name=path.name)
        prefix = configs[0].removesuffix(CONFIG)
        present = [name for name in MODEL_FILES if prefix + name in archive.namelist()]
        limits.check("model_bytes", sum(archive.getinfo(prefix + name).file_size for name in present))
        return {name: archive.read(prefix + name) for name in present}


def to_int8(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A byte per number and a scale per row: a quarter of the size, with cosines within about 0.002."""
    scales = np.abs(matrix).max(axis=1, keepdims=True).clip(1e-12).astype(np.float32) / 127
    return np.rint(matrix / scales).astype(np.int8), scales
