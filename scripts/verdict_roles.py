"""Pairs made by rule about who did what to whom: the same words can say the same thing or the opposite."""

import random

PEOPLE = (
    "el cliente", "el vendedor", "el proveedor", "el chofer", "la cajera", "el banco", "la empresa", "el dueño",
    "mi vecino", "la tienda", "el técnico", "el mozo", "la señora", "el gerente", "el inquilino", "la agencia",
    "el repartidor", "la supervisora", "el taller", "el pasajero", "mi hermano", "el guardia", "la aseguradora",
    "el mayorista", "la bodega", "el contador", "la fábrica", "el comprador", "mi socio", "el almacén",
)  # fmt: skip
# Each row: ways to say that {a} acted on {b}.
ACTS = (
    (
        "{a} le debe dinero a {b}",
        "a {b} le debe dinero {a}",
        "{a} tiene una deuda con {b}",
        "{b} espera el pago de {a}",
    ),
    ("{a} insultó a {b}", "a {b} le insultó {a}", "{b} recibió insultos de {a}", "{a} le faltó el respeto a {b}"),
    ("{a} le pagó a {b}", "{b} recibió el pago de {a}", "a {b} le pagó {a}", "{a} le canceló la cuenta a {b}"),
    ("{a} llamó a {b}", "{b} recibió una llamada de {a}", "fue {a} quien llamó a {b}", "{a} telefoneó a {b}"),
    ("{a} le vendió la mercadería a {b}", "{b} le compró la mercadería a {a}", "la mercadería se la vendió {a} a {b}"),
    ("{a} denunció a {b}", "{b} recibió una denuncia de {a}", "{a} puso una denuncia contra {b}"),
    ("{a} le prestó plata a {b}", "{b} recibió un préstamo de {a}", "a {b} le prestó plata {a}"),
    ("{a} hizo esperar a {b}", "{b} tuvo que esperar a {a}", "{b} se quedó esperando a {a}"),
    ("{a} le devolvió el paquete a {b}", "el paquete fue devuelto a {b} por {a}", "{a} le regresó el paquete a {b}"),
    ("{a} engañó a {b}", "{a} le mintió a {b}", "a {b} le engañó {a}", "{b} cayó en el engaño de {a}"),
    ("{a} le pidió disculpas a {b}", "{a} se disculpó con {b}", "{b} recibió las disculpas de {a}"),
    ("{a} le cobró de más a {b}", "{b} le pagó de más a {a}", "a {b} le cobró de más {a}"),
    ("{a} culpa a {b} del error", "según {a}, el error fue de {b}", "{a} le echa la culpa a {b}"),
    ("{a} le envió la factura a {b}", "{b} recibió la factura de {a}", "la factura se la mandó {a} a {b}"),
    ("{a} ayudó a {b}", "{b} recibió ayuda de {a}", "{a} le dio una mano a {b}"),
    ("{a} cobra más que {b}", "{b} cobra menos que {a}", "{a} sale más caro que {b}"),
    ("{a} llegó antes que {b}", "{b} llegó después que {a}", "primero llegó {a} y luego {b}"),
    ("{a} atiende mejor que {b}", "{b} atiende peor que {a}", "prefiero cómo atiende {a} a cómo lo hace {b}"),
)
# Acts that go only one way round, said once: they teach the swap itself.
VERBS = (
    "le gritó a", "amenazó a", "despidió a", "contrató a", "le reclamó a", "estafó a", "visitó a", "le escribió a",
    "demandó a", "ignoró a", "le colgó a", "atendió a", "le entregó el pedido a", "le robó a", "le avisó a",
    "trató mal a", "felicitó a", "le canceló a", "le exigió a", "le dio el vuelto a", "dejó plantado a",
    "le agradeció a", "bloqueó a", "chocó a", "le transfirió a", "se quejó de", "se burló de",
)  # fmt: skip
THINGS = (
    "arroz", "azúcar", "aceite", "leche", "pollo", "pescado", "café", "té", "harina", "fideos", "jabón", "cemento",
    "yeso", "agua", "cerveza", "vino", "gasolina", "diésel", "soles", "dólares", "efectivo", "tarjeta", "boleta",
    "factura", "cajas", "sacos",
)  # fmt: skip
EXCHANGES = (
    ("pedí {a} y me mandaron {b}", "me mandaron {b} en vez de {a}", "llegó {b}, pero yo había pedido {a}"),
    ("me cambiaron {a} por {b}", "en lugar de {a} me dieron {b}", "me dieron {b} y no {a}"),
    ("hay {a} pero no hay {b}", "no hay {b} pero sí hay {a}", "queda {a}, falta {b}"),
)
PLACES = (
    "Lima", "Cusco", "Piura", "Quito", "Bogotá", "Arequipa", "el puerto", "la sucursal", "el centro", "el depósito",
    "mi casa", "la oficina",
)  # fmt: skip
TRIPS = (
    ("el camión va de {a} a {b}", "el camión va a {b} desde {a}", "el camión sale de {a} y llega a {b}"),
    ("llevaron la carga de {a} a {b}", "la carga llegó a {b} desde {a}", "trasladaron la carga desde {a} hasta {b}"),
)
ENDINGS = ("", "", "", " ayer", " otra vez", " esta mañana", " el mes pasado")


def role_pairs(chance: random.Random, count: int) -> list[tuple[str, str, int]]:
    """`count` times: one pair that keeps the roles (label 0) and one that swaps them (label 1)."""
    acts = [*ACTS, *((f"{{a}} {verb} {{b}}", f"fue {{a}} quien {verb} {{b}}") for verb in VERBS)]
    pairs = []
    for _ in range(count):
        ways, names = chance.choices([(acts, PEOPLE), (EXCHANGES, THINGS), (TRIPS, PLACES)], [8, 1.3, 0.7])[0]
        forms, (a, b), ending = chance.choice(ways), chance.sample(names, 2), chance.choice(ENDINGS)
        first, second = chance.sample(forms, 2)
        texts = first.format(a=a, b=b), second.format(a=a, b=b), chance.choice([first, first, second]).format(a=b, b=a)
        text, kept, swapped = (
            f" {each}{ending}".replace(" a el ", " al ").replace(" de el ", " del ").strip() for each in texts
        )
        pairs += [(text, kept, 0), (text, swapped, 1)]
    return pairs
