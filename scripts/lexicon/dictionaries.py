"""The dictionaries and frequency lists behind the two large word models, as plain tables."""

import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pandas as pd

from embeddings.language.folding import split_words
from scripts.corpora import DATA

HERE = Path(__file__).parent
# How much a sense counts beside an unmarked one, by the label that Wiktionary gives it.
MARKED_SENSES = {
    r"vulgar|offensive|pejorative|derogatory|slur": 0.05,
    r"obsolete|archaic|rare|dated|heraldry|historical|poetic": 0.1,
    r"Latin America": 1.5,
    r"\w": 0.4,
}


def table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)


@cache
def lexicon(name: str) -> pd.DataFrame:
    return table(DATA / "lexicon" / f"{name}.tsv.xz")


@cache
def glossary() -> pd.DataFrame:
    """Model-written: regional and recent words that the dictionaries lack, or know in another sense."""
    return table(HERE / "glossary.tsv")


@cache
def groups() -> list[list[tuple[str, str]]]:
    """Model-written: everyday words of one kind, each in its usual sense, as (Spanish, English). Either may be ""."""
    lines = [
        line for path in sorted(HERE.glob("groups_*.txt")) for line in path.read_text("utf-8").lower().splitlines()
    ]
    return [[pair.partition("=")[::2] for pair in line.split()] for line in lines if line.strip()]


@cache
def ours(language: str) -> frozenset[str]:
    """The words of the glossary and the groups."""
    grouped = {pair[language == "en"] for group in groups() for pair in group} & zipf(language).keys()
    if language == "es":
        return frozenset(glossary().word) | grouped
    translated = {gloss.strip() for text in glossary().english for gloss in text.lower().split(",")}
    return frozenset(translated & zipf("en").keys() | grouped)


@cache
def offensive(language: str) -> set[str]:
    sections = dict(re.findall(r"# (\w+)\n([^#]*)", (HERE / "offensive.txt").read_text("utf-8")))
    return set(sections[language].split())


@cache
def zipf(language: str) -> dict[str, float]:
    """log10 of each word's uses in a billion, commonest first."""
    return dict(lexicon(f"frequency_{language}").itertuples(index=False))


@cache
def sentence_pairs() -> pd.DataFrame:
    return table(DATA / "corpora" / "tatoeba_en_es.tsv.xz")


@cache
def synsets() -> list[tuple[list[str], str]]:
    """Each WordNet sense: its words, and its definition. Capitals are kept, since they mark names."""
    senses = lexicon("en_wordnet")
    return [(words.split("; "), text) for words, text in zip(senses.words, senses.definition, strict=True)]


def _bare(text: str) -> str:
    return " ".join(re.sub(r"\[.*?\]|\{.*?\}|\(.*?\)", " ", text).lower().split()).strip(" .!¡?¿")


def _sense_weight(label: str) -> float:
    return next((weight for pattern, weight in MARKED_SENSES.items() if re.search(pattern, label)), 1.0)


@cache
def translated_senses() -> list[tuple[str, str, str, float]]:
    """Spanish word, English word, the sense in which it translates it, and how much that counts."""
    found = []
    for word, _, sense, text in lexicon("wiktionary_en_es").itertuples(index=False):
        for place, item in enumerate(re.split(r",(?![^\[(]*[\])])", text)):
            label = " ".join(re.findall(r"\[(.*?)\]", item))
            # A regional translation is that word's own main sense, so only the other labels count against it.
            weight = (0.1 if _sense_weight(label) < 0.4 else 1) / (1 + place / 4)
            found.append((_bare(item), word.lower(), f"{word}: {sense.strip('()')}", weight))
    return found


@cache
def glossary_glosses() -> dict[str, dict[str, float]]:
    """Our own translations. The glossary's win over the groups', and a word's first group over its later ones."""
    grouped = {spanish: {english: 1.0} for group in groups()[::-1] for spanish, english in group if spanish and english}
    return grouped | {
        word: {gloss.strip().removeprefix("to "): 1 / (1 + place) for place, gloss in enumerate(_bare(text).split(","))}
        for word, _, text, _ in glossary().itertuples(index=False)
    }


@cache
def glosses() -> dict[str, Counter[str]]:
    """Spanish headword -> English word or phrase -> how strongly the dictionaries back it."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for word, pos, label, text in lexicon("wiktionary_es_en").itertuples(index=False):
        if pos in ("suffix", "prefix") or re.search(r"(?i)\b(spelling|form|plural|participle|abbreviation) of\b", text):
            continue
        for place, gloss in enumerate(filter(None, map(str.strip, re.split("[,;]", _bare(text))))):
            found[word.lower()][re.sub("^(to|an?|the) ", "", gloss)] += _sense_weight(label) / (1 + place / 2)
    for spanish, english, _, weight in translated_senses():
        found[spanish][english] += weight
    # A word with ten like senses is no better a translation than one with two.
    found = {word: Counter({gloss: min(n, 2.5) for gloss, n in each.items()}) for word, each in found.items()}
    found |= {word: found.get(word, Counter()) + Counter(each) for word, each in glossary_glosses().items()}
    return {word: each for word, each in found.items() if split_words(word) == [word]}
