import pytest

from embeddings import InputError, load
from embeddings.texts import TextIndex, compare, compare_pairs
from embeddings.texts.minilm import AccurateEncoder
from embeddings.vectors import unit

PLAIN = [
    ("llegó completo", "llegó incompleto", "opposite"),
    ("no llegó el pedido", "llegó el pedido", "opposite"),
    ("EL CAMION LLEGO TARDE", "el camión llegó tarde.", "same"),
    ("No llegó el pedido.", "El camión atropelló el perro.", "different"),
]
HARDER = [
    ("no estaba completo", "vino incompleto", "same"),
    ("el aceite está muy caro", "el aceite está muy barato", "opposite"),
    ("the box arrived on time", "the box arrived late", "opposite"),
    ("xq no yego mi pedido", "mi pedido nunca llegó", "same"),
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


def test_the_end_of_a_long_text_counts(comments):
    start = ". ".join(comments["comentario"][:25])
    a, b = f"{start}. La leche llegó fresca.", f"{start}. La leche no llegó fresca."
    result = compare(a, b)
    assert result.verdict == "opposite" and result.notes[-1].key == "texts.in_parts"
    assert all(span[0] > len(start) for spans in result.deciding for span in spans)
    whole, cut = unit(AccurateEncoder().encode([start + " fútbol y goles" * 100, start]))
    assert whole @ cut < 0.95


def test_low_confidence_is_said_in_words(comments):
    texts = comments["comentario"][comments["tema"] == "entrega"][:80].tolist()
    results = compare_pairs(list(zip(texts[::2], texts[1::2], strict=True)), encoder="fast")
    assert {(result.confidence < 0.6, bool(result.notes)) for result in results} == {(True, True), (False, False)}


def test_a_text_with_nothing_known_gets_no_score():
    with pytest.raises(InputError, match="second text has no words"):
        compare("hola", " ?! ", encoder="fast")
    with pytest.raises(InputError, match="first text of pair 2 has no word that this word model knows"):
        compare_pairs([("arroz", "aceite"), ("xkqzw", "arroz")], encoder=load("classic"))


@pytest.mark.parametrize("encoder", ["fast", "accurate"])
def test_a_sign_is_never_confidently_the_same_and_a_second_no_is_never_merged(encoder):
    pairs = [("Servicio 👍", "Servicio 👎"), ("No, llegó completo", "No llegó completo"), ("saldo -50", "saldo 50")]
    assert all(result.probabilities["same"] < 0.6 for result in compare_pairs(pairs, encoder=encoder))
    pairs.append(("no llegó y no llamaron", "no llegó y llamaron"))
    assert TextIndex(encoder=encoder).fit([text for pair in pairs for text in pair]).duplicates() == []
