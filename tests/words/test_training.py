import gzip
import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embeddings import InputError
from embeddings.device import quiet
from embeddings.language.folding import split_words
from embeddings.words import WordModel, counts, svd, tokens, train_on_files


def keys(model):
    return [note.key for note in model.notes_]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text("aAñÑáÁ1 \t\n\r.,¡—_'\u0301\u00ad\u00a0\x1eकि", max_size=25), max_size=5))
def test_a_corpus_is_split_just_as_a_typed_text_is(texts):
    corpus = tokens.read_corpus(texts)
    numbered = [corpus.words[number] for block in corpus.blocks for number in block if number != tokens.LINE_END]
    assert numbered == [word for text in texts for word in split_words(text)]


def test_any_script_with_spaces_is_split():
    assert split_words("¡Llegó el AZÚCAR! किताब अच्छी, Привет año") == [
        "llegó",
        "el",
        "azúcar",
        "किताब",
        "अच्छी",
        "привет",
        "año",
    ]


def test_counts_match_a_plain_loop_across_blocks(comments, monkeypatch):
    monkeypatch.setattr(tokens, "BLOCK_CHARACTERS", 900)
    monkeypatch.setattr(counts, "PAIRS_AT_ONCE", 100)
    lines = comments["comentario"][:100].tolist()
    corpus = tokens.read_corpus(lines).frequent(1, 10_000)
    found = counts.count_neighbours(corpus, window=3, by_distance=True, thinning=0, seed=0, report=quiet).tocoo()
    expected = Counter()
    for words in map(split_words, lines):
        for (i, a), (j, b) in itertools.permutations(enumerate(words), 2):
            if abs(i - j) <= 3:
                expected[a, b] += ((4 - abs(i - j)) / 3) ** 2
    names = corpus.words[1:]
    assert {
        (names[i], names[j]): count for i, j, count in zip(*found.coords, found.data, strict=True)
    } == pytest.approx(expected, rel=1e-5)


def test_the_iterative_svd_agrees_with_the_exact_one_and_repeats(comments, monkeypatch):
    def train():
        return WordModel(min_count=4, dims=10).fit(iter(comments["comentario"])).vectors_

    exact = train().units[:300]
    monkeypatch.setattr(svd, "EXACT_UP_TO", 0)
    first, second = train(), train()
    assert (first.matrix == second.matrix).all()
    assert np.abs(exact @ exact.T - first.units[:300] @ first.units[:300].T).mean() < 0.02


def test_a_dropped_accent_joins_its_word_and_a_real_pair_stays_apart():
    lines = [
        f"{verb} un kilo de {sugar} rubia" for verb in ("pedí", "compré", "falta") for sugar in ("azúcar", "azucar")
    ]
    lines += [f"{start} mi papá {end}" for start in ("hoy", "ayer", "dice") for end in ("llamó", "vino")]
    lines += [f"{start} la papa {end}" for start in ("subió", "traigan", "pesen") for end in ("amarilla", "blanca")]
    vectors = WordModel().fit(lines * 3).vectors_
    assert {"azúcar", "papa", "papá"} <= set(vectors.labels) and "azucar" not in vectors.labels
    assert vectors.counts[vectors.row("azucar")] == 18


def test_defaults_follow_the_size_and_small_corpora_are_said_to_be(comments):
    small, larger = (WordModel(start_from=None).fit(comments["comentario"][:rows]) for rows in (30, None))
    assert small.vectors_.dims < larger.vectors_.dims and small.settings_.min_count == 1
    assert "words.small_corpus" in keys(small) and keys(larger) == ["words.left_out"]
    assert {"martes", "jueves", "viernes", "miércoles"} & {match.label for match in larger.nearest("lunes", 2)}
    assert "words.fewer_dims" in keys(WordModel(dims=50).fit(["uno dos tres cuatro"]))


def test_rows_as_lines_keep_names_whole_and_warn_when_contexts_never_vary(tmp_path):
    rows = itertools.product(["San Juan de Lurigancho", "Ate", "Comas"], ["arroz", "aceite"], ["lunes", "martes"])
    pd.DataFrame(rows, columns=["distrito", "producto", "día"]).to_csv(tmp_path / "ventas.csv", index=False)
    model = train_on_files([tmp_path / "ventas.csv"], ["distrito", "Producto", "dia"])
    assert model.similarity("San Juan de Lurigancho", "ate") == pytest.approx(1, abs=1e-3)
    assert "words.same_contexts" in keys(model)


def test_text_compressed_text_and_a_column_give_the_same_vectors(comments, tmp_path):
    part = comments[:200]
    text = "\r\n".join(part["comentario"])
    (tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(text.encode()))
    part.to_csv(tmp_path / "c.csv", sep=";", index=False)
    expected = WordModel().fit(part["comentario"]).vectors_.matrix
    for name in ("a.txt", "b.txt.gz", "c.csv"):
        assert (train_on_files([tmp_path / name]).vectors_.matrix == expected).all(), name


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ([], {}, "no words"),
        (["¡¡ ..."], {}, "no words"),
        (["sí no"], {}, "3 are needed"),
        (["a", "b", "c"], {}, "stand alone"),
        (["a b c"], {"window": 0}, "from 1 to 50"),
        ([3], {}, "not int"),
    ],
)
def test_bad_input_names_its_cause(texts, options, cause):
    with pytest.raises(InputError, match=cause):
        WordModel(**options).fit(texts)


def test_words_on_an_island_are_left_out_and_blank_cells_are_skipped(comments):
    lines = pd.Series(["zumbayllu chúcaro", None, *comments["comentario"][:30], None], dtype="string")
    model, plain = (WordModel(start_from=None).fit(texts) for texts in (lines, comments["comentario"][:30]))
    assert "zumbayllu" not in model.vectors_ and "words.left_out" in keys(model)
    assert model.contexts(plain.vectors_.labels[-1]) == plain.contexts(plain.vectors_.labels[-1])
