"""Text to arrays of word numbers, a block at a time."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embeddings.errors import InputError
from embeddings.language.folding import WORD, lower

BLOCK_CHARACTERS = 12_000_000
LONGEST_WORD = 60
LINE_END = 0
# The types of a blank in a pandas column of texts.
_BLANK_CELLS = ("float", "NoneType", "NAType")
# Stands for the end of a line as if it were a word, so that one flat array holds a whole block.
_LINE_MARK = "\x1e"
# Settling ASCII capitals and punctuation byte by byte leaves less than half as many distinct pieces.
_PLAIN_ASCII = bytes(
    byte if byte > 127 or byte == 10 else ord(chr(byte).lower() if WORD.match(chr(byte)) else " ")
    for byte in range(256)
)


@dataclass
class Corpus:
    """`blocks` hold positions in `words`; position LINE_END is no word, and counts 0."""

    words: list[str]
    counts: np.ndarray
    blocks: list[np.ndarray]

    def renumber(self, words: list[str], new_numbers: np.ndarray) -> "Corpus":
        """The corpus with word i as `new_numbers[i]`, or left out at -1. Reuses this one's memory."""
        new_numbers = new_numbers.astype(np.int32)
        for position, block in enumerate(self.blocks):
            block = new_numbers.take(block)
            self.blocks[position] = block[block >= 0]
        kept = new_numbers >= 0
        counts = np.bincount(new_numbers[kept], self.counts[kept], len(words)).astype(np.int64)
        return Corpus(words, counts, self.blocks)

    def frequent(self, min_count: int, max_words: int) -> "Corpus":
        """Only the frequent words, the most frequent first and ties in alphabetical order."""
        alphabetical = np.array(sorted(np.flatnonzero(self.counts >= min_count), key=self.words.__getitem__), int)
        order = [LINE_END, *alphabetical[np.argsort(-self.counts[alphabetical], kind="stable")][:max_words]]
        new_numbers = np.full(len(self.words), -1)
        new_numbers[order] = np.arange(len(order))
        return self.renumber([self.words[i] for i in order], new_numbers)


def read_corpus(lines: Iterable[str | Sequence[str]]) -> Corpus:
    """Number the words of texts, or of lines already split. Only the numbers are kept: 4 bytes a word."""
    numbers = {_LINE_MARK: LINE_END}
    blocks: list[np.ndarray] = []
    for kind, run in groupby((line for line in lines if type(line).__name__ not in _BLANK_CELLS), type):
        if issubclass(kind, str):
            blocks += _number_texts(run, numbers)  # type: ignore[arg-type]
        elif issubclass(kind, list | tuple):
            blocks.append(_number_split_lines(run, numbers))
        else:
            raise InputError("words.not_text", kind=kind.__name__)
    counts = np.zeros(len(numbers), dtype=np.int64)
    for block in blocks:
        counts += np.bincount(block, minlength=len(numbers))
    counts[LINE_END] = 0
    return Corpus(list(numbers), counts, blocks)


def _number_split_lines(lines: Iterable[Sequence[str]], numbers: dict[str, int]) -> np.ndarray:
    ended = chain.from_iterable((*line, _LINE_MARK) for line in lines)
    block = pa.array(map(str, ended), pa.large_string()).dictionary_encode()
    words = [word if word == _LINE_MARK else " ".join(lower(word).split()) for word in block.dictionary.to_pylist()]
    found = np.array([numbers.setdefault(word, len(numbers)) if word else -1 for word in words], np.int32)
    numbered = found.take(block.indices.to_numpy())
    return numbered[numbered >= 0]


def _number_texts(texts: Iterable[str], numbers: dict[str, int]) -> Iterator[np.ndarray]:
    # A piece is what stands up to a space ("¡llegó "). Python looks for words in each distinct piece once.
    pieces = pa.array([f"{_LINE_MARK} "], pa.large_string())
    words_of_pieces = pa.array([[LINE_END]], pa.list_(pa.int32()))
    for block in _split_ahead(texts):
        places = pc.index_in(block.dictionary, pieces).fill_null(-1).to_numpy().copy()
        new = block.dictionary.filter(places < 0)
        places[places < 0] = len(pieces) + np.arange(len(new))
        found = _number_pieces(lower("\n".join(new.to_pylist())).split("\n")[: len(new)], numbers)
        pieces = pa.concat_arrays([pieces, new])
        words_of_pieces = pa.concat_arrays([words_of_pieces, found])
        # Copied, since Arrow would keep the memory for itself once the block is done with.
        yield words_of_pieces.take(places).take(block.indices).flatten().to_numpy().copy()


def _number_pieces(pieces: list[str], numbers: dict[str, int]) -> pa.ListArray:
    """Flat lists, since the garbage collector would walk a list for each piece over and over."""
    found, ends = [], [0]
    for piece in pieces:
        for word in (piece[:-1],) if piece[:-1].isalpha() else WORD.findall(piece):
            if len(word) <= LONGEST_WORD:
                found.append(numbers.setdefault(word, len(numbers)))
        ends.append(len(found))
    return pa.ListArray.from_arrays(pa.array(ends, pa.int32()), pa.array(found, pa.int32()))


def _split_ahead(texts: Iterable[str]) -> Iterator[pa.DictionaryArray]:
    """Blocks of numbered pieces. Arrow splits the next block on another core while Python reads this one."""
    blocks = (_split(text) for text in _in_blocks(texts))
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = pool.submit(next, blocks, None)
            yield block


def _split(text: bytes) -> pa.DictionaryArray:
    """Each piece keeps its space, so that Arrow can read the pieces where they lie, with no copy."""
    marked = text.translate(_PLAIN_ASCII).replace(b"\n", f" {_LINE_MARK} ".encode()) + b" "
    ends = np.concatenate([[0], np.flatnonzero(np.frombuffer(marked, np.uint8) == ord(" ")) + 1])
    return pa.LargeStringArray.from_buffers(len(ends) - 1, pa.py_buffer(ends), pa.py_buffer(marked)).dictionary_encode()


def _in_blocks(texts: Iterable[str]) -> Iterator[bytes]:
    waiting, size = [], 0
    for text in texts:
        waiting.append(text.encode(errors="replace"))
        size += len(text)
        if size >= BLOCK_CHARACTERS:
            yield b"\n".join(waiting)
            waiting, size = [], 0
    yield b"\n".join(waiting)
