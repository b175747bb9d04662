"""Comments with a tone, among them real reviews, which praise as often as they complain.

The reviews are English, from NLTK's data in the folder NLTK_DATA. MiniLM carries what it learns over to Spanish.
"""

import os
import random
import re
from pathlib import Path

from embeddings.texts.signs import readable
from scripts import tone_frames, verdict_comments, verdict_data
from scripts.verdict_comments import NEGATIVE, POSITIVE, Comment

HELD_OUT = ("transport", "personal_services", "clinics_and_gyms", "venues_and_spas")


def _paths(pattern: str) -> list[Path]:
    return sorted(Path(os.environ["NLTK_DATA"], "corpora").glob(pattern))


def _lines(pattern: str) -> list[str]:
    return [line.strip() for path in _paths(pattern) for line in path.read_text("latin-1").splitlines()]


def product_domains(validation: bool) -> dict[str, list[Comment]]:
    """Each product's sentences whose opinions all point one way. The five products of the first set are kept out."""
    found: dict[str, list[Comment]] = {}
    for path in _paths(f"product_reviews_{1 if validation else 2}/*.txt"):
        for line in path.read_text("latin-1").splitlines():
            opinions, _, text = line.strip().partition("##")
            if text and len(signs := set(re.findall(r"\[([-+])\d\]", opinions))) == 1:
                # The first letters of the aspect, so that "battery" and "batteries life" are one subject.
                subject = None if "," in opinions else opinions.lower()[:4]
                found.setdefault(path.stem, []).append(Comment(text, subject, POSITIVE if "+" in signs else NEGATIVE))
    return found


def products(validation: bool) -> list[Comment]:
    return [comment for comments in product_domains(validation).values() for comment in comments]


def english_sentences() -> list[str]:
    """With or without an opinion."""
    sentences = [line.partition("##")[2] for line in _lines("product_reviews_2/*.txt")]
    return [text for text in sentences if text] + [comment.text for comment in _pros_and_cons()]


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


def written(validation: bool) -> list[Comment]:
    """Model-written Spanish sentences in the manner of reviews: plain, long or hedged, and never sarcastic."""
    paths = sorted((verdict_data.HERE / "tone_reviews").glob("*.tsv"))
    rows = [row for path in paths if (path.stem in HELD_OUT) == validation for row in verdict_data.read_rows(path)]
    return [Comment(text, None, verdict_comments.STANCES[stance]) for stance, text in rows]


def reviews(seed: int) -> list[Comment]:
    """One epoch, shuffled."""
    chance = random.Random(seed)
    rows = 2 * written(validation=False) + products(validation=False) + tone_frames.framed(3000, chance)
    rows += chance.sample(_pros_and_cons(), 4000) + chance.sample(_films(), 1000)
    return [Comment(readable(each.text), None, each.stance) for each in chance.sample(rows, len(rows))]


def validation() -> dict[str, list[Comment]]:
    held_out = verdict_comments.domains(validation=True)
    found = {
        "products": products(validation=True),
        "written": [comment for name in verdict_comments.VALIDATION_DOMAINS for comment in held_out[name]],
        "reviews": written(validation=True),
        "madrid": held_out["madrid"],
    }
    return {name: [Comment(readable(c.text), None, c.stance) for c in comments] for name, comments in found.items()}
