"""Training pairs for the verdict, from the model-written rows in verdict_pairs/ and verdict_words.tsv.

Whole subjects are kept out for validation. The pairs that the benchmark reports on are never read here.
"""

import csv
import os
import random
import re
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.metrics import log_loss

from embeddings.language.folding import strip_accents
from scripts.verdict_requests import request_pairs
from scripts.verdict_roles import role_pairs
from scripts.verdict_signs import sign_pairs, thing_pairs

HERE = Path(__file__).parent
ROWS = HERE / "verdict_pairs"
SAME, OPPOSITE, DIFFERENT = range(3)
VALIDATION_SUBJECTS = ("clothing", "health", "schools")
CHAT = {
    "que": "q", "porque": "xq", "por": "x", "también": "tmb", "para": "pa", "está": "ta", "de": "d",
    "bien": "bn", "mucho": "muxo", "todo": "tdo", "nada": "nd", "qué": "k", "no": "noo", "pero": "pro",
}  # fmt: skip
SLIPS = (
    ("v", "b"),
    ("b", "v"),
    ("ll", "y"),
    ("z", "s"),
    ("ci", "si"),
    ("ce", "se"),
    ("qu", "k"),
    (" h", " "),
)
OPENINGS = (
    "hola, ",
    "buenas tardes, ",
    "les cuento que ",
    "la verdad, ",
    "no sé si lo saben, pero ",
    "oigan ",
)
HARMLESS_NO = (
    "{}, ¿no?",
    "no sé por qué, pero {}",
    "no puedo creer que {}",
    "no hay duda: {}",
    "no es broma, {}",
    "{}, no miento",
)

Pair = tuple[str, str, int]


def read_rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def subjects(*, validation: bool) -> list[list[list[str]]]:
    paths = sorted(ROWS.glob("*.tsv"))
    return [read_rows(path) for path in paths if (path.stem in VALIDATION_SUBJECTS) == validation]


def validation_pairs() -> list[Pair]:
    rows = [row for subject in subjects(validation=True) for row in subject]
    return [(text, other, label) for text, *others in rows for label, other in enumerate(others)]


def training_pairs(seed: int) -> list[Pair]:
    """One epoch. Each seed draws other combinations and other slips."""
    chance = random.Random(seed)
    pairs = [pair for rows in subjects(validation=False) for pair in from_rows(rows, chance)]
    framed = from_frames(chance)
    pairs += framed + beside_a_no(chance.sample(framed, 500), pairs, chance) + from_wordnet(chance) + by_rule(chance)
    chance.shuffle(pairs)
    return [(*chance.sample([as_typed(a, chance), as_typed(b, chance)], 2), label) for a, b, label in pairs]


def by_rule(chance: random.Random, share: float = 1) -> list[Pair]:
    counts = {role_pairs: 600, sign_pairs: 600, thing_pairs: 900, request_pairs: 900}
    return [pair for make, count in counts.items() for pair in make(chance, int(count * share))]


def from_rows(rows: list[list[str]], chance: random.Random) -> list[Pair]:
    pairs = []
    for text, same, opposite, different in rows:
        pairs += [(text, same, SAME), (text, opposite, OPPOSITE), (text, different, DIFFERENT)]
        stranger = chance.choice(chance.choice(rows))
        extra = [
            (same, opposite, OPPOSITE),
            (same, opposite, OPPOSITE),
            (chance.choice([same, opposite]), different, DIFFERENT),
            (chance.choice([text, same, opposite]), stranger, DIFFERENT),
            (text, same, SAME),
            (text, hurried(text, chance), SAME),
            (different, moved_to_front(different), SAME),
            (text, chance.choice(HARMLESS_NO).format(text), SAME),
            (opposite, chance.choice(HARMLESS_NO).format(text), OPPOSITE),
            # Real comments say several things: what both share must not hide where they clash.
            (f"{text}. {different}", f"{different}. {same}", SAME),
            (f"{different}. {text}", f"{different}. {opposite}", OPPOSITE),
        ]
        pairs += chance.sample(extra, 2)
    return pairs


