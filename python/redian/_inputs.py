"""Turns a call's arguments into the command's: data into files, and keywords into flags.

Data in memory is written as JSON Lines, and read by the command's own reader. So columns are
known by the same names, and missing values are handled in the same way.
"""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ._errors import Error, UsageError

AnyPath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = AnyPath | pd.DataFrame | Iterable[Any]

# Ids and messages call the seventh row `rows:7`.
ROWS = "rows"
ROWS_AT_ONCE = 10_000
# A list of strings is told from a list of paths by so many of its first items.
SAMPLE = 100
WORD_LISTS = ("dictionary", "stop_words", "synonyms")


@dataclass
class Call:
    inputs: list[str]
    flags: list[str]
    # That of a DataFrame or a Series.
    index: "pd.Index[Any] | None"


@contextmanager
def prepare(options: Mapping[str, object], *data: Data) -> Iterator[Call]:
    """The flags, and the files of the data if there is any. They last as long as the context."""
    with TemporaryDirectory(prefix="redian-") as name:
        folder = Path(name)
        flags = [flag for option in options.items() for flag in as_flags(*option, folder)]
        indices = (one.index for one in data if isinstance(one, pd.DataFrame | pd.Series))
        try:
            yield Call(as_files(data[0], folder) if data else [], flags, next(indices, None))
        except Error as error:
            error.args = (str(error).replace(name + os.sep, ""),)
            raise


def as_files(data: Data, folder: Path) -> list[str]:
    if isinstance(data, str | os.PathLike):
        return [os.fspath(data)]
    if hasattr(data, "sparkSession"):
        raise TypeError("this is a Spark DataFrame; give it to redian.spark.mine")
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise TypeError(
            f"cannot read a {type(data).__name__}; give paths, a list of texts or a DataFrame"
        )
    tables: Iterable[pd.DataFrame]
    if isinstance(data, pd.DataFrame):
        tables = slices(data)
    else:
        items = iter(data)
        first = list(islice(items, SAMPLE))
        if are_paths(first):
            return [os.fspath(path) for path in chain(first, items)]
        tables = batches(chain(first, items))
    path = folder / ROWS
    with path.open("w", encoding="ascii") as file:
        for table in tables:
            lines = table.to_json(
                orient="records", lines=True, date_format="iso", default_handler=str
            )
            file.write(lines)
        if not file.tell():
            raise Error("there is no record: the data is empty")
    return [str(path)]


def are_paths(items: list[Any]) -> bool:
    """By half of them, so that neither a mistyped path nor the text "." misleads."""
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    if not items or not all(isinstance(item, str) for item in items):
        return False
    return 2 * sum(map(os.path.exists, items)) >= len(items)


def slices(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    if named:
        table = table.reset_index(level=named)
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise UsageError(f"the DataFrame has two columns called {name!r}; drop or rename one")
    if not table.empty:
        for start in range(0, len(table), ROWS_AT_ONCE):
            yield table.iloc[start : start + ROWS_AT_ONCE]


def batches(items: Iterator[Any]) -> Iterator[pd.DataFrame]:
    """An item is a text, a list of words or a record."""
    while batch := list(islice(items, ROWS_AT_ONCE)):
        if any(isinstance(item, bytes) for item in batch):
            raise TypeError("the texts are bytes; decode them first")
        records = [dict(item) if isinstance(item, Mapping) else {"text": item} for item in batch]
        yield pd.DataFrame(records, dtype=object)


def as_matrix(embeddings: Any, folder: Path) -> Path:
    """Writes the records' embeddings as a safetensors file."""
    matrix = np.ascontiguousarray(embeddings, dtype="<f4")
    if matrix.ndim != 2:
        raise UsageError("embeddings must have a row of numbers for each record")
    tensor = {"dtype": "F32", "shape": matrix.shape, "data_offsets": [0, matrix.nbytes]}
    header, path = json.dumps({"embeddings": tensor}).encode(), folder / "embeddings.safetensors"
    with path.open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        matrix.tofile(file)
    return path


def as_flags(name: str, value: Any, folder: Path) -> list[str]:
    if name == "corpus":
        return [] if value or value is None else ["--no-corpus"]
    if name == "embeddings" and not isinstance(value, str | os.PathLike | None):
        return [f"--encoder={as_matrix(value, folder)}"]
    # `from` is a word of Python's, and is spelled `from_`.
    flag = "--" + name.removesuffix("_").replace("_", "-")
    if hasattr(value, "tolist") and not isinstance(value, pd.Series):
        value = value.tolist()
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, str | os.PathLike):
        return [f"{flag}={os.fspath(value)}"]
    if not isinstance(value, Iterable):
        return [f"{flag}={value}"]
    if name in WORD_LISTS:
        lines = (line if isinstance(line, str) else ", ".join(line) for line in value)
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8-sig")
        return [f"{flag}={folder / name}"]
    if name == "themes":
        themes = dict(value).items()
        lines = (
            f"{it}: {words if isinstance(words, str) else ', '.join(words)}" for it, words in themes
        )
        (folder / name).write_text("\n".join(lines), encoding="utf-8-sig")
        return [f"{flag}={folder / name}"]
    if name == "years" and isinstance(value, tuple | list):
        return [f"{flag}={'..'.join('' if year is None else str(year) for year in value)}"]
    if name == "names":
        with (folder / name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([("topic", "name"), *dict(value).items()])
        return [f"{flag}={folder / name}"]
    if isinstance(value, Mapping):
        return [f"{flag}={key}={item}" for key, item in value.items()]
    if name in ("column", "include", "exclude"):
        return [f"{flag}={item}" for item in value]
    if isinstance(value, range) and value.step == 1 and value and name != "lines":
        return [f"{flag}={value[0]}..{value[-1]}"]
    return [f"{flag}={','.join(map(str, value))}"]
