"""Single comments with a subject and a stance, from which the opinion models and the real-like pairs are drawn.

Whole domains are kept out for validation. The rows that a benchmark reports on are never read here.
"""

import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import pandas as pd

from embeddings.language.folding import fold
from scripts.corpora import DATA
from scripts.verdict_data import DIFFERENT, HERE, OPPOSITE, SAME, Pair, read_rows

NEGATIVE, NEUTRAL, POSITIVE, UNKNOWN = 0, 1, 2, -100
STANCES = {"-": NEGATIVE, "0": NEUTRAL, "+": POSITIVE}
VALIDATION_DOMAINS = (
    "airlines", "apartment_buildings", "appliances", "cafes_bars", "clothing", "couriers", "gyms", "holiday_rentals",
    "schools", "streaming_services",
)  # fmt: skip
REAL_DOMAINS = ("madrid", "bank", "emotions")
# The twelve that real_pairs.tsv and the tone are measured on.
MEASURED_IN_MADRID = (
    "Farola apagada", "Semáforo apagado", "Vaciado de cubo o contenedor", "Desperfecto en acera", "Animales muertos",
    "Muebles abandonados en vía pública", "Pintadas y grafitis", "Ratas y cucarachas", "Poda de árbol",
    "Alcantarillado", "Nueva instalación de fuente de beber", "Incidencias de riego",
)  # fmt: skip
VALIDATION_IN_MADRID = (
    "Tapas de registro", "Quitar maleza", "Recogida de saco o contenedor de escombros", "Saldo o fianza", "Banco",
    "Incidencia en avisador acústico de semáforo", "Mejora de accesibilidad", "No permite anulación de denuncia",
)  # fmt: skip
# These hold anything, or the same problems as another category.
VAGUE_IN_MADRID = ("Nueva instalación", "Otr", "Aviso de denuncia", "Limpieza en solares", "Limpieza en zonas")
BANK_PROBLEMS = (
    "not_", "declined", "failed", "wrong", "twice", "swallowed", "lost", "compromised", "unable", "reverted", "blocked",
    "extra_charge",
)  # fmt: skip
BANK_QUESTIONS = ("support", "limit", "getting", "get_", "visa", "exchange_rate", "change_pin", "edit_", "order_")


@dataclass(frozen=True)
class Comment:
    """`subject` is None where only the stance is known."""

    text: str
    subject: str | None
    stance: int


def _madrid(validation: bool) -> list[Comment]:
    table = pd.read_csv(DATA / "texts" / "avisos_madrid.csv")
    measured = table.categoria.isin(MEASURED_IN_MADRID)
    folded = table.texto.map(fold)
    table = table[~folded.isin(set(folded[measured])) & (table.categoria.isin(VALIDATION_IN_MADRID) == validation)]
    return [
        Comment(text, None if category.startswith(VAGUE_IN_MADRID) else category, NEGATIVE)
        for text, category in table.groupby("categoria").head(250)[["texto", "categoria"]].to_numpy()
    ]


def _bank(validation: bool) -> list[Comment]:
    rows = [
        (text, intent) for split, text, intent in read_rows(DATA / "texts" / "banking77_en.tsv") if split == "train"
    ]
    held_out = sorted({intent for _, intent in rows})[::6]

    def stance(intent: str) -> int:
        if any(part in intent for part in BANK_PROBLEMS):
            return NEGATIVE
        return NEUTRAL if any(part in intent for part in BANK_QUESTIONS) else UNKNOWN

    return [Comment(text, intent, stance(intent)) for text, intent in rows[::5] if (intent in held_out) == validation]


def _emotions() -> list[Comment]:
    stances = {"joy": POSITIVE, "anger": NEGATIVE, "disgust": NEGATIVE, "anger;disgust": NEGATIVE, "sadness": NEGATIVE}
    rows = read_rows(DATA / "texts" / "brighter_emotions_es.tsv")
    return [Comment(text, None, stances[emotions]) for _, text, emotions in rows if emotions in stances]


@cache
def domains(*, validation: bool) -> dict[str, list[Comment]]:
    found = {
        path.stem: [
            Comment(text, None if subject == "none" else subject, STANCES[stance])
            for subject, stance, text in read_rows(path)
        ]
        for path in sorted((HERE / "verdict_comments").glob("*.tsv"))
        if (path.stem in VALIDATION_DOMAINS) == validation
    }
    return (
        found
        | {"madrid": _madrid(validation), "bank": _bank(validation)}
        | ({} if validation else {"emotions": _emotions()})
    )


def drawn_pairs(comments: list[Comment], count: int, chance: random.Random) -> list[Pair]:
    """One subject and one stance is the same, one subject and two stances opposite, two subjects different."""
    by_subject = defaultdict(list)
    for comment in comments:
        by_subject[comment.subject].append(comment)
    groups = [group for subject, group in by_subject.items() if subject and len(group) > 1]
    two_sided = any(comment.stance == POSITIVE for group in groups for comment in group)
    pairs = []
    while len(groups) > 1 and len(pairs) < count:
        label = chance.choice([SAME, DIFFERENT, OPPOSITE] if two_sided else [SAME, DIFFERENT])
        own, other = chance.sample(groups, 2)
        a = chance.choice(own)
        fitting = (
            other
            if label == DIFFERENT
            else [b for b in own if b is not a and (b.stance == a.stance) == (label == SAME)]
        )
        if fitting:
            pairs.append((a.text, chance.choice(fitting).text, label))
    return pairs
