"""Topics and reports: python -m benchmarks.topics [named] [found] [later] [trends] [scale]

Settings were chosen on benchmarks/topic_sets/, the verdict's training comments and M-ABSA.
"""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.measuring import DATA, alone, run, show, timed
from embeddings.texts import TextIndex, make_report
from embeddings.texts.reports.crossings import Facet, cross
from embeddings.texts.reports.trends import Timeline, find_rises
from embeddings.texts.topics.sorting import Sorting
from scripts.corpora import corpus_lines
from scripts.verdict_comments import MEASURED_IN_MADRID


def tsv(path):
    return pd.read_csv(path, sep="\t", quoting=3)


@cache
def labelled(name):
    """A table of `text` and `topic`."""
    if name == "Banking77":
        rows = tsv(DATA / "texts" / "banking77_en.tsv").query("split == 'test'")
        return pd.DataFrame({"text": rows["text"], "topic": rows["intent"].str.replace("_", " ")}).reset_index()
    rows = pd.read_csv(DATA / "texts" / "avisos_madrid.csv").rename(columns={"texto": "text", "categoria": "topic"})
    twelve = rows[rows["topic"].isin(MEASURED_IN_MADRID)].groupby("topic").head(100)
    return (twelve if name == "Madrid, 12" else rows).reset_index()


