import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from embeddings import files
from embeddings.paths import EXAMPLES
from embeddings.texts import TextIndex, make_report
from embeddings.texts.reports.crossings import Facet, cross
from embeddings.texts.reports.trends import Timeline, find_rises

TOPICS = (EXAMPLES / "temas.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="module")
def example():
    return make_report(EXAMPLES / "comentarios.csv", TOPICS, by="sucursal", encoder="fast")


def test_the_example_tells_its_story(example):
    assert [topic.name for topic in example.topics if topic.rising] == ["Entrega"]
    assert "“Entrega” is rising" in example.sentences()[1] and "sucursal “Sur”" in example.sentences()[1]
    assert "En sucursal «Oriente», «Stock»" in " ".join(example.sentences("es"))
    assert example.timeline.labels[-1] == "2026-06" and example.timeline.finished == 0.7
    assert [topic.count for topic in example.topics] == [example.row_topics.count(name) for name in example.names]


def test_a_saved_index_gives_the_same_report_and_says_what_it_holds(example, tmp_path):
    index = TextIndex.load(example.index.save(tmp_path / "index.zip"))
    assert "fecha, sucursal, tema" in index.card() and list(index.cells) == ["comentario", "fecha", "sucursal", "tema"]
    assert make_report(tmp_path / "index.zip", TOPICS, by="sucursal").as_dict() == example.as_dict()


def rises(monthly, random, last_day=None):
    """From each topic's mean count in each month."""
    starts = pd.date_range("2025-01-01", periods=monthly.shape[1] + 1, freq="MS")
    topics, months = np.divmod(np.repeat(np.arange(monthly.size), random.poisson(monthly).ravel()), monthly.shape[1])
    dates = pd.Series(starts[months] + (starts[months + 1] - starts[months]) * random.random(len(months)))
    kept = dates <= (last_day or dates.max())
    return set(find_rises(Timeline.of("date", dates[kept]), topics[kept], len(monthly)))


def test_a_doubling_is_found_and_nothing_else_is():
    random, flat = np.random.default_rng(0), np.full((10, 6), 40)
    doubled, vanished = flat.copy(), flat.copy()
    doubled[3, -1], vanished[0] = 80, [900] * 5 + [0]
    assert np.mean([3 in rises(doubled, random) for _ in range(100)]) >= 0.8
    for monthly, last_day in ((flat, None), (flat * np.arange(1, 7), None), (flat, "2025-06-04")):
        assert np.mean([bool(rises(monthly, random, last_day)) for _ in range(200)]) <= 0.06
    # Every other topic's share triples, but none has more comments than it had.
    assert np.mean([bool(rises(vanished, random)) for _ in range(200)]) <= 0.06


def test_a_large_branch_does_not_stand_out_for_its_size():
    random = np.random.default_rng(0)
    branches = Facet.of("branch", random.choice(list("abcde"), 2000, p=[0.6, 0.1, 0.1, 0.1, 0.1]))
    assert (
        np.mean([bool(cross([branches], random.integers(12, size=2000), 12)[0].excesses) for _ in range(1000)]) <= 0.05
    )


@pytest.mark.parametrize(
    ("days", "written", "unit"),
    [(10, "%d/%m/%Y %H:%M", "day"), (80, "%Y%m%d", "week"), (400, "%m/%d/%y", "month"), (3000, "%Y-%m-%d", "year")],
)
def test_dates_are_found_however_they_are_written_and_slips_are_left_out(comments, days, written, unit):
    dates = pd.Timestamp("2024-03-13") + pd.to_timedelta(np.arange(100) * days // 100, "D")
    cells = ["", pd.Timestamp("1970-01-01").strftime(written), *dates.strftime(written)[2:]]
    report = make_report(comments[:100].assign(fecha=cells), column="comentario", encoder="fast")
    assert (report.timeline.unit, report.timeline.last_day) == (unit, str(dates[-1].date()))
    assert "2 rows are left out" in str(report.notes[0]) and "fecha" not in [each.column for each in report.facets]


def test_dates_that_read_two_ways_give_the_cause_and_no_trend(comments, tmp_path):
    comments[:40].assign(fecha=["01/02/2026", "03/04/2026"] * 20).to_csv(tmp_path / "c.csv", index=False)
    report = make_report(tmp_path / "c.csv", encoder="fast")
    assert report.timeline is None and "01/02/2026" in str(report.notes[0])
    told = make_report(files.open_texts(tmp_path / "c.csv", date_order="dmy"), encoder="fast")
    assert told.timeline.first_day == "2026-02-01"


def test_the_workbook_has_the_summary_the_tables_and_her_rows_as_text(comments, tmp_path):
    table = comments[:300].rename(columns={"sucursal": "zona [a/b]"}).replace({"Sur": "=1+1"})
    table.to_csv(tmp_path / "c.csv", index=False)
    report = make_report(tmp_path / "c.csv", ["@SUM(A1) entrega", "precios"], by="zona [a/b]", encoder="fast")
    report.write(tmp_path / "r.xlsx", "es")
    book = CalamineWorkbook.from_path(tmp_path / "r.xlsx")
    summary, trend, zones, rows = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
    assert summary[0][0] == report.sentences("es")[0] and [report.names[0], report.topics[0].count] in [
        r[:2] for r in summary
    ]
    assert "=1+1" in zones[0] and sum(sum(row[1:]) for row in trend[1:4]) == 300
    assert rows[0] == [*table, "topic", "tone", "tone_score"]
    assert [row[4] or None for row in rows[1:]] == report.row_topics


def test_dates_that_stand_for_whole_months_count_as_whole_months():
    monthly = np.array([[50] * 4, [50, 50, 50, 5], [50, 50, 50, 5], [40, 40, 40, 90]])
    topics, months = np.divmod(np.repeat(np.arange(monthly.size), monthly.ravel()), 4)
    timeline = Timeline.of("mes", pd.Series(pd.date_range("2025-01-01", periods=4, freq="MS")[months]))
    assert (timeline.unit, timeline.finished) == ("month", 1)
    assert {topic: rise.start for topic, rise in find_rises(timeline, topics, 4).items()} == {3: 3}
