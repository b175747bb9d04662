"""Which words the two large models know, and which of them are forms of one word."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cache

from embeddings.language.folding import sound, strip_accents
from scripts.lexicon import dictionaries
from scripts.lexicon.dictionaries import glosses, lexicon, zipf

SIZES = {"es": 55_000, "en": 36_000}
# The commonest words are kept even where only an encoder knows them.
ALWAYS_KEPT = {"es": 22_000, "en": 26_000}
SPELLED = {"es": re.compile("[a-záéíóúüñ]+[0-9]?"), "en": re.compile("[a-z]+[0-9]?")}
PARTS_OF_SPEECH = ("n", "v", "adj", "adv", "prop")
# ending -> what the dictionary form may end in instead
ENDINGS = {
    "es": {
        "ces": ["z"], "ones": ["ón"], "eses": ["és"], "es": ["e", ""], "as": ["a", "o"], "s": [""], "ora": ["or"],
        "ada": ["ado", "ar"], "ida": ["ido", "ir", "er"], "ado": ["ar"], "ido": ["ir", "er"], "ando": ["ar"],
        "iendo": ["er", "ir"], "aron": ["ar"], "aba": ["ar"], "aban": ["ar"], "arse": ["ar"], "ará": ["ar"],
        "an": ["ar"], "ó": ["ar"], "ica": ["ico"], "iva": ["ivo"], "osa": ["oso"], "ana": ["ano"], "aria": ["ario"],
    },
    "en": {
        "ies": ["y"], "ves": ["ve", "f", "fe"], "men": ["man"], "s": [""], "es": [""], "ied": ["y"], "ed": ["e", ""],
        "ing": ["e", ""], "ier": ["y"], "iest": ["y"], "est": ["e", ""], "er": ["e", ""],
    },
}  # fmt: skip
IRREGULAR_ENGLISH = """
be is are was were been am being, have has had, do does did done, go went gone, say said, get got gotten, make made,
know knew known, think thought, take took taken, see saw seen, come came, give gave given, find found, tell told,
become became, feel felt, bring brought, begin began begun, keep kept, hold held, write wrote written, stand stood,
hear heard, mean meant, meet met, run ran, pay paid, sit sat, speak spoke spoken, lead led, grow grew grown, lose
lost, fall fell fallen, send sent, build built, understand understood, draw drew drawn, break broke broken, spend
spent, drive drove driven, buy bought, wear wore worn, choose chose chosen, throw threw thrown, catch caught, win won,
fight fought, teach taught, eat ate eaten, sell sold, sing sang sung, sleep slept, fly flew flown, drink drank, swim
swam, forget forgot forgotten, ride rode ridden, steal stole stolen, hide hid hidden, wake woke, shake shook shaken,
freeze froze, die dying, lie lying, child children, foot feet, tooth teeth, mouse mice, goose geese, good better best,
bad worse worst
"""


@cache
def headwords(language: str) -> frozenset[str]:
    """The words that a dictionary lists."""
    if language == "en":
        translated = lexicon("wiktionary_en_es").word
        return frozenset(word.lower() for word in (*translated, *(w for ws, _ in dictionaries.synsets() for w in ws)))
    return frozenset(glosses()) | frozenset(_spanish_lemmas().values())


@cache
def _spanish_lemmas() -> dict[str, str]:
    """Each listed form's likeliest lemma."""
    best: dict[str, tuple[int, str]] = {}
    for _, lemma, _, flags, forms in lexicon("es_lemmas_forms").itertuples(index=False):
        for count, form in (each.split(":", 1) for each in forms.split("|") if flags != "NOUSAGE"):
            best[form] = max(best.get(form, (0, "")), (int(count), lemma))
    return {form: lemma for form, (_, lemma) in best.items()}


def _stems(word: str, language: str) -> Iterator[str]:
    for ending, replacements in ENDINGS[language].items():
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            yield from (stem + replacement for replacement in replacements)
            if language == "en" and stem[-1] == stem[-2] and ending != "s":
                yield stem[:-1]


