"""`general` and `english`, as a visitor meets them."""

import lzma

import numpy as np
import pytest

from embeddings import InputError, load
from embeddings.language.function_words import says_little
from embeddings.paths import ROOT
from embeddings.words import model_for, neighbours
from embeddings.words.lexicon import Standing


def near(word, k=8, **options):
    return [match.label for match in neighbours(word, k, **options).matches]


@pytest.mark.parametrize(
    ("word", "wanted", "unwanted"),
    [
        ("celular", "smartphone", "célula"),
        ("mamá", "madre", "llamada"),
        ("precio", "importe", "precios"),
        ("leche", "queso", "lechuga"),
        ("wifi", "internet", "connecticut"),
        ("whatsapp", "telegram", "whatsapp"),
        ("papa", "patata", "pontífice"),
        ("palta", "aguacate", "falta"),
        ("dog", "puppy", "perro"),
        ("rice", "cereal", "autorice"),
        ("love", "affection", "loves"),
    ],
)
def test_an_everyday_word_gets_neighbours_in_its_own_language(word, wanted, unwanted):
    assert wanted in near(word) and unwanted not in near(word, 20)


@pytest.mark.parametrize(
    ("spanish", "english"),
    [("perro", "dog"), ("arroz", "rice"), ("lunes", "monday"), ("mamá", "mom"), ("madre", "mother")],
)
def test_each_language_shows_the_counterpart_in_the_other(spanish, english):
    assert (neighbours(spanish).counterpart.label, neighbours(english).counterpart.label) == (english, spanish)
    assert model_for([spanish, english])[0].similarity(spanish, english) > 0.8


def test_a_question_may_mix_the_languages():
    model, notes = model_for(["cuchara", "spoon"])
    assert model.similarity("cuchara", "spoon") > 0.8 and notes[0].key == "words.read_by_other_language"


@pytest.mark.parametrize(("word", "spanish", "english"), [("pan", "harina", "skillet"), ("come", "cenar", "arrive")])
def test_a_word_of_both_follows_the_language_and_names_the_other_model(word, spanish, english):
    assert spanish in near(word) and english in near(word, language="en")
    assert (neighbours(word).also_in, neighbours(word, language="en").also_in) == ("english", "general")


def test_a_word_that_is_only_quoted_in_the_other_language_is_not_of_both():
    for word, language in (("house", "en"), ("water", "en"), ("casa", "es"), ("leche", "es")):
        answers = [neighbours(word, language=page) for page in ("es", "en")]
        assert [(answer.model.language_, answer.also_in) for answer in answers] == [(language, None)] * 2


def test_no_list_is_filled_with_forms_of_one_word():
    for word, stem in (("comer", "comi"), ("perros", "perr"), ("water", "water"), ("trabajar", "trabaj")):
        assert sum(stem in other for other in near(word)) <= 2


def test_an_offensive_word_can_be_asked_about_but_is_never_an_answer(general):
    listed = set((ROOT / "scripts" / "lexicon" / "offensive.txt").read_text("utf-8").partition("# en")[0].split()[2:])
    assert {"mierda", "perra"} <= listed & set(general.vectors_.labels) and near("mierda")
    assert not listed & {*general.offered().labels, *general.inoffensive.labels}
    assert "perra" not in [match.label for match in general.analogy(["perro", "mujer"], ["hombre"], 50)]
    assert getattr(general.find("mierrda"), "label", None) != "mierda"


@pytest.mark.parametrize(
    ("plus", "minus", "answer"),
    [
        (["rey", "mujer"], "hombre", "reina"),
        (["king", "woman"], "man", "queen"),
        (["perros", "gato"], "perro", "gatos"),
    ],
)
def test_analogies(plus, minus, answer):
    assert model_for([*plus, minus])[0].analogy(plus, [minus], 1)[0].label == answer


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("aroz", "arroz"),
        ("galeta", "galleta"),
        ("pedio", "pedido"),
        ("cerbesa", "cerveza"),
        ("kiero", "quiero"),
        ("trabjo", "trabajo"),
        ("freind", "friend"),
        ("tomorow", "tomorrow"),
    ],
)
def test_a_typo_is_read_as_the_likeliest_word_of_either_language(typed, meant):
    assert {neighbours(typed, language=page).found.label for page in ("es", "en")} == {meant}


def test_two_close_readings_are_both_offered_and_a_clear_one_is_alone(general):
    found = general.look_up("pedio")
    assert found.alternative in ("pidió", "perdió") and found.alternative in str(found.note)
    assert general.look_up("restaurnate").alternative is None
    assert [general.look_up(word).alternative for word in ("mama", "papa", "mamá", "casa")] == [
        "mamá",
        "papá",
        None,
        None,
    ]


def test_pieces_make_a_vector_only_when_they_agree(general):
    assert "from its pieces" in str(general.look_up("zapateritos").note)
    assert general.nearest("zapateritos", 1)[0].label.startswith("zapat")
    unlikely = ("xkqzw", "asdfghjkl", "qwertyuiop", "zzzzzz", "jfkdlsñ", "contrapisquente", "parlamesacion")
    assert [word for word in unlikely if general.find(word)] == []


@pytest.mark.parametrize("name", ["general", "english", "comments", "classic"])
def test_the_words_suggested_for_an_unknown_one_are_worth_trying(name):
    with pytest.raises(InputError, match="such as") as refusal:
        load(name, "words").nearest("xkqzw")
    assert not any(map(says_little, str(refusal.value).partition("such as: ")[2].rstrip("…").split(", ")))


def test_shared_contexts_say_something(general):
    for model, a, b in (
        (general, "perros", "gato"),
        (general, "lunes", "martes"),
        (load("comments"), "lunes", "martes"),
    ):
        shared = model.shared_contexts(a, b)
        assert len(shared) >= 3 and not {"el", "y", "del", "perro", a, b} & set(shared)
    assert load("english").shared_contexts("rice", "wheat")


def test_sizes_and_coverage(general, data):
    assert len(general.vectors_) >= 50_000 and (load("english").lexicon_.standing != Standing.FOREIGN).sum() >= 25_000
    with lzma.open(data / "lexicon" / "frequency_es.tsv.xz", "rt", encoding="utf-8") as file:
        commonest = [line.split("\t")[0] for line in file][1:20_001]
    assert np.mean([word in general.vectors_ for word in commonest]) >= 0.98


def test_a_saved_copy_keeps_its_twin_only_while_they_share_a_space(general, tmp_path):
    copy = load(general.save(tmp_path / "copy"))
    assert copy.nearest("perros") == general.nearest("perros") and copy.counterpart("perro").label == "dog"
    copy.space_ = "of another release"
    assert copy.counterpart("perro") is None
