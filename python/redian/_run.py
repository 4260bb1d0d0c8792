"""The main job, and its result."""

import html
import json
import shutil
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._errors import Error
from ._inputs import AnyPath, Call, Data, prepare
from ._progress import Progress
from ._tables import read_papers, read_table

Floats: TypeAlias = NDArray[np.float64]


def mine(
    data: "Data | Run | None" = None,
    out: AnyPath | None = None,
    *,
    progress: bool = True,
    **options: Any,
) -> "Run":
    """Does what `redian mine` does.

    `data` is a path, a list of paths, a pandas DataFrame, or any number of texts, lists of words
    or dicts. It may also be a Run, whose stored papers are then mined again, as by `--from`.
    The options are the command's flags, as in `topics=20` and `min_df=5`. `embeddings` may
    also be an array with a row for each record, in place of an `encoder`. Without `out`, the
    results are kept in a temporary folder for as long as the Run lives.
    """
    with prepare_mining(options, data) as call, Progress(progress) as observer:
        return produce(out, lambda folder: _native.mine(call.inputs, folder, call.flags, observer))


def prepare_mining(
    options: dict[str, Any], data: "Data | Run | None"
) -> AbstractContextManager[Call]:
    """`prepare`, for data that may be a Run."""
    if isinstance(data, Run):
        return prepare(options | {"from": data._same()})
    if data is not None:
        return prepare(options, data)
    if not options.keys() & {"from", "from_", "config"}:
        raise TypeError("cannot mine a NoneType; give paths, texts, a DataFrame or a Run")
    return prepare(options)


def load(folder: AnyPath) -> "Run":
    """Opens a folder that `mine` wrote, from Python or as a command."""
    return Run(folder)


def produce(out: AnyPath | None, write: Callable[[Path], object]) -> "Run":
    if out is not None:
        write(Path(out))
        return Run(out)
    scratch = mkdtemp(prefix="redian-")
    try:
        write(Path(scratch, "run"))
        run = Run(Path(scratch, "run"))
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    weakref.finalize(run, shutil.rmtree, scratch, ignore_errors=True)
    return run


