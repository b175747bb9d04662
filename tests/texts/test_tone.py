import pandas as pd
import pytest

from embeddings.texts import tone
from embeddings.texts.signs import readable

CASES = {
    "Buenos días, quería comentarles que la farola de la esquina no enciende. Muchas gracias.": "negative",
    "@tienda tres semanas y mi pedido sigue sin llegar https://t.co/abc": "negative",
    "the app keeps crashing": "negative",
    "Servicio :(": "negative",
    "👎": "negative",
    "Excelente atención, llegó rapidísimo": "positive",
    "no tuve ningún problema, todo perfecto": "positive",
    "😍😍😍": "positive",
    "servicio 😀": "positive",
    "¿Abren los domingos?": "neutral",
}


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_each_comment_gets_its_tone_and_a_score_of_that_sign(encoder):
    found = tone(CASES, encoder=encoder)
    assert [each.tone for each in found] == list(CASES.values())
    assert all(0 < each.tone_score * (1 if each.tone == "positive" else -1) <= 1 for each in found[:-1])


def test_plain_praise_is_not_taken_for_sarcasm():
    assert [each.tone for each in tone(["una empresa seria y formal!", "acogedor"])] == ["positive"] * 2


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_the_best_and_the_worst_of_a_thing_are_told_apart(encoder):
    texts = [f"lo que {word} me gustó fue el desayuno" for word in ("más", "menos")]
    texts += [f"lo {word} fue la habitación" for word in ("mejor", "peor")]
    assert [each.tone for each in tone(texts, encoder=encoder)] == ["positive", "negative"] * 2


def test_blanks_keep_their_rows_and_are_neutral():
    found = tone(pd.Series([None, "pésimo", "", " ?! "], dtype="string"), encoder="fast")
    assert [each.tone for each in found] == ["neutral", "negative", "neutral", "neutral"]
    assert found[0].tone_score == 0 and tone([]) == [] and tone("pésimo", encoder="fast") == found[1:2]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Servicio :( @tienda <5 días", "servicio (disappointed face) menos de 5 días"),
        ("👍🏽👍🏽 ⭐⭐", "(thumbs up) 2 de 5 estrellas"),
        ("saldo -50, del 3-5 de mayo", "saldo menos 50, del 3-5 de mayo"),
        ("a las 10:30 (motivo: demora) ana@correo.pe", "a las 10:30 (motivo: demora) ana@correo.pe"),
        ("nota:dos cajas, estado:sucio", "nota:dos cajas, estado:sucio"),
        ("@tienda", "@tienda"),
    ],
)
def test_signs_become_words_and_ordinary_punctuation_does_not(typed, read):
    assert readable(typed) == read
