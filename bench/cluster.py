"""Measure a cluster on one Linux machine: bench/cluster.py BINARY DATA [--only speed|traffic]

speed   Two one-thread workers against `mine --threads 2`. Needs two idle cores.
traffic The bytes through the coordinator in a sweep, with 16 workers.

Both read DATA/bench/acl.train.txt.gz, and print figures of docs/cluster.md.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

WORKERS = 2
TOPICS, SWEEPS = 100, 100
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "REDIAN_TOKEN"} | {
    "REDIAN_LOG": "warn"
}


@dataclass
class Cluster:
    url: str
    metrics_address: str
    coordinator: int
    workers: list[int]

    def metrics(self) -> dict[str, int]:
        connection = HTTPConnection(self.metrics_address)
        connection.request("GET", "/metrics")
        page = connection.getresponse().read().decode()
        connection.close()
        return {name: int(value) for name, value in re.findall(r"(?m)^redian_(\S+) (\d+)$", page)}


@contextmanager
def service(*command: str | Path) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def running_cluster(binary: Path, *flags: str, size: int = WORKERS) -> Iterator[Cluster]:
    with ExitStack() as stack:
        state = stack.enter_context(tempfile.TemporaryDirectory())
        addresses = ("--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0")
        coordinator = stack.enter_context(
            service(binary, "coordinator", "--state", state, *addresses, *flags)
        )
        assert coordinator.stdout
        url = coordinator.stdout.readline().split()[-1]
        metrics_address = coordinator.stdout.readline().split("/")[2]
        workers = [
            stack.enter_context(service(binary, "worker", "--threads", "1", "--coordinator", url))
            for _ in range(size)
        ]
        cluster = Cluster(url, metrics_address, coordinator.pid, [each.pid for each in workers])
        while cluster.metrics()["workers"] < size:
            if any(worker.poll() is not None for worker in workers):
                sys.exit("a worker did not start")
            time.sleep(0.05)
        yield cluster


def run(*command: str | Path) -> float:
    """Returns the command's seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def model(folder: Path) -> dict[str, bytes]:
    digests = {}
    for path in (folder / "model").iterdir():
        with path.open("rb") as file:
            digests[path.name] = hashlib.file_digest(file, "sha256").digest()
    return digests


def print_table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    for row in [header, ("---",) * len(header), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def speed(binary: Path, data: Path, scratch: Path, runs: int, sweeps: int) -> None:
    corpus = data / "bench/acl.train.txt.gz"
    job = (str(corpus), "--pretokenized", "--topics", str(TOPICS), "--sweeps", str(sweeps))
    local, remote = scratch / "local", scratch / "remote"
    seconds: dict[Path, list[dict[str, float]]] = {local: [], remote: []}
    for number in range(1, runs + 1):
        whole = {local: run(binary, "mine", *job, "--threads", "2", "--out", local)}
        with running_cluster(binary) as cluster:
            submit = (binary, "submit", *job, "--coordinator", cluster.url, "--out", remote)
            whole[remote] = run(*submit)
        if model(local) != model(remote):
            sys.exit("the cluster's model is not that of mine")
        for folder, times in seconds.items():
            facts = json.loads((folder / "run.json").read_bytes())
            times.append(facts["seconds"] | {"whole": whole[folder]})
            print(f"run {number}, {folder.name}: {times[-1]}", file=sys.stderr)

    def middle(folder: Path, stage: str) -> float:
        return median(times[stage] for times in seconds[folder])

    def row(name: str, stage: str) -> tuple[str, ...]:
        alone, shared = middle(local, stage), middle(remote, stage)
        return name, f"{alone:.1f}", f"{shared:.1f}", f"{shared / alone:.2f}"

    tokens = facts["tokens"]
    print(f"{tokens:,} tokens of {facts['vocabulary']:,} words, K={TOPICS}, {sweeps} sweeps.")
    print(f"Medians of {runs} runs:\n")
    print_table(
        ("Seconds", "`mine --threads 2`", "Two one-thread workers", "Ratio"),
        [row("The whole command", "whole"), row("Training alone", "train")],
    )


def traffic(binary: Path, data: Path, scratch: Path, sweeps: int) -> None:
    corpus = data / "bench/acl.train.txt.gz"
    job = (corpus, "--pretokenized", "--topics", str(TOPICS), "--sweeps", str(sweeps))
    with running_cluster(binary, "--lease", "60", size=16) as cluster:
        run(binary, "submit", *job, "--coordinator", cluster.url, "--out", scratch / "run")
        metrics = cluster.metrics()
    for way in ("sent", "received"):
        size = metrics[f'worker_{way}_bytes_total{{kind="sweep"}}'] / metrics["sweeps_total"]
        print(f"With 16 workers, the coordinator has {way} {size / 1e6:.2f} MB in a sweep.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="a release build of redian")
    parser.add_argument("data", type=Path, help="the folder of the benchmarks' data")
    parser.add_argument("--only", choices=("speed", "traffic"))
    parser.add_argument("--runs", type=int, default=3, help="of each side, for speed")
    parser.add_argument("--sweeps", type=int, default=SWEEPS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        setting = arguments.binary.resolve(), arguments.data, Path(scratch)
        if arguments.only != "traffic":
            speed(*setting, arguments.runs, arguments.sweeps)
        if arguments.only != "speed":
            traffic(*setting, arguments.sweeps)


if __name__ == "__main__":
    main()
