"""A word's neighbours, as a list, as vectors and on a map."""

from dataclasses import dataclass

import gradio as gr
import numpy as np

from embeddings import maps, markup, plots, words
from embeddings.keeping.model import Model
from embeddings.language.function_words import says_little
from embeddings.messages import listed
from embeddings.ui import html
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import State
from embeddings.ui.visit import MINE, OWNERS, WORDS, Visit
from embeddings.vectors import unit
from embeddings.words import WordModel

DEFAULT = "default"
MODELS = {name: f"words_tab.{name}" for name in (DEFAULT, "general", "english", "comments", "classic")} | {
    MINE: "ui.mine"
}
NEIGHBOURS, ON_MAP, EXPLAINED = 8, 24, 2


@dataclass
class Word(State):
    word: str = "bodega"
    model: str = DEFAULT

    def on_model(self, slot: str, model: Model) -> None:
        if isinstance(model, WordModel):
            self.model = MINE
            if self.word == Word.word or self.word not in model.offered():
                self.word = common_words(model, 1)[0]


def chosen_model(visit: Visit, choice: str) -> WordModel | None:
    """None leaves the choice to the words asked about: `general` or `english`."""
    owners = OWNERS.get(WORDS.name)
    return visit.model(WORDS, choice) if choice != DEFAULT else owners if isinstance(owners, WordModel) else None


def common_words(model: WordModel, count: int) -> list[str]:
    """The model's commonest own words, informative ones first."""
    rows, folded = model.lexicon_.offered[: count + 300].tolist(), model.vectors_.folded
    rows.sort(key=lambda row: says_little(folded[row]) or len(folded[row]) < 4)
    return [model.vectors_.labels[row] for row in rows[:count]]


def near_and_far(model: WordModel, word: str) -> list[tuple[str, np.ndarray]]:
    """The word's vector, its nearest neighbour's, and that of a common word with nothing to do with it."""
    found, vectors = model.look_up(word), model.vectors_
    near = [(match.label, vectors.matrix[match.row]) for match in model.nearest(word, 1)]
    common = common_words(model, 100)
    far = common[int((unit(np.array([vectors[each] for each in common])) @ found.vector).argmin())]
    return [(found.label, found.vector), *near, (far, vectors[far])]


def draw(visit: Visit, word: str, choice: str, panel: str) -> Drawing:
    answer = words.neighbours(word, ON_MAP, chosen_model(visit, choice), language=visit.language)
    model, found, matches = answer.model, answer.found, answer.matches[:NEIGHBOURS]
    shared = [(match.label, model.shared_contexts(word, match.label)) for match in matches]
    shared.sort(key=lambda each: -min(len(each[1]), 3))  # one shared word may be luck
    evidence = [visit.say("words_tab.evidence", a=found.label, b=b, shared=listed(each)) for b, each in shared if each]
    readings = (
        [html.sets(found.alternative, {f"{panel}-word": found.alternative}, "v-chip")] if found.alternative else []
    )
    if answer.also_in:
        label = visit.say(f"words_tab.read_in_{answer.also_in}", word=found.label)
        readings.append(html.sets(label, {f"{panel}-model": answer.also_in}, "v-chip"))
    around = model.neighbourhood(word, ON_MAP)
    colours = [1] + [0] * len(matches) + [-1] * (len(answer.matches) - NEIGHBOURS)
    return {
        "result": markup.join(
            html.notes(visit, answer.notes),
            markup.heading(visit.say("words_tab.neighbours_of", word=found.label)),
            markup.bars((html.sets(m.label, {f"{panel}-word": m.label}), m.score, f"{m.score:.2f}") for m in matches),
            markup.hint(visit.say("words_tab.meaning")),
            markup.tag("p", visit.say(answer.counterpart_note), "v-counterpart") if answer.counterpart_note else None,
            markup.tag("p", markup.join(*readings)) if readings else None,
            html.strips(visit, near_and_far(model, word), explained=True),
        ),
        "why": markup.join(*map(markup.hint, evidence[:EXPLAINED]), markup.hint(visit.say(_how_made(model, choice)))),
        "map": plots.points(
            maps.project(around).points, around.labels, labels=dict(enumerate(around.labels)), colours=colours
        ),
    }


def _how_made(model: WordModel, choice: str) -> str:
    if model.language_:
        return "words_tab.made_from_sources"
    if choice in ("comments", "classic"):
        return f"words_tab.made_from_{choice}"
    if model.started_from_:
        return "words_tab.made_by_adapting"
    return "words_tab.made_by_counting" if model.tokens_ else "words_tab.made_elsewhere"


def outputs(page: Page) -> None:
    with gr.Row():
        with gr.Column():
            page.result()
        with gr.Column():
            page.plot()
            page.result("why")


def build(page: Page) -> None:
    with page.panel("words", Word, lambda visit, state: draw(visit, state.word, state.model, "words")):
        page.text("words_tab.intro", "v-lead")
        with gr.Row(equal_height=True):
            page.field(gr.Textbox, "word", "words_tab.word", scale=3)
            page.field(gr.Dropdown, "model", "ui.model", choices=MODELS, min_width=260, scale=3)
            page.ask([page.button("words_tab.go", primary=True, scale=1).click])
        page.examples({word: {"word": word} for word in ("arroz", "lunes", "celular", "dog", "pan", "vodega")})
        outputs(page)
