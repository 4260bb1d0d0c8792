"""Compare redian's embeddings with those of sentence-transformers, for likeness and time.

Writes a table of docs/encoders.md as Markdown. redian's time is that of a whole `mine`, less that
of one without an encoder, so it includes loading the model. The peer's includes only encoding.
"""

import argparse
import gzip
import json
import struct
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from speed.setting import ENCODERS, markdown


def stored(run: Path, dimensions: int) -> NDArray[np.float32]:
    """A row of the file is its length, a key, and then the values."""
    data, start, rows = (run / "corpus/embeddings.bin").read_bytes(), 0, []
    while start < len(data):
        start += 4 + struct.unpack_from("<I", data, start)[0]
        rows.append(np.frombuffer(data[start - 2 * dimensions : start], "<i2"))
    return np.array(rows, np.float32)


def compare(arguments: argparse.Namespace, name: str, folder: Path) -> dict[str, object]:
    with gzip.open(arguments.data / f"labelled/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = "".join(
            json.dumps({"text": json.loads(it)["text"]}) + "\n"
            for it in islice(lines, arguments.texts)
        )
    (folder / "texts.jsonl").write_text(rows, encoding="utf-8")

    def mine(encoder: str) -> float:
        flags = [
            "--encoder",
            encoder,
            "--threads",
            str(arguments.threads),
            "--out",
            f"{folder}/run",
        ]
        started = time.perf_counter()
        call = [arguments.redian, "mine", folder / "texts.jsonl", *flags]
        subprocess.run(call, capture_output=True, check=True)
        return time.perf_counter() - started

    without = mine("none")
    seconds = mine(ENCODERS[name]) - without
    cleaned = subprocess.check_output(
        [arguments.redian, "records", folder / "texts.jsonl"], stderr=subprocess.DEVNULL
    )
    texts = [json.loads(line)["text"] for line in cleaned.splitlines()]
    peer = SentenceTransformer(ENCODERS[name], device="cpu")
    started = time.perf_counter()
    theirs = peer.encode(texts, normalize_embeddings=True)
    their_seconds = time.perf_counter() - started
    ours = stored(folder / "run", theirs.shape[1])
    cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1)
    return {
        "Set": name,
        "Texts": len(texts),
        "Cosine: mean, least": f"{cosines.mean():.4f}, {cosines.min():.4f}",
        "sentence-transformers, s": f"{their_seconds:.1f}",
        "redian, s": f"{seconds:.1f}",
        "Ratio": f"{seconds / their_seconds:.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("--redian", type=Path, default=Path("target/release/redian"))
    parser.add_argument("--sets", nargs="+", default=list(ENCODERS), choices=list(ENCODERS))
    parser.add_argument("--texts", type=int, help="only so many of each set")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    with tempfile.TemporaryDirectory() as folder:
        print(markdown([compare(arguments, name, Path(folder)) for name in arguments.sets]))


if __name__ == "__main__":
    main()
