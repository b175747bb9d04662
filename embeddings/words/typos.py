"""How unlikely it is that someone who meant one word typed another, in powers of ten."""

from collections.abc import Iterator

from embeddings.language.folding import sound

SAME_SOUND = 1.5
# One of a double letter is the easiest to lose, and a stray letter is rarely far from the finger.
LOST_DOUBLE, LOST, SWAPPED = 1.4, 2.2, 2.2
NEAR_SLIP, FAR_SLIP = 2.9, 4.0
# The first letter is the one that people get right.
AT_THE_START = 1.0

_KEYS = {
    key: (row, place + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjklñ", "zxcvbnm"))
    for place, key in enumerate(keys)
}
_CONFUSED = ("aeiouy", "csz", "gj", "bv", "mnñ", "ckq", "sx")


def cost(typed: str, word: str) -> float:
    """Both are folded. Infinite beyond two slips."""
    return min(_cheapest(typed, word, 2), SAME_SOUND if sound(typed) == sound(word) else float("inf"))


def _cheapest(typed: str, word: str, slips: int) -> float:
    if typed == word or not slips:
        return 0 if typed == word else float("inf")
    place = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    start = AT_THE_START if place == 0 and "h" not in (typed[:1], word[:1]) else 0
    return start + min(price + _cheapest(mended, word, slips - 1) for mended, price in _mendings(typed, word, place))


def _mendings(typed: str, word: str, place: int) -> Iterator[tuple[str, float]]:
    """Each way to mend the first difference, with the cost of the slip that it undoes."""
    before, wrong, after, right = typed[:place], typed[place : place + 1], typed[place + 1 :], word[place : place + 1]
    if right:
        yield before + right + wrong + after, LOST_DOUBLE if right in (before[-1:], "h") else LOST
    if wrong:
        beside = any(_are_near(wrong, other) for other in before[-1:] + after[:1])
        yield before + after, NEAR_SLIP if beside or wrong == "h" else FAR_SLIP
    if right and wrong:
        confused = any(right in group and wrong in group for group in _CONFUSED)
        yield before + right + after, NEAR_SLIP if confused or _are_near(wrong, right) else FAR_SLIP
        if after:
            yield before + after[0] + wrong + after[1:], SWAPPED


def _are_near(a: str, b: str) -> bool:
    return a in _KEYS and b in _KEYS and all(abs(x - y) <= 1 for x, y in zip(_KEYS[a], _KEYS[b], strict=True))
