"""More questions for the chosen word model: likeness, analogies, axes, what is behind a word, and the whole map."""

from dataclasses import dataclass, field

import gradio as gr

from embeddings import maps, markup, plots, words
from embeddings.errors import InputError
from embeddings.keeping.model import Model
from embeddings.language.folding import split_words
from embeddings.language.function_words import says_little
from embeddings.messages import Message, listed
from embeddings.ui import html
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import Derived, State
from embeddings.ui.visit import Visit
from embeddings.ui.words import neighbours
from embeddings.ui.words.neighbours import Word, chosen_model, common_words
from embeddings.words import WordModel

MOST_TYPED = 30


@dataclass
class Pair(State):
    first: str = "bodega"
    second: str = "minimarket"


@dataclass
class Analogy(State):
    start: str = "rey"
    minus: str = "hombre"
    plus: str = "mujer"


@dataclass
class Axis(State):
    left: str = "frío"
    right: str = "calor"
    placed: str = "nieve invierno lluvia sol fuego verano"


@dataclass
class Cloud(State):
    search: str = "arroz lunes bodega"
    method: str = "pca"
    is_typed: bool = False
    flat: Derived[maps.Map] = field(default_factory=Derived)

    def on_edit(self, name: str) -> None:
        self.is_typed = self.search != Cloud.search if name == "search" else self.is_typed

    def on_model(self, slot: str, model: Model) -> None:
        if isinstance(model, WordModel) and not self.is_typed:
            self.search = " ".join(common_words(model, 3))


def _model(visit: Visit, *typed: str) -> tuple[WordModel, str]:
    model, notes = words.model_for(typed, chosen_model(visit, visit[Word].model), language=visit.language)
    return model, html.notes(visit, notes)


def _typed(text: str) -> list[str]:
    typed = split_words(text)
    if len(typed) > MOST_TYPED:
        raise InputError("core.range", name=Message("words_tab.tab"), value=len(typed), least=1, most=MOST_TYPED)
    return typed


def likeness(visit: Visit, pair: Pair) -> Drawing:
    model, notes = _model(visit, pair.first, pair.second)
    a, b = model.look_up(pair.first).label, model.look_up(pair.second).label
    scores = {"words_tab.embedding": model.similarity(pair.first, pair.second), "words_tab.one_hot": float(a == b)}
    shared = model.shared_contexts(pair.first, pair.second, 8)
    evidence = markup.hint(visit.say("words_tab.evidence", a=a, b=b, shared=listed(shared))) if shared else None
    bars = markup.bars((visit.say(key), score, f"{score:.3f}") for key, score in scores.items())
    return {"result": markup.join(notes, bars, evidence)}


def analogy(visit: Visit, terms: Analogy) -> Drawing:
    model, notes = _model(visit, terms.start, terms.minus, terms.plus)
    matches = model.analogy([terms.start, terms.plus], [terms.minus], 5)
    return {
        "result": markup.join(notes, markup.bars((match.label, match.score, f"{match.score:.2f}") for match in matches))
    }


def axis(visit: Visit, line: Axis) -> Drawing:
    typed = _typed(line.placed) or [""]
    model, notes = _model(visit, line.left, line.right, *typed)
    placed = [(match.label, match.score, f"{match.score:+.2f}") for match in model.axis(line.left, line.right, typed)]
    bars = markup.bars(placed, signed=True, scale=max(abs(score) for _, score, _ in placed))
    return {"result": markup.join(notes, markup.heading(f"← {line.left} · {line.right} →"), bars)}


def behind(visit: Visit, state: Word) -> Drawing:
    model, notes = _model(visit, state.word)
    found, vectors = model.look_up(state.word), model.vectors_
    contexts = sorted(model.contexts(state.word), key=lambda context: -context.count)[:10]
    counts = [(context.label, context.count, markup.number(context.count)) for context in contexts]
    storage = {"words_tab.one_hot": len(vectors) ** 2, "words_tab.embedding": vectors.matrix.size}
    only_counted = model.tokens_ and not model.started_from_
    result = markup.join(
        notes,
        markup.heading(visit.say("words_tab.counts", word=found.label)) if counts else None,
        markup.bars(counts, scale=contexts[0].count if contexts else 1),
        markup.heading(visit.say("words_tab.vector" if only_counted else "words_tab.joined", dims=vectors.dims)),
        markup.tag("code", ", ".join(f"{value:.3f}" for value in found.vector), "v-vector"),
        markup.heading(visit.say("words_tab.storage", words=len(vectors))),
        markup.bars(
            ((visit.say(key), size, markup.number(size)) for key, size in storage.items()), scale=max(storage.values())
        ),
    )
    return {"result": result}


def whole_map(visit: Visit, cloud: Cloud) -> Drawing:
    typed = _typed(cloud.search)
    model = chosen_model(visit, visit[Word].model) or _model(visit, *typed)[0]
    searched = [found for word in typed if (found := model.find(word))]
    colours = {found.row: number for number, found in enumerate(searched) if found.row is not None}
    for number, found in enumerate(searched):
        for match in model.nearest(found.typed, 6):
            colours.setdefault(match.row, number)
    commonest = model.lexicon_.offered[: 2 * maps.MOST_POINTS["pca"]].tolist()
    commonest.sort(key=lambda row: says_little(model.vectors_.folded[row]))
    flat = cloud.flat.get(_project, model, cloud.method, [*colours, *commonest])
    notes = [note for found in searched if (note := found.note)]
    if unknown := [word for word in typed if not model.find(word)]:
        notes.append(Message("words_tab.not_on_map", words=listed(unknown)))
    labels = dict(enumerate(flat.labels[: len(colours) + 15]))
    return {
        "result": html.notes(visit, notes)
        + markup.hint(visit.say("words_tab.map_shows", shown=len(flat.rows), total=flat.total)),
        "map": plots.points(
            flat.points, flat.labels, labels=labels, colours=[colours.get(row, -1) for row in flat.rows]
        ),
    }


def _project(model: WordModel, method: str, first: list[int]) -> maps.Map:
    return maps.project(model.vectors_, method, first=first)


def _boxes(page: Page, intro: str, *names: str) -> None:
    page.text(intro)
    with gr.Row():
        for name in names:
            page.field(gr.Textbox, name, f"words_tab.{name}", min_width=100)
    page.result()


def try_it(page: Page) -> None:
    neighbours.build(page)
    with page.more("words_tab.compare", "pair"), page.panel("pair", Pair, likeness):
        _boxes(page, "words_tab.compare_intro", "first", "second")
    with page.more("words_tab.analogies", "analogy"):
        with page.panel("analogy", Analogy, analogy):
            _boxes(page, "words_tab.analogy_intro", "start", "minus", "plus")
        with page.panel("axis", Axis, axis):
            _boxes(page, "words_tab.axis_intro", "left", "right", "placed")
    with page.more("words_tab.behind", "behind"), page.panel("behind", Word, behind):
        page.result()
    with page.more("words_tab.map", "cloud"), page.panel("cloud", Cloud, whole_map):
        with gr.Row():
            page.field(gr.Textbox, "search", "words_tab.search", scale=2)
            page.field(gr.Radio, "method", "ui.method", choices=[("PCA", "pca"), ("t-SNE", "tsne")])
        page.result()
        page.plot()
