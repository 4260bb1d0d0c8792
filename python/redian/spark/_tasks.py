"""A barrier task's life: take in the partition, and work on it until the job ends."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import pyarrow as pa
from pyspark import BarrierTaskContext

from .. import _native
from .._counts import BadRow
from .._inputs import ROWS
from .._progress import Progress
from ._vectors import first_width, to_matrix


def on_counts(ticket: str, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    part = _native.Partition(ticket, scratch())
    # The first vector's row and width, and the first bad row with the reason.
    rows, first, bad, is_empty = 0, None, None, True
    for batch in batches:
        if first is None and (found := first_width(batch["size"])):
            first = (rows + found[0], found[1])
        if first is not None and bad is None:
            try:
                part.add_counts(to_matrix(batch.columns, first[1]))
                is_empty &= not batch["values"].flatten().to_numpy().any()
            except BadRow as error:
                bad = (rows + error.row, error.reason)
        rows += batch.num_rows
    rank, before, notes = meet(rows, first=first, is_empty=is_empty and bad is None)
    width = next((note["first"][1] for note in notes if note["first"]), 0)
    if first is not None and first[1] != width:
        bad = (first[0], f"the vector has {first[1]} entries, not {width}")
    if bad is not None:
        part.refuse(f"row {before + bad[0] + 1}: {bad[1]}")
    elif all(note["is_empty"] for note in notes):
        part.refuse("every row is empty; there is nothing to model")
    yield work(part, rank, width)


def on_records(ticket: str, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    part = _native.Partition(ticket, scratch())
    rows = 0
    with TemporaryDirectory(dir=scratch()) as folder:
        with Path(folder, ROWS).open("wb") as file:
            for batch in batches:
                file.writelines(line + b"\n" for line in batch[0].cast(pa.binary()).to_pylist())
                rows += batch.num_rows
        rank, before, _ = meet(rows)
        if rows:
            part.add_records(folder, before, threads())
    yield work(part, rank, 0)


def meet(rows: int, **more: object) -> tuple[tuple[int, int, int], int, list[dict[str, Any]]]:
    """Waits for the other tasks. Returns this one's rank, the rows before it, and all notes."""
    context = BarrierTaskContext.get()
    part = context.partitionId()
    own = {"part": part, "task": context.taskAttemptId(), "rows": rows, **more}
    notes = sorted(map(json.loads, context.allGather(json.dumps(own))), key=lambda n: n["part"])
    attempt = max(note["task"] for note in notes)
    return (attempt, part, len(notes)), sum(note["rows"] for note in notes[:part]), notes


def work(part: _native.Partition, rank: tuple[int, int, int], width: int) -> pa.RecordBatch:
    part.work(rank, width, threads(), Progress(False))
    return pa.record_batch([pa.array([rank[1]], pa.int32())], ["part"])


def threads() -> int:
    return max(1, int(BarrierTaskContext.get().cpus()))


def scratch() -> str:
    """Spark clears this folder, even after a task that was killed."""
    return os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or gettempdir()