def off_topic(name, count):
    """Real social-media remarks and encyclopaedia sentences; for the English set, everyday sentences."""
    if name == "Banking77":
        return tsv(DATA / "corpora" / "tatoeba_en_es.tsv.xz").iloc[60_000:, 0].sample(count, random_state=1).tolist()
    remarks = tsv(DATA / "texts" / "brighter_emotions_es.tsv").query("split != 'train'")["text"]
    prose = pd.Series([line for line in corpus_lines("es_wikipedia_web") if 40 < len(line) < 220])
    return [text for part in (remarks, prose) for text in part.sample(count // 2, random_state=1)]


@cache
def index_of(name, encoder="accurate"):
    return TextIndex(encoder=encoder).fit(labelled(name)[["text"]], column="text")


def right(report, table):
    return np.array(report.row_topics[: len(table)]) == table["topic"].to_numpy()


def named():
    header = ("Names", "Refused", "Right of the rest", "Off-topic refused", "1 example", "3", "20 corrections")
    show("Set", "Encoder", *header)
    for name in ("Madrid, 12", "Banking77"):
        table = labelled(name)
        names = sorted(set(table["topic"]))
        for encoder in ("accurate", "fast"):
            index = index_of(name, encoder)
            report = make_report(index, names)
            mixed = make_report([*table["text"], *off_topic(name, len(table) // 6)], names, encoder=encoder)
            own, strange = np.split(pd.isna(np.array(mixed.row_topics)), [len(table)])
            gains = []
            for count in (1, 3):
                examples = table.groupby("topic").sample(count, random_state=0)
                index.source_.others["label"] = examples["topic"].reindex(table.index).fillna("").tolist()
                rest = ~table.index.isin(examples.index)
                gains.append(right(make_report(index, names, category="label"), table)[rest].mean())
            corrected, rest = report, np.ones(len(table), bool)
            for _ in range(20):
                rest[row := corrected.to_check(1)[0]] = False
                corrected = corrected.correct({row: table["topic"][row]})
            scores = right(report, table).mean(), own.mean(), right(mixed, table)[~own].mean(), strange.mean()
            show(name, encoder, *map(float, (*scores, *gains, right(corrected, table)[rest].mean())))


def found():
    """Both sides get the same vectors, and are warm."""
    from bertopic import BERTopic

    def bertopic(index):
        return BERTopic(language="multilingual").fit_transform(
            list(index.vectors_.labels), index.vectors_.matrix.copy()
        )[0]

    def ours(index):
        return Sorting.found(index.subjects, index.vectors_.matrix, index.encoder, None).columns

    for method in (bertopic, ours):
        method(index_of("Madrid, 12"))
    show("Set", "AMI", "BERTopic", "Ratio", "Topics", "BERTopic", "Seconds", "BERTopic", "Faster")
    for name in ("Madrid, 12", "Madrid, 75", "Banking77"):
        # BERTopic is not seeded, and compiles more code for a large file: the mean of two runs, and the quicker.
        runs = [[timed(method, index_of(name)) for _ in range(times)] for method, times in ((ours, 1), (bertopic, 2))]
        truth = labelled(name)["topic"]
        scores = [float(np.mean([adjusted_mutual_info_score(truth, labels) for labels, _ in each])) for each in runs]
        seconds = [min(took for _, took in each) for each in runs]
        counts = [len(set(each[0][0])) for each in runs]
        show(name, *scores, scores[0] / scores[1], *counts, *seconds, seconds[1] / seconds[0])


def later():
    """Topics from half of Madrid's twelve, less one category, put to the other half and that category."""
    table, shares = labelled("Madrid, 12"), []
    is_first = np.random.default_rng(0).random(len(table)) < 0.5
    for unseen in MEASURED_IN_MADRID:
        first, second = table[is_first & (table["topic"] != unseen)], table[~is_first]
        model = make_report(first["text"], sorted(set(first["topic"])), encoder="fast").model
        report, is_unseen = make_report(second["text"], model=model), (second["topic"] == unseen).to_numpy()
        is_new = np.isin(np.array(report.row_topics), list(report.sorting.new))
        shares.append((right(report, second)[~is_unseen].mean(), is_new[is_unseen].mean(), is_new[~is_unseen].mean()))
    show("Known topics right", "The unseen category grouped as new", "Known comments grouped as new")
    show(*np.mean(shares, axis=0).tolist())


def trends():
    random, madrid = np.random.default_rng(0), labelled("Madrid, 75")
    report = make_report(madrid[["text", "fecha", "tipologia"]], column="text", encoder="fast")
    topics, count, dates = report.codes["topic"], len(report.names), pd.to_datetime(madrid["fecha"])
    timeline, facet = Timeline.of("fecha", dates), Facet.of("tipologia", madrid["tipologia"])
    shuffled = [random.permutation(topics) for _ in range(1000)]
    show(
        "Madrid, shuffled: files with a riser",
        float(np.mean([bool(find_rises(timeline, each, count)) for each in shuffled])),
    )
    show(
        "With a cell that stands out",
        float(np.mean([bool(cross([facet], each, count)[0].excesses) for each in shuffled])),
    )
    show("Months", "Topics of 40 a month", "Last month doubled: found", "Nothing doubled: any riser")
    for months, count in ((12, 12), (6, 12), (6, 30), (3, 12), (2, 12)):
        starts, rates = pd.date_range("2025-01-01", periods=months + 1, freq="MS"), []
        for last in (80, 40):
            means = np.full((count, months), 40)
            means[0, -1], hits = last, []
            for _ in range(500):
                topics, periods = np.divmod(np.repeat(np.arange(means.size), random.poisson(means).ravel()), months)
                dates = starts[periods] + (starts[periods + 1] - starts[periods]) * random.random(len(periods))
                rises = find_rises(Timeline.of("date", pd.Series(dates)), topics, count)
                hits.append(0 in rises if last == 80 else bool(rises))
            rates.append(float(np.mean(hits)))
        show(months, count, *rates)


def write_report(path, topics):
    def whole():
        make_report(path, topics, column="texto", encoder="fast").write(path.with_suffix(".html"))

    return timed(whole)[1]


def scale():
    """Each comment joins one real complaint to the start of another, so that few are copies."""
    madrid = labelled("Madrid, 75")
    rows, others = (madrid.sample(100_000, replace=True, random_state=seed).reset_index() for seed in (0, 1))
    rows["texto"] = rows["text"] + " " + others["text"].str[:30]
    show("100,000 comments, from the file to the HTML", "Seconds", "Peak GB")
    with tempfile.TemporaryDirectory() as folder:
        rows[["fecha", "texto", "tipologia"]].to_csv(path := Path(folder, "comments.csv"), index=False)
        for way, topics in (("Found", ()), ("75 names", sorted(set(madrid["topic"])))):
            show(way, *alone(write_report, path, topics))


if __name__ == "__main__":
    run(named=named, found=found, later=later, trends=trends, scale=scale)
