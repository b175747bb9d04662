"""A table model to and from the model folder, and its card."""

import hashlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost

from embeddings import cards, files, storage
from embeddings.files.dates import Dates
from embeddings.files.numbers import Numbers
from embeddings.files.parsers import Parser
from embeddings.tables.answers import one_row
from embeddings.tables.blend import Blend
from embeddings.tables.boosting import TreeInputs
from embeddings.tables.categories import Levels, as_label
from embeddings.tables.columns import Column
from embeddings.tables.estimators import EmbeddingClassifier, EmbeddingRegressor, EntityEmbedder, TableModel
from embeddings.tables.network import vectors_of
from embeddings.tables.statistics import Statistics
from embeddings.tables.target import Target

TASKS = {"classifier": EmbeddingClassifier, "regressor": EmbeddingRegressor, "embedder": EntityEmbedder}
# Groups whose scores belong on the card, since readers should see how a model treats them.
SENSITIVE = {"sex", "race", "gender", "sexo", "raza", "género", "genero", "etnia"}


def save(model: TableModel, path: str | Path) -> Path:
    blend = model.blend_
    arrays = {f"network/{name}": array for name, array in blend.weights.items()}
    labels = {}
    for position, column in enumerate(model.columns_):
        if column.levels:
            arrays[f"levels/{position}"], labels[f"levels/{position}"] = (
                column.levels.counts,
                column.levels.labels,
            )
        if column.projection is not None:
            arrays[f"projection/{position}"] = column.projection.astype(np.float16)
    if blend.inputs and blend.inputs.statistics:
        arrays |= {f"statistics/{name}": array for name, array in vars(blend.inputs.statistics).items()}
    booster = bytes(blend.booster.save_raw("ubj")) if blend.booster else None
    fitted = {
        "task": next(name for name, kind in TASKS.items() if isinstance(model, kind)),
        "target_name": model.target_name_,
        "target": asdict(blend.target),
        "classes": getattr(model, "classes_", None),
        "rows": model.rows_,
        "roles": model.roles_,
        "columns": [
            {name: getattr(column, name) for name in ("name", "role", "typical", "fill")}
            | {"parser": asdict(column.parser)}
            for column in model.columns_
        ],
        "network_share": blend.network_share,
        "tree_inputs": blend.inputs and blend.inputs.kind,
        "embedded_for_trees": sorted(blend.inputs.vectors) if blend.inputs else [],
        "booster_sha256": booster and hashlib.sha256(booster).hexdigest(),
        "history": blend.history,
        "study": model.study_,
        "about": asdict(model.about_),
    }
    params = {name: dict(value) if hasattr(value, "keys") else value for name, value in model.get_params().items()}
    # The device belongs to the machine, not to the model.
    del params["device"]
    return storage.save(storage.Stored(model.kind, params, fitted, arrays, labels, booster), card(model), path)


def from_stored(stored: storage.Stored) -> TableModel:
    fitted, arrays = stored.fitted, stored.arrays
    model = TASKS[fitted["task"]](**stored.params)
    model.columns_ = [_column(described, stored.format) for described in fitted["columns"]]
    for position, column in enumerate(model.columns_):
        if column.role == "category":
            column.levels = Levels(stored.labels[f"levels/{position}"], arrays[f"levels/{position}"])
            if stored.format == 1 and set(column.levels.labels) == {
                as_label(x) for x in files.parse_numbers(pd.Series(column.levels.labels), decimal=".")
            }:
                column.parser = Parser("number", whole=100)
        if f"projection/{position}" in arrays:
            column.projection = arrays[f"projection/{position}"].astype(np.float32)
    sizes = [len(column.levels.labels) for column in model.columns_ if column.levels]
    weights = {name.removeprefix("network/"): array for name, array in arrays.items() if name.startswith("network/")}
    storage.require(not weights or len(weights["vectors"]) == sum(sizes) + len(sizes), "rows of vectors")
    blend = model.blend_ = Blend(
        Target(**fitted["target"]), weights, network_share=fitted["network_share"], history=fitted["history"]
    )
    if blend.network_share < 1:
        # XGBoost trusts its input, so it never gets a damaged file.
        intact = stored.booster and hashlib.sha256(stored.booster).hexdigest() == fitted["booster_sha256"]
        storage.require(bool(intact), storage.BOOSTER)
        blend.booster = xgboost.Booster(model_file=bytearray(stored.booster or b""))
        statistics = None
        if fitted["tree_inputs"] == "statistics":
            statistics = Statistics(*(arrays[f"statistics/{field.name}"] for field in fields(Statistics)))
        vectors = {category: vectors_of(weights, category) for category in fitted["embedded_for_trees"]}
        blend.inputs = TreeInputs(fitted["tree_inputs"], sizes, statistics, vectors)
    if fitted["classes"] is not None:
        model.classes_ = np.array(fitted["classes"], object if isinstance(fitted["classes"][0], str) else None)
        storage.require(Target.of_classes(len(model.classes_)) == blend.target, "classes")
    model.target_name_, model.roles_, model.rows_ = fitted["target_name"], fitted["roles"], fitted["rows"]
    model.feature_names_in_, model.n_features_in_ = np.array(list(model.roles_), object), len(model.roles_)
    model.study_, model.about_ = fitted["study"], cards.About(**fitted["about"])
    model.notes_, model.device_ = [], "cpu"
    # One prediction shows whether the shapes fit together.
    model.predict_encoded(model.encode_rows(one_row(model, {})))
    return model


def _column(described: dict[str, Any], format: int) -> Column:
    name, role = described["name"], described["role"]
    if format == 1:  # it kept only the decimal mark or the date order, and read "5%" as 5
        parser = Parser(role, described["convention"], whole=100) if role in ("number", "date") else Parser()
    else:
        parser = Parser.from_dict(described["parser"])
    storage.require(parser.way in (None, *(Dates if parser.kind == "date" else Numbers).WAYS), "parser")
    storage.require(parser.kind == role or role in ("category", "text"), "parser")
    return Column(name, role, parser, described["typical"], described["fill"])


def card(model: TableModel) -> str:
    scores: dict[str, Any] = model.study_.get("scores", {})
    by_group = [
        cards.table([name, *list(groups[0])[1:]], [list(group.values()) for group in groups])
        for name, groups in model.study_.get("groups", {}).items()
        if groups and name.lower() in SENSITIVE
    ]
    call = "transform" if isinstance(model, EntityEmbedder) else "predict"
    columns = ", ".join(f"{column.name} ({column.role})" for column in model.columns_)
    return cards.render(
        kind=model.kind,
        title=f"Entity embeddings that predict {cards.plain(model.target_name_)}",
        trained_on=f"{model.rows_:,} rows, with these columns: {columns}.",
        settings={
            name: value
            for name, value in model.get_params().items()
            if value not in (None, (), []) and name not in ("roles", "device")
        },
        scores={f"held-out {name}": value for name, value in scores.items()},
        more_scores="\n\n".join(by_group),
        limits="It repeats the patterns of its rows, fair or not, and they are not causes. "
        "Scores hold only for similar rows.",
        usage="rows = pandas.DataFrame([dict.fromkeys(model.roles_)])  # one blank row; put yours here\n"
        f"print(model.{call}(rows))",
        imports="import pandas\n",
        about=model.about_,
    )
