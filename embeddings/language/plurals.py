"""Singular and plural, by Spanish and English spelling alone."""


def other_numbers(word: str) -> list[str]:
    """What the word would be in the singular if it ends like a plural, and otherwise in the plural. Likeliest first.

    >>> other_numbers("luces"), other_numbers("camion")
    (['luce', 'luz'], ['camions', 'camiones'])
    """
    if word.endswith("ces"):
        return [word[:-1], word[:-3] + "z"]
    if word.endswith("s"):
        return [form for form in (word[:-1], word.removesuffix("es"), word + "es") if len(form) > 2]
    return [word[:-1] + "ces"] if word.endswith("z") else [word + "s", word + "es"]


def without_number(word: str) -> str:
    """What a word's singular and plural share: "tomat" for tomate and tomates, "limon" for limon and limones."""
    return word.removesuffix("s").removesuffix("e") if len(word) > 2 else word
