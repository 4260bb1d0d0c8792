"""What the benchmarks of whole jobs share: their arguments, a timed call, and reading a RUN."""

import argparse
import csv
import gzip
import json
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Paper = dict[str, Any]


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu: float


@dataclass(frozen=True)
class Bench:
    redian: Path
    data: Path
    out: Path
    parts: list[str]

    @classmethod
    def from_arguments(cls, description: str | None, parts: list[str]) -> "Bench":
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("redian", type=Path, help="a release build")
        parser.add_argument("--data", type=Path, required=True, help="see docs/performance.md")
        parser.add_argument("--out", type=Path, default=Path("target/bench/runs"))
        parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
        given = parser.parse_args()
        given.out.mkdir(parents=True, exist_ok=True)
        return cls(given.redian.resolve(), given.data.resolve(), given.out.resolve(), given.parts)

    def run(self, *arguments: object) -> Timing:
        return timed(self.redian, *arguments)

    def papers(self, name: str) -> list[Paper]:
        with gzip.open(self.data / name, "rt", encoding="utf-8") as lines:
            return [{"id": str(number), **json.loads(line)} for number, line in enumerate(lines)]

    def save(self, name: str, papers: list[Paper]) -> Path:
        path = self.out / f"{name}.jsonl"
        path.write_text("".join(json.dumps(paper) + "\n" for paper in papers), encoding="utf-8")
        return path


def timed(*command: object) -> Timing:
    def cpu() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    before, start = cpu(), time.perf_counter()
    subprocess.run([str(word) for word in command], capture_output=True, check=True)
    return Timing(time.perf_counter() - start, cpu() - before)


def table(run: Path, name: str) -> list[dict[str, str]]:
    with open(run / f"{name}.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
