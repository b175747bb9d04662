"""What the commands share: options, and results to standard output with all else to standard error."""

import inspect
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from embeddings import files
from embeddings.device import Progress, Report
from embeddings.errors import InputError
from embeddings.keeping import model as kept
from embeddings.keeping import storage
from embeddings.messages import Message, listed
from embeddings.vectors import Match

if TYPE_CHECKING:
    from pandas import DataFrame

    from embeddings.files.layout import Cut

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Model = Annotated[str | None, typer.Option("--model", help="A model folder, a model zip or a bundled name.")]
Output = Annotated[Path, typer.Option("-o", "--output", help="Where to write.")]
MaybeOutput = Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")]
Count = Annotated[int, typer.Option("-k", min=1, help="How many to list.")]
Device = Annotated[str, typer.Option(help="auto, cpu or cuda.")]
Preset = Annotated[str | None, typer.Option(help="'classic' for the classic recipe.")]

READING_OPTIONS = {
    "sheet": (str, "A workbook's sheet, by name or number."),
    "separator": (str, "The separator: one character, tab, space or none."),
    "header_row": (int, "The header's row, from 1; 0 for none."),
    "decimal": (str, "The decimal mark: . or ,"),
    "date_order": (str, "dmy or mdy."),
    "encoding": (str, "A text file's encoding, such as utf-8, cp1252 or cp850."),
}


def group(help: str) -> typer.Typer:
    # Plain help: Rich takes longer to import than a word look-up takes to answer.
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def reads_table(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that settle how a table is read; it gets them as one dict, `reading`."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        reading = {name: given.pop(name) for name in READING_OPTIONS}
        command(**given, reading=reading)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "reading"]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=typer.Option(None, help=help),
            annotation=kind | None,
        )
        for name, (kind, help) in READING_OPTIONS.items()
    ]
    with_options.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return with_options


def language() -> str:
    return "es" if os.environ.get("EMBEDDINGS_LANGUAGE") == "es" else "en"


def say(message: Message) -> str:
    return message.say(language())


def note(*messages: Message) -> None:
    for message in messages:
        print(say(message), file=sys.stderr)


def answer(as_json: bool, document: Any, lines: Iterable[str]) -> None:
    print(json.dumps(document, ensure_ascii=False, allow_nan=False) if as_json else "\n".join(lines))


def answer_matches(as_json: bool, matches: Sequence[Match], **more: Any) -> None:
    lines = (f"{match.score:6.3f}  {' '.join(match.label.split())}" for match in matches)
    answer(as_json, {"matches": [vars(match) for match in matches], **more}, lines)


def progress() -> Report:
    """Prints a line about once a second, and nothing for a job shorter than that."""
    last, printed = time.monotonic(), ""

    def report(step: Progress) -> None:
        nonlocal last, printed
        is_due = time.monotonic() - last > 1 or step.doing.key == "core.downloading"
        if is_due and (line := f"{step.fraction:4.0%} {say(step.doing)}") != printed:
            last, printed = time.monotonic(), line
            print(line, file=sys.stderr)

    return report


def preset_of(presets: Mapping[str, Mapping[str, Any]], name: str | None) -> dict[str, Any]:
    if name and name not in presets:
        raise InputError("core.choice", name="--preset", value=name, choices=listed(list(presets)))
    return dict(presets[name]) if name else {}


def train_and_save[Trained: kept.Model](
    train: Callable[[], Trained],
    output: Path,
    as_json: bool,
    *,
    kind: str,
    inputs: Sequence[Path | str | None],
    notes: Callable[[Trained], Sequence[Message]] = lambda model: model.notes_,
    more: Callable[[Trained], dict[str, Any]] = lambda model: {},
) -> Trained:
    _keep_inputs(output, inputs)
    storage.check_replaceable(output, kind)
    started = time.perf_counter()
    model = train()
    model.save(output)
    seconds = time.perf_counter() - started
    note(
        *notes(model),
        Message("core.trained", seconds=seconds, device=model.device_),
        Message("core.saved", path=output),
    )
    if as_json:
        document = {
            "path": str(output),
            "device": model.device_,
            "seconds": seconds,
            "notes": [*map(say, notes(model))],
        }
        answer(True, document | more(model), ())
    return model


def check_output(output: Path | None, *inputs: Path | str | None) -> None:
    """For a result that is no model. Call it before the work."""
    if output and output.exists():
        _keep_inputs(output, inputs)
        if storage.is_model(output) or (output.name in storage.MODEL_FILES and storage.is_model(output.parent)):
            raise InputError("core.model_there", name=output.name)


def _keep_inputs(output: Path, inputs: Sequence[Path | str | None]) -> None:
    if output.exists() and any(path and Path(path).exists() and output.samefile(path) for path in inputs):
        raise InputError("core.would_overwrite", name=output.name)


def write_rows(table: "DataFrame", like: "Cut | None", output: Path | None) -> None:
    note(*files.write_table(table, output or sys.stdout, like=like))
    if output:
        note(Message("core.saved", path=output))
