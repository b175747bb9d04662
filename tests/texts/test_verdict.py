import pytest

from embeddings import InputError, load
from embeddings.texts import compare, compare_pairs
from embeddings.texts.minilm import AccurateEncoder
from embeddings.ui.complaints.compare import EXAMPLES
from embeddings.vectors import unit

OPENING = "Buenas tardes les escribo de la tienda del mercado central por el pedido que hicimos el lunes pasado"
PLAIN = [
    ("llegó completo", "llegó incompleto", "opposite"),
    ("no llegó el pedido", "llegó el pedido", "opposite"),
    ("EL CAMION LLEGO TARDE", "el camión llegó tarde.", "same"),
    ("No llegó el pedido.", "El camión atropelló el perro.", "different"),
    ("Servicio :)", "Servicio :(", "opposite"),
    ("Servicio 👍", "Servicio 👎", "opposite"),
    ("<5 días", ">5 días", "opposite"),
    ("$50", "€50", "different"),
    ("No, llegó completo", "No llegó completo", "opposite"),
    ("no llegó y no llamaron", "no llegó y llamaron", "opposite"),
    (f"{OPENING} el arroz llegó en perfecto estado", f"{OPENING} el arroz llegó podrido", "opposite"),
    (f"{OPENING}. La factura vino mal.", f"{OPENING}. El chofer fue grosero.", "different"),
]
HARDER = [
    ("no estaba completo", "vino incompleto", "same"),
    ("el aceite está muy caro", "el aceite está muy barato", "opposite"),
    ("the box arrived on time", "the box arrived late", "opposite"),
    ("xq no yego mi pedido", "mi pedido nunca llegó", "same"),
    ("El contenedor está lleno", "Hay que vaciar el contenedor", "same"),
    ("La farola de mi calle lleva días apagada", "no funciona la luz de la farola, está todo oscuro", "same"),
    ("La app no abre desde la última actualización", "pésima, se cierra apenas intento entrar", "same"),
    ("La farola está rota", "La puerta está rota", "different"),
    ("mi lavadora no enciende", "mi televisor no enciende", "different"),
    ("Los mozos nos trataron de maravilla", "estuvimos media hora y nadie vino a tomarnos el pedido", "opposite"),
]


@pytest.mark.parametrize(("encoder", "cases"), [("fast", PLAIN), ("accurate", PLAIN + HARDER)])
def test_verdicts_in_either_order(encoder, cases):
    results = compare_pairs([case[:2] for case in cases], encoder=encoder)
    backwards = compare_pairs([case[1::-1] for case in cases], encoder=encoder)
    assert [result.verdict for result in results] == [case[2] for case in cases]
    assert [result.confidence for result in results] == pytest.approx(
        [result.confidence for result in backwards], abs=0.03
    )
    assert {result.encoder for result in results} == {encoder}


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_the_deciding_words_are_marked_in_both_texts(encoder):
    texts = ("El pedido de ayer llegó completo", "El pedido de ayer llegó INCOMPLETO")
    result = compare(*texts, encoder=encoder)
    marked = [[text[slice(*span)] for span in spans] for text, spans in zip(texts, result.deciding, strict=True)]
    assert "completo" in marked[0] and "INCOMPLETO" in marked[1] and "ayer" not in marked[0]
    assert compare(*reversed(texts), encoder=encoder).deciding == result.deciding[::-1]


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_what_a_no_denies_is_marked_in_the_other_text(encoder):
    texts = ("no me entregaron la factura", "me entregaron la factura")
    result = compare(*texts, encoder=encoder)
    marked = [[text[slice(*span)] for span in spans] for text, spans in zip(texts, result.deciding, strict=True)]
    assert "no" in marked[0] and "entregaron" in marked[1]


def test_long_texts_in_other_words_have_their_subjects_marked():
    texts = (
        "Desde hace dos semanas hay una alcantarilla destapada frente a nuestra casa",
        "Les aviso que los semáforos del cruce con la avenida llevan días en amarillo",
    )
    result = compare(*texts)
    marked = [[text[slice(*span)] for span in spans] for text, spans in zip(texts, result.deciding, strict=True)]
    assert result.verdict == "different" and "alcantarilla" in marked[0] and "semáforos" in marked[1]


def test_the_end_of_a_long_text_counts(comments):
    start = ". ".join(comments["comentario"][:25])
    a, b = f"{start}. La leche llegó fresca.", f"{start}. La leche no llegó fresca."
    result = compare(a, b)
    assert result.verdict == "opposite" and result.notes[-1].key == "texts.in_part"
    assert all(span[0] > len(start) for spans in result.deciding for span in spans)
    whole, cut = unit(AccurateEncoder().encode([start + " fútbol y goles" * 100, start]))
    assert whole @ cut < 0.95


def test_low_confidence_is_said_in_words(comments):
    texts = comments["comentario"][comments["tema"] == "entrega"][:80].tolist()
    results = compare_pairs(list(zip(texts[::2], texts[1::2], strict=True)), encoder="fast")
    said = {(result.confidence < 0.6, "not sure" in str(result.notes)) for result in results}
    assert said == {(True, True), (False, False)}
    assert all(result.confidence == max(result.probabilities.values()) for result in results)


def test_a_text_with_nothing_known_gets_no_score():
    with pytest.raises(InputError, match="second text has no words"):
        compare("hola", " ?! ", encoder="fast")
    with pytest.raises(InputError, match="first text of pair 2 has no word that this word model knows"):
        compare_pairs([("arroz", "aceite"), ("xkqzw", "arroz")], encoder=load("classic"))


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_the_pages_examples(encoder):
    verdicts = [result.verdict for result in compare_pairs(list(EXAMPLES.values()), encoder=encoder)]
    assert verdicts == ["opposite", "same", "same", "opposite", "different"]


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_an_emoji_is_read_and_marked_even_alone(encoder):
    result = compare("la entrega 😍", "la entrega 😡", encoder=encoder)
    assert (11, 12) in result.deciding[1]
    assert [each.tone for each in result.tones] == ["positive", "negative"]
    assert compare("👍", "👎", encoder=encoder).verdict == "opposite"
