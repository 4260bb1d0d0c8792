"""Time `redian open` in Chromium, and compare its map with UMAP's.

Needs Chromium, playwright and umap-learn.
"""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import urlopen

import numpy as np
from playwright.sync_api import sync_playwright
from runs import Bench, table

# Milliseconds from a change of filter to the frame that shows its answer.
FILTER = """async (changes) => {
    const { filter, on } = await import("./state.js");
    const start = performance.now();
    await new Promise((done) => { on("answer", document.body, done); filter(changes); });
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
# Playwright's own waiting looks only twice a second.
SHOWN = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 20));
}"""
FRAMES = """async () => {
    const [canvas, start] = [document.querySelector("canvas"), performance.now()];
    for (let frame = 0; frame < 40; frame++) {
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key: frame % 2 ? "ArrowLeft" : "ArrowRight" }));
        await new Promise(requestAnimationFrame);
    }
    return 40000 / (performance.now() - start);
}"""
FILTERS = [
    {"topics": [3]},
    {"topics": None, "years": [2018, 2021]},
    {"years": None, "text": "parsing"},
    {"text": "neural machine translation"},
    {"text": None, "region": [[-0.5, -0.5], [0.5, -0.5], [0, 0.5]]},
    {"region": None},
]


@contextmanager
def opened(bench: Bench, run: Path) -> Iterator[str]:
    call = [bench.redian, "open", run, "--no-browser", "--home", bench.out / "home"]
    with subprocess.Popen(list(map(str, call)), stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def speed(bench: Bench, copies: int) -> None:
    """The RUN of an earlier call is used again."""
    run = bench.out / f"acl-{copies}"
    if not run.exists():
        papers = [bench.data / "papers/acl.jsonl.gz"]
        if copies > 1:
            once = bench.papers("papers/acl.jsonl.gz")
            papers = [
                bench.save(f"copy-{n}", [{**it, "id": f"{n}-{it['id']}"} for it in once])
                for n in range(copies)
            ]
        bench.run("mine", *papers, *["--keep-duplicates"][: copies - 1], "--out", run)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        # The browser finishes starting before the clock runs.
        page.wait_for_timeout(3000)
        start = time.perf_counter()
        with opened(bench, run) as address:
            page.goto(address)
            for name, shown in [
                ("hotspots", ".topics li"),
                ("papers", ".papers li"),
                ("map", "canvas[data-drawn]"),
            ]:
                page.evaluate(SHOWN, shown)
                print(f"{name} after {time.perf_counter() - start:.1f} s")
            page.wait_for_load_state("networkidle")
            times = [page.evaluate(FILTER, changes) for changes in FILTERS * 3]
            print(f"filters: median {median(times):.0f} ms, longest {max(times):.0f} ms")
            print(f"the map moves at {page.evaluate(FRAMES):.0f} frames a second")
            page.screenshot(path=bench.out / f"acl-{copies}.png")


def quality(bench: Bench) -> None:
    # These take long to load, and no other part needs them.
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.neighbors import NearestNeighbors
    from umap import UMAP

    papers, run = bench.papers("labelled/workshops.jsonl.gz"), bench.out / "workshops"
    texts = bench.save("workshops", [{"id": it["id"], "text": it["text"]} for it in papers])
    bench.run("mine", texts, "--out", run)
    ids = [row["id"] for row in table(run, "documents")]
    label = {it["id"]: it["label"] for it in papers}
    labels = np.array([label[it] for it in ids])
    with opened(bench, run) as address:
        first = json.load(urlopen(f"{address}api/state"))["firstRun"]
        ours = np.frombuffer(urlopen(f"{address}api/runs/{first}/places").read(), "<f4")

    lines = subprocess.check_output([bench.redian, "tokens", texts]).splitlines()
    tokens = {row["id"]: row["tokens"] for row in map(json.loads, lines)}
    kept = [row["word"] for row in table(run, "vocabulary") if not row["cut"]]
    vectors = TfidfVectorizer(analyzer=list, vocabulary=kept, sublinear_tf=True).fit_transform(
        tokens[it] for it in ids
    )
    theirs = UMAP(metric="cosine", random_state=1).fit_transform(vectors)
    for name, places in [("redian", ours.reshape(-1, 2)), ("UMAP", theirs)]:
        nearest = NearestNeighbors(n_neighbors=10).fit(places).kneighbors(return_distance=False)
        print(
            f"{name}: {np.mean(labels[nearest] == labels[:, None]):.3f} of the ten nearest share the label"
        )


if __name__ == "__main__":
    bench = Bench.from_arguments(__doc__, ["speed", "tenfold", "map"])
    for part in bench.parts:
        if part == "map":
            quality(bench)
        else:
            speed(bench, 10 if part == "tenfold" else 1)