@cache
def parts_of_speech(language: str) -> dict[str, Counter[str]]:
    """How much each word is used as each of PARTS_OF_SPEECH, going by its forms' counts or its number of senses."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    if language == "es":
        for count, word, part, *_ in lexicon("es_lemmas_forms").itertuples(index=False):
            found[word][part] += count * (part in PARTS_OF_SPEECH)
        for word, part, *_ in lexicon("wiktionary_es_en").itertuples(index=False):
            found[word.lower()][
                "prop" if word[:1].isupper() else re.sub("^[mf].*", "n", re.sub("^v.*", "v", part))
            ] += 1
        return found | {word: Counter([part]) for word, part, *_ in dictionaries.glossary().itertuples(index=False)}
    senses = lexicon("en_wordnet")
    for group, words in zip(senses.group, senses.words, strict=True):
        part = group.partition(".")[0]
        for word in words.split("; "):
            found[word.lower()]["prop" if word[0].isupper() else {"noun": "n", "verb": "v"}.get(part, part)] += 1
    for word, part, *_ in lexicon("wiktionary_en_es").itertuples(index=False):
        found[word.lower()][part] += 2
    return dict(found)


@cache
def _irregular_english() -> dict[str, str]:
    return {form: forms[0] for forms in map(str.split, IRREGULAR_ENGLISH.split(",")) for form in forms}


@cache
def lemma(word: str, language: str) -> str:
    """The dictionary form: perros -> perro, eating -> eat."""
    if language == "es":
        # The list of forms has "mamá" under "papá", but each needs its own translation.
        listed = _spanish_lemmas().get(word, word)
        for feminine in (word, word.removesuffix("s")):
            is_noun = feminine in glosses() and is_mostly(listed, "n", "es") and is_mostly(feminine, "n", "es")
            if (
                feminine.endswith(("a", "á"))
                and feminine != listed
                and (is_noun or feminine in dictionaries.ours("es"))
            ):
                return feminine
        # "rojas" and "flores" are surnames too, but whoever types them in lower case means the word.
        if parts_of_speech("es").get(_spanish_lemmas().get(word, ""), {}).get("prop") and word.endswith("s"):
            everyday = [stem for stem in _stems(word, "es") if stem in dictionaries.ours("es")]
            if everyday and word not in dictionaries.ours("es"):
                return lemma(everyday[0], "es")
        if word in _spanish_lemmas() or word in headwords("es"):
            return _spanish_lemmas().get(word, word)
        return next((lemma(stem, "es") for stem in _stems(word, "es") if stem in headwords("es")), word)
    if word in _irregular_english():
        return _irregular_english()[word]
    kinds, common = parts_of_speech("en"), zipf("en")
    needed = "v" if word.endswith(("ed", "ing")) else "adj" if word.endswith(("er", "est")) else None
    stems = [
        stem
        for stem in _stems(word, "en")
        if len(stem) > 2 - (needed == "v") and (needed in kinds.get(stem, ()) if needed else stem in common)
    ]
    stems = [stem for stem in stems if needed != "adj" or is_mostly(stem, "adj", "en")]
    stem = max(stems, key=lambda stem: (stem in kinds, common.get(stem, 0)), default=word)
    # "news" is no plural, and "number" no comparative.
    own_word = "n" in kinds.get(word, ()) and (needed == "adj" or common.get(word, 0) > common.get(stem, 0) + 0.5)
    return word if own_word or word.endswith("ss") or word == "news" else stem


def is_mostly(word: str, part: str, language: str) -> bool:
    uses = parts_of_speech(language).get(word, Counter())
    return uses[part] > 0.6 * uses.total()


def is_listed(word: str, language: str) -> bool:
    return lemma(word, language) in headwords(language)


def _lost_its_accent(words: Mapping[str, float]) -> set[str]:
    """ "tambien" is in the frequency list, but a look-up finds "también" for it anyway."""
    accented: dict[str, str] = {}
    for word in words:
        accented.setdefault(strip_accents(word), word)
    listed = _spanish_lemmas().keys() | glosses().keys()
    return {
        word
        for word in words
        if (usual := accented[strip_accents(word)]) != word and (word not in listed or words[usual] > words[word] + 2.5)
    } | {word for word in words if word not in listed and "n" in word and _with_tilde(word, words)}


def _with_tilde(word: str, words: Mapping[str, float]) -> bool:
    places = (place for place, letter in enumerate(word) if letter == "n")
    return any(words.get(f"{word[:place]}ñ{word[place + 1 :]}", 0) > words[word] + 1.5 for place in places)


def _spelled_by_ear(words: Mapping[str, float]) -> set[str]:
    """ "aser" is common enough to be listed, but is better answered as a typo of "hacer"."""
    usual: dict[str, str] = {}
    return {
        word
        for word in list(words)[:150_000]
        if words[first := usual.setdefault(sound(strip_accents(word)), word)] > words[word] + 2
        and words[word] < 3.4
        and (word not in headwords("es") and lemma(word, "es") in (word, lemma(first, "es")))
    }


def choose(language: str, in_a_source: Container[str]) -> list[str]:
    """Commonest first. Past the commonest, a word needs a dictionary or another source that knows it."""
    common = zipf(language)
    misspelt = _lost_its_accent(common) | _spelled_by_ear(common) if language == "es" else set()
    wanted = dictionaries.ours(language)

    def priority(word: str) -> float:
        """A rare headword is likelier to be typed than an equally rare conjugation or surname."""
        is_headword = word in headwords(language) and lemma(word, language) == word
        return common.get(word, 1) + 0.7 * is_headword + 9 * (word in wanted)

    kept = [
        word
        for rank, word in enumerate([*common, *sorted(wanted - common.keys())])
        if SPELLED[language].fullmatch(word)
        and (word in wanted or word not in misspelt)
        and (rank < ALWAYS_KEPT[language] or word in wanted or word in in_a_source or is_listed(word, language))
    ]
    chosen = set(sorted(kept, key=priority, reverse=True)[: SIZES[language]])
    return [word for word in kept if word in chosen]
