import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from embeddings import InputError, load
from embeddings.paths import ROOT
from embeddings.texts import TextIndex, Topic, Topics, make_report

PLACES = ("la puerta", "el patio", "la oficina", "el baño", "la rampa", "el techo", "la entrada", "el portón")
WASPS = [f"hay un nido de avispas en {place}" for place in PLACES]


@pytest.fixture(scope="module")
def inbox():
    """Model-written messages to a power company, with handles, links and greetings. The topic "-" is none."""
    return pd.read_csv(ROOT / "benchmarks" / "topic_sets" / "utility_es.tsv", sep="\t", quoting=3)


@pytest.fixture(scope="module")
def names(inbox):
    return sorted(set(inbox["topic"]) - {"-"})


@pytest.fixture(scope="module")
def index(inbox):
    return TextIndex(encoder="fast").fit(inbox["text"])


@pytest.fixture(scope="module")
def named(index, names):
    return make_report(index, names)


def right(report, inbox):
    return pd.Series(report.row_topics, inbox.index).fillna("-") == inbox["topic"]


def test_names_alone_sort_the_comments_and_refuse_thanks_adverts_and_news(named, inbox):
    is_off_topic, refused = inbox["topic"] == "-", pd.isna(np.array(named.row_topics))
    assert right(named, inbox)[~is_off_topic].mean() > 0.58
    assert refused[is_off_topic].mean() > 0.7 and refused[~is_off_topic].mean() < 0.07


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_examples_beat_the_names_alone_whether_typed_or_labelled(named, inbox, names, count):
    def gains(seed):
        examples = inbox[inbox["topic"].isin(names[::2])].groupby("topic").sample(count, random_state=seed)
        rest = ~inbox.index.isin(examples.index)
        table = inbox[["text"]].assign(tema=examples["topic"].str.upper())
        labelled = make_report(table, names, column="text", category="tema", encoder="fast")
        topics = [Topic(name, examples=tuple(examples["text"][examples["topic"] == name])) for name in names]
        assert right(labelled, inbox)[~rest].all() and sorted(labelled.names) == names
        reports = labelled, make_report(named.index, topics)
        return [right(report, inbox)[rest].mean() - right(named, inbox)[rest].mean() for report in reports]

    # One example can be a poor one, so this is the mean of three draws.
    assert np.mean([*map(gains, range(3))], axis=0).min() > 0


def test_a_topic_may_claim_the_thanks_or_whatever_is_left(index, names, named):
    thanks = [row for row, text in enumerate(index.subjects) if "gracias" in text.lower() and len(text) < 25]
    assert thanks and {named.row_topics[row] for row in thanks} == {None}
    claimed = make_report(index, [*names, "Agradecimientos"]).row_topics
    assert np.mean([claimed[row] == "Agradecimientos" for row in thanks]) > 0.7
    assert make_report(index, [*names, "Otros"]).row_topics == [topic or "Otros" for topic in named.row_topics]


def test_found_topics_ignore_links_handles_greetings_and_the_company(inbox):
    random, own = np.random.default_rng(0), inbox[inbox["topic"] != "-"]
    openings = random.choice(["Hola, buenas tardes @maria_perez ", "@jlopez ", ""], len(own))
    endings = random.choice([" Zumbatel https://t.co/a1B2c", " Zumbatel, gracias", ""], len(own))
    plain, noisy = (make_report(texts, encoder="fast") for texts in (own["text"], openings + own["text"] + endings))
    for word in ("maria", "jlopez", "http", "zumbatel", "hola", "gracias", "luzandinaayuda"):
        assert word not in " ".join(noisy.names)
    scores = [adjusted_mutual_info_score(own["topic"], each.codes["topic"]) for each in (plain, noisy)]
    assert scores[1] > max(0.5, scores[0] - 0.05)
    assert adjusted_mutual_info_score(endings == "", noisy.codes["topic"]) < 0.01


def test_a_small_tight_problem_gets_its_own_topic(comments):
    report = make_report([*comments["comentario"], *WASPS], encoder="fast")
    (topic,) = [topic for topic in report.topics if topic.name in report.row_topics[-8:]]
    assert "avispas" in topic.name and topic.count <= 12


