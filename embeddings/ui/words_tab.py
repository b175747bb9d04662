"""The Words tab."""

from typing import Any

import gradio as gr

from embeddings import loading, maps, plots
from embeddings.errors import InputError
from embeddings.folding import split_words
from embeddings.messages import Message, listed
from embeddings.ui import html, links, order, words_training
from embeddings.ui.page import Page, follow
from embeddings.ui.visit import DEFAULT, MINE, Visit
from embeddings.words import WordModel, model_for

MODELS = {
    DEFAULT: "wordsui.comments",
    "general": "wordsui.general",
    "classic": "wordsui.classic",
    MINE: "ui.mine",
}
NEIGHBOURS, ON_MAP, MOST_TYPED = 8, 24, 30


def _model(visit: Visit, choice: str, *words: str) -> tuple[WordModel, str]:
    model, notes = model_for(words, visit.words(choice), loading.general_words)
    return model, html.notes(visit, notes)


def _typed(text: str | None) -> list[str]:
    words = split_words(text or "")
    if len(words) > MOST_TYPED:
        raise InputError("core.range", name=Message("wordsui.tab"), value=len(words), least=1, most=MOST_TYPED)
    return words


def neighbours(visit: Visit, word: str | None, choice: str) -> tuple[str, Any]:
    word = word or ""
    model, notes = _model(visit, choice, word)
    found, matches = model.look_up(word), model.nearest(word, ON_MAP)
    parts = [notes, html.heading(visit.say("wordsui.neighbours_of", word=found.label))]
    parts.append(html.bars((match.label, match.score, f"{match.score:.2f}") for match in matches[:NEIGHBOURS]))
    for match in matches[:2]:
        if shared := model.shared_contexts(word, match.label):
            parts.append(html.hint(visit.say("wordsui.evidence", a=found.label, b=match.label, shared=listed(shared))))
    around = model.neighbourhood(word, ON_MAP)
    colours = [1] + [0] * min(NEIGHBOURS, len(matches)) + [-1] * (len(matches) - NEIGHBOURS)
    return html.join(*parts), plots.points(
        maps.project(around).points, around.labels, labels=dict(enumerate(around.labels)), colours=colours
    )


def likeness(visit: Visit, a: str | None, b: str | None, choice: str) -> str:
    a, b = a or "", b or ""
    model, notes = _model(visit, choice, a, b)
    scores = {
        "wordsui.embedding": model.similarity(a, b),
        "wordsui.one_hot": float(model.look_up(a).label == model.look_up(b).label),
    }
    shared = model.shared_contexts(a, b, 8)
    evidence = (
        visit.say("wordsui.evidence", a=model.look_up(a).label, b=model.look_up(b).label, shared=listed(shared))
        if shared
        else ""
    )
    return html.join(
        notes,
        html.bars((visit.say(key), score, f"{score:.3f}") for key, score in scores.items()),
        html.hint(evidence),
    )


def analogy(visit: Visit, a: str | None, b: str | None, c: str | None, choice: str) -> str:
    words = [a or "", b or "", c or ""]
    model, notes = _model(visit, choice, *words)
    matches = model.analogy([words[0], words[2]], [words[1]], 5)
    return html.join(notes, html.bars((match.label, match.score, f"{match.score:.2f}") for match in matches))


def axis(visit: Visit, left: str | None, right: str | None, text: str | None, choice: str) -> str:
    ends, words = [left or "", right or ""], _typed(text) or [""]
    model, notes = _model(visit, choice, *ends, *words)
    placed = model.axis(ends[0], ends[1], words)
    bars = html.bars(
        ((match.label, match.score, f"{match.score:+.2f}") for match in placed),
        signed=True,
        scale=max(abs(match.score) for match in placed),
    )
    return html.join(notes, html.heading(f"← {ends[0]} · {ends[1]} →"), bars)


def behind(visit: Visit, word: str | None, choice: str) -> str:
    word = word or ""
    model, notes = _model(visit, choice, word)
    found, vectors = model.look_up(word), model.vectors_
    contexts = sorted(model.contexts(word), key=lambda context: -context.count)[:10]
    storage = {"wordsui.one_hot": len(vectors) ** 2, "wordsui.embedding": vectors.matrix.size}
    return html.join(
        notes,
        contexts and html.heading(visit.say("wordsui.counts", word=found.label)) or None,
        html.bars(
            ((context.label, context.count, html.number(context.count)) for context in contexts),
            scale=contexts[0].count if contexts else 1,
        ),
        html.heading(visit.say("wordsui.vector", dims=vectors.dims)),
        html.tag("code", ", ".join(f"{value:.3f}" for value in found.vector), "v-vector"),
        html.heading(visit.say("wordsui.storage", words=len(vectors))),
        html.bars(
            ((visit.say(key), size, html.number(size)) for key, size in storage.items()),
            scale=max(storage.values()),
        ),
    )


