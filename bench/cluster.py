"""Measure a cluster on one Linux machine: bench/cluster.py BINARY DATA [--only speed|memory]

speed   Two one-thread workers against `mine --threads 2`, and the bytes that a sweep sends.
        Reads DATA/bench/acl.train.txt.gz. Needs two idle cores.
memory  The peak memory of the coordinator and of its workers at 50,000 and at 500,000 records.
        Reads DATA/papers/acl.jsonl.gz.
"""

import argparse
import gzip
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

WORKERS = 2
RECORDS = (50_000, 500_000)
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
def running_cluster(binary: Path, *flags: str) -> Iterator[Cluster]:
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
            for _ in range(WORKERS)
        ]
        cluster = Cluster(url, metrics_address, coordinator.pid, [each.pid for each in workers])
        while cluster.metrics()["workers"] < WORKERS:
            if any(worker.poll() is not None for worker in workers):
                sys.exit("a worker did not start")
            time.sleep(0.05)
        yield cluster


def timed(*command: str | Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def model(run: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (run / "model").iterdir()}


def megabytes_a_sweep(metrics: dict[str, int], direction: str) -> float:
    total = metrics[f'worker_{direction}_bytes_total{{kind="sweep"}}']
    return total / metrics["sweeps_total"] / WORKERS / 1e6


def speed(binary: Path, data: Path, scratch: Path, runs: int, sweeps: int) -> None:
    corpus = data / "bench/acl.train.txt.gz"
    job = (str(corpus), "--pretokenized", "--topics", "100", "--sweeps", str(sweeps))
    local, remote = scratch / "local", scratch / "remote"
    whole: dict[Path, list[float]] = {local: [], remote: []}
    training: dict[Path, list[float]] = {local: [], remote: []}
    for number in range(1, runs + 1):
        whole[local].append(timed(binary, "mine", *job, "--threads", "2", "--out", local))
        with running_cluster(binary) as cluster:
            submit = (binary, "submit", *job, "--coordinator", cluster.url, "--out", remote)
            whole[remote].append(timed(*submit))
            metrics = cluster.metrics()
        if model(local) != model(remote):
            sys.exit("the cluster's model is not that of mine")
        for run, seconds in training.items():
            seconds.append(json.loads((run / "run.json").read_bytes())["seconds"]["train"])
        sampled = [count for name, count in metrics.items() if name.startswith("sampled_tokens")]
        print(
            f"run {number}: mine {whole[local][-1]:.1f} s, cluster {whole[remote][-1]:.1f} s, "
            f"{max(sampled) / sum(sampled):.1%} of the tokens on the busier worker",
            file=sys.stderr,
        )

    print(f"K=100, {sweeps} sweeps, medians of {runs}\n")
    print("| Seconds | `mine --threads 2` | Two one-thread workers | Ratio |\n|---|---|---|---|")
    for name, times in (("The whole command", whole), ("Training alone", training)):
        alone, shared = median(times[local]), median(times[remote])
        print(f"| {name} | {alone:.1f} | {shared:.1f} | {shared / alone:.2f} |")
    sent, received = (megabytes_a_sweep(metrics, way) for way in ("sent", "received"))
    print(f"\nA sweep sends {sent:.2f} MB to each worker, and {received:.2f} MB back from each.\n")


def write_records(data: Path, count: int, path: Path) -> None:
    """Repeats the same papers under new DOIs: the records are distinct, and no word is new."""
    with gzip.open(data / "papers/acl.jsonl.gz") as lines:
        papers = [json.loads(line) for line in itertools.islice(lines, RECORDS[0])]
    with path.open("w", encoding="utf-8") as out:
        for number, paper in zip(range(count), itertools.cycle(papers)):
            print(json.dumps(paper | {"id": str(number), "doi": f"10.5555/{number}"}), file=out)


def peak_bytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def memory(binary: Path, data: Path, scratch: Path) -> None:
    corpus, run = scratch / "records.jsonl", scratch / "run"
    columns = "Records", "Tokens", "Words", "Upload", "Coordinator", "Both workers", "Model"
    print("K=20, 4 sweeps, a checkpoint after 2; sizes in MB\n")
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|", flush=True)
    peaks = []
    for count in RECORDS:
        write_records(data, count, corpus)
        min_df = 5 * count // RECORDS[0]
        job = ("--topics", "20", "--sweeps", "4", "--min-df", str(min_df))
        with running_cluster(binary, "--checkpoint-every", "2", "--lease", "60") as cluster:
            timed(binary, "submit", corpus, *job, "--coordinator", cluster.url, "--out", run)
            peaks.append((peak_bytes(cluster.coordinator), sum(map(peak_bytes, cluster.workers))))
        facts = json.loads((run / "run.json").read_bytes())
        if facts["read"]["duplicates"]:
            sys.exit("the records were not all distinct")
        counts = [f"{facts[name]:,}" for name in ("records", "tokens", "vocabulary")]
        sizes = corpus.stat().st_size, *peaks[-1], sum(map(len, model(run).values()))
        print("|", " | ".join(counts + [f"{size / 1e6:.0f}" for size in sizes]), "|", flush=True)
        print(f"{count:,} records took {facts['seconds']}", file=sys.stderr)
    coordinator, workers = (
        (b - a) / (RECORDS[1] - RECORDS[0]) for a, b in zip(*peaks, strict=True)
    )
    print(
        f"\nA record adds {coordinator:.0f} bytes to the coordinator, {workers:.0f} to the workers."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="a release build of redian")
    parser.add_argument("data", type=Path, help="the folder of the benchmarks' data")
    parser.add_argument("--only", choices=("speed", "memory"))
    parser.add_argument("--runs", type=int, default=3, help="of each side, for speed")
    parser.add_argument("--sweeps", type=int, default=100, help="for speed")
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only != "memory":
            speed(binary, arguments.data, Path(scratch), arguments.runs, arguments.sweeps)
        if arguments.only != "speed":
            memory(binary, arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
