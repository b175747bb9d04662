"""embeddings tables ..."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from embeddings import files, presets
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, MaybeOutput, Model, Output, Preset

if TYPE_CHECKING:
    from embeddings.files import Reading
    from embeddings.tables import TableModel

app = console.group("Tables: entity embeddings and XGBoost.")
Target = Annotated[str, typer.Option(help="The column to predict.")]
Names = Annotated[list[str] | None, typer.Option(help="A column that has this role; may be repeated.")]
Date = Annotated[str | None, typer.Option(help="Judge on the latest rows by this column, not on random ones.")]


def _open(file: Path, reading: dict[str, Any]) -> "Reading":
    opened = files.open_table(file, **reading)
    console.note(*opened.notes)
    return opened


def _model(name: str | None) -> "TableModel":
    from embeddings.tables import TableModel

    return TableModel.load(name) if name else TableModel.bundled()


def _roles(**named: list[str] | None) -> dict[str, str]:
    return {name: role for role, names in named.items() for name in names or ()}


@app.command()
@console.reads_table
def inspect(file: Path, reading: dict[str, Any], as_json: AsJson = False) -> None:
    """How a table is read, and the role of each column."""
    from embeddings.tables import infer_roles

    table = _open(file, reading).table
    columns = [
        {"name": found.name, "role": found.role, "reason": console.say(found.reason)} for found in infer_roles(table)
    ]
    lines = ("{role:9} {name}  ({reason})".format(**column) for column in columns)
    console.answer(as_json, {"rows": len(table), "columns": columns}, [f"{len(table)} × {len(columns)}", *lines])


@app.command()
@console.reads_table
def train(
    file: Path,
    target: Target,
    output: Output,
    reading: dict[str, Any],
    categorical: Names = None,
    number: Names = None,
    text: Names = None,
    drop: Names = None,
    date: Date = None,
    preset: Preset = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31 - 1)] = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure a model on held-out rows, then train it on all. Name the target in --number or --categorical
    to force regression or classification."""
    from embeddings.tables import summary, train_table

    roles = _roles(category=categorical, number=number, text=text, ignored=drop)
    params = (
        console.preset_of(presets.TABLES, preset)
        | {"device": device}
        | ({} if seed is None else {"random_state": seed})
    )
    console.train_and_save(
        lambda: train_table(_open(file, reading), target, roles=roles, date=date, report=console.progress(), **params),
        output,
        as_json,
        kind="tables",
        inputs=[file],
        notes=summary,
    )


@app.command()
@console.reads_table
def predict(
    file: Path,
    reading: dict[str, Any],
    model: Model = None,
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """The file's own columns with predictions beside them. Prints CSV unless -o or --json."""
    from embeddings.tables import open_for, predict_rows, with_predictions

    console.check_output(output, file, model)
    chosen = _model(model)
    opened = open_for(chosen, file, **reading)
    console.note(*opened.notes)
    predictions = predict_rows(chosen, opened)
    if as_json:
        console.answer(True, [row.as_dict(console.language()) for row in predictions], ())
    if output or not as_json:
        console.write_rows(with_predictions(opened.cells, predictions, console.language()), opened, output)


@app.command()
@console.reads_table
def compare(
    file: Path,
    target: Target,
    reading: dict[str, Any],
    categorical: Names = None,
    number: Names = None,
    text: Names = None,
    drop: Names = None,
    date: Date = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Do embeddings help this table? Six models on the same folds."""
    from embeddings.tables import compare_models

    roles = _roles(category=categorical, number=number, text=text, ignored=drop)
    result = compare_models(
        _open(file, reading), target, roles=roles, date=date, device=device, report=console.progress()
    )
    console.note(*result.notes)
    verdict = [*map(console.say, result.verdict)]
    document = {
        "models": result.scores.to_dict("records"),
        "verdict": verdict,
        "notes": [*map(console.say, result.notes)],
    }
    console.answer(as_json, document, [result.scores.round(4).to_string(index=False), *verdict])


@app.command()
def nearest(column: str, value: str, k: Count = 10, model: Model = None, as_json: AsJson = False) -> None:
    """The categories that the model treats most like this one."""
    console.answer_matches(as_json, _model(model).vectors_of(column).nearest(value, k))


@app.command()
def clusters(
    column: str,
    groups: Annotated[int | None, typer.Option(min=1)] = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """A column's categories, in clusters."""
    from embeddings import maps

    found = maps.clustered(_model(model).vectors_of(column), groups)
    console.answer(as_json, {"clusters": found}, (", ".join(labels) for labels in found))
