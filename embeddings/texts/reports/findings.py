"""The sentences that a report opens with."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from embeddings.messages import Message
from embeddings.texts.reports.analysis import Analysis, Selection, only
from embeddings.texts.reports.crossings import Crossing, Excess, cross

MOST_OF_A_KIND, FEW_COMMENTS = 3, 100


@dataclass(frozen=True)
class Finding:
    sentence: Message
    comments: Selection | None = None


def findings(report: Analysis) -> list[Finding]:
    """What has changed comes before what is merely large."""
    total, timeline = len(report.tones), report.timeline
    negative = sum(each.tone == "negative" for each in report.tones) / total
    span = Message("report.span", first=timeline.first_day, last=timeline.last_day) if timeline else ""
    found = [Finding(Message("report.overall", count=total, span=span, negative=negative), only(tone=0))]
    found += [*_rises(report), *_new(report), *_largest(report)]
    if timeline and not report.rises:
        found.append(Finding(Message("report.no_rise")))
    told = {(each.comments or {}).get("topic") for each in found if each.sentence.key == "report.rise_mostly"}
    for number, excess in _excesses(report.crossings):
        if (excess.topic, excess.topic) not in told and len(told) < MOST_OF_A_KIND:
            told.add((excess.topic, excess.topic))
            facet = report.facets[number]
            where = {"topic": report.names[excess.topic], "column": facet.column, "value": facet.values[excess.value]}
            sentence = Message("report.stands_out", **vars(excess) | where)
            found.append(Finding(sentence, only(topic=excess.topic, **{f"by{number}": excess.value})))
    if none := total - sum(topic.count for topic in report.topics):
        found.append(Finding(Message("report.fit_none", count=none, share=none / total), only(topic=len(report.names))))
    return found + [Finding(Message("report.few"))] * (total < FEW_COMMENTS)


def _largest(report: Analysis) -> Iterator[Finding]:
    ranked = sorted(range(len(report.names)), key=lambda code: -report.topics[code].tones["negative"])
    for code in dict.fromkeys([0, ranked[0]]):
        topic = report.topics[code]
        values = {"topic": topic.name, "count": topic.count, "share": topic.share, "negative": topic.tones["negative"]}
        if topic.count:
            chosen = only(topic=code, tone=0) if code else only(topic=code)
            yield Finding(Message("report.most_negative" if code else "report.largest", **values), chosen)


def _new(report: Analysis) -> list[Finding]:
    new = [(code, topic) for code, topic in enumerate(report.topics) if topic.new and topic.count][:MOST_OF_A_KIND]
    return [
        Finding(Message("report.is_new", topic=each.name, count=each.count), only(topic=code)) for code, each in new
    ]


def _rises(report: Analysis) -> Iterator[Finding]:
    for code, rise in list(report.rises.items())[:MOST_OF_A_KIND]:
        assert report.timeline
        labels = report.timeline.labels
        sentence = Message("report.rise", topic=report.names[code], since=labels[rise.start], **vars(rise))
        recent = np.where(report.timeline.periods >= rise.start, report.codes["topic"], -1)
        for number, excess in _excesses(cross(report.facets, recent, len(report.names))):
            if excess.topic == code:
                facet = report.facets[number]
                where = {"column": facet.column, "value": facet.values[excess.value], "count": excess.count}
                sentence = Message("report.rise_mostly", rise=sentence, **where)
                break
        yield Finding(sentence, only(topic=code) | {"period": (rise.start, len(labels) - 1)})


def _excesses(crossings: list[Crossing]) -> list[tuple[int, Excess]]:
    """Surest first, with their columns' numbers. A column that only repeats the topics is no news."""

    def repeats_topics(crossing: Crossing) -> bool:
        marked = sum(each.count for each in crossing.excesses) / max(1, crossing.counts.sum())
        return len({each.value for each in crossing.excesses}) >= 4 and marked > 0.3

    found = [
        (number, excess)
        for number, each in enumerate(crossings)
        if not repeats_topics(each)
        for excess in each.excesses
    ]
    return sorted(found, key=lambda pair: pair[1].p_value)
