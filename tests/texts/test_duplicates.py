import pytest

from embeddings.texts import TextIndex

LONG = "Buenas tardes, les escribo por el pedido de esta semana para la tienda del mercado central. " * 8


def duplicates(*texts):
    return TextIndex(encoder="fast").fit(texts).duplicates()


@pytest.mark.parametrize(
    ("frame", "a", "b"),
    [
        ("por favor entreguen el pedido de la tienda el {} por la mañana temprano", "lunes", "martes"),
        ("el pedido de la semana llegó con el {} en mal estado y la bolsa rota", "arroz", "aceite"),
        ("en el pedido de ayer faltaron {} cajas de leche evaporada", "dos", "nueve"),
        ("hay un agujero muy grande en la {} frente al colegio", "acera", "calzada"),
        ("farola apagada en la calle {} desde hace días", "Arriaga", "Arriaza"),
        ("farola apagada en la calle {} desde hace días", "Prado", "Pradera"),
        ("la leche {} vino cortada", "Gloria", "Laive"),
        ("la {} llegó mojada", "caja", "casa"),
        ("el recibo dice {} soles", "1.5", "15"),
        ("el pedido llegó {}", "completo", "incompleto"),
        ("el pedido {} mañana", "llega", "llegará"),
        ("baches en la calzada {} el paso de peatones", "en", "y en"),
        ("vino {} factura", "con", "sin"),
        ("no llegó y {}", "no llamaron", "llamaron"),
        ("envío de {}", "Lima a Cusco", "Cusco a Lima"),
        ("{} nadie contesta", "@bancouno", "@bancodos"),
        ("Servicio {}", ":)", ":("),
        ("{}5 días", "<", ">"),
        ("{}50", "$", "€"),
        ("saldo {}", "-50", "50"),
        ("{} llegó completo", "No,", "No"),
        (LONG + "El arroz estaba {}.", "bueno", "malo"),
    ],
)
def test_one_telling_word_keeps_two_complaints_apart(frame, a, b):
    assert duplicates(frame.format(a), frame.format(b)) == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("La farola está apagada", "hola, FAROLA APAGADA!! gracias"),
        ("el pedido llegó incompleto", "el pedido yego imcompleto"),
        ("baldosas rotas en la acera", "baldosa rota en acera"),
        ("hay un coche abandonado en la esquina", "hay un auto abandonado en la esquina"),
        ("no funciona mi computadora", "no funciona mi ordenador"),
    ],
)
def test_spelling_courtesies_number_and_synonyms_do_not(a, b):
    assert duplicates(a, "", "otra cosa", b, "") == [[0, 3]]
