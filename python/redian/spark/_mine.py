"""The main job on a Spark DataFrame."""

from functools import partial
from pathlib import Path
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DoubleType, FloatType, StructField

from .. import _native
from .._errors import UsageError
from .._inputs import AnyPath, prepare
from .._progress import Progress
from .._run import Run, produce
from . import _stage, _tasks
from ._vectors import named


def mine(
    papers: DataFrame,
    out: AnyPath | None = None,
    *,
    progress: bool = True,
    checkpoint_every: int | None = None,
    corpus: bool = False,
    **options: Any,
) -> Run:
    """Does what `redian.mine` does, with the same result, while the texts stay on the executors.

    `out` is a folder on the driver. `corpus=True` sends the texts there too, to be stored in the Run.
    """
    _stage.check_classic(papers)
    if checkpoint_every is not None and not 0 < checkpoint_every < 1 << 32:
        raise UsageError("checkpoint_every is a number of sweeps, from 1")
    if repeated := [name for name in papers.columns if papers.columns.count(name) > 1]:
        raise UsageError(
            f"the DataFrame has two columns called {repeated[0]!r}; drop or rename one"
        )
    record = F.struct(*map(without_nan, papers.schema.fields))
    rows = papers.select(F.to_json(record, {"ignoreNullFields": "false"}).alias("record"))
    if not corpus:
        options["no_corpus"] = True
    with prepare(options) as call, Progress(progress) as observer:

        def finish(folder: Path, host: _native.Host) -> None:
            host.mine(folder, observer)

        def write(folder: Path) -> None:
            _stage.run(
                rows,
                _tasks.on_records,
                call.flags,
                partial(finish, folder),
                counts=False,
                checkpoint_every=checkpoint_every,
            )

        return produce(out, write)


def without_nan(field: StructField) -> Column:
    column = named(field.name)
    is_float = isinstance(field.dataType, FloatType | DoubleType)
    return F.when(~F.isnan(column), column).alias(field.name) if is_float else column