def from_frames(chance: random.Random) -> list[Pair]:
    frames = read_rows(HERE / "verdict_words.tsv")
    pairs = []
    for frame, words, antonyms in frames:
        sides = [words.split("|"), antonyms.split("|")]
        for _ in range(4):
            pairs.append(crossed(frame, sides, chance))
        other_frame, other_words, _ = chance.choice(frames)
        if other_frame != frame:
            a, b = fill(frame, sides[0], chance.random() < 0.3, chance), other_words.split("|")
            pairs.append((a, fill(other_frame, b, chance.random() < 0.3, chance), DIFFERENT))
    return pairs


def beside_a_no(framed: list[Pair], others: list[Pair], chance: random.Random) -> list[Pair]:
    """Both texts gain the same negative clause, so that a "no" on each side does not pass for agreement."""
    clauses = [text for text, _, _ in others if re.match("(?i)(no|nunca) ", text) and len(text) < 35]
    pairs = []
    for a, b, label in framed:
        clause, joined = chance.choice(clauses), chance.choice(["{0} y {1}", "{1} y {0}", "{0}, {1}", "{1}. {0}"])
        if label != DIFFERENT:
            pairs.append((joined.format(clause, a), joined.format(clause, b), label))
    return pairs


def from_wordnet(chance: random.Random) -> list[Pair]:
    """Adjectives only, and only from small synsets: the rest is too noisy."""
    rows = read_rows(Path(os.environ["EMBEDDINGS_DATA"]) / "wordsim" / "antonyms_wordnet_es.tsv")
    antonyms = [(a, b) for a, b, kind, _, _, size in rows if kind == "a" and int(size) <= 4]
    frames = ("~es {}", "el servicio ~fue {}", "~me pareció {}", "el producto ~está {}", "el trato ~es {}")
    pairs = []
    for a, b in chance.sample(antonyms, min(300, len(antonyms))):
        pairs.append(crossed(chance.choice(frames), [[a], [b]], chance))
    return pairs


def crossed(frame: str, sides: list[list[str]], chance: random.Random) -> Pair:
    """Two fillings of a frame. An antonym flips the meaning, a "no" flips it, and both flip it back."""
    first, second = chance.randrange(2), chance.randrange(2)
    negated = ["~" in frame and chance.random() < share for share in (0.5, 0.2)]
    a, b = fill(frame, sides[first], negated[0], chance), fill(frame, sides[second], negated[1], chance)
    return a, b, (first + second + sum(negated)) % 2


def fill(frame: str, words: list[str], negated: bool, chance: random.Random) -> str:
    english = re.search(r"\b(the|was|is|are|were|my|they|it|this)\b", frame)
    return frame.replace("~", ("not " if english else "no ") if negated else "").format(chance.choice(words))


def hurried(text: str, chance: random.Random) -> str:
    """Every chat spelling, and several slips."""
    text = " ".join(CHAT.get(word, word) for word in text.lower().split())
    for slip in chance.sample(SLIPS, 4):
        text = text.replace(*slip)
    return strip_accents(text)


def moved_to_front(text: str) -> str:
    """'llegó el lunes por la tarde' -> 'por la tarde llegó el lunes'"""
    return re.sub(r"^(.+) ((?:en|con|por|desde|para|hasta|porque|cuando|después|hoy|ayer)\b.*)$", r"\2 \1", text)


def as_typed(text: str, chance: random.Random) -> str:
    """The text as someone in a hurry might send it."""
    text = text.lower()
    if chance.random() < 0.05:
        text = chance.choice(OPENINGS) + text
    if chance.random() < 0.1:
        text = " ".join(CHAT.get(word, word) if chance.random() < 0.7 else word for word in text.split())
    if chance.random() < 0.1:
        text = text.replace(*chance.choice(SLIPS))
    if chance.random() < 0.08 and len(text) > 15:
        place = chance.randrange(4, len(text) - 2)
        text = text[:place] + chance.choice(["", text[place] * 2]) + text[place + 1 :]
    if chance.random() < 0.25:
        text = strip_accents(text)
    return text + chance.choice(["", "", "", ".", ".", "!", "!!"])


def honest_scale(logits: np.ndarray, labels: np.ndarray) -> float:
    """The factor on validation logits at which a confidence of 80% is right about 80% of the time."""
    return float(min(np.linspace(0.3, 1.5, 25), key=lambda scale: log_loss(labels, softmax(scale * logits, axis=1))))
