"""Compare LDA with the embedded topic model, and race the latter against `embedded-topic-model`.

Writes the tables of docs/etm.md as Markdown. DATA holds `tasks/toutiao` and `papers/csl_cs.jsonl`.
The race needs torch, gensim, scikit-learn, nltk and embedded-topic-model.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import numpy as np
from speed.corpus import Corpus, write
from speed.judge import Phi, coherence, in_corpus_order
from speed.setting import log, markdown

Row = dict[str, object]

TOPICS = 50
DIVERSITY_WORDS = 25
CORPORA = {"Toutiao": "tasks/toutiao/train.jsonl.gz", "CSL": "papers/csl_cs.jsonl"}
# The peer's default is 20, which is too few steps on a small corpus.
PEER_EPOCHS = {"Toutiao": [20], "CSL": [20, 100]}


@dataclass(frozen=True)
class Bench:
    redian: Path
    data: Path
    scratch: Path

    @property
    def run(self) -> Path:
        return self.scratch / "run"

    def call(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = list(map(str, ["/usr/bin/time", "-f", "%e %M", self.redian, *arguments]))
        log(" ".join(command[3:]))
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(done.stderr)
        return done

    def mine(self, *arguments: object) -> tuple[float, float]:
        """Seconds and megabytes."""
        done = self.call("mine", *arguments, "--topics", TOPICS, "--out", self.run)
        seconds, kilobytes = map(float, done.stderr.split()[-2:])
        return seconds, kilobytes / 1000

    def export(self) -> tuple[list[str], Phi]:
        arrays = self.scratch / "arrays"
        self.call("export", self.run, "--out", arrays)
        words = (arrays / "vocabulary.txt").read_text(encoding="utf-8").splitlines()
        return words, np.load(arrays / "topic_words.npy")

    def accuracy(self, train: Path) -> float:
        model = self.scratch / "model"
        self.call("classify", "train", train, "--features-from", self.run, "--out", model)
        scores = self.call("classify", "test", model, train.with_name("test.jsonl.gz")).stdout
        return float(re.findall(r"(?i)accuracy\D*([\d.]+)", scores)[0])


def scores(npmi: float, phi: Phi) -> Row:
    """`phi` has a column for each topic."""
    tops = np.argsort(-phi.T, axis=1, kind="stable")[:, :DIVERSITY_WORDS]
    diversity = len(np.unique(tops)) / tops.size
    return {
        "Coherence": f"{npmi:.3f}",
        "Diversity": f"{diversity:.3f}",
        "Quality": f"{(1 + npmi) / 2 * diversity:.3f}",
    }


def compare(bench: Bench, name: str, encoder: str) -> list[Row]:
    path, rows = bench.data / CORPORA[name], []
    for model, flags in {
        "LDA": ["--start", "random"],
        "ETM, word2vec": ["--model", "etm"],
        "ETM, encoder": ["--model", "etm", "--embeddings", encoder],
    }.items():
        seconds, megabytes = bench.mine(path, *flags)
        npmi = json.loads((bench.run / "run.json").read_bytes())["coherence"]
        rows.append(
            {"Corpus": name, "Model": model}
            | scores(npmi, bench.export()[1].T)
            | {"Seconds": f"{seconds:.1f}", "MB": f"{megabytes:.0f}"}
            | {"Accuracy": bench.accuracy(path) if name == "Toutiao" else ""}
        )
        log(str(rows[-1]))
    return rows


def shared_tokens(bench: Bench, name: str) -> Corpus:
    """redian's words, less those of under five documents."""
    lines = bench.call("tokens", bench.data / CORPORA[name], "--min-df", 5).stdout.splitlines()
    texts = [[word.replace(" ", "_") for word in json.loads(line)["tokens"]] for line in lines]
    texts = [text for text in texts if text]
    return Corpus(write(bench.scratch / "tokens.txt", texts), texts, [])


def race(bench: Bench, name: str) -> list[Row]:
    from embedded_topic_model.models.etm import ETM
    from gensim.models import Word2Vec

    corpus, path = shared_tokens(bench, name), bench.scratch / "vectors.txt"
    vectors = Word2Vec(corpus.train, vector_size=128, sg=1, window=10, min_count=1, epochs=20).wv
    vectors.save_word2vec_format(path)
    seconds, _ = bench.mine(corpus.path, "--pretokenized", "--model", "etm", "--embeddings", path)
    results = {"redian": (seconds, in_corpus_order(corpus, *bench.export()))}

    bags = corpus.bags()
    texts = {
        "tokens": [np.array(list(bag)) for bag in bags],
        "counts": [np.array(list(bag.values())) for bag in bags],
    }
    peer = ETM(list(corpus.ids), vectors, num_topics=TOPICS, rho_size=128, emb_size=128)
    # It goes on from where it was, so one run gives every length.
    seconds, done = 0.0, 0
    for goal in PEER_EPOCHS[name]:
        # It runs one epoch less than it is told to.
        peer.epochs, started = goal - done + 1, perf_counter()
        peer.fit(texts)
        seconds, done = seconds + perf_counter() - started, goal
        phi = peer.model.get_beta().detach().numpy().T
        results[f"embedded-topic-model, {goal} epochs"] = seconds, phi
        log(f"{goal} epochs: {seconds:.1f} s, {scores(coherence(corpus, phi), phi)}")
    return [
        {"Corpus": name, "Tool": tool}
        | scores(coherence(corpus, phi), phi)
        | {"Seconds": f"{seconds:.1f}"}
        for tool, (seconds, phi) in results.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("redian", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["models", "race"])
    parser.add_argument("--encoder", default="google-bert/bert-base-chinese")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # An empty cache, so that the encoder's work is timed. Its download is too, unless it is
        # given as a folder.
        os.environ["REDIAN_CACHE"] = str(Path(scratch, "cache"))
        bench = Bench(arguments.redian.resolve(), arguments.data, Path(scratch))
        if arguments.only != "race":
            rows = [row for name in CORPORA for row in compare(bench, name, arguments.encoder)]
            print(markdown(rows), flush=True)
        if arguments.only != "models":
            print(markdown([row for name in CORPORA for row in race(bench, name)]))


if __name__ == "__main__":
    main()
