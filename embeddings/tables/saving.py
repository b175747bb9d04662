"""A table model's columns and its blend, to and from a model folder's plain data."""

import hashlib
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np
import pandas as pd
import xgboost

from embeddings.files.dates import Dates
from embeddings.files.numbers import Numbers
from embeddings.files.parsers import Parser
from embeddings.keeping import storage
from embeddings.keeping.storage import Stored
from embeddings.tables.blend import Blend
from embeddings.tables.boosting import TreeInputs
from embeddings.tables.categories import Levels, as_label
from embeddings.tables.columns import Column
from embeddings.tables.forecasting import Forecast
from embeddings.tables.memory import Memory
from embeddings.tables.network import Network
from embeddings.tables.statistics import Statistics
from embeddings.tables.target import Target


def store(params: dict[str, Any], fitted: dict[str, Any], columns: list[Column], blend: Blend) -> Stored:
    arrays = {f"network/{name}": array for name, array in (blend.network.arrays() if blend.network else {}).items()}
    labels = {}
    for position, column in enumerate(columns):
        if column.levels:
            arrays[f"levels/{position}"], labels[f"levels/{position}"] = column.levels.counts, column.levels.labels
        if column.projection is not None:
            arrays[f"projection/{position}"] = column.projection.astype(np.float16)
    if blend.inputs and blend.inputs.statistics:
        arrays |= {f"statistics/{name}": array for name, array in vars(blend.inputs.statistics).items()}
    for name, part in (("memory", blend.memory), ("forecast", blend.forecast)):
        arrays |= {f"{name}/{key}": array for key, array in (vars(part) if part else {}).items()}
    booster = bytes(blend.booster.save_raw("ubj")) if blend.booster else None
    described = [
        {
            "name": each.name,
            "role": each.role,
            "typical": each.typical,
            "fill": each.fill,
            "parser": asdict(each.parser),
            "unseen_seasons": each.unseen_seasons,
            "repeats_yearly": each.repeats_yearly,
        }
        for each in columns
    ]
    fitted = fitted | {
        "target": asdict(blend.target),
        "columns": described,
        "network_share": blend.network_share,
        "tree_inputs": blend.inputs and blend.inputs.kind,
        "embedded_for_trees": sorted(blend.inputs.vectors) if blend.inputs else [],
        "booster_sha256": booster and hashlib.sha256(booster).hexdigest(),
        "history": blend.history,
    }
    return Stored("tables", params, fitted, arrays, labels, booster)


def read_columns(stored: Stored) -> list[Column]:
    columns = []
    for position, described in enumerate(stored.fitted["columns"]):
        column = Column(described["name"], described["role"], Parser(), described["typical"], described["fill"])
        column.unseen_seasons = described.get("unseen_seasons", [])
        column.repeats_yearly = bool(described.get("repeats_yearly"))
        if column.role == "category":
            column.levels = Levels(stored.labels[f"levels/{position}"], stored.arrays[f"levels/{position}"])
        if f"projection/{position}" in stored.arrays:
            column.projection = stored.arrays[f"projection/{position}"].astype(np.float32)
        is_old = stored.format == 1
        parser = _of_format_1(column, described["convention"]) if is_old else Parser.from_dict(described["parser"])
        storage.require(parser.way in (None, *(Dates if parser.kind == "date" else Numbers).WAYS), "parser")
        storage.require(parser.kind == column.role or column.role in ("category", "text"), "parser")
        columns.append(replace(column, parser=parser))
    return columns


def _of_format_1(column: Column, convention: str | None) -> Parser:
    """It kept only the decimal mark or the date order, and read "5%" as 5."""
    if column.role in ("number", "date"):
        return Parser(column.role, convention, whole=100)
    labels = column.levels.labels if column.levels else []
    were_numbers = labels and labels == [*map(as_label, pd.to_numeric(pd.Series(labels), errors="coerce"))]
    return Parser("number", whole=100) if were_numbers else Parser()


def read_blend(stored: Stored, columns: list[Column]) -> Blend:
    fitted, sizes = stored.fitted, [len(column.levels.labels) for column in columns if column.levels]
    arrays = _under("network/", stored.arrays)
    network = Network.from_arrays(arrays) if arrays else None
    storage.require(not network or len(network.vectors) == sum(sizes) + len(sizes), "rows of vectors")
    blend = Blend(Target(**fitted["target"]), network, network_share=fitted["network_share"], history=fitted["history"])
    storage.require(bool(network) or not (blend.network_share or fitted["embedded_for_trees"]), "network")
    if arrays := _under("memory/", stored.arrays):
        blend.memory = Memory(**arrays)
    if arrays := _under("forecast/", stored.arrays):
        blend.forecast = Forecast(**arrays)
    if blend.network_share < 1:
        # XGBoost trusts its input, so it never gets a damaged file.
        intact = stored.booster and hashlib.sha256(stored.booster).hexdigest() == fitted["booster_sha256"]
        storage.require(bool(intact), storage.BOOSTER)
        blend.booster = xgboost.Booster(model_file=bytearray(stored.booster or b""))
        statistics = None
        if fitted["tree_inputs"] == "statistics":
            statistics = Statistics(*(stored.arrays[f"statistics/{field.name}"] for field in fields(Statistics)))
        blend.inputs = TreeInputs(fitted["tree_inputs"], sizes, statistics, blend.vectors(fitted["embedded_for_trees"]))
    return blend


def with_companions(stored: Stored, companions: dict[str, Stored]) -> Stored:
    """Other models inside this one's files, each under its name."""
    arrays, labels = dict(stored.arrays), dict(stored.labels)
    for name, other in companions.items():
        own = other.arrays | {"booster": np.frombuffer(other.booster or b"", np.uint8)}
        arrays |= {f"companions/{name}/{key}": array for key, array in own.items()}
        labels |= {f"companions/{name}/{key}": found for key, found in other.labels.items()}
    configs = {name: {"params": other.params, "fitted": other.fitted} for name, other in companions.items()}
    return replace(stored, fitted=stored.fitted | {"companions": configs}, arrays=arrays, labels=labels)


def read_companions(stored: Stored) -> dict[str, Stored]:
    found = {}
    for name, config in stored.fitted.get("companions", {}).items():
        arrays, labels = _under(f"companions/{name}/", stored.arrays), _under(f"companions/{name}/", stored.labels)
        found[name] = replace(stored, **config, arrays=arrays, labels=labels, booster=arrays.pop("booster").tobytes())
    return found


def _under(prefix: str, entries: dict[str, Any]) -> dict[str, Any]:
    return {name.removeprefix(prefix): value for name, value in entries.items() if name.startswith(prefix)}
