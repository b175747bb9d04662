"""Comments with a tone, among them real reviews, which praise as often as they complain.

The reviews are English, from NLTK's data in the folder NLTK_DATA. MiniLM carries what it learns over to Spanish.
"""

import os
import random
import re
from pathlib import Path

from embeddings.texts.signs import readable
from scripts import verdict_comments, verdict_data
from scripts.verdict_comments import NEGATIVE, POSITIVE, UNKNOWN, Comment

HELD_OUT = ("transport", "personal_services")
# Most rows of each source. The real complaints are all negative, so many would teach that detail means trouble.
MOST = {"pros and cons": 7000, "films": 3000, "madrid": 500, "bank": 500}


def _lines(pattern: str) -> list[str]:
    paths = sorted(Path(os.environ["NLTK_DATA"], "corpora").glob(pattern))
    return [line.strip() for path in paths for line in path.read_text("latin-1").splitlines()]


def products(validation: bool) -> list[Comment]:
    """Sentences whose opinions all point one way. The five products of the first set are kept out."""
    found = []
    for line in _lines(f"product_reviews_{1 if validation else 2}/*.txt"):
        opinions, _, text = line.partition("##")
        if text and len(signs := set(re.findall(r"\[([-+])\d\]", opinions))) == 1:
            found.append(Comment(text, None, POSITIVE if "+" in signs else NEGATIVE))
    return found


def _pros_and_cons() -> list[Comment]:
    """Without bare lists such as "size, price", which read the same under either heading, and without "none"."""
    found = []
    for name, stance in (("Pros", POSITIVE), ("Cons", NEGATIVE)):
        texts = {re.sub("<[^>]*>", "", line) for line in _lines(f"pros_cons/Integrated{name}.txt")}
        found += [
            Comment(text, None, stance)
            for text in sorted(texts)
            if len(text.split()) > 2 * (text.count(",") + 1) and not re.search(r"(?i)\b(none|nothing|any|yet)\b", text)
        ]
    return found


def _films() -> list[Comment]:
    sides = (("pos", POSITIVE), ("neg", NEGATIVE))
    return [Comment(text, None, stance) for end, stance in sides for text in _lines(f"sentence_polarity/*.{end}")]


def _written(validation: bool) -> list[Comment]:
    """Model-written Spanish sentences in the manner of reviews: plain, long or hedged, and never sarcastic."""
    paths = sorted((verdict_data.HERE / "tone_reviews").glob("*.tsv"))
    rows = [row for path in paths if (path.stem in HELD_OUT) == validation for row in verdict_data.read_rows(path)]
    return [Comment(text, None, verdict_comments.STANCES[stance]) for stance, text in rows]


def training(seed: int) -> list[Comment]:
    """One epoch, shuffled."""
    chance = random.Random(seed)
    reviews = {"products": products(validation=False), "pros and cons": _pros_and_cons(), "films": _films()}
    reviews["written"] = 2 * _written(validation=False)
    rows = []
    for name, comments in (verdict_comments.domains(validation=False) | reviews).items():
        known = [comment for comment in comments if comment.stance != UNKNOWN]
        for comment in chance.sample(known, min(len(known), MOST.get(name, len(known)))):
            text = comment.text if name in reviews else verdict_data.as_typed(comment.text, chance)
            rows.append(Comment(readable(text), None, comment.stance))
    return chance.sample(rows, len(rows))


def validation() -> dict[str, list[Comment]]:
    held_out = verdict_comments.domains(validation=True)
    found = {
        "products": products(validation=True),
        "written": [comment for name in verdict_comments.VALIDATION_DOMAINS for comment in held_out[name]],
        "reviews": _written(validation=True),
        "madrid": held_out["madrid"],
    }
    return {name: [Comment(readable(c.text), None, c.stance) for c in comments] for name, comments in found.items()}
