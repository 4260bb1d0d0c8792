"""Measure a cluster on one Linux machine: bench/cluster.py BINARY DATA [--only speed|memory|traffic]

speed   Two one-thread workers against `mine --threads 2`, and the bytes that a sweep sends.
        Reads DATA/bench/acl.train.txt.gz. Needs two idle cores.
memory  The peak memory of the coordinator and of its workers at 50,000 and at 500,000 records.
        Reads DATA/papers/acl.jsonl.gz.
traffic The bytes through the coordinator in a sweep, with 16 workers, on the same tokens. Only if asked for.

Prints the figures of docs/cluster.md, and with both parts, the estimate that follows from them.
"""

import argparse
import gzip
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

WORKERS = 2
SCALE = 10
# What the estimate assumes: docs/cluster.md names them N, V, K, S, W, T and B.
ABSTRACTS, WORDS, TOPICS, SWEEPS = 100_000_000, 500_000, 100, 100
MACHINES, THREADS, LINK_BYTES_A_SECOND = 8, 16, 1.25e9
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "REDIAN_TOKEN"} | {
    "REDIAN_LOG": "warn"
}


@dataclass
class Speed:
    """Seconds for one worker thread and one token."""

    sweep: float
    describe: float


@dataclass
class Costs:
    """Of a whole job, or of one record more."""

    tokens: float
    upload_bytes: float
    coordinator_bytes: float
    worker_bytes: float
    fetch_bytes: float
    upload_seconds: float
    text_seconds: float
    fetch_seconds: float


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


