"""Writes generated paper records as JSON Lines: bench/abstracts.py COUNT FILE

Words follow the two power laws of real English (Gerlach and Altmann, 2013), so the vocabulary
grows with the 0.56th power of the text, without end. Each paper has two of a hundred planted themes,
whose shares change over the years. Its keywords and authors are as open-ended as its words.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

THEMES = 100
# The ranks of the core vocabulary, whose frequencies fall as 1 / rank; the rest fall faster.
CORE, TAIL_EXPONENT, MOST_RANKS = 8000, 1.77, 1 << 24
# The words under this rank belong to no theme.
SHARED = 300
FUNCTION_WORDS = (
    b"the of and to in a is that for we on with as this by are from which an be".split()
)
SYLLABLES = [bytes([first, second]) for first in b"bcdfghklmnprstvz" for second in b"aeiou"]
WORD_BYTES = 10
TITLE_WORDS, SENTENCE_WORDS, SENTENCES = 9, 21, (4, 12)
BLOCK = 5000


def spellings() -> NDArray[np.bytes_]:
    """Function words come first, and then a word of three or four syllables for each rank."""
    syllables = np.array([*SYLLABLES, b""], "S2")
    rank, base = np.arange(MOST_RANKS, dtype=np.int32), len(SYLLABLES)
    words = np.zeros((MOST_RANKS, WORD_BYTES // 2), "S2")
    for place in range(3):
        words[:, place] = syllables[rank // base**place % base]
    words[:, 3] = syllables[np.where(rank < base**3, base, rank // base**3)]
    return np.concatenate([np.array(FUNCTION_WORDS), words.view(f"S{WORD_BYTES}").ravel()])


def sentences(text: bytes, count: int) -> bytes:
    return b". ".join(map(bytes.capitalize, text.split(b". ")[:count]))


class Writer:
    def __init__(self) -> None:
        self.random = np.random.default_rng(1)
        self.spellings = spellings()

    def ranks(self, shape: tuple[int, ...], least: int = 50) -> Numbers:
        """From `least` on, since function words take the first ranks of a real language."""
        core, tail = np.log(CORE / least), 1 / (TAIL_EXPONENT - 1)
        point = self.random.random(shape) * (core + tail)
        ranks = least * np.exp(point)
        is_rare = point > core
        ranks[is_rare] = CORE * (1 - (point[is_rare] - core) / tail) ** -tail
        return np.asarray(np.minimum(ranks, 1e15).astype(np.int64) % (MOST_RANKS - THEMES))

    def content(self, themes: Numbers, count: int, least: int = 50) -> Numbers:
        """A theme owns every hundredth rank, so the words' overall frequencies stay as drawn."""
        ranks = self.ranks((len(themes), count), least)
        chance = self.random.random(ranks.shape, np.float32)
        theme = np.where(chance < 0.55, themes[:, :1], themes[:, 1:])
        is_themed = (ranks >= SHARED) & (chance < 0.75)
        return np.where(is_themed, ranks - ranks % THEMES + theme, ranks) + len(FUNCTION_WORDS)

    def lines(self, words: Numbers, marks: NDArray[np.bytes_]) -> list[bytes]:
        """Each row's words, each followed by its column's mark."""
        cells = np.zeros(words.shape, [("word", f"S{WORD_BYTES}"), ("mark", "S2")])
        cells["word"], cells["mark"] = self.spellings[words], marks
        cells["mark"][:, -1] = b"\n"
        return cells.tobytes().translate(None, b"\0").splitlines()

    def prose(self, themes: Numbers, count: int) -> list[bytes]:
        words = self.content(themes, count)
        is_function = self.random.random(words.shape, np.float32) < 0.45
        words[is_function] = self.random.integers(len(FUNCTION_WORDS), size=is_function.sum())
        ends = np.arange(1, count + 1) % SENTENCE_WORDS == 0
        return self.lines(words, np.where(ends, b". ", b" "))

    def block(self, first: int, count: int) -> bytes:
        age = self.random.random(count) ** 2
        themes = self.random.integers(THEMES, size=(count, 2))
        # Themes with high numbers rise, and those with low numbers fall.
        themes[:, 0] = THEMES * self.random.random(count) ** (0.6 + age)
        pairs = np.array([b" ", b"; "] * 4)
        keywords = self.content(themes, 8, least=SHARED)
        # The second word follows from the first, so that a keyword recurs as a whole.
        keywords[:, 1::2] = (keywords[:, 0::2] + 7 * THEMES) % MOST_RANKS
        authors = self.ranks((count, 8), least=CORE // 2) + len(FUNCTION_WORDS)
        authors[:, 1::2] = authors[:, 0::2] % 997 + SHARED
        columns = zip(
            range(first, first + count),
            (2025 - 30 * age).astype(int).tolist(),
            self.prose(themes, TITLE_WORDS),
            self.prose(themes, SENTENCE_WORDS * SENTENCES[1]),
            self.random.integers(*SENTENCES, size=count).tolist(),
            self.lines(keywords, pairs),
            self.lines(authors, pairs),
            strict=True,
        )
        return b"".join(
            b'{"doi":"10.5555/%d","year":%d,"title":"%b","abstract":"%b.","keywords":"%b","authors":"%b"}\n'
            % (number, year, title, sentences(text, kept), terms, names.title())
            for number, year, title, text, kept, terms, names in columns
        )


def write(count: int, path: Path) -> None:
    """A smaller file is the start of a larger one, if its count is a multiple of the block."""
    writer = Writer()
    with path.open("wb") as file:
        for first in range(0, count, BLOCK):
            file.write(writer.block(first, min(BLOCK, count - first)))


if __name__ == "__main__":
    write(int(sys.argv[1]), Path(sys.argv[2]))