class Run:
    """A RUN folder. A topic has one number, from 0, in every table and array."""

    def __init__(self, folder: AnyPath) -> None:
        _native.check_run(folder)
        self.folder = Path(folder).absolute()
        self._manifest = self._read_manifest()
        self._export: tuple[bytes | None, list[str], dict[str, Floats]] | None = None

    def __repr__(self) -> str:
        return f"redian.load({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        page = self._file("report.html").read_text(encoding="utf-8")
        # Otherwise the page's own links would lead to the notebook's address.
        page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="redian" sandbox="allow-scripts allow-modals" '
            f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
        )

    @property
    def info(self) -> dict[str, Any]:
        """`run.json`: the settings, the sizes and the times."""
        info: dict[str, Any] = json.loads(self._file("run.json").read_bytes())
        return info

    def table(self, name: str) -> pd.DataFrame:
        """Any of the folder's CSV files, by its name without `.csv`."""
        return read_table(self._file(f"{name}.csv"))

    @property
    def hotspots(self) -> pd.DataFrame:
        """A topic a row, by rank."""
        return self.table("hotspots")

    @property
    def documents(self) -> pd.DataFrame:
        """Each document that was modelled, with its three strongest topics."""
        return self.table("documents")

    @property
    def papers(self) -> pd.DataFrame:
        """Every readable record with all its fields. `dropped` says why one was not modelled."""
        return read_papers(_native.papers(self._same(), Progress(False)))

    @property
    def dropped(self) -> pd.DataFrame:
        """Each record that was left out, and why."""
        return self.table("dropped")

    @property
    def trends(self) -> pd.DataFrame:
        """Each topic's share in each year. The records must have years."""
        return self.table("trends")

    @property
    def periods(self) -> pd.DataFrame:
        """Each topic's share in each period. It needs the option `periods`."""
        return self.table("periods")

    @property
    def bursts(self) -> pd.DataFrame:
        """The terms that surged, strongest first. The records must span two years."""
        return self.table("bursts")

    @property
    def counterparts(self) -> pd.DataFrame:
        """Each Chinese theme that has a counterpart. The papers must be in two languages."""
        return self.table("counterparts")

    @property
    def vocabulary(self) -> list[str]:
        """The words, in the order of the columns of `topic_words`."""
        return self._exported[0]

    @property
    def topic_words(self) -> Floats:
        """Topics by words. Each row sums to 1."""
        return self._exported[1]["topic_words"]

    @property
    def doc_topics(self) -> Floats:
        """The rows of `documents` by topics. Each row sums to 1."""
        return self._exported[1]["doc_topics"]

    @property
    def alpha(self) -> Floats:
        """Each topic's prior weight in a document."""
        if "alpha" not in self._exported[1]:
            raise Error("an embedded topic model has no alpha; see `share` in hotspots")
        return self._exported[1]["alpha"]

    def infer(self, data: Data, *, progress: bool = False, **options: Any) -> pd.DataFrame:
        """The columns of `documents` for new records: a row for each, under the data's index."""
        with prepare(options, data) as call, Progress(progress) as observer:
            table = read_table(_native.infer(self._same(), call.inputs, call.flags, observer))
        return table if call.index is None else table.set_axis(call.index)

    def transform(self, data: Data, *, progress: bool = False, **options: Any) -> Floats:
        """`doc_topics` for new records. A record with no known word gets a row of NaN."""
        with prepare(options, data) as call, Progress(progress) as observer:
            topics, weights = _native.topic_weights(self._same(), call.inputs, call.flags, observer)
        return np.frombuffer(weights).reshape(-1, topics)

    def report(self, *, progress: bool = False, **options: Any) -> Self:
        """Draws the report and the tables again, with the flags of `redian report`."""
        with prepare(options) as call, Progress(progress) as observer:
            _native.report(self._same(), call.flags, observer)
        return self

    def merge(self, *topics: int) -> Self:
        """Makes one topic of several. The lowest number stays."""
        return self._edit("merge", "--", *topics)

    def split(self, topic: int, into: int = 2) -> Self:
        """Cuts a topic by clustering its papers. The largest part keeps its number."""
        return self._edit("split", f"--into={into}", "--", topic)

    def drop(self, topic: int) -> Self:
        """Removes a topic. Its papers go to `dropped`."""
        return self._edit("drop", "--", topic)

    def rename(self, topic: int, name: str) -> Self:
        """An empty name brings the automatic one back."""
        return self._edit("rename", "--", topic, name)

    def hide_word(self, *words: str) -> Self:
        """Takes words out of the names, lists, bursts and networks."""
        return self._edit("hide-word", "--", *words)

    def move(self, id: str, topic: int) -> Self:
        """Makes a topic the main one of the paper with this id."""
        return self._edit("move", "--", id, topic)

    def pair(self, topic: int, counterpart: int) -> Self:
        """Makes a Chinese theme and one in the other language each other's counterpart."""
        return self._edit("pair", "--", topic, counterpart)

    def unpair(self, topic: int) -> Self:
        """Parts a theme from its counterpart."""
        return self._edit("unpair", "--", topic)

    def undo(self) -> Self:
        """Takes back the last edit."""
        return self._edit("undo")

    @property
    def edits(self) -> list[str]:
        """The edits so far, as `redian edit list` prints them."""
        return _native.edits(self._same(), Progress(False))

    def update(self, data: Data, *, progress: bool = True, **options: Any) -> Self:
        """Adds papers. The topics keep their numbers, names and edits."""
        with prepare(options, data) as call, Progress(progress) as observer:
            _native.update(self._same(), call.inputs, call.flags, observer)
        self._manifest, self._export = self._read_manifest(), None
        return self

    def sample(self, size: int = 10) -> pd.DataFrame:
        """Random papers of each theme to judge. Fill in `fits`, and give the table to `check`."""
        table = read_table(_native.sample_to_check(self._same(), size, Progress(False)))
        return table.astype({"fits": object})

    def check(self, answers: pd.DataFrame | AnyPath) -> Self:
        """Records which papers of a sample fit their topics, for the report and the draft."""
        with TemporaryDirectory(prefix="redian-") as name, Progress(False) as observer:
            if isinstance(answers, pd.DataFrame):
                answers[["id", "topic", "fits"]].to_csv(Path(name, "answers.csv"), index=False)
                answers = Path(name, "answers.csv")
            _native.record_check(self._same(), answers, observer)
        return self

    def save(self, folder: AnyPath) -> "Run":
        """Copies the results to a new folder."""
        return Run(shutil.copytree(self._same(), Path(folder)))

    def to_pyldavis(self) -> dict[str, Any]:
        """The arguments of `pyLDAvis.prepare`, under which it keeps the topics' numbers.

        A number that an edit has vacated is left out, and those after it move up.
        """
        in_use = self.doc_topics.any(axis=0)
        lengths = np.frombuffer(_native.document_lengths(self._same(), Progress(False)))
        return {
            "topic_term_dists": self.topic_words[in_use],
            "doc_topic_dists": self.doc_topics[:, in_use],
            "doc_lengths": np.rint(lengths).clip(min=1),
            "vocab": self.vocabulary,
            "term_frequency": self.table("vocabulary")["count"].to_numpy()[: len(self.vocabulary)],
            "sort_topics": False,
            "start_index": 0,
        }

    def _edit(self, *words: object) -> Self:
        with Progress(False) as observer:
            _native.edit(self._same(), [str(word) for word in words], observer)
        return self

    @property
    def _exported(self) -> tuple[list[str], dict[str, Floats]]:
        """Kept for as long as the edits stay the same."""
        path = self.folder / "edits.toml"
        edits = path.read_bytes() if path.is_file() else None
        if self._export is None or self._export[0] != edits:
            with TemporaryDirectory(prefix="redian-") as name:
                folder = Path(name)
                _native.export(self._same(), folder, Progress(False))
                words = (folder / "vocabulary.txt").read_text(encoding="utf-8").splitlines()
                arrays = {path.stem: np.load(path) for path in folder.glob("*.npy")}
                self._export = (edits, words, arrays)
        return self._export[1:]

    def _file(self, name: str) -> Path:
        path = self._same() / name
        if not path.is_file():
            found = sorted(other.name for other in self.folder.glob(f"*{path.suffix}"))
            raise Error(
                f"this run has no {name}, which its records may not allow; "
                f"it has {', '.join(found) or 'none of the kind: call report() to draw them'}"
            )
        return path

    def _same(self) -> Path:
        """The folder, which is read only as it is needed, and so must still hold this model."""
        if self._read_manifest() != self._manifest:
            raise Error(f"{self.folder} has been replaced or removed; open it again with load()")
        return self.folder

    def _read_manifest(self) -> bytes | None:
        path = self.folder / "model" / "manifest.json"
        return path.read_bytes() if path.is_file() else None