def whole_map(visit: Visit, job: Any, text: str | None, method: str, choice: str) -> tuple[str, Any]:
    model = visit.words(choice)
    searched = [model.look_up(word) for word in _typed(text)]
    colours = {found.row: number for number, found in enumerate(searched) if found.row is not None}
    for number, found in enumerate(searched):
        for match in model.nearest(found.typed, 6):
            colours.setdefault(match.row, number)
    flat = maps.project(model.vectors_, method, first=list(colours))
    figure = plots.points(
        flat.points,
        flat.labels,
        labels=dict(enumerate(flat.labels[: len(colours) + 15])),
        colours=[colours.get(row, -1) for row in flat.rows],
    )
    notes = [note for found in searched if (note := found.note)]
    return html.join(
        html.notes(visit, notes),
        html.hint(visit.say("wordsui.map_shows", shown=len(flat.rows), total=flat.total)),
    ), figure


def _words(page: Page, name: str, **values: str) -> list[gr.Textbox]:
    with gr.Row():
        return [
            page.field(gr.Textbox, f"wordsui.{key}", value=value, min_width=100, elem_id=f"{name}-{key}")
            for key, value in values.items()
        ]


def build(page: Page) -> None:
    page.text("wordsui.intro")
    with gr.Row(equal_height=True):
        word = page.field(gr.Textbox, "wordsui.word", value="bodega", scale=3, elem_id="word")
        choice = page.field(
            gr.Dropdown, "ui.model", choices=MODELS, value=DEFAULT, min_width=260, scale=3, elem_id="words-model"
        )
        go = page.button("wordsui.go", primary=True, scale=1)
    clicked = page.examples(
        {example: [example] for example in ("arroz", "lunes", "Azucar", "vodega", "perro", "computadora")},
        [word],
    )
    with gr.Row():
        with gr.Column():
            result = page.result("words-result")
        with gr.Column():
            plot = page.plot("words-map")
    page.text("wordsui.meaning", "v-hint")
    links.share_button(page, "words", word=word, model=choice)

    with page.more("wordsui.compare", "words-compare") as comparing:
        page.text("wordsui.compare_intro", "v-hint")
        pair = _words(page, "pair", first="bodega", second="minimarket")
        alike = page.result("words-likeness")
    with page.more("wordsui.analogies", "words-analogies") as calculating:
        page.text("wordsui.analogy_intro", "v-hint")
        terms = _words(page, "analogy", start="rey", minus="hombre", plus="mujer")
        answer = page.result("words-analogy")
        page.text("wordsui.axis_intro", "v-hint")
        line = _words(page, "axis", left="frío", right="calor", placed="nieve invierno lluvia sol fuego verano")
        placed = page.result("words-axis")
    with page.more("wordsui.behind", "words-behind") as looking:
        inside = page.result("words-inside")
    with page.more("wordsui.map", "words-whole") as mapping:
        with gr.Row():
            search = page.field(gr.Textbox, "wordsui.search", value="arroz lunes bodega", scale=2)
            method = page.field(gr.Radio, "ui.method", choices=[("PCA", "pca"), ("t-SNE", "tsne")], value="pca")
        sampled, cloud = page.result("words-sampled"), page.plot("words-cloud")
    changed = [choice.input, *follow(words_training.build(page, choice))]
    # The map is too slow to redraw unasked.
    order.set_at_once(changed, {mapping: gr.update(open=False)})

    asked = [word.submit, go.click, *clicked, *changed]
    page.on(asked, neighbours, [word, choice], [result, plot], opening=True)
    page.on([looking.expand, *asked], behind, [word, choice], [inside])
    for section, handler, boxes, output in (
        (comparing, likeness, pair, alike),
        (calculating, analogy, terms, answer),
        (calculating, axis, line, placed),
    ):
        page.on(
            [section.expand, *changed, *(event for box in boxes for event in (box.submit, box.blur))],
            handler,
            [*boxes, choice],
            [output],
        )
    page.on_long(
        [mapping.expand, search.submit, method.input],
        whole_map,
        [search, method, choice],
        [sampled, cloud],
        queue="slow",
    )
    # These are worked out when opened, so they close when another model arrives.
    page.on_arrival["words"] = {choice: MINE, **dict.fromkeys((comparing, calculating, looking, mapping), False)}
