"""The Complaints tab's second part: work through a whole file of comments."""

from collections import Counter
from typing import Any

import gradio as gr

from embeddings import files, maps, plots
from embeddings.errors import InputError
from embeddings.paths import EXAMPLES
from embeddings.ui import html, order, uploads
from embeddings.ui.page import EXAMPLE_STYLE, QUIET, Handler, Page, follow, required, shown
from embeddings.ui.visit import OWNERS, Job, Visit

ENCODERS = {"accurate": "complaints.accurate", "fast": "complaints.fast"}
MOST_SHOWN = 15


def look_at(visit: Visit, job: Job, path: str | None, *options: str) -> tuple[Any, ...]:
    opened = files.open_texts(required(path), guess=True, **uploads.as_reading(options))
    return uploads.preview(visit, opened), gr.update(choices=list(opened.cells.columns), value=opened.column)


def encode(
    visit: Visit, job: Job, path: str | None, column: str | None, encoder: str, *options: str
) -> tuple[str, Any]:
    from embeddings.texts import TextIndex

    opened = files.open_texts(required(path), column=column, **uploads.as_reading(options))
    index = TextIndex(encoder=encoder).fit(opened, report=job.report)
    visit.adopt(index)
    visit.kept["comments"] = (index, opened, {})
    others = [name for name in opened.cells.columns if name != opened.column]
    said = html.join(
        html.heading(visit.say("complaints.encoded", texts=len(opened.texts))),
        html.notes(visit, [*job.done(index.device_), *index.notes_]),
    )
    return said, gr.update(choices=others, value=None)


def _work(visit: Visit) -> tuple[Any, Any, dict[str, Any]]:
    """The index, the file's cells if it came from one, and the results so far."""
    if "texts" not in visit.models and "texts" not in OWNERS:
        raise InputError("complaints.encode_first")
    index = visit.own_or_owners("texts")
    if visit.kept.get("comments", [None])[0] is not index:
        visit.kept["comments"] = (index, None, {})
    return visit.kept["comments"]


def _of_one_file(handler: Handler) -> Handler:
    """An answer about the earlier file must not appear under one that was encoded while it was being worked out."""

    def checked(visit: Visit, *values: Any) -> Any:
        index = _work(visit)[0]
        answer = handler(visit, *values)
        if _work(visit)[0] is not index:
            raise InputError("complaints.file_changed")
        return answer

    return checked


def search(visit: Visit, job: Job, query: str | None) -> str:
    index = _work(visit)[0]
    header = [visit.say(f"complaints.{name}") for name in ("comment", "likeness", "percentile", "row")]
    rows = [
        (hit.label, f"{hit.score:.2f}", f"{hit.percentile:.1f}", int(index.sheet_rows_[hit.row]))
        for hit in index.search(query or "")
    ]
    return html.join(
        html.table(header, rows),
        html.hint(visit.say("complaints.percentile_means")),
        html.notes(visit, index.notes_[:1]),
    )


def group(visit: Visit, job: Job, count: int) -> tuple[str, Any]:
    index, _, results = _work(visit)
    groups = results["groups"] = index.group(int(count) or None)
    header = [visit.say(f"complaints.{name}") for name in ("group", "size", "typical")]
    rows = [
        (
            html.tag("strong", each.name),
            len(each.rows),
            html.join(*(html.tag("div", text[:200]) for text in each.examples[:2])),
        )
        for each in groups
    ]
    sample, numbers = index.sample_of(groups, maps.MOST_POINTS["tsne"])
    flat = maps.project(sample, "tsne", most=len(sample))
    # Each group is named at its most typical comment, which the sample lists first.
    labels = {numbers.index(number): each.name.split(",")[0] for number, each in enumerate(groups)}
    said = html.hint(visit.say("complaints.map_shows", shown=len(sample), total=len(index.rows_)))
    return html.join(html.table(header, rows), said), plots.points(
        flat.points, flat.labels, labels=labels, colours=numbers
    )


def duplicates(visit: Visit, job: Job) -> str:
    index, _, results = _work(visit)
    sets = results["duplicates"] = index.duplicates(report=job.report)
    texts = index.vectors_.labels
    rows = [
        (
            len(each),
            html.join(*(html.tag("div", text[:200]) for text in list(dict.fromkeys(texts[row] for row in each))[:3])),
        )
        for each in sets[:MOST_SHOWN]
    ]
    said = html.heading(visit.say("complaints.duplicates_found", sets=len(sets), rows=sum(map(len, sets))))
    return html.join(
        said,
        rows and html.table([visit.say("complaints.size"), visit.say("complaints.comment")], rows) or None,
    )


