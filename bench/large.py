"""The default job on generated abstracts, by `mine` and by `submit`: bench/large.py BINARY FOLDER

Runs 500,000 and 5,000,000 records on two threads, and on two one-thread workers. Prints the table of
docs/performance.md, and the estimate of docs/cluster.md that follows from it. It needs Linux, 30 GB
in FOLDER, and most of an hour. The generated files stay in FOLDER, and are used again.
"""

import argparse
import json
import math
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import abstracts
from cluster import ENVIRONMENT, WORKERS, model, print_table, running_cluster

# What the estimate assumes: docs/cluster.md names them N, W, T and B.
ABSTRACTS, MACHINES, THREADS, LINK_BYTES_A_SECOND = 100_000_000, (8, 64), 16, 1.25e9

Figures = dict[str, float]


def memory(process: int, field: str) -> int:
    """Zero for a process that has just ended."""
    status = Path(f"/proc/{process}/status").read_text().split(f"{field}:")
    return int(status[1].split()[0]) * 1024 if len(status) > 1 else 0


def watch(
    command: list[str | Path], services: list[int], is_trained: Callable[[], bool]
) -> Figures:
    """The peak of all processes together is looked at ten times a second."""
    started, together, own, trained = time.perf_counter(), 0, 0, None
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=ENVIRONMENT) as process:
        while process.poll() is None:
            together = max(together, sum(memory(it, "VmRSS") for it in [process.pid, *services]))
            own = max(own, memory(process.pid, "VmHWM"))
            trained = trained or (time.perf_counter() if is_trained() else None)
            time.sleep(0.1)
    if process.returncode:
        sys.exit("the job failed")
    ended = time.perf_counter()
    return {
        "whole": ended - started,
        "fetch": ended - (trained or ended),
        "together": max(together, own),
        "client": own,
    }


def facts(run: Path) -> Figures:
    found = json.loads((run / "run.json").read_bytes())
    sizes = {name: found[name] for name in ("records", "tokens", "vocabulary", "topics")}
    return dict(sizes | found["seconds"])


def measure(binary: Path, folder: Path, count: int) -> tuple[Figures, Figures]:
    papers, run = folder / f"abstracts-{count}.jsonl", folder / "run"
    if not papers.exists():
        abstracts.write(count, papers)
    job: list[str | Path] = [papers, "--threads", "2", "--out", run]
    alone = watch([binary, "mine", *job], [], lambda: False) | facts(run)
    print(f"mine: {alone}", file=sys.stderr)
    expected = model(run)
    shutil.rmtree(run)
    with running_cluster(binary) as cluster:
        shared = watch(
            [binary, "submit", *job, "--coordinator", cluster.url],
            [cluster.coordinator, *cluster.workers],
            lambda: cluster.metrics().get('jobs{state="done"}', 0) > 0,
        )
        metrics = cluster.metrics()
        shared |= facts(run) | {
            "upload": papers.stat().st_size,
            "coordinator": memory(cluster.coordinator, "VmHWM"),
            "workers": sum(memory(worker, "VmHWM") for worker in cluster.workers),
            "sweeps": metrics["sweeps_total"],
        }
    for way in ("sent", "received"):
        size = metrics[f'worker_{way}_bytes_total{{kind="sweep"}}']
        shared[way] = size / shared["sweeps"] / WORKERS
    stages = ("read", "text", "train", "fetch")
    shared["documents"] = shared["whole"] - sum(shared[stage] for stage in stages)
    print(f"submit: {shared}", file=sys.stderr)
    if model(run) != expected:
        sys.exit("the cluster's model is not that of mine")
    return alone, shared


def estimate(small: Figures, large: Figures, machines: int) -> dict[str, str]:
    def linear(name: str) -> float:
        slope = (large[name] - small[name]) / (large["records"] - small["records"])
        return slope * ABSTRACTS

    def power(name: str, records: float) -> float:
        exponent = math.log(large[name] / small[name], large["records"] / small["records"])
        return large[name] * math.pow(records / large["records"], exponent)

    # A delta grows with one worker's papers, and the table with all of them.
    delta = power("received", ABSTRACTS * WORKERS / machines)
    sweep = machines * (power("sent", ABSTRACTS) + delta)
    shared = WORKERS / (machines * THREADS)
    times = {
        "Uploading": linear("read"),
        "Preparing the text": linear("text") * shared + linear("upload") / LINK_BYTES_A_SECOND,
        "Sampling": linear("train") * shared,
        "Sending tables and deltas": large["sweeps"] * sweep / LINK_BYTES_A_SECOND,
        "The documents' topics, and storing them": linear("documents"),
        "Fetching and reporting": linear("fetch"),
    }
    cells = large["topics"] * power("vocabulary", ABSTRACTS)
    sizes = {
        "Traffic of a sweep": sweep,
        "The coordinator's memory": linear("coordinator"),
        "Each worker's memory": linear("workers") / machines + cells * (THREADS + 4),
        "The client's memory": linear("client"),
    }
    times["All stages"] = sum(times.values())
    return {name: f"{size / 1e9:.1f} GB" for name, size in sizes.items()} | {
        name: f"{seconds / 60:.0f} min" for name, seconds in times.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="a release build of redian")
    parser.add_argument("folder", type=Path, help="for the generated files and the RUN")
    parser.add_argument("--records", type=int, default=500_000, help="of the smaller job")
    arguments = parser.parse_args()
    small, large = (
        measure(arguments.binary.resolve(), arguments.folder, arguments.records * times)
        for times in (1, 10)
    )
    print_table(
        ("Command", "Records", "Tokens", "Words", "Seconds", "µs a token", "Peak memory, GB"),
        (
            (
                command,
                *(f"{of[name]:,}" for name in ("records", "tokens", "vocabulary")),
                f"{of['whole']:.0f}",
                f"{of['whole'] / of['tokens'] * 1e6:.2f}",
                f"{of['together'] / 1e9:.1f}",
            )
            for command, *sizes in zip(("mine", "submit"), small, large, strict=True)
            for of in sizes
        ),
    )
    columns = [estimate(small[1], large[1], machines) for machines in MACHINES]
    print_table(
        (f"{ABSTRACTS:,} abstracts", *(f"{machines} workers" for machines in MACHINES)),
        ((name, *(column[name] for column in columns)) for name in columns[0]),
    )


if __name__ == "__main__":
    main()