def run(*command: str | Path) -> tuple[float, int]:
    """Returns the command's seconds, and its peak memory in bytes."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT
    ) as process:
        assert process.stderr
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def model(folder: Path) -> dict[str, bytes]:
    """Digests, since a child's peak memory starts from this process's."""
    digests = {}
    for path in (folder / "model").iterdir():
        with path.open("rb") as file:
            digests[path.name] = hashlib.file_digest(file, "sha256").digest()
    return digests


def print_table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    for row in [header, ("---",) * len(header), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def speed(binary: Path, data: Path, scratch: Path, runs: int, sweeps: int) -> Speed:
    corpus = data / "bench/acl.train.txt.gz"
    job = (str(corpus), "--pretokenized", "--topics", str(TOPICS), "--sweeps", str(sweeps))
    local, remote = scratch / "local", scratch / "remote"
    seconds: dict[Path, list[dict[str, float]]] = {local: [], remote: []}
    for number in range(1, runs + 1):
        whole = {local: run(binary, "mine", *job, "--threads", "2", "--out", local)[0]}
        with running_cluster(binary) as cluster:
            submit = (binary, "submit", *job, "--coordinator", cluster.url, "--out", remote)
            whole[remote] = run(*submit)[0]
            metrics = cluster.metrics()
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
    sent, received = (
        metrics[f'worker_{way}_bytes_total{{kind="sweep"}}'] / metrics["sweeps_total"] / WORKERS
        for way in ("sent", "received")
    )
    print(f"A sweep sends {sent / 1e6:.2f} MB to each worker, and {received / 1e6:.2f} MB back.\n")
    return Speed(
        sweep=middle(remote, "train") * WORKERS / sweeps / tokens,
        describe=middle(remote, "report") * WORKERS / tokens,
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


def write_records(data: Path, papers: int, count: int, path: Path) -> None:
    """Repeats the same papers under new DOIs: the records are distinct, and no word is new."""
    with path.open("w", encoding="utf-8") as out:
        for first in range(0, count, papers):
            with gzip.open(data / "papers/acl.jsonl.gz") as lines:
                for number, line in enumerate(itertools.islice(lines, papers), first):
                    own = {"id": str(number), "doi": f"10.5555/{number}"}
                    print(json.dumps(json.loads(line) | own), file=out)


def peak_bytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def job_costs(binary: Path, data: Path, scratch: Path, papers: int, times: int) -> Costs:
    corpus, out = scratch / "records.jsonl", scratch / "run"
    write_records(data, papers, papers * times, corpus)
    job = ("--topics", "20", "--sweeps", "4", "--min-df", str(5 * times))
    with running_cluster(binary, "--checkpoint-every", "2", "--lease", "60") as cluster:
        remote = ("--coordinator", cluster.url)
        upload_seconds, _ = run(binary, "submit", corpus, *job, "--detach", *remote)
        run(binary, "jobs", "watch", "1", *remote)
        fetch_seconds, fetch_bytes = run(binary, "jobs", "fetch", "1", "--out", out, *remote)
        coordinator, *workers = map(peak_bytes, [cluster.coordinator, *cluster.workers])
    facts = json.loads((out / "run.json").read_bytes())
    if facts["read"]["duplicates"] or facts["records"] != papers * times:
        sys.exit(f"there were not {papers * times:,} distinct records")
    print(f"{facts['records']:,} records, {facts['vocabulary']:,} words", file=sys.stderr)
    return Costs(
        tokens=facts["tokens"],
        upload_bytes=corpus.stat().st_size,
        coordinator_bytes=coordinator,
        worker_bytes=sum(workers),
        fetch_bytes=fetch_bytes,
        upload_seconds=upload_seconds,
        text_seconds=facts["seconds"]["text"] * WORKERS,
        fetch_seconds=fetch_seconds,
    )


def memory(binary: Path, data: Path, scratch: Path, papers: int) -> Costs:
    """Returns what a record adds."""
    small, large = (astuple(job_costs(binary, data, scratch, papers, n)) for n in (1, SCALE))
    slopes = [(b - a) / (papers * (SCALE - 1)) for a, b in zip(small, large, strict=True)]
    count, size, duration = (1e6, "million", 1, ""), (1e6, "MB", 1, "B"), (1, "s", 1e6, "µs")
    names = {
        "Tokens, n": count,
        "The upload, u": size,
        "The coordinator's peak memory, c": size,
        "Both workers' peak memory, w": size,
        "The peak memory of `jobs fetch`, f": size,
        "Uploading, t_up": duration,
        "Preparing the text, in worker threads' time, t_text": duration,
        "Fetching and reporting, t_fetch": duration,
    }
    print("K=20, 4 sweeps, a checkpoint after 2:\n")
    print_table(
        ("", f"{papers:,} records", f"{papers * SCALE:,} records", "A record adds"),
        (
            (name, f"{a / per:.1f} {unit}", f"{b / per:.1f} {unit}", f"{slope * up:.0f} {fine}")
            for (name, (per, unit, up, fine)), a, b, slope in zip(
                names.items(), small, large, slopes, strict=True
            )
        ),
    )
    return Costs(*slopes)


def estimate(token: Speed, record: Costs) -> None:
    tokens, threads, cells = ABSTRACTS * record.tokens, MACHINES * THREADS, WORDS * TOPICS
    sampling = tokens * token.sweep / threads
    transfer = 2 * MACHINES * 3 * cells / LINK_BYTES_A_SECOND
    sizes = [
        ("Upload", "N u", ABSTRACTS * record.upload_bytes),
        ("State disk", "N (u + 4 n)", ABSTRACTS * record.upload_bytes + 4 * tokens),
        (
            "Coordinator's memory",
            "N c + 6 V K (W + 4)",
            ABSTRACTS * record.coordinator_bytes + 6 * cells * (MACHINES + 4),
        ),
        (
            "Each worker's memory",
            "N w / W + V K (T + 22)",
            ABSTRACTS * record.worker_bytes / MACHINES + cells * (THREADS + 22),
        ),
        ("The client's memory", "N f", ABSTRACTS * record.fetch_bytes),
        ("Traffic of a sweep", "2 W · 3 V K", transfer * LINK_BYTES_A_SECOND),
    ]
    times = [
        ("Uploading", "N t_up", ABSTRACTS * record.upload_seconds),
        (
            "Preparing the text",
            "N t_text / (W T) + N u / B",
            ABSTRACTS * (record.text_seconds / threads + record.upload_bytes / LINK_BYTES_A_SECOND),
        ),
        ("Sampling", "S N n t_sweep / (W T)", SWEEPS * sampling),
        ("Sending tables and deltas", "S · 2 W · 3 V K / B", SWEEPS * transfer),
        ("Finding the documents' topics", "N n t_doc / (W T)", tokens * token.describe / threads),
        ("Fetching and reporting", "N t_fetch", ABSTRACTS * record.fetch_seconds),
    ]
    times.append(("All stages", "their sum", sum(seconds for *_, seconds in times)))
    print(f"For one token, a worker's thread takes t_sweep = {token.sweep * 1e9:.0f} ns a sweep,")
    print(f"and at most t_doc = {token.describe * 1e9:.0f} ns to find its document's topics.\n")
    print_table(
        (f"For {ABSTRACTS // 1_000_000} million abstracts", "Formula", "Estimate"),
        [(name, formula, f"{size / 1e9:.1f} GB") for name, formula, size in sizes]
        + [(name, formula, f"{seconds / 60:.0f} min") for name, formula, seconds in times],
    )
    print(f"A sweep is shortest on {MACHINES * (sampling / transfer) ** 0.5:.0f} such workers.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="a release build of redian")
    parser.add_argument("data", type=Path, help="the folder of the benchmarks' data")
    parser.add_argument("--only", choices=("speed", "memory", "traffic"))
    parser.add_argument("--runs", type=int, default=3, help="of each side, for speed")
    parser.add_argument("--sweeps", type=int, default=SWEEPS, help="for speed")
    parser.add_argument(
        "--records", type=int, default=50_000, help="of the smaller job, for memory"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        setting = arguments.binary.resolve(), arguments.data, Path(scratch)
        if arguments.only == "traffic":
            traffic(*setting, arguments.sweeps)
            return
        token = record = None
        if arguments.only != "memory":
            token = speed(*setting, arguments.runs, arguments.sweeps)
        if arguments.only != "speed":
            record = memory(*setting, arguments.records)
        if token and record:
            estimate(token, record)


if __name__ == "__main__":
    main()
