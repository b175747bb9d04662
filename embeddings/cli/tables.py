"""embeddings tables ..."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from embeddings import files, presets
from embeddings.cli import console
from embeddings.cli.console import AsJson, Count, Device, MaybeOutput, Model, Output, Preset
from embeddings.messages import Message

if TYPE_CHECKING:
    from embeddings.files import Reading
    from embeddings.tables import TableModel

app = console.group("Tables: entity embeddings and XGBoost.")
Target = Annotated[str, typer.Option(help="The column to predict.")]
Names = Annotated[list[str] | None, typer.Option(help="A column that has this role; may be repeated.")]
Date = Annotated[
    str | None, typer.Option(help="Judge on the latest rows by this column, not on random ones. '' for never.")
]
Group = Annotated[str | None, typer.Option(help="Judge on values of this column never seen, such as new customers.")]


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
    group: Group = None,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report here.")] = None,
    preset: Preset = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31 - 1)] = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure a model on held-out rows, then train it on all. Name the target in --number or --categorical
    to force regression or classification."""
    from embeddings.tables import summary, train_table
    from embeddings.tables.summaries import drivers

    roles = _roles(category=categorical, number=number, text=text, ignored=drop)
    params: dict[str, Any] = (
        console.preset_of(presets.TABLES, preset)
        | {"device": device}
        | ({} if seed is None else {"random_state": seed})
    )
    console.check_output(report, file)

    def trained() -> "TableModel":
        opened = _open(file, reading)
        return train_table(opened, target, roles=roles, date=date, group=group, report=console.progress(), **params)

    def measured(model: "TableModel") -> dict[str, Any]:
        shown = {name: model.study_[name] for name in ("scores", "known", "classes", "split") if name in model.study_}
        return shown | {"drivers": drivers(model)}

    model = console.train_and_save(trained, output, as_json, kind="tables", inputs=[file], notes=summary, more=measured)
    if report:
        _write_report(model, report)


def _write_report(model: "TableModel", output: Path) -> None:
    from embeddings.tables import write_report

    write_report(model, output, console.language())
    console.note(Message("core.saved", path=output))


@app.command("report")
def report_on(output: Output, model: Model = None) -> None:
    """One HTML file on a model: its scores, its drivers and its categories."""
    console.check_output(output, model)
    _write_report(_model(model), output)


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
    group: Group = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Do embeddings help this table? Six models on the same folds."""
    from embeddings.tables import compare_models

    roles = _roles(category=categorical, number=number, text=text, ignored=drop)
    result = compare_models(
        _open(file, reading), target, roles=roles, date=date, group=group, device=device, report=console.progress()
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
    categories = _model(model).categories(column)
    found = categories.neighbours(value, k)
    console.note(*categories.notes_on(value))
    lines = (f"{each.score:6.3f}  {each.label}  ({each.rows} rows, effect {each.effect:+.4g})" for each in found)
    console.answer(as_json, {"matches": [*map(vars, found)]}, lines)


@app.command()
def clusters(
    column: str,
    groups: Annotated[int | None, typer.Option(min=1)] = None,
    model: Model = None,
    output: MaybeOutput = None,
    as_json: AsJson = False,
) -> None:
    """A column's categories in clusters, with their rows and effects. Those with too few rows are set aside."""
    console.check_output(output, model)
    table = _model(model).clusters(column, groups)
    if output:
        console.write_rows(table, None, output)
    document = {
        "clusters": [members.tolist() for _, members in table.groupby("cluster")["category"]],
        "set_aside": table["category"][table["cluster"].isna()].tolist(),
        "categories": json.loads(table.to_json(orient="records")),
    }
    console.answer(as_json, document, [table.to_string(index=False, na_rep="", float_format="{:+.4g}".format)])
