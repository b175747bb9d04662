"""The visitor's own word model: train it on text or files, or import its vectors; ask it; export it."""

from dataclasses import dataclass, field
from typing import Any

import gradio as gr

from embeddings import files
from embeddings.errors import InputError
from embeddings.keeping.model import Model
from embeddings.messages import Message
from embeddings.paths import EXAMPLES
from embeddings.ui import saving, uploads
from embeddings.ui.jobs import Job
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State, Upload
from embeddings.ui.visit import MINE, WORDS, Visit
from embeddings.ui.words import neighbours
from embeddings.vectors import Vectors
from embeddings.words import WordModel, train_on_files
from embeddings.words.model import large_model


@dataclass
class Corpus(uploads.WithFile):
    text: str = ""
    columns: list[str] = field(default_factory=list)
    window: int = 0
    dims: int = 0
    from_scratch: bool = False
    table: "Derived[files.TextReading | None]" = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        super().on_edit(name)
        self.columns = [] if name == "upload" else self.columns


@dataclass
class OwnWord(State):
    word: str = ""

    def on_model(self, slot: str, model: Model) -> None:
        if isinstance(model, WordModel):
            self.word = neighbours.common_words(model, 1)[0]


@dataclass
class Exchange(State):
    format: str = "csv"


def _first_table(upload: Upload, options: dict[str, Any]) -> "files.TextReading | None":
    table = next((path for path in upload.paths if files.is_table(path, options.get("encoding"))), None)
    return files.open_texts(table, guess=True, **options) if table else None


def draw_reading(visit: Visit, corpus: Corpus) -> Drawing:
    opened = corpus.table.get(_first_table, corpus.required(), corpus.options)
    if opened is None:
        return {"columns": {"visible": False}}
    corpus.columns = [name for name in corpus.columns if name in opened.cells] or [opened.column]
    return {
        "result": uploads.preview(visit, opened, opened.notes),
        "columns": {"choices": list(opened.cells), "visible": True},
    }


def train(visit: Visit, corpus: Corpus, job: Job) -> None:
    settings: dict[str, Any] = {"window": int(corpus.window) or None, "dims": int(corpus.dims) or None}
    settings["start_from"] = None if corpus.from_scratch else "auto"
    if not (corpus.upload or corpus.text.strip()):
        raise InputError("words_tab.nothing_to_train")
    upload, columns, options, text = corpus.upload and corpus.required(), corpus.columns, corpus.options, corpus.text
    with job.turn():
        if upload:
            model = train_on_files(upload.paths, columns, reading=options, report=job.report, **settings)
        else:
            # In a list, or a text that names a file would be read from the server.
            model = WordModel(**settings).fit([text], report=job.report)
    _adopt(visit, job, model)


def example(visit: Visit, corpus: Corpus, job: Job) -> None:
    corpus.replace_file([EXAMPLES / "comentarios.csv"])
    if WORDS.name not in visit.models:
        train(visit, corpus, job)


def import_vectors(visit: Visit, _: Exchange, job: Job) -> None:
    with job.turn():
        model = WordModel.from_file(job.files[0])
    _adopt(visit, job, model)


def _adopt(visit: Visit, job: Job, model: WordModel) -> None:
    size = Message("words_tab.trained", words=len(model.vectors_), dims=model.vectors_.dims)
    notes = [note for note in model.notes_ if not note.key.startswith("files.")]  # those are beside the file
    visit.adopt(model, [size, *job.done(model.device_), *notes])


def _exported(visit: Visit) -> Vectors:
    return (neighbours.chosen_model(visit, visit[neighbours.Word].model) or large_model(visit.language)).vectors_


def _warn(visit: Visit, _: State) -> Drawing:
    return {"result": saving.warning(visit, WORDS.name)}


def my_data(page: Page) -> None:
    page.text("words_tab.train_intro", "v-lead")
    with gr.Row():
        with gr.Column():
            uploads.file_panel(page, "corpus", Corpus, "words_tab.files", example, file_count="multiple")
        with gr.Column(), page.panel("paste", Corpus):
            page.field(gr.Textbox, "text", "words_tab.paste", lines=4, max_lines=8)
    with page.panel("corpus-read", Corpus, draw_reading, when=lambda visit: visit[Corpus].upload):
        page.result()
        page.field(
            gr.Dropdown,
            "columns",
            "words_tab.columns",
            info="words_tab.columns_info",
            choices=[],
            multiselect=True,
            visible=False,
        )
        uploads.reading_options(page, "corpus-read")
    with page.panel("words-train", Corpus, _warn):
        with page.more("ui.settings", "words-train"):
            with gr.Row():
                for name, most in (("window", 10), ("dims", 300)):
                    page.field(
                        gr.Slider,
                        name,
                        f"words_tab.{name}",
                        info=f"words_tab.{name}_info",
                        minimum=0,
                        maximum=most,
                        step=1,
                    )
            page.field(gr.Checkbox, "from_scratch", "words_tab.from_scratch", info="words_tab.from_scratch_info")
        page.result()
        page.change([page.button("ui.train", primary=True).click], train)
        page.result("status")
    saving.model_panel(page, WORDS.name)
    with page.panel(
        "own-words",
        OwnWord,
        lambda visit, state: neighbours.draw(visit, state.word, MINE, "own-words"),
        when=lambda visit: WORDS.name in visit.models,
    ):
        page.field(gr.Textbox, "word", "words_tab.own_word", submit_btn=True)
        neighbours.outputs(page)
    with page.more("words_tab.exchange", "exchange"), page.panel("exchange", Exchange, _warn):
        page.result()
        uploads.box(page, "words_tab.import", import_vectors)
        page.text("words_tab.export_intro")
        saving.export_controls(page, _exported)
