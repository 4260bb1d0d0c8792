"""Time a sweep of sentence LDA beside a sweep of LDA, on the same words.

Writes the table of docs/sentences.md as Markdown. A sweep's time is the training time of a whole
fit over its sweeps, so it includes the merging and the warm-up.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from speed.setting import log, markdown

CORPORA = {
    "Toutiao": "tasks/toutiao/train.jsonl.gz",
    "20 Newsgroups": "tasks/20news/train.jsonl.gz",
    "ACL": "papers/acl.jsonl.gz",
}
CASES = ["Toutiao:50", "20 Newsgroups:50", "Toutiao:1000"]


def sweep_seconds(redian: Path, corpus: Path, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch) / "run"
        command = [str(redian), "mine", str(corpus), "--out", str(run), *flags]
        log(" ".join(command))
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(done.stderr)
        facts = json.loads((run / "run.json").read_text(encoding="utf-8"))
    return float(facts["seconds"]["train"] / facts["sweeps"])


def compare(arguments: argparse.Namespace, case: str) -> dict[str, object]:
    name, topics = case.split(":")
    flags = ["--topics", topics, "--start", "random", "--threads", str(arguments.threads)]
    seconds: dict[str, list[float]] = {"lda": [], "sentence": []}
    for _ in range(arguments.repeats):
        for model, times in seconds.items():
            corpus = arguments.data / CORPORA[name]
            times.append(sweep_seconds(arguments.redian, corpus, [*flags, "--model", model]))
    lda, sentence = (statistics.median(times) for times in seconds.values())
    return {
        "Corpus": name,
        "K": topics,
        "LDA, ms": f"{1000 * lda:.1f}",
        "Sentence LDA, ms": f"{1000 * sentence:.1f}",
        "Ratio": f"{sentence / lda:.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds papers/ and tasks/")
    parser.add_argument("--redian", type=Path, default=Path("target/release/redian"))
    parser.add_argument(
        "--cases", nargs="+", default=CASES, metavar="CORPUS:K", help=f"of {list(CORPORA)}"
    )
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3, help="the median is shown")
    arguments = parser.parse_args()
    print(markdown([compare(arguments, case) for case in arguments.cases]))


if __name__ == "__main__":
    main()
