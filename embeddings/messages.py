"""Every text that a user reads, in Spanish and English.

The key "words.no_words" names the entry `no_words` in locales/words.toml. In an entry, `{rows:row|rows}` is the
singular or the plural that goes with a count.
"""

import tomllib
from functools import cache
from importlib.resources import files
from string import Formatter

LANGUAGES = ("es", "en")


@cache
def catalogue(section: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files("embeddings") / "locales" / f"{section}.toml").read_text("utf-8"))


class _WithPlurals(Formatter):
    def format_field(self, value: object, spec: str) -> str:
        return spec.split("|")[value != 1] if "|" in spec else format(value, spec)


class Message:
    """A sentence whose language is chosen later, by whoever shows it."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def say(self, language: str = "en") -> str:
        section, name = self.key.split(".")
        values = {
            field: value.say(language) if isinstance(value, Message) else value for field, value in self.values.items()
        }
        return _WithPlurals().format(catalogue(section)[name][language], **values)

    def __str__(self) -> str:
        return self.say()

    def __repr__(self) -> str:
        return f"Message({self.say()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.key, self.values) == (other.key, other.values)

    def __hash__(self) -> int:
        return hash(self.key)


def listed(values: "list[str] | tuple[str, ...]", most: int = 12) -> str:
    """Names for a sentence: the first few, then an ellipsis."""
    return ", ".join(map(str, values[:most])) + ("…" if len(values) > most else "")
