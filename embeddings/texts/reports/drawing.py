"""A report as HTML, for the page and for the file. Each has its own way to lead from a number to its comments."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from markupsafe import Markup

from embeddings import markup
from embeddings.markup import heading, hint, join, tag
from embeddings.messages import Message
from embeddings.texts.opinions import TONES
from embeddings.texts.reports.analysis import Analysis, Selection, only
from embeddings.texts.reports.findings import findings

MOST_VALUES_SHOWN, MOST_CHARTS, LONGEST_QUOTE = 12, 4, 160
# A chart in a table's cell shows this many of the last periods.
SMALL_CHART = 24


def option_of(codes: tuple[int, int]) -> str:
    return f"{codes[0]}-{codes[1]}"


@dataclass(frozen=True)
class Drawer:
    report: Analysis
    language: str
    # Given what to show, and the option of every filter.
    button: Callable[[object, dict[str, str]], Markup]

    def say(self, key: str, **values: object) -> str:
        return Message(f"report.{key}", **values).say(self.language)

    def link(self, label: object, selection: Selection) -> Markup:
        chosen = {name: option_of(selection[name]) if name in selection else "" for name in self.report.codes}
        return self.button(label, chosen)

    def count(self, count: int, selection: Selection) -> Markup:
        return self.link(markup.number(count), selection) if count else Markup("0")

    @property
    def names(self) -> list[str]:
        return [*self.report.names, self.say("none")]

    @cached_property
    def filters(self) -> dict[str, tuple[str, dict[str, str]]]:
        """Each filter's label, and its options."""
        report = self.report
        tones = [Message(f"texts.{tone}").say(self.language) for tone in TONES]
        named = {"topic": (self.say("topic"), self.names), "tone": (self.say("tone"), tones)}
        named |= {"period": (self.say(report.timeline.unit), report.timeline.labels)} if report.timeline else {}
        named |= {f"by{number}": (facet.column, facet.values) for number, facet in enumerate(report.facets)}
        found = {
            name: (label, {"": self.say("all")} | {option_of((code, code)): text for code, text in enumerate(texts)})
            for name, (label, texts) in named.items()
        }
        for start in report.timeline.recent_starts if report.timeline else ():
            labels = named["period"][1]
            found["period"][1].setdefault(option_of((start, len(labels) - 1)), self.say("since", since=labels[start]))
        return found

    def summary(self) -> Markup:
        def item(sentence: Message, comments: Selection | None) -> Markup:
            more = tag("span", self.link(self.say("read_them"), comments), "v-on-screen") if comments else ""
            return tag("li", join(sentence.say(self.language), " ", more))

        return join(
            tag("ul", join(*(item(each.sentence, each.comments) for each in findings(self.report))), "v-findings"),
            *(hint(note.say(self.language)) for note in self.report.notes),
            self._charts(),
            self._topics(),
            *map(self._crossing, range(len(self.report.facets))),
        )

    def _chart(self, counts: np.ndarray, topic: int | None, *, is_small: bool = False) -> Markup:
        timeline, drawn = self.report.timeline, []
        assert timeline
        rise = self.report.rises.get(-1 if topic is None else topic)
        shown = range(len(counts))[-SMALL_CHART if is_small else 0 :]
        for period in shown:
            is_partial = period == len(counts) - 1 and timeline.finished < 1
            style = "down" * bool(rise and period >= rise.start) + " partial" * int(is_partial)
            title = f"{timeline.labels[period]}: {counts[period]}"
            column = markup.column(counts[period] / max(1, counts[shown.start :].max()), title, style)
            drawn.append(self.link(column, only(period=period) | ({} if topic is None else only(topic=topic))))
        return markup.columns(drawn, *(() if is_small else (timeline.labels[0], timeline.labels[-1])))

    def _charts(self) -> Markup:
        if not (timeline := self.report.timeline):
            return markup.EMPTY
        table, charts = self.report.counts("period", len(timeline.labels)), []
        for topic in (None, *list(self.report.rises)[: MOST_CHARTS - 1]):
            counts = table.sum(axis=0) if topic is None else table[topic]
            name = self.say("all_comments") if topic is None else self.names[topic]
            title = tag("p", join(tag("strong", name), " · ", self.say("peak", count=counts.max())))
            charts.append(tag("div", title + self._chart(counts, topic), "v-chart"))
        unfinished = hint(self.say("unfinished", last=timeline.last_day)) if timeline.finished < 1 else None
        return join(heading(self.say(f"by_{timeline.unit}")), tag("div", join(*charts), "v-charts"), unfinished)

    def _topics(self) -> Markup:
        report, rows = self.report, []
        tones = report.counts("tone", len(TONES))
        periods = report.counts("period", len(report.timeline.labels)) if report.timeline else None
        for code, (name, topic) in enumerate(zip(self.names, [*report.topics, None], strict=True)):
            count = int(tones[code].sum())
            marks = [key for key in ("rising", "new") if topic and getattr(topic, key)]
            title = join(tag("strong", name), *(" " + tag("span", self.say(key), "v-marked") for key in marks))
            quotes = (
                [text[:LONGEST_QUOTE] + "…" * (len(text) > LONGEST_QUOTE) for text in topic.quotes[:2]] if topic else []
            )
            if topic or count:
                rows.append(
                    [
                        join(title, *(tag("div", f"“{text}”", "v-quoted") for text in quotes)),
                        tag("div", self.count(count, only(topic=code))) + f"{count / len(report.tones):.0%}",
                        *(
                            self.link(f"{tones[code, tone] / max(1, count):.0%}", only(topic=code, tone=tone))
                            for tone in (0, 2)
                        ),
                        *([] if periods is None else [self._chart(periods[code], code, is_small=True)]),
                    ]
                )
        header = ["topic", "comments", "negative", "positive", "trend"][: len(rows[0])]
        return heading(self.say("topics")) + tag("div", markup.table([*map(self.say, header)], rows), "v-topics")

    def _crossing(self, number: int) -> Markup:
        crossing, by = self.report.crossings[number], f"by{number}"
        marked, values = {(each.topic, each.value) for each in crossing.excesses}, crossing.facet.values
        # Values with something to see are never the ones left out.
        shown = sorted(
            list(dict.fromkeys([*(each.value for each in crossing.excesses), *range(len(values))]))[:MOST_VALUES_SHOWN]
        )

        def cell(topic: int, value: int) -> Markup:
            count = self.count(int(crossing.counts[topic, value]), only(topic=topic, **{by: value}))
            return tag("span", count + " ▲", "v-marked") if (topic, value) in marked else count

        rows = [[name, *(cell(topic, value) for value in shown)] for topic, name in enumerate(self.names)]
        totals = (self.count(int(crossing.counts[:, value].sum()), only(**{by: value})) for value in shown)
        said = self.say("marks_mean" if marked else "nothing_stands_out")
        said += " " + self.say("values_shown", shown=len(shown)) if len(shown) < len(values) else ""
        return join(
            heading(self.say("by_column", column=crossing.facet.column)),
            markup.table([self.say("topic"), *(values[value] for value in shown)], [*rows, [self.say("all"), *totals]]),
            hint(said),
        )
