"""The Words tab's last part: train on other text, import vectors, export them."""

from typing import Any

import gradio as gr

from embeddings import files
from embeddings.paths import EXAMPLES
from embeddings.ui import html, uploads
from embeddings.ui.page import Page, required
from embeddings.ui.visit import MINE, Job, Visit
from embeddings.words import WordModel, train_on_files
from embeddings.words.model import large_model


def look_at(visit: Visit, job: Job, paths: list[str] | None, *options: str) -> tuple[str, Any]:
    table = next(filter(files.is_table, paths or []), None)
    if not table:
        return "", gr.update(choices=[], value=[], visible=False)
    opened = files.open_texts(table, column=None, guess=True, **uploads.as_reading(options))
    return uploads.preview(visit, opened), gr.update(
        choices=list(opened.cells.columns), value=[opened.column], visible=True
    )


def train(
    visit: Visit,
    job: Job,
    text: str | None,
    paths: list[str] | None,
    columns: list[str] | None,
    window: int,
    dims: int,
    from_scratch: bool,
    *options: str,
) -> tuple[str, str]:
    settings: dict[str, Any] = {"window": int(window) or None, "dims": int(dims) or None}
    # The example comments are the lesson on counting.
    settings["start_from"] = None if from_scratch or not (paths or (text and text.strip())) else "auto"
    if paths:
        model = train_on_files(paths, columns or (), reading=uploads.as_reading(options), report=job.report, **settings)
    elif text and text.strip():
        model = WordModel(**settings).fit(text, report=job.report)
    else:
        model = WordModel(**settings).fit(
            files.read_texts(EXAMPLES / "comentarios.csv", "comentario"), report=job.report
        )
    return _adopted(visit, job, model)


def import_vectors(visit: Visit, job: Job, path: str | None) -> tuple[str, str]:
    return _adopted(visit, job, WordModel.from_file(required(path)))


def _adopted(visit: Visit, job: Job, model: WordModel) -> tuple[str, str]:
    visit.adopt(model)
    size = visit.say("wordsui.trained", words=len(model.vectors_), dims=model.vectors_.dims)
    return html.join(html.heading(size), html.notes(visit, [*job.done(model.device_), *model.notes_])), MINE


def export(visit: Visit, job: Job, choice: str, format: str) -> tuple[str, Any]:
    return uploads.export(visit, (visit.words(choice) or large_model(visit.language)).vectors_, format)


def build(page: Page, choice: gr.Dropdown) -> list[Any]:
    """Returns the events that change the model."""
    with page.more("wordsui.train", "words-train"):
        page.text("wordsui.train_intro", "v-hint")
        with gr.Row():
            text = page.field(gr.Textbox, "wordsui.paste", lines=5, max_lines=8, elem_id="words-paste")
            paths = page.field(gr.File, "wordsui.files", file_count="multiple", height=160, elem_id="words-files")
        options = uploads.reading_options(page, "words-reading")
        seen = page.result("words-read")
        columns = page.add(
            gr.Dropdown,
            {"label": "wordsui.columns", "info": "wordsui.columns_info"},
            choices=[],
            multiselect=True,
            visible=False,
        )
        with gr.Row():
            window = page.add(
                gr.Slider,
                {"label": "wordsui.window", "info": "wordsui.window_info"},
                minimum=0,
                maximum=10,
                step=1,
                value=0,
                elem_id="words-window",
            )
            dims = page.add(
                gr.Slider,
                {"label": "wordsui.dims", "info": "wordsui.dims_info"},
                minimum=0,
                maximum=300,
                step=1,
                value=0,
                elem_id="words-dims",
            )
        from_scratch = page.add(
            gr.Checkbox,
            {"label": "wordsui.from_scratch", "info": "wordsui.from_scratch_info"},
            elem_id="words-from-scratch",
        )
        (start,) = page.start_and_cancel("ui.train")
        result = page.result("words-trained")
    with page.more("wordsui.exchange", "words-exchange"):
        imported = page.field(gr.File, "wordsui.import", height=130, elem_id="words-import")
        format, export_button, exported = uploads.export_controls(page, "words")
        exchanged = page.result("words-exchanged")
    page.on_long([paths.change, *uploads.changes(options)], look_at, [paths, *options], [seen, columns], queue="slow")
    page.on_long([export_button.click], export, [choice, format], [exchanged, exported], queue="slow")
    trained = page.on_long(
        [start.click], train, [text, paths, columns, window, dims, from_scratch, *options], [result, choice]
    )
    return trained + page.on_long([imported.upload], import_vectors, [imported], [exchanged, choice])
