"""What can be chosen about training word vectors."""

from dataclasses import dataclass, replace

from embeddings.errors import InputError

WIDEST_WINDOW = 50


@dataclass(frozen=True)
class WordSettings:
    """A setting left as None follows the corpus's size."""

    dims: int | None = None
    window: int | None = None  # words on each side, inside a line
    min_count: int | None = None
    max_words: int = 300_000
    by_distance: bool = True  # nearer neighbours count for more
    thinning: float = 3e-4  # words above this share of the corpus are skipped now and then; 0 never
    discount: float | None = None  # from 0, plain counts, to 1, counts divided by what chance would give
    power: float | None = None  # a vector is its row of U·S^power
    pieces: float | None = None  # weight of the words that share character n-grams with a word; 0 none
    centre: bool = True  # take out what all words have in common
    random_state: int = 0

    def check(self) -> None:
        ranges = {"dims": 1000, "window": WIDEST_WINDOW, "min_count": 10**9, "max_words": 2_000_000}
        for name, most in ranges.items():
            value = getattr(self, name)
            if value is not None and not 1 <= value <= most:
                raise InputError("core.range", name=name, value=value, least=1, most=most)

    def is_default(self) -> bool:
        """Is the counting left to us? Which words to keep, and the seed, don't count."""
        return self == WordSettings(min_count=self.min_count, max_words=self.max_words, random_state=self.random_state)

    def sized_for(self, tokens: int) -> "WordSettings":
        min_count = 1 if tokens < 5_000 else 2 if tokens < 200_000 else 3 if tokens < 2_000_000 else 5
        # In a small vocabulary, words that share letters are mostly unrelated.
        pieces = 0.0 if tokens < 200_000 else 0.5 if tokens < 2_000_000 else 1.0
        # And a rare pair in a small corpus is more often luck than a sign.
        discount = 0.4 if tokens < 200_000 else 0.7
        return replace(
            self,
            dims=self.dims or min(100, max(5, round(tokens ** (1 / 3)))),
            window=self.window or (3 if tokens < 200_000 else 5),
            power=(0.75 if tokens < 200_000 else 0.25) if self.power is None else self.power,
            discount=discount if self.discount is None else self.discount,
            min_count=self.min_count or min_count,
            pieces=pieces if self.pieces is None else self.pieces,
        )
