"""Training a small text from another model."""

import pandas as pd
import pytest

from embeddings import InputError, load
from embeddings.language.folding import split_words
from embeddings.words import WordModel, adapting, train_on_files

ENGLISH = ["my card was declined at the shop", "the shop refused my payment", "the bank charged a fee for my card"]
PORTUGUESE = ["o pedido chegou muito tarde e não gostei", "ninguém me respondeu quando liguei para a loja"]


def near(model, word, k=8):
    return [match.label for match in model.nearest(word, k)]


@pytest.fixture(scope="module")
def lines(comments):
    return comments["comentario"].tolist()


def test_ordinary_words_stay_sensible_and_only_the_texts_words_are_offered(lines):
    adapted, counted = WordModel().fit(lines[:400]), WordModel(start_from=None).fit(lines[:400])
    assert (adapted.started_from_, counted.started_from_) == ("general", None)
    assert adapted.similarity("leche", "queso" if "queso" in adapted.vectors_ else "yogur") > 0.5
    assert set(adapted.vectors_.labels) <= {word for line in lines[:400] for word in split_words(line)}
    assert "CC BY-SA" in adapted.card() and "starting from general" in adapted.card()


def test_jargon_lands_beside_the_word_that_it_stands_for(lines):
    jargon = {"arroz": "xqzwk", "factura": "kwzjq", "lunes": "jxqkz", "chofer": "wqjxk"}
    disguised = [
        [jargon.get(word, word) if row % 2 else word for word in split_words(line)] for row, line in enumerate(lines)
    ]
    model = WordModel().fit(disguised)
    assert [word for word, made_up in jargon.items() if word not in near(model, made_up, 10)] == []


def test_a_known_word_moves_towards_its_use_in_the_text(lines, general):
    model = WordModel().fit([line.replace("arroz", "guitarra") for line in lines])
    assert model.similarity("guitarra", "fideos") > general.similarity("guitarra", "fideos") + 0.15


@pytest.mark.parametrize(
    ("texts", "options", "start"),
    [
        (ENGLISH, {}, "english"),
        (ENGLISH, {"min_count": 1, "random_state": 3}, "english"),
        (ENGLISH, {"dims": 4}, None),
        (ENGLISH, {"window": 2}, None),
        (PORTUGUESE, {}, None),
    ],
)
def test_what_starts_from_a_bundled_model(texts, options, start):
    assert WordModel(**options).fit(texts).started_from_ == start


def test_a_large_text_and_table_rows_are_only_counted(lines, comments, tmp_path, monkeypatch):
    comments[:200].to_csv(tmp_path / "rows.csv", index=False)
    assert train_on_files([tmp_path / "rows.csv"], ["tema", "comentario"]).started_from_ is None
    monkeypatch.setattr(adapting, "SMALL_CORPUS", 1000)
    assert WordModel().fit(lines[:200]).started_from_ is None


def test_new_text_is_added_to_a_saved_model_and_nothing_is_lost(lines, tmp_path):
    first = load(WordModel(start_from=None).fit(lines[:1000]).save(tmp_path / "first"))
    second = WordModel(start_from=first).fit([line.replace("arroz", "xqzwk") for line in lines[1000:]])
    second = load(second.save(tmp_path / "second"))
    assert set(first.vectors_.labels) < set(second.offered().labels) and "arroz" in near(second, "xqzwk")
    assert second.tokens_ == WordModel(start_from=None).fit(lines).tokens_
    assert second.contexts("arroz") == first.contexts("arroz")
    before, after = (dict(zip(each.vectors_.labels, each.vectors_.counts, strict=True)) for each in (first, second))
    assert after["pedido"] > before["pedido"] and after["arroz"] == before["arroz"]


def test_from_a_general_model_any_word_can_be_asked_about_but_only_the_texts_answer(general):
    model = WordModel(start_from=general).fit(["el pedido de arroz llegó tarde", "la leche llegó vencida"])
    assert near(model, "queso", 1) == ["leche"] and len(model.offered()) == 9


def test_a_model_to_start_from_has_to_fit(general):
    for options, cause in (({"start_from": general, "dims": 7}, "120 dimensions"), ({"start_from": "x"}, "loaded")):
        with pytest.raises(InputError, match=cause):
            WordModel(**options).fit(ENGLISH)
    with pytest.raises(InputError, match="almost none"):
        WordModel(start_from=load("classic")).fit(ENGLISH)


@pytest.mark.parametrize("columns", [[], ["queja"], ["queja", "texto"]])
def test_a_text_file_and_tables_with_other_column_names_train_together(lines, tmp_path, columns):
    (tmp_path / "a.txt").write_text("\n".join(lines[:100]), "utf-8")
    pd.DataFrame({"id": range(100), "queja": lines[100:200]}).to_csv(tmp_path / "b.csv", index=False)
    pd.DataFrame({"texto": lines[200:300], "zona": "norte"}).to_excel(tmp_path / "c.xlsx", index=False)
    model = train_on_files([tmp_path / name for name in ("a.txt", "b.csv", "c.xlsx")], columns)
    assert (model.vectors_.matrix == WordModel().fit(lines[:300]).vectors_.matrix).all()


def test_an_error_names_its_file(lines, tmp_path):
    pd.DataFrame({"id": range(50), "queja": lines[:50]}).to_csv(tmp_path / "good.csv", index=False)
    pd.DataFrame({"antes": lines[:50], "después": lines[50:100]}).to_csv(tmp_path / "unclear.csv", index=False)
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)) * 9)
    for other, columns, cause in (
        ("unclear.csv", ["queja"], "unclear.csv: .*antes"),
        ("unclear.csv", ["qeja"], "unclear.csv: .*qeja"),
        ("binary.txt", [], "binary.txt"),
    ):
        with pytest.raises(InputError, match=cause):
            train_on_files([tmp_path / "good.csv", tmp_path / other], columns)
