"""What every part of the benchmark shares."""

import sys
from dataclasses import dataclass
from pathlib import Path

ALPHA = 0.1
BETA = 0.01

# The sentence encoder of each labelled set.
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
CHINESE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODERS = {"disciplines": CHINESE, "workshops": ENGLISH, "posts": ENGLISH, "headlines": CHINESE}


@dataclass(frozen=True, eq=False)
class Setting:
    data: Path
    redian: Path
    before: Path | None
    mallet: Path
    out: Path
    scratch: Path
    races: list[str]
    peers: list[str]
    threads: list[int]
    repeats: int
    spark: bool

    @property
    def seeds(self) -> range:
        return range(1, self.repeats + 1)


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def markdown(rows: list[dict[str, object]]) -> str:
    header = list(rows[0])
    lines = [header, ["---"] * len(header), *([str(row[name]) for name in header] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
