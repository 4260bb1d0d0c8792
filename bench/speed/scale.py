"""redian against itself: more threads, more words and more sweeps."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean, median

from . import corpus, judge, ours
from .race import BUDGETS
from .setting import Setting, markdown

SWEEPS = 30


def threads(setting: Setting) -> str:
    """Two threads, against two runs of one thread side by side: all that two cores can give."""
    path = corpus.load(setting, "acl").path

    def train(topics: int, threads: int, name: str) -> float:
        flags = f"{ours.FIXED_PRIORS} --topics {topics} --sweeps {SWEEPS} --threads {threads}"
        return ours.mine(setting, path, flags, name=name).train_seconds

    rows: list[dict[str, object]] = []
    for topics in (20, 100, 1000):
        apart, together = [], []
        for _ in setting.seeds:
            with ThreadPoolExecutor(2) as pool:
                apart.append(mean(pool.map(partial(train, topics, 1), ["left", "right"])))
            together.append(train(topics, 2, "run"))
        rows.append(
            {
                "K": topics,
                "Two one-thread runs, s": f"{median(apart):.2f}",
                "Two threads, s": f"{median(together):.2f}",
                "Efficiency": f"{median(apart) / 2 / median(together):.0%}",
            }
        )
    return markdown(rows)


def memory(setting: Setting) -> str:
    """The ACL papers as a user mines them, and their tokens with each word spelt in up to 24 ways."""
    chance = random.Random(1)
    spelt = []
    for words in corpus.load(setting, "acl").train:
        way = chance.randrange(24)
        spelt.append([f"{word}#{way}" for word in words])
    wide = corpus.write(setting.scratch / "wide.txt", spelt)
    runs = {
        "ACL papers": ours.mine(
            setting, setting.data / "papers/acl.jsonl.gz", "--topics 100 --start random"
        ),
        "Many words": ours.mine(setting, wide, f"--pretokenized --topics 1000 --sweeps {SWEEPS}"),
    }
    return markdown(
        [
            {
                "Corpus": name,
                "K": run.facts["topics"],
                "Tokens": f"{run.facts['tokens']:,}",
                "Words": f"{run.facts['vocabulary']:,}",
                "Sweeps": run.facts["sweeps"],
                "Read + text + train + report, s": " + ".join(
                    f"{seconds:.1f}" for seconds in run.facts["seconds"].values()
                ),
                "Peak MB": f"{run.peak_bytes / 1e6:.0f}",
            }
            for name, run in runs.items()
        ]
    )


def stopping(setting: Setting) -> str:
    """Training left to stop by itself, under the default priors, against 2,000 sweeps."""
    texts = corpus.load(setting, "acl")

    def train(topics: int, flags: str) -> tuple[int, float]:
        run = ours.mine(setting, texts.path, f"--pretokenized --topics {topics} {flags}")
        return run.facts["sweeps"], judge.perplexity(texts, ours.phi(setting, texts, run))

    rows: list[dict[str, object]] = []
    for topics in (20, 100):
        (sweeps, stopped), (_, long) = train(topics, ""), train(topics, "--sweeps 2000")
        enough = (n for n in BUDGETS if train(topics, f"--sweeps {n}")[1] <= 1.02 * long)
        rows.append(
            {
                "K": topics,
                "Stops after": sweeps,
                "Perplexity": f"{stopped:.0f}",
                "After 2,000": f"{long:.0f}",
                "Gap": f"{stopped / long - 1:+.1%}",
                "Least sweeps within 2%": next(enough, f"over {BUDGETS[-1]}"),
            }
        )
    return markdown(rows)
