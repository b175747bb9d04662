"""The `embeddings` command, and the commands that serve every kind of model."""

import os
import runpy
import socket
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from embeddings import files, loading
from embeddings.cli import console, photos, tables, texts, words
from embeddings.cli.console import AsJson, Output
from embeddings.device import share_cores
from embeddings.errors import InputError
from embeddings.files.targets import written_aside
from embeddings.messages import Message
from embeddings.paths import ROOT
from embeddings.vectors import Vectors
from embeddings.words import WordModel

app = console.group("Vecinas: embeddings for words, complaints, product photos and tables.")
for name, domain in {"words": words, "texts": texts, "photos": photos, "tables": tables}.items():
    app.add_typer(domain.app, name=name)

Source = Annotated[
    str,
    typer.Argument(help="A model folder, a model zip or a bundled name; photos/classic names the kind too."),
]
ColumnOption = Annotated[str | None, typer.Option(help="For a table model, the categorical column.")]


@app.command("app")
def serve(port: Annotated[int | None, typer.Option(min=1, max=65535)] = None) -> None:
    """Start the web page."""
    if port:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                raise InputError("core.port_in_use", port=port)
        os.environ["GRADIO_SERVER_PORT"] = str(port)
    runpy.run_path(str(ROOT / "app.py"), run_name="__main__")


def _vectors(model: str, column: str | None, *, to_show: bool = False) -> Vectors:
    loaded = loading.load(model)
    return loaded.offered() if isinstance(loaded, WordModel) and to_show else loaded.vectors_of(column)


@app.command()
def export(
    model: Source,
    output: Output,
    format: Annotated[str, typer.Option(help="word2vec, projector or csv.")] = "csv",
    column: ColumnOption = None,
    as_json: AsJson = False,
) -> None:
    """Write a model's vectors for other tools. Without --column, a table's go together, as column=value."""
    console.check_output(output, model)
    vectors = _vectors(model, column)
    written = files.write_vectors(vectors.labels, vectors.matrix, output, format, vectors.counts)
    console.answer(as_json, {"files": [*map(str, written)]}, map(str, written))


@app.command("map")
def draw(
    model: Source,
    output: Output,
    column: ColumnOption = None,
    method: Annotated[str, typer.Option(help="tsne or pca.")] = "tsne",
) -> None:
    """Draw a labelled map of the commonest labels, as .png, .svg or .pdf."""
    from embeddings import plots

    if output.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("core.choice", name="-o", value=output.name, choices="*.png, *.svg, *.pdf")
    console.check_output(output, model)
    figure = plots.scatter(_vectors(model, column, to_show=True), method=method, title=column or "")
    with written_aside(output) as draft:
        figure.savefig(draft, format=output.suffix[1:].lower())
    console.note(Message("core.saved", path=output))


@app.command()
def push(
    model: Source,
    repo: str,
    public: Annotated[bool, typer.Option("--public", help="Let anyone read it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Upload a model to the Hub, privately, with your own login."""
    from embeddings import hub

    loaded = loading.load(model)
    console.note(Message("hub.will_upload", contents=loaded.contents()))
    # Saved afresh, so that the card is always the generated one.
    with tempfile.TemporaryDirectory() as scratch:
        revision = hub.push(loaded.save(Path(scratch) / "model"), repo, public=public)
    done = Message("hub.pushed_public" if public else "hub.pushed_private", repo=repo, revision=revision)
    console.answer(as_json, {"repo": hub.repo_id(repo), "revision": revision, "public": public}, [console.say(done)])


@app.command()
def pull(
    repo: str,
    output: Annotated[Path | None, typer.Option("-o", "--output")] = None,
    revision: str | None = None,
    as_json: AsJson = False,
) -> None:
    """Download a model from the Hub, and print its folder."""
    from embeddings import hub

    folder = hub.pull(repo, revision=revision, to=output)
    console.answer(as_json, {"path": str(folder)}, [str(folder)])


@app.command()
def deploy(
    space: str,
    hardware: Annotated[str | None, typer.Option(help="Such as zero-a10g, cpu-basic or t4-small.")] = None,
    private: Annotated[bool, typer.Option("--private")] = False,
    as_json: AsJson = False,
) -> None:
    """Create or update a Hugging Face Space that runs this app, and print its link."""
    from embeddings import hub

    link = hub.deploy(space, hardware=hardware, private=private)
    console.answer(as_json, {"url": link}, [link])


@app.command()
def check(space: Annotated[str, typer.Argument(help="owner/name, or an address.")], as_json: AsJson = False) -> None:
    """Ask a live Space for all four jobs and a short training, and say which device ran it."""
    from embeddings.cli import checking

    results = list(checking.check(space))
    lines = (
        f"{'ok' if each['ok'] else 'FAILED':6} {each['check']:10} {each['seconds']:5} s  {each['answer']}"
        for each in results
    )
    console.answer(as_json, {"checks": results, "device": results[-1].get("device")}, lines)
    if failed := [each["check"] for each in results if not each["ok"]]:
        console.note(Message("hub.check_failed", checks=", ".join(failed)))
        raise typer.Exit(1)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    share_cores()
    # Redirected output on Windows would otherwise fail on the first letter outside its code page.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(words.spread_options(sys.argv[1:]), prog_name="embeddings")
    except InputError as error:
        console.note(error.message)
        sys.exit(2)
    except OSError as error:
        console.note(Message("core.system", name=error.filename or "embeddings", cause=error.strerror or error))
        sys.exit(2)
