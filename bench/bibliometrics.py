"""Compare redian's counts with bibliometrix's, its networks with igraph and networkx, and its time
with metaknowledge's.

Needs igraph, metaknowledge and networkx.
"""

import gzip
import json
import random
import re
import sys
from pathlib import Path
from statistics import median

import igraph
import networkx
from runs import Bench, table, timed

LISTS = {
    "authors": "authors",
    "venues": "sources",
    "countries": "countries_all_documents",
    "keywords": "author_keywords",
    "references": "cited_references",
}
COUNTRIES = {"UNITED STATES": "USA", "SOUTH KOREA": "KOREA"}
METAKNOWLEDGE = """
import collections, sys, metaknowledge
records = metaknowledge.RecordCollection(sys.argv[1])
collections.Counter(work for record in records for work in record.get("citations", []))
"""


def key(kind: str, name: str) -> str:
    """Enough of a name to pair the two tools' spellings."""
    name = COUNTRIES.get(name.upper(), name.upper()).translate(str.maketrans("ÄÖÜÈÉ", "AOUEE"))
    name = name.replace("-", "") if kind == "authors" else name
    words = re.findall(r"\w+", name.replace("'", ""))
    if kind == "authors":
        surname = re.findall(r"\w+", name.replace("'", "").split(",")[0]) if "," in name else []
        surname = surname or words[: max(1, sum(len(word) > 3 for word in words))]
        return "".join(surname) + "".join(words[len(surname) :])[:1]
    if kind == "references":
        return "".join([words[0], *re.findall(r"\b(?:19|20)\d\d\b|\bV?\d+\b", name)[:2]])
    return "".join(words)


def counts(bench: Bench) -> None:
    for corpus in ("wos-imetrics", "scopus-llg"):
        run = bench.out / corpus
        bench.run("mine", bench.data / "fields" / corpus, "--keep-notices", "--out", run)
        top = json.loads((bench.data / f"reference/{corpus}.bibliometrix.json").read_text())["top"]
        for kind, theirs in LISTS.items():
            ours = {key(kind, row["name"]): row["documents"] for row in table(run, kind)[::-1]}
            pairs = [
                (it["name"], it["count"], ours.get(key(kind, it["name"])))
                for it in top[theirs][:20]
            ]
            differing = [f"{name[:40]} {a} : {b}" for name, a, b in pairs if str(a) != b]
            print(
                f"{corpus} {kind}: {len(pairs) - len(differing)} of {len(pairs)} equal",
                *differing,
                sep="; ",
            )
        for path in sorted(run.glob("networks/*.graphml")):
            print(corpus, path.stem, network(path))


def network(path: Path) -> str:
    graph = networkx.read_graphml(path)
    error = max(
        abs(value - graph.nodes[node]["betweenness"])
        for node, value in networkx.betweenness_centrality(graph).items()
    )
    other = igraph.Graph.from_networkx(graph)
    ours = other.modularity(other.vs["cluster"], weights="weight")
    random.seed(1)
    leiden = (other.community_leiden("modularity", "weight", n_iterations=20) for _ in range(20))
    best = max(other.modularity(found.membership, weights="weight") for found in leiden)
    return f"modularity {ours:.4f}, igraph's best of 20 {best:.4f}; betweenness off by {error:.0e}"


def speed(bench: Bench) -> None:
    """A copy has its own ids, DOIs, titles and names, so that nothing is a duplicate."""
    once, tenfold = bench.out / "once", bench.out / "tenfold"
    for folder in (once, tenfold):
        folder.mkdir(exist_ok=True)
    for path in (bench.data / "fields/wos-imetrics").iterdir():
        text = gzip.decompress(path.read_bytes()).decode()
        (once / path.stem).write_text(text, encoding="utf-8")
        for copy in "abcdefghij":
            changed = re.sub(r"(?m)^((?:UT|TI|AB|AU|AF|CR) |DI 10\.\d+/)", rf"\1q{copy}", text)
            (tenfold / f"{copy}-{path.stem}").write_text(changed, encoding="utf-8")
    rounds = [
        (
            bench.run("mine", once, "--out", bench.out / "run"),
            timed(sys.executable, "-c", METAKNOWLEDGE, once),
        )
        for _ in range(3)
    ]
    ours, theirs = (median(pair[side].cpu for pair in rounds) for side in (0, 1))
    print(f"CPU: redian {ours:.1f} s, metaknowledge {theirs:.1f} s: {ours / theirs:.2f} times")
    large = bench.run("mine", tenfold, "--out", bench.out / "large").cpu
    papers = len(table(bench.out / "large", "documents")) / len(
        table(bench.out / "run", "documents")
    )
    print(f"{papers:.1f} times the papers: {large:.1f} s, {large / ours:.1f} times")


if __name__ == "__main__":
    bench = Bench.from_arguments(__doc__, ["counts", "speed"])
    for part in bench.parts:
        {"counts": counts, "speed": speed}[part](bench)
