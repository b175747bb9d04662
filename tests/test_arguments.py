"""A string, a path or a DataFrame where a list belongs."""

import pandas as pd
import pytest

from embeddings import InputError, load
from embeddings.paths import EXAMPLES
from embeddings.photos.grid import cross
from embeddings.texts import TextIndex, compare_pairs, tone
from embeddings.words import WordModel, train_on_files


def test_one_word_is_a_list_of_one(general):
    assert general.analogy(["rey", "mujer"], "hombre") == general.analogy(["rey", "mujer"], ["hombre"])
    assert general.vectors_.analogy("rey", "hombre") == general.vectors_.analogy(["rey"], ["hombre"])
    assert [match.label for match in general.axis("frío", "calor", "fuego")] == ["fuego"]
    assert len(general.vectors_.nearest_many("rey")) == len(general.encode("el rey")) == 1
    assert "reina" not in [match.label for match in general.vectors_.nearest("rey", exclude="reina")]
    assert [answer.label for answer in load("grids").match_many(cross(1, 1))] == ["arroz"]


def test_a_path_is_read_and_a_missing_one_is_named(faults, comments):
    index = TextIndex(encoder="fast").fit(str(EXAMPLES / "comentarios.csv"))
    assert list(index.vectors_.labels) == comments["comentario"].tolist() and index.source_.sheet_rows[0] == 2
    settings = {"start_from": None, "min_count": 1}
    assert "pedido" in WordModel(**settings).fit(faults / "whatsapp.txt").vectors_
    assert "pedido" in train_on_files(str(faults / "suggest_tail.csv"), "comentario", **settings).vectors_
    for model in (TextIndex(encoder="fast"), WordModel()):
        with pytest.raises(InputError, match="no file “nada.csv”"):
            model.fit("nada.csv")


def test_dataframes_and_their_blanks(comments):
    table = comments[:200].astype("string")
    table.loc[0, "comentario"] = table.loc[150:, "tema"] = pd.NA
    index = TextIndex(encoder="fast").fit(table[["comentario"]])
    assert index.vectors_.labels[0] == "" and all(index.suggest(table["tema"]).categories[150:])
    assert "na" not in WordModel(start_from=None, min_count=1).fit(table["comentario"]).vectors_
    for call in (index.fit, index.suggest, tone, WordModel().fit):
        with pytest.raises(InputError, match="comentario, fecha"):
            call(table)
    pairs = pd.DataFrame({"b": ["no llegó", pd.NA], "a": ["llegó", "roto"], "n": 1})
    assert [result.verdict for result in compare_pairs(pairs, encoder="fast")] == ["opposite", None]
    with pytest.raises(InputError, match="list of pairs"):
        compare_pairs(("sí", "no"))
