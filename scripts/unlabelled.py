"""Text for a teacher to label. Everyday sentences and single words bring the vocabulary that the comments lack, and a
clause on its own shows which part of a comment carries its tone."""

import random
import re
from collections.abc import Mapping

from embeddings import load
from embeddings.texts.signs import readable
from scripts import tone_data, verdict_comments, verdict_data
from scripts.corpora import DATA
from scripts.lexicon.dictionaries import sentence_pairs

FRAMES = {
    "general": ("{}", "muy {}", "no es {}", "el producto es {}", "sin {}", "el servicio fue {}", "nada {}", "mucho {}"),
    "english": ("{}", "very {}", "not {}", "it was {}"),
}


def clauses(texts: list[str]) -> list[str]:
    parts = (re.split(r"[,.;:] (?:pero |y )?| y | pero ", text) for text in texts)
    return [part for each in parts if len(each) > 1 for part in each if " " in part]


def sources() -> dict[str, list[str]]:
    """Each in order of usefulness: words by frequency, and the rest shuffled."""
    chance, folder = random.Random(0), DATA / "texts"
    comments = [comment.text for each in verdict_comments.domains(validation=False).values() for comment in each]
    found = {
        "everyday": sorted(set(sentence_pairs().es)),
        "everyday english": sorted(set(sentence_pairs().en)),
        "subtitles": [text for text, _ in verdict_data.read_rows(folder / "xed_emotions_es.tsv")],
        "social media": [text for _, text, _ in verdict_data.read_rows(folder / "brighter_emotions_es.tsv")],
        "english reviews": tone_data.english_sentences(),
        "edits": [text for rows in verdict_data.subjects(validation=False) for row in rows for text in row],
        "comments": comments,
        "comments' clauses": clauses(comments),
        "reviews' clauses": clauses([comment.text for comment in tone_data.written(validation=False)]),
    }
    found = {name: random.Random(0).sample(texts, len(texts)) for name, texts in found.items()}
    for name, frames in FRAMES.items():
        found[f"{name} words"] = [chance.choice(frames).format(word) for word in load(name).vectors_.labels]
    return found


def texts(most: Mapping[str, int | None]) -> list[str]:
    """So many of each source, or all of it."""
    found = sources()
    return sorted({readable(text) for name, count in most.items() for text in found[name][:count]} - {""})
