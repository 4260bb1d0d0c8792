"""Runs the chosen parts of the benchmark, and writes each one's table as Markdown."""

import argparse
import tempfile
from pathlib import Path

from . import peers, pipeline, race, scale
from .setting import Setting

PARTS = {
    "race": race.run,
    "threads": scale.threads,
    "memory": scale.memory,
    "stopping": scale.stopping,
    "text": pipeline.text,
    "infer": pipeline.infer,
    "whole": pipeline.whole,
    "default": pipeline.default_job,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run.sh", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/performance.md")
    parser.add_argument("--redian", type=Path, required=True, help="a release binary")
    parser.add_argument("--before", type=Path, help="an earlier release's binary, to race too")
    parser.add_argument("--mallet", type=Path, required=True, help="MALLET's conda environment")
    parser.add_argument("--out", type=Path, required=True, help="for the tables and the plot")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--races", nargs="+", choices=race.RACES, default=list(race.RACES))
    parser.add_argument("--peers", nargs="+", choices=peers.PEERS, default=list(peers.PEERS))
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--spark", action="store_true", help="race Spark MLlib too; needs Java 17")
    arguments = vars(parser.parse_args())
    parts, out = arguments.pop("parts"), arguments["out"]
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(scratch=Path(scratch), **arguments)
        for part in parts:
            table = PARTS[part](setting)
            (out / f"{part}.md").write_text(table, encoding="utf-8")
            print(table, flush=True)


if __name__ == "__main__":
    main()
