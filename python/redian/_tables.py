"""A RUN's tables as DataFrames."""

import json
from io import BytesIO
from pathlib import Path

import pandas as pd

# Users' text stays text, though it reads "007", "nan" or "true".
TEXT = (
    *("id", "title", "source", "reason"),
    *("name", "word", "words", "probable_word", "term", "forms"),
    *("phrase", "phrases", "first", "second", "flags", "year_flags", "cut", "terms"),
    *("abstract", "fits", "group", "keywords", "difference", "theme", "from_theme", "to_theme"),
    *("period", "from_period", "to_period", "counterpart_name", "language"),
)
WHOLE = ("year", "topic", "topic_2", "topic_3", "near_duplicate_of", "heat_rank", "area")
WHOLE_IN_NAMES = ("citations", "first_year", "last_year", "cluster", "degree")
# The apostrophe that keeps a cell from running as a formula in a spreadsheet.
GUARD = r"^'(?=[\t\r]|\s*[-=+@＝＋－＠])"


def read_table(source: Path | bytes) -> pd.DataFrame:
    table = pd.read_csv(
        BytesIO(source) if isinstance(source, bytes) else source,
        encoding="utf-8-sig",
        dtype=dict.fromkeys(TEXT, str),
        keep_default_na=False,
        na_values=[""],
    )
    for name in table.columns:
        if name in TEXT:
            table[name] = table[name].fillna("").str.replace(GUARD, "", regex=True)
        elif name in WHOLE + WHOLE_IN_NAMES and table[name].hasnans:
            table[name] = table[name].astype("Int64")
    return table


def read_papers(lines: bytes) -> pd.DataFrame:
    """From JSON Lines, so that no library for Parquet is needed."""
    table = pd.DataFrame(map(json.loads, lines.splitlines()))
    return table.astype(dict.fromkeys(("year", "citations", "downloads"), "Int64"))
