"""Stock phrases of reviews and surveys, around any subject. The written comments use them mostly as irony ("lo mejor
fue irnos"), which people seldom do."""

import random

from scripts.verdict_comments import NEGATIVE, POSITIVE, Comment

SUBJECTS = (
    "la atención", "el precio", "la entrega", "el trato", "la calidad", "el sabor", "el personal", "el servicio",
    "la comida", "el empaque", "la ubicación", "el diseño", "la batería", "el vendedor", "el horario", "la limpieza",
    "el ambiente", "la garantía", "el tamaño", "el soporte", "el café", "el surtido", "el crédito", "la aplicación",
    "el reparto", "la presentación", "el material", "el sonido", "el profesor", "el local", "la cena", "el pan",
)  # fmt: skip
# Each praise beside the fault that is worded like it.
FRAMES = (
    ("lo mejor {es} {it}", "lo peor {es} {it}"),
    ("lo mejor, {it}", "lo peor, {it}"),
    ("{it} {es} lo mejor", "{it} {es} lo peor"),
    ("lo mejor de todo {es} {it}", "lo único malo {es} {it}"),
    ("lo que más me {gusta} {es} {it}", "lo que menos me {gusta} {es} {it}"),
    ("lo que más nos {gusta}: {it}", "lo que no nos {gusta}: {it}"),
    ("{it} {es} lo que más me {gusta}", "{it} {es} lo que más me molesta"),
    ("lo bueno {es} {it}", "lo malo {es} {it}"),
    ("su punto fuerte {es} {it}", "su punto débil {es} {it}"),
    ("a favor: {it}", "en contra: {it}"),
    ("a destacar {it}", "a mejorar {it}"),
    ("destacaría {it}", "cambiaría {it}"),
    ("me quedo con {it}", "me esperaba más, sobre todo por {it}"),
    ("lo que más valoro {es} {it}", "lo que más falla {es} {it}"),
    ("lo positivo {es} {it}", "lo único negativo {es} {it}"),
    ("vale la pena por {it}", "no vale la pena por {it}"),
    ("repetiría por {it}", "no repetiría por {it}"),
    ("{it} no tiene nada que envidiar", "{it} deja mucho que desear"),
    ("{it}, de diez", "{it}, regular nomás"),
    ("{it} no podría ser mejor", "{it} podría ser mejor"),
    ("ni una queja con {it}", "mi única queja {es} {it}"),
    ("felicitaciones por {it}", "ojalá mejoren {it}"),
)


def framed(count: int, chance: random.Random) -> list[Comment]:
    rows = []
    for stance in chance.choices((POSITIVE, NEGATIVE), k=count):
        subject = chance.choice((", ", " y ")).join(chance.sample(SUBJECTS, chance.choice((1, 1, 1, 2))))
        es, gusta = chance.choice((("es", "gusta"), ("fue", "gustó"), ("ha sido", "ha gustado")))
        text = chance.choice(FRAMES)[stance == NEGATIVE].format(it=subject, es=es, gusta=gusta)
        rows.append(Comment(text + chance.choice(("", ".")), None, stance))
    return rows