def tones(visit: Visit, job: Job) -> str:
    index, _, results = _work(visit)
    found = results["tones"] = index.tones(report=job.report)
    counts = Counter(found[row].tone for row in index.rows_)
    shares = ((tone, counts[tone] / len(index.rows_)) for tone in ("negative", "neutral", "positive"))
    ranked = sorted(index.rows_.tolist(), key=lambda row: found[row].tone_score)
    ends = dict.fromkeys(ranked[:5] + ranked[-5:])
    rows = [(index.vectors_.labels[row], f"{found[row].tone_score:+.2f}", int(index.sheet_rows_[row])) for row in ends]
    return html.join(
        html.bars((visit.say(f"texts.{tone}"), share, f"{counts[tone]} · {share:.0%}") for tone, share in shares),
        html.heading(visit.say("complaints.most_negative")),
        html.table([visit.say(f"complaints.{name}") for name in ("comment", "tone", "row")], rows),
    )


def suggest(visit: Visit, job: Job, column: str | None) -> str:
    index, opened, results = _work(visit)
    if opened is None or column not in opened.cells:
        raise InputError("complaints.choose_category")
    found = results["suggestions"] = index.suggest(opened.texts_of(column), report=job.report)
    rows = [row for row in zip(index.vectors_.labels, found.categories, found.confidence, strict=True) if row[1]][
        :MOST_SHOWN
    ]
    header = [visit.say(f"complaints.{name}") for name in ("comment", "suggested", "sure")]
    return html.join(html.notes(visit, [found.note]), rows and html.table(header, rows) or None)


def download(visit: Visit, job: Job) -> tuple[str, Any]:
    index, opened, results = _work(visit)
    table = index.with_results(opened and opened.cells, **{"groups": results.get("groups") or index.group(), **results})
    paths = [visit.path(f"comments.{suffix}") for suffix in ("xlsx", "csv")]
    notes = [note for path in paths for note in files.write_table(table, path, like=opened)]
    return html.join(html.hint(visit.say("complaints.downloaded")), html.notes(visit, notes)), shown(paths)


def build(page: Page) -> None:
    with page.more("complaints.file", "comments") as section:
        page.text("complaints.file_intro", "v-hint")
        path = page.field(gr.File, "complaints.upload", height=130, elem_id="comments-upload")
        with gr.Row(elem_classes="v-examples"):
            example = page.button("complaints.example_file", **EXAMPLE_STYLE)
        filled = example.click(lambda: str(EXAMPLES / "comentarios.csv"), None, path, **QUIET)
        options = uploads.reading_options(page, "comments-reading")
        seen = page.result("comments-read")
        with gr.Row():
            column = page.field(gr.Dropdown, "complaints.column", choices=[], elem_id="comments-column")
            encoder = page.add(
                gr.Radio,
                {"label": "complaints.encoder", "info": "complaints.file_encoder_info", "choices": ENCODERS},
                value="accurate",
                elem_id="comments-encoder",
            )
        (start,) = page.start_and_cancel("complaints.encode")
        encoded = page.result("comments-encoded")
        with gr.Tabs():
            with page.add(gr.Tab, {"label": "complaints.search"}):
                query = page.field(
                    gr.Textbox,
                    "complaints.query",
                    value="pedido con retraso",
                    submit_btn=True,
                    elem_id="comments-query",
                )
                hits = page.result("comments-hits")
            with page.add(gr.Tab, {"label": "complaints.groups"}):
                count = page.field(gr.Slider, "complaints.group_count", minimum=0, maximum=60, step=1, value=0)
                group_button = page.button("complaints.do_group")
                groups, cloud = page.result("comments-groups"), page.plot("comments-map")
            with page.add(gr.Tab, {"label": "complaints.duplicates"}):
                duplicates_button = page.button("complaints.do_duplicates")
                repeated = page.result("comments-duplicates")
            with page.add(gr.Tab, {"label": "complaints.tone"}):
                tones_button = page.button("complaints.do_tone")
                toned = page.result("comments-tones")
            with page.add(gr.Tab, {"label": "complaints.categories"}):
                category = page.field(gr.Dropdown, "complaints.category", choices=[], elem_id="comments-category")
                suggest_button = page.button("complaints.do_suggest")
                suggested = page.result("comments-suggested")
        download_button = page.button("complaints.download")
        saved, file = page.result("comments-saved"), page.download("comments-file")
    page.on_long(
        [path.upload, filled.then, *uploads.changes(options)],
        look_at,
        [path, *options],
        [seen, column],
        queue="slow",
    )
    done = page.on_long([start.click], encode, [path, column, encoder, *options], [encoded, category])
    page.on_long([query.submit, *follow(done)], search, [query], [hits], queue="encoders")
    page.on_long([group_button.click], _of_one_file(group), [count], [groups, cloud], lasting=False)
    page.on_long([duplicates_button.click], _of_one_file(duplicates), [], [repeated])
    page.on_long([tones_button.click], _of_one_file(tones), [], [toned])
    page.on_long([suggest_button.click], _of_one_file(suggest), [category], [suggested], lasting=False)
    page.on_long([download_button.click], _of_one_file(download), [], [saved, file], queue="slow")
    earlier_results = [groups, cloud, repeated, toned, suggested, saved, file]
    order.set_at_once(follow(done), dict.fromkeys(earlier_results))
    page.on_arrival["texts"] = {section: True, **dict.fromkeys([hits, *earlier_results])}
