"""The Words tab."""

from typing import Any

import gradio as gr

from embeddings import maps, plots, words
from embeddings.errors import InputError
from embeddings.folding import split_words
from embeddings.function_words import says_little
from embeddings.messages import Message, listed
from embeddings.ui import html, links, order, words_training
from embeddings.ui.page import EXAMPLE_STYLE, Page, follow
from embeddings.ui.visit import DEFAULT, MINE, Visit
from embeddings.words import WordModel

MODELS = {
    DEFAULT: "wordsui.default",
    "general": "wordsui.general",
    "english": "wordsui.english",
    "comments": "wordsui.comments",
    "classic": "wordsui.classic",
    MINE: "ui.mine",
}
NEIGHBOURS, ON_MAP, MOST_TYPED, EXPLAINED = 8, 24, 30, 2


def _model(visit: Visit, choice: str, *typed: str) -> tuple[WordModel, str]:
    model, notes = words.model_for(typed, visit.words(choice), language=visit.language)
    return model, html.notes(visit, notes)


def _typed(text: str | None) -> list[str]:
    typed = split_words(text or "")
    if len(typed) > MOST_TYPED:
        raise InputError("core.range", name=Message("wordsui.tab"), value=len(typed), least=1, most=MOST_TYPED)
    return typed


def neighbours(visit: Visit, word: str | None, choice: str) -> tuple[str, Any, Any, Any, str]:
    """The list, its map, and buttons for the word's other readings, with the model that the last one leads to."""
    word = word or ""
    answer = words.neighbours(word, ON_MAP, visit.words(choice), language=visit.language)
    model, found, listed_matches = answer.model, answer.found, answer.matches[:NEIGHBOURS]
    shared = [(match.label, model.shared_contexts(word, match.label)) for match in listed_matches]
    shared.sort(key=lambda each: -min(len(each[1]), 3))  # one shared word may be luck
    evidence = [visit.say("wordsui.evidence", a=found.label, b=b, shared=listed(each)) for b, each in shared if each]
    result = html.join(
        html.notes(visit, answer.notes),
        html.heading(visit.say("wordsui.neighbours_of", word=found.label)),
        html.bars((match.label, match.score, f"{match.score:.2f}") for match in listed_matches),
        html.tag("p", visit.say(answer.counterpart_note), "v-counterpart") if answer.counterpart_note else None,
        *map(html.hint, evidence[:EXPLAINED]),
        html.hint(visit.say(_how_made(model, choice))),
    )
    around = model.neighbourhood(word, ON_MAP)
    colours = [1] + [0] * len(listed_matches) + [-1] * (len(answer.matches) - NEIGHBOURS)
    plot = plots.points(
        maps.project(around).points, around.labels, labels=dict(enumerate(around.labels)), colours=colours
    )
    in_other = answer.also_in and visit.say(f"wordsui.read_in_{answer.also_in}", word=found.label)
    buttons = (gr.update(value=label or "", visible=bool(label)) for label in (found.alternative, in_other))
    return result, plot, next(buttons), next(buttons), answer.also_in or choice


def _how_made(model: WordModel, choice: str) -> str:
    if model.language_:
        return "wordsui.made_from_sources"
    if choice in ("comments", "classic"):
        return f"wordsui.made_from_{choice}"
    return (
        "wordsui.made_by_adapting"
        if model.started_from_
        else "wordsui.made_by_counting"
        if model.tokens_
        else "wordsui.made_elsewhere"
    )


def _only_counts(model: WordModel) -> bool:
    return bool(model.tokens_) and not model.started_from_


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
    start, minus, plus = a or "", b or "", c or ""
    model, notes = _model(visit, choice, start, minus, plus)
    matches = model.analogy([start, plus], [minus], 5)
    return html.join(notes, html.bars((match.label, match.score, f"{match.score:.2f}") for match in matches))


def axis(visit: Visit, left: str | None, right: str | None, text: str | None, choice: str) -> str:
    ends, typed = [left or "", right or ""], _typed(text) or [""]
    model, notes = _model(visit, choice, *ends, *typed)
    placed = model.axis(ends[0], ends[1], typed)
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
        html.heading(visit.say("wordsui.vector" if _only_counts(model) else "wordsui.joined", dims=vectors.dims)),
        html.tag("code", ", ".join(f"{value:.3f}" for value in found.vector), "v-vector"),
        html.heading(visit.say("wordsui.storage", words=len(vectors))),
        html.bars(
            ((visit.say(key), size, html.number(size)) for key, size in storage.items()),
            scale=max(storage.values()),
        ),
    )


def whole_map(visit: Visit, job: Any, text: str | None, method: str, choice: str) -> tuple[str, Any]:
    model = visit.words(choice) or _model(visit, choice, *_typed(text))[0]
    searched = [model.look_up(word) for word in _typed(text)]
    colours = {found.row: number for number, found in enumerate(searched) if found.row is not None}
    for number, found in enumerate(searched):
        for match in model.nearest(found.typed, 6):
            colours.setdefault(match.row, number)
    commonest = model.lexicon_.offered[: 2 * maps.MOST_POINTS["pca"]].tolist()
    commonest.sort(key=lambda row: says_little(model.vectors_.folded[row]))
    flat = maps.project(model.vectors_, method, first=[*colours, *commonest])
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
        {example: [example] for example in ("arroz", "lunes", "celular", "dog", "pan", "vodega")},
        [word],
    )
    with gr.Row():
        with gr.Column():
            result = page.result("words-result")
            with gr.Row(elem_classes="v-examples"):
                other_spelling, other_language = (
                    gr.Button(visible=False, elem_id=f"words-other-{name}", **EXAMPLE_STYLE)
                    for name in ("spelling", "language")
                )
            other_model = gr.Textbox(visible=False)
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
    switched = order.copy_at_once(other_language.click, other_model, choice)
    changed = [choice.input, switched.then, *follow(words_training.build(page, choice))]
    # The map is too slow to redraw unasked.
    order.set_at_once(changed, {mapping: gr.update(open=False)})

    respelled = order.copy_at_once(other_spelling.click, other_spelling, word)
    asked = [word.submit, go.click, respelled.then, *clicked, *changed]
    page.on(
        asked, neighbours, [word, choice], [result, plot, other_spelling, other_language, other_model], opening=True
    )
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
