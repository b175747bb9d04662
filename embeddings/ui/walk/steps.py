"""From one-hot to a category's vector. The words come from the small model that only counted neighbours."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import gradio as gr
import numpy as np

from embeddings import files, markup
from embeddings.errors import InputError
from embeddings.language.folding import fold, split_words
from embeddings.language.function_words import says_little
from embeddings.paths import EXAMPLES
from embeddings.ui import html
from embeddings.ui.page import Page
from embeddings.ui.panel import Drawing
from embeddings.ui.state import State
from embeddings.ui.tables.income import ADULT
from embeddings.ui.visit import GRIDS, INCOME, WORDS, Visit
from embeddings.ui.words.neighbours import near_and_far
from embeddings.words import WordModel

WINDOW, COUNTED = 3, 5


@dataclass
class Walk(State):
    step: int = 0
    word: str = "arroz"
    text: str = "el arroz llegó tarde"


def _words(visit: Visit) -> WordModel:
    return visit.model(WORDS, "comments")


def _three(visit: Visit, walk: Walk) -> list[str]:
    return [label for label, _ in near_and_far(_words(visit), walk.word)]


@cache
def _comments() -> list[list[str]]:
    return [split_words(text) for text in files.read_texts(EXAMPLES / "comentarios.csv", "comentario")]


def one_hot(visit: Visit, walk: Walk) -> str:
    three = _three(visit, walk)
    more = visit.say("walk_tab.more_columns", columns=len(_words(visit).vectors_) - len(three))
    return markup.table(
        ["", *three, more], [(word, *(int(word == column) for column in three), "0…") for word in three]
    )


def counts(visit: Visit, walk: Walk) -> str:
    found: dict[str, Counter[str]] = {word: Counter() for word in _three(visit, walk)}
    for words in _comments():
        for place, word in enumerate(words):
            if word in found:
                found[word].update(words[max(0, place - WINDOW) : place] + words[place + 1 : place + 1 + WINDOW])
    first, second, *_ = found.values()
    shared = [word for word, _ in (first & second).most_common() + first.most_common() if not says_little(fold(word))]
    own = [word for word, _ in list(found.values())[-1].most_common() if not says_little(fold(word))]
    columns = list(dict.fromkeys([*list(dict.fromkeys(shared))[: COUNTED - 2], *own[:2]]))
    return markup.table(["", *columns], [(word, *(seen[column] for column in columns)) for word, seen in found.items()])


def compression(visit: Visit, walk: Walk) -> str:
    return html.strips(visit, near_and_far(_words(visit), walk.word))


def neighbours(visit: Visit, walk: Walk) -> str:
    matches = _words(visit).nearest(walk.word, 6)
    return markup.bars((html.sets(m.label, {"walk-word-word": m.label}), m.score, f"{m.score:.2f}") for m in matches)


def mean(visit: Visit, walk: Walk) -> str:
    known = [(found.label, found.vector) for found in _words(visit).read(walk.text)[0][:10]]
    if not known:
        raise InputError("walk_tab.no_known_word")
    middle = np.mean([vector for _, vector in known], axis=0)
    return html.strips(visit, [(visit.say("walk_tab.the_mean"), middle), *known], cosines=False)


def picture(visit: Visit, walk: Walk) -> str:
    from embeddings.photos.grid import add_noise, as_image, cross

    model, pixels = visit.model(GRIDS, "classic"), add_noise(cross(1, 1), 0.15)
    answer, yours = model.match(pixels), visit.say("walk_tab.the_picture")
    taught = [
        (model.catalogue_.picture(row), model.vectors_.labels[each])
        for row, each in enumerate(model.catalogue_.products)
    ]
    words = [(match.label, model.vectors_.matrix[match.row]) for match in answer.matches]
    return html.pictures([*taught, (as_image(pixels, 160), yours)]) + html.strips(
        visit, [(yours, answer.vector), *words], explained=True
    )


def category(visit: Visit, walk: Walk) -> str:
    vectors = visit.model(INCOME, "classic").vectors_["occupation"]
    return html.strips(visit, ADULT.near_and_far(visit, vectors, vectors.row("Exec-managerial")), cosines=False)


STEPS = (one_hot, counts, compression, neighbours, mean, picture, category)


def _step(walk: Walk) -> int:
    return min(max(walk.step, 0), len(STEPS) - 1)


def draw_lesson(visit: Visit, walk: Walk) -> Drawing:
    step = _step(walk)
    name = STEPS[step].__name__
    moves = {"back": step - 1, "next": step + 1}
    buttons = (
        html.sets(visit.say(f"walk_tab.{move}"), {"walk-step": to}, f"v-chip {move}")
        for move, to in moves.items()
        if 0 <= to < len(STEPS)
    )
    heading = markup.heading(f"{step + 1} / {len(STEPS)} · {visit.say(f'walk_tab.{name}')}")
    return {
        "result": markup.join(heading, markup.tag("p", visit.say(f"walk_tab.{name}_text"), "v-lesson")),
        "moves": markup.tag("p", markup.join(*buttons)),
    }


def build(page: Page) -> None:
    with page.panel("walk", Walk, draw_lesson):
        page.setting("step")
        page.result()
        with page.panel("walk-word", Walk, when=lambda visit: _step(visit[Walk]) < STEPS.index(mean)):
            page.field(gr.Textbox, "word", "walk_tab.word", submit_btn=True)
        with page.panel("walk-text", Walk, when=lambda visit: _step(visit[Walk]) == STEPS.index(mean)):
            page.field(gr.Textbox, "text", "walk_tab.text", submit_btn=True)
        with page.panel("lesson", Walk, lambda visit, walk: {"result": STEPS[_step(walk)](visit, walk)}):
            page.result()
        page.result("moves")