def test_corrections_improve_the_other_rows(named, inbox):
    report, asked = named, []
    for _ in range(4):
        rows = report.to_check(5)
        report, asked = report.correct({row: inbox["topic"][row].strip("-") for row in rows}), asked + rows
    before, after = right(named, inbox), right(report, inbox)
    assert len(set(asked)) == 20 and after[asked].all() and before[asked].mean() < before.mean()
    assert after.drop(asked).mean() > before.drop(asked).mean() + 0.01


def test_rename_merge_and_split_touch_no_other_topic(named):
    first, second, third = named.names[:3]
    merged = named.merge([first, second.upper()], "Todo").rename(third, "=Tercero")
    assert merged.row_topics == [{first: "Todo", second: "Todo", third: "=Tercero"}.get(t, t) for t in named.row_topics]
    before, after = (pd.Series(each.row_topics).fillna("") for each in (merged, merged.split("todo")))
    halves = after[before == "Todo"].value_counts()
    assert all(name.startswith("Todo · ") for name in halves.index[:2]) and halves.iloc[1] > 15
    assert (before == after)[before != "Todo"].mean() > 0.98
    assert named.split(None).row_topics.count(None) < 0.2 * named.row_topics.count(None)
    with pytest.raises(InputError, match="already a topic"):
        named.rename(first, second)
    with pytest.raises(InputError, match="no topic “nada”"):
        named.split("nada")


def test_saved_topics_answer_the_same_hold_no_comment_and_notice_what_is_new(inbox, names, tmp_path):
    earlier, typed = inbox[::2], [f"{names[0]} = lo de siempre | mi ejemplo secreto", *names[1:]]
    report = make_report(earlier["text"], typed, encoder="fast")
    model = load(report.model.save(tmp_path / "topics"))
    stored = b"".join(path.read_bytes() for path in (tmp_path / "topics").iterdir()).decode(errors="ignore")
    assert isinstance(model, Topics) and "mi ejemplo secreto" in model.card()
    assert [text for text in earlier["text"] if len(text) > 25 and text in stored] == []
    assert make_report(earlier["text"], model=model).row_topics == report.row_topics

    later = make_report([*inbox["text"][1::2], *WASPS], model=tmp_path / "topics")
    new = [topic for topic in later.topics if topic.new]
    assert set(later.names) - {topic.name for topic in new} == set(report.names)
    assert "avispas" in later.row_topics[-1] and later.row_topics[-1] in " ".join(later.sentences())
    assert later.row_topics[-8:] == later.row_topics[-1:] * 8 and sum(topic.count for topic in new) < 40


@pytest.mark.parametrize("rows", [2, 3, 7, 20])
@pytest.mark.parametrize("way", [{}, {"groups": 2}, {"topics": ["Entrega"]}, {"topics": ["Entrega", "Precios: alza"]}])
def test_a_few_comments_give_a_modest_report(comments, rows, way, tmp_path):
    table = pd.concat([comments[:rows], pd.DataFrame({"comentario": ["", "https://t.co/x"]})])
    report = make_report(table, column="comentario", encoder="fast", **way)
    assert report.row_topics[-2:] == [None, None] and "so few comments" in report.sentences()[-1]
    assert not any(topic.rising for topic in report.topics) and len(report.names) <= 6
    assert sorted(report.names) == way.get("topics", sorted(report.names)) and len(report.to_check()) <= rows
    report.write(tmp_path / "report.html")
    assert len(make_report(table["comentario"], model=report.model).row_topics) == rows + 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"topics": ["a"], "groups": 3}, "only one of them"),
        ({"topics": ["???"]}, "cannot name a topic"),
        ({"topics": ["Otros"]}, "at least one more"),
        ({"topics": [f"tema {number}" for number in range(201)]}, "200"),
        ({"groups": 0}, "groups"),
        ({"date": "sucursal"}, "does not hold two different dates"),
        ({"by": "comentario"}, "comments themselves"),
        ({"by": ["tienda"]}, "tienda"),
        ({"model": "general"}, "general"),
    ],
)
def test_bad_requests_name_their_cause(comments, options, cause):
    with pytest.raises(InputError, match=cause):
        make_report(comments[:50], column="comentario", encoder="fast", **options)
