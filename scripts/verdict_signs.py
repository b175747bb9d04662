"""Pairs made by rule in which an emoji, a sign or the thing named makes all the difference."""

import random

from scripts.lexicon.dictionaries import HERE as LEXICON

SAME, OPPOSITE, DIFFERENT = range(3)
PLEASED = (*"👍😀😃😊😍🥰❤💯👌✅🎉😁🤩😋♥", ":)", ":D", "⭐⭐⭐⭐⭐", "10/10")
DISPLEASED = (*"👎😡😠😞😢😭🤬🤮😒😤❌💔😩😖😔", ":(", ":/", "⭐", "1/10")
SUBJECTS = ("servicio", "el pedido", "la atención", "la comida", "la app", "entrega", "precio", "the service", "")
AMOUNTS = (
    "{} días",
    "demora {} horas",
    "entrega en {} minutos",
    "pesa {} kg",
    "esperé {} min",
    "{} unidades",
    "{} days",
)
MONEY = ("{}", "me cobraron {}", "cuesta {}", "saldo {}", "the fee is {}")
# Each row: ways to state one problem with any thing.
PROBLEMS = (
    ("mi {} no funciona", "no me sirve mi {}", "tengo una avería en mi {}", "arreglen mi {} por favor"),
    ("la pieza de {} está rota", "rotura en {}", "se me rompió mi {}"),
    ("mi {} nunca llegó", "sigo esperando mi {}", "no me han traído mi {}"),
    ("{} en mal estado", "{} en pésimas condiciones"),
    ("falta {}", "no hay {}", "se acabó su {}"),
    ("subió el precio de {}", "{} cuesta más que antes"),
    ("hay mucha suciedad en {}", "hace falta limpiar {}"),
)


def sign_pairs(chance: random.Random, count: int) -> list[tuple[str, str, int]]:
    pairs = []
    for _ in range(count // 3):
        subject, sides = chance.choice(SUBJECTS), [chance.randrange(2) for _ in "ab"]
        a, b = (f"{subject} {chance.choice((PLEASED, DISPLEASED)[side])}" for side in sides)
        pairs.append((a, b, SAME if sides[0] == sides[1] else OPPOSITE))
        number, frame = chance.randrange(2, 90), chance.choice(AMOUNTS)
        other, label = chance.choice([(">", OPPOSITE), ("más de ", OPPOSITE), ("en menos de ", SAME)])
        pairs.append((frame.format(f"<{number}"), frame.format(f"{other}{number}"), label))
        frame, (first, second) = chance.choice(MONEY), chance.sample("$€£¥", 2)
        a, b, label = chance.choice(
            [(first + "{}", second + "{}", DIFFERENT), ("-{}", "{}", OPPOSITE), ("€{}", "{} euros", SAME)]
        )
        pairs.append((frame.format(a.format(number)), frame.format(b.format(number)), label))
    return pairs


def thing_pairs(chance: random.Random, count: int) -> list[tuple[str, str, int]]:
    """One problem with two things is two complaints, however alike the sentences."""
    lines = (LEXICON / "groups_things.txt").read_text("utf-8").splitlines()
    groups = [[word for pair in line.split() if (word := pair.partition("=")[0])] for line in lines]
    groups = [group for group in groups if len(group) > 1]
    pairs = []
    for _ in range(count):
        thing, near = chance.sample(chance.choice(groups), 2)
        first, second = chance.sample(chance.choice(PROBLEMS), 2)
        other = chance.choice([near, chance.choice(chance.choice(groups))])
        b, label = chance.choice(
            [(first.format(other), DIFFERENT)] * 2 + [(second.format(other), DIFFERENT), (second.format(thing), SAME)]
        )
        pairs.append((first.format(thing), b, label))
    return pairs
