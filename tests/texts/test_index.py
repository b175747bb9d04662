import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from embeddings import InputError, load
from embeddings.texts import TextIndex


@pytest.fixture(scope="module")
def index(comments):
    return TextIndex(encoder="fast").fit(comments["comentario"])


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_search_goes_by_meaning_and_keeps_row_numbers(encoder):
    texts = ["", "el aceite subió de precio", None, "la entrega se demoró demasiado", "excelente atención", "!!"]
    hits = TextIndex(encoder=encoder).fit(texts).search("PEDIDO CON RETRASO")
    assert hits[0].row == 3 and {hit.row for hit in hits} == {1, 3, 4}


def test_a_comment_finds_itself_first_at_the_top_percentile(index, comments):
    hits = index.search(comments["comentario"][77], 5)
    assert (hits[0].row, hits[0].percentile) == (77, 100) and hits[0].score == pytest.approx(1, abs=1e-3)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True) and len(hits) == 5


def test_a_word_model_encodes_too_but_cannot_be_saved_inside(comments, tmp_path):
    index = TextIndex(encoder=load("comments")).fit(comments["comentario"][:100])
    assert index.encoder_name == "words" and index.search(comments["comentario"][5])[0].row == 5
    with pytest.raises(InputError, match="saves only"):
        index.save(tmp_path / "index")


def test_groups_cover_every_row_and_follow_the_topics(index, comments):
    groups = index.group(10)
    assert sorted(row for group in groups for row in group.rows) == list(range(len(comments)))
    assert len({group.name for group in groups}) == 10
    table = index.with_results(comments, groups=groups)
    assert adjusted_mutual_info_score(table["tema"], table["group"]) > 0.08  # chance gives 0


def test_names_keep_no_and_sin():
    texts = [f"{start} el pedido no llegó" for start in ("hoy", "otra vez", "ya", "ayer", "aún")]
    texts += [f"{product} sin stock" for product in ("arroz", "aceite", "leche", "atún", "harina")]
    names = " | ".join(group.name for group in TextIndex(encoder="fast").fit(texts).group(2))
    assert "no llegó" in names and "sin stock" in names


def test_copies_of_one_comment_make_one_group():
    assert [len(group.rows) for group in TextIndex(encoder="fast").fit(["llegó tarde"] * 20).group(5)] == [20]


def test_duplicates_never_merge_opposites(comments):
    stem = "el pedido de la bodega de esta semana"
    texts = [
        f"{stem} llegó completo",
        f"{stem} llegó incompleto",
        f"{stem} no llegó completo",
        f"{stem.upper()} LLEGO COMPLETO!",
        f"{stem} llegó completoo",
    ]
    texts += [f"el aceite que nos mandaron esta semana está muy {word}" for word in ("caro", "barato")]
    assert TextIndex(encoder="fast").fit([*texts, *comments["comentario"][:60]]).duplicates() == [[0, 3, 4]]


def test_suggestions_are_as_accurate_as_they_claim(index, comments):
    found = index.suggest([topic if row % 2 else "" for row, topic in enumerate(comments["tema"])])
    real = np.mean(np.array(found.categories[::2]) == comments["tema"][::2])
    assert real > 0.6 and found.accuracy == pytest.approx(real, abs=0.07) and set(found.categories[1::2]) == {""}
    with pytest.raises(InputError, match="at least 2 categories"):
        index.suggest(["entrega"] * 5 + [None] * (len(comments) - 5))


def test_a_category_of_two_rows_does_not_break_the_folds(comments):
    index = TextIndex(encoder="fast").fit(comments["comentario"][:12])
    for other in range(1, 11):
        categories = ["b" if row in (0, other) else "a" for row in range(11)]
        assert index.suggest([*categories, None]).categories[-1] in ("a", "b")
