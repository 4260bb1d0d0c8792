"""Compare redian's themes with BERTopic's, NMF's and tomotopy's, for quality and time.

Writes the tables of docs/themes.md as Markdown. Each tool is told how many labels there are, and
runs on one thread. It is fitted to a whole labelled set, which gives NMI and the time, and three
times more without a different tenth of it, which gives the agreement of those fits.

The peers get redian's words for free. BERTopic's time includes its encoder, but not loading it.
"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import nan
from pathlib import Path
from statistics import mean
from typing import Any

# The libraries read these as they are imported.
os.environ.update(
    dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
)
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import tomotopy
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from speed.setting import ENCODERS, log, markdown
from umap import UMAP

SWEEPS = 500

# Each text's cluster; -1 for one that is left out.
Labels = list[int]


@dataclass(frozen=True, eq=False)
class Corpus:
    redian: Path
    encoder: str
    texts: list[str]
    labels: list[str]

    @property
    def themes(self) -> int:
        return len(set(self.labels))

    def run(self, command: str, kept: list[int], folder: str, *flags: str) -> str:
        path = Path(folder, "texts.jsonl")
        lines = (json.dumps({"id": str(it), "text": self.texts[it]}) + "\n" for it in kept)
        path.write_text("".join(lines), encoding="utf-8")
        call = [str(self.redian), command, str(path), "--threads", "1", *flags]
        return subprocess.run(call, capture_output=True, encoding="utf-8", check=True).stdout

    def words(self, kept: list[int]) -> list[list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            lines = self.run("tokens", kept, folder, "--min-df", "2", "--max-df", "0.6")
        found = {int(row["id"]): row["tokens"] for row in map(json.loads, lines.splitlines())}
        return [found.get(it, []) for it in kept]


# A tool is given the texts to keep and their words. It may add seconds that it spent before.
Tool = Callable[[Corpus, list[int], list[list[str]]], tuple[Labels, float]]


def ours(*flags: str) -> Tool:
    def fit(corpus: Corpus, kept: list[int], _: list[list[str]]) -> tuple[Labels, float]:
        with tempfile.TemporaryDirectory() as folder:
            out = ["--out", f"{folder}/run", "--topics", str(corpus.themes + 1)]
            corpus.run("mine", kept, folder, "--keep-duplicates", *out, *flags)
            with Path(folder, "run/documents.csv").open(encoding="utf-8-sig", newline="") as rows:
                found = {int(row["id"]): int(row["topic"]) for row in csv.DictReader(rows)}
        return [found.get(it, -1) for it in kept], 0

    return fit


def ours_with_encoder(
    corpus: Corpus, kept: list[int], words: list[list[str]]
) -> tuple[Labels, float]:
    return ours("--encoder", corpus.encoder)(corpus, kept, words)


def nmf(corpus: Corpus, _: list[int], words: list[list[str]]) -> tuple[Labels, float]:
    matrix = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(words)
    weights = NMF(corpus.themes, init="nndsvd", max_iter=500, random_state=1).fit_transform(matrix)
    return [int(row.argmax()) if row.any() else -1 for row in weights], 0


def lda(corpus: Corpus, _: list[int], words: list[list[str]]) -> tuple[Labels, float]:
    model = tomotopy.LDAModel(k=corpus.themes, seed=1)
    for text in filter(None, words):
        model.add_doc(text)
    model.train(SWEEPS, workers=1)
    topics = iter([int(document.get_topic_dist().argmax()) for document in model.docs])
    return [next(topics) if text else -1 for text in words], 0


@cache
def embeddings(corpus: Corpus) -> tuple[Any, float]:
    encoder = SentenceTransformer(corpus.encoder, device="cpu")
    started = time.perf_counter()
    return encoder.encode(corpus.texts), time.perf_counter() - started


def bertopic(*, with_k_means: bool) -> Tool:
    def fit(corpus: Corpus, kept: list[int], words: list[list[str]]) -> tuple[Labels, float]:
        vectors, seconds = embeddings(corpus)
        model = BERTopic(
            language="multilingual",
            # BERTopic's own settings, but with a seed. Without the last, small sets skip its fast search.
            umap_model=UMAP(
                n_components=5,
                min_dist=0.0,
                metric="cosine",
                random_state=1,
                force_approximation_algorithm=True,
            ),
            hdbscan_model=KMeans(corpus.themes, random_state=1) if with_k_means else None,
            nr_topics=None if with_k_means else corpus.themes + 1,
            vectorizer_model=CountVectorizer(),
        )
        topics, _ = model.fit_transform([" ".join(text) for text in words], vectors[kept])
        return list(topics), seconds

    return fit


TOOLS: dict[str, Tool] = {
    "redian": ours(),
    "redian `--start random`": ours("--start", "random"),
    "redian `--encoder`": ours_with_encoder,
    "BERTopic": bertopic(with_k_means=False),
    "BERTopic with k-means": bertopic(with_k_means=True),
    "NMF": nmf,
    "tomotopy": lda,
}


def measure(corpus: Corpus, tool: Tool, *, with_tenths: bool) -> tuple[float, float, float]:
    """NMI, the agreement of the tenths, and seconds. The whole set goes last, once all is compiled."""
    everything = list(range(len(corpus.texts)))
    fits = []
    tenths = [[it for it in everything if it % 10 != gone] for gone in range(3)]
    for kept in tenths if with_tenths else [everything[::10]]:
        fits.append(dict(zip(kept, tool(corpus, kept, corpus.words(kept))[0], strict=True)))
    agreements = []
    for one, other in combinations(fits, 2):
        shared = sorted(one.keys() & other.keys())
        agreements.append(
            adjusted_rand_score([one[it] for it in shared], [other[it] for it in shared])
        )
    words = corpus.words(everything)
    started = time.perf_counter()
    labels, before = tool(corpus, everything, words)
    seconds = before + time.perf_counter() - started
    return normalized_mutual_info_score(corpus.labels, labels), mean(agreements or [nan]), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("--redian", type=Path, default=Path("target/release/redian"))
    parser.add_argument("--sets", nargs="+", default=list(ENCODERS), choices=list(ENCODERS))
    parser.add_argument("--tools", nargs="+", default=list(TOOLS), choices=list(TOOLS))
    parser.add_argument("--no-tenths", action="store_true", help="only NMI and the time")
    arguments = parser.parse_args()
    if all("redian" in tool for tool in arguments.tools):
        parser.error("--tools needs a peer to compare with")
    quality: dict[str, dict[str, object]] = {
        name: {"NMI, tenths": name} for name in arguments.tools
    }
    times: dict[str, dict[str, object]] = {
        name: {"Seconds (to the fastest peer)": name} for name in arguments.tools
    }
    for name in arguments.sets:
        with gzip.open(
            arguments.data / f"labelled/{name}.jsonl.gz", "rt", encoding="utf-8"
        ) as lines:
            rows = list(map(json.loads, lines))
        texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
        corpus = Corpus(arguments.redian, ENCODERS[name], texts, labels)
        found = {}
        for tool in arguments.tools:
            found[tool] = measure(corpus, TOOLS[tool], with_tenths=not arguments.no_tenths)
            log(f"{name}, {tool}: {found[tool]}")
        fastest = min(figures[2] for tool, figures in found.items() if "redian" not in tool)
        for tool, (nmi, tenths, seconds) in found.items():
            quality[tool][name] = f"{nmi:.2f}, {tenths:.2f}".removesuffix(", nan")
            times[tool][name] = f"{seconds:.2f} ({seconds / fastest:.1f})"
    print(markdown(list(quality.values())), markdown(list(times.values())), sep="\n")


if __name__ == "__main__":
    main()
