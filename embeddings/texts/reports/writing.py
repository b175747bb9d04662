"""A report to take away: one HTML file, or a workbook's summary sheets."""

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from embeddings import markup
from embeddings.files.exports import Bold, Marked, Share
from embeddings.texts.reports.analysis import Analysis
from embeddings.texts.reports.drawing import Drawer
from embeddings.texts.reports.findings import findings

SCRIPT = Path(__file__).with_name("filters.js")
Rows = list[Sequence[object]]


def _button(label: object, options: dict[str, str]) -> Markup:
    return Markup('<button class="v-word" value="{}">{}</button>').format(",".join(options.values()), label)


def as_html(report: Analysis, language: str) -> str:
    """It holds every comment, so that its numbers lead to them without a server."""
    drawer = Drawer(report, language, _button)
    filters = drawer.filters.values()
    selects = (markup.labelled(label, markup.tag("select", markup.options(options))) for label, options in filters)
    comments = markup.join(
        markup.heading(drawer.say("comments")),
        markup.tag("form", markup.join(*selects), "v-entries"),
        Markup('<p><strong id="count"></strong></p>'),
        markup.table([drawer.say("row"), drawer.say("comment"), *(label for label, _ in filters)], []),
        Markup('<button id="more" class="v-chip">{}</button>').format(drawer.say("more")),
    )
    body = drawer.summary() + Markup('<section id="comments" class="v-on-screen">{}</section>').format(comments)
    data = {
        "texts": [report.index.vectors_.labels[row] for row in report.order],
        "rows": report.index.source_.sheet_rows[report.order].tolist(),
        "codes": [codes[report.order].tolist() for codes in report.codes.values()],
    }
    return markup.document(drawer.say("title"), body, language, SCRIPT, data)


def as_sheets(report: Analysis, language: str) -> dict[str, Rows]:
    drawer = Drawer(report, language, _button)
    say, names = drawer.say, drawer.names
    summary: Rows = [[finding.sentence.say(language)] for finding in findings(report)]
    header = ("topic", "comments", "share", "negative", "positive", "change", "typical")
    summary += [[], [Bold(say(key)) for key in header]]
    for name, topic, tones in zip(names, [*report.topics, None], report.counts("tone", 3).tolist(), strict=True):
        count, marks = sum(tones), ", ".join(say(key) for key in ("rising", "new") if topic and getattr(topic, key))
        shares = count / len(report.tones), tones[0] / max(1, count), tones[2] / max(1, count)
        summary.append(
            [name, count, *map(Share, shares), marks, " / ".join(text[:500] for text in topic.quotes) if topic else ""]
        )

    def table(values: list[str], counts: list[list[int]], marked: set[tuple[int, int]]) -> Rows:
        for topic, value in marked:
            counts[topic][value] = Marked(counts[topic][value])
        return [[*map(Bold, (say("topic"), *values))], *([name, *row] for name, row in zip(names, counts, strict=True))]

    sheets = {say("summary"): summary}
    if timeline := report.timeline:
        periods = len(timeline.labels)
        rising = {(topic, period) for topic, rise in report.rises.items() for period in range(rise.start, periods)}
        sheets[say("trend")] = table(timeline.labels, report.counts("period", periods).tolist(), rising)
        sheets[say("trend")] += [[], [say("unfinished", last=timeline.last_day)]] * int(timeline.finished < 1)
    for crossing in report.crossings:
        marked = {(each.topic, each.value) for each in crossing.excesses}
        rows = table(crossing.facet.values, crossing.counts.tolist(), marked)
        sheets[say("by_column", column=crossing.facet.column)] = [
            *rows,
            [],
            [say("marks_mean" if marked else "nothing_stands_out")],
        ]
    return sheets
