import numpy as np
import pytest

from embeddings import InputError, files, load
from embeddings.words import WordModel, model_for


@pytest.fixture(scope="module")
def default():
    return load("comments")


@pytest.mark.parametrize(
    ("typed", "label", "how"),
    [
        ("Bodega,", "bodega", "known"),
        ("AZUCAR", "azúcar", "known"),
        ("huancayo", "huancayo", "known"),
        ("arroces", "arroz", "number"),
        ("vodega", "bodega", "typo"),
        ("manana", "mañana", "typo"),
        ("facutra", "factura", "typo"),
    ],
)
def test_words_as_people_type_them(default, typed, label, how):
    found = default.look_up(typed)
    assert (found.label, found.how) == (label, how)
    assert (found.note is None) == (how == "known")


@pytest.mark.parametrize(
    ("typed", "cause"), [("bodxgx", "Close spellings: bodega"), ("  ", "Type a word"), ("la bodega", "several words")]
)
def test_what_cannot_be_answered_says_why(default, typed, cause):
    with pytest.raises(InputError, match=cause):
        default.nearest(typed)


@pytest.mark.parametrize(("word", "neighbour"), [("gato", "perro"), ("amor", "cariño"), ("computadora", "laptop")])
def test_an_everyday_word_is_answered_by_the_general_model(default, general, word, neighbour):
    model, notes = model_for([word], default, lambda: general)
    assert model is general and notes[0].key == "words.from_general"
    assert neighbour in [match.label for match in model.nearest(word, 8)]


def test_a_typo_of_a_known_word_stays_with_the_chosen_model_and_an_english_word_does_not(default):
    assert model_for(["vodega"], default)[0] is default
    assert [note.key for note in model_for(["dog"], default)[1]] == ["words.from_english"]


def test_accents_tell_words_apart_and_an_axis_orders_them(general):
    assert general.similarity("papa", "papá") < 0.6
    assert [match.label for match in general.axis("frío", "calor", ["fuego", "nieve"])] == ["nieve", "fuego"]


def test_evidence_is_company_that_both_words_keep():
    model = WordModel().fit(["compré arroz barato", "compré aceite barato", "arroz graneado", "aceite vegetal"])
    assert set(model.shared_contexts("arroz", "aceite")) == {"compré", "barato"}


def test_vectors_go_to_gensim_and_come_back(default, tmp_path):
    KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
    files.write_vectors(default.vectors_.labels, default.vectors_.matrix, tmp_path / "ours.txt", "word2vec")
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "ours.txt")
    assert [word for word, _ in theirs.most_similar("arroz")] == [match.label for match in default.nearest("arroz")]
    theirs.save_word2vec_format(tmp_path / "glove.txt", write_header=False)
    back = load(WordModel.from_file(tmp_path / "glove.txt").save(tmp_path / "back"))
    assert back.vectors_.labels == default.vectors_.labels and back.contexts("arroz") == []
    np.testing.assert_allclose(back.vectors_.matrix, default.vectors_.matrix, atol=1e-5)
