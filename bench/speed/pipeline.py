"""The work around training, against what people use for it. A peer's start-up is not timed."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import gensim
import jieba

from . import corpus, ours
from .peers import Job, gensim_model, tomotopy_model
from .setting import Setting, markdown

CHINESE = "papers/csl_disciplines.jsonl.gz"
# Given the threads, it does the work once and returns the seconds.
Timed = Callable[[int], float]


def compare(setting: Setting, name: str, peer: Timed, redian: Timed, threads: list[int]) -> str:
    rows: list[dict[str, object]] = []
    for count in threads:
        theirs, own = (median(tool(count) for _ in setting.seeds) for tool in (peer, redian))
        rows.append(
            {
                "Threads": count,
                f"{name}, s": f"{theirs:.2f}",
                "redian, s": f"{own:.2f}",
                "Speed": f"{theirs / own:.1f}×",
            }
        )
    return markdown(rows)


def timed(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def segment(path: Path) -> corpus.Documents:
    """With a new tokeniser, since redian too loads its dictionary in the time that is measured."""
    tokeniser = jieba.Tokenizer()
    abstracts = (json.loads(line)["abstract"] for line in corpus.read_lines(path))
    return [[word for word in tokeniser.cut(text) if len(word) > 1] for text in abstracts]


def text(setting: Setting) -> str:
    """From the file to words. jieba has one thread."""
    path = setting.data / CHINESE

    def redian(threads: int) -> float:
        seconds = ours.mine(setting, path, f"--sweeps 1 --threads {threads}").facts["seconds"]
        return float(seconds["read"] + seconds["text"])

    return compare(setting, "jieba", lambda _: timed(partial(segment, path)), redian, [1])


def infer(setting: Setting) -> str:
    """The held-out ACL papers at K=100. redian's time is the whole command's."""
    texts = corpus.load(setting, "acl")
    model = tomotopy_model(Job(texts, topics=100, threads=1, seed=1))
    model.train(20, workers=max(setting.threads))
    run = ours.mine(setting, texts.path, f"{ours.FIXED_PRIORS} --topics 100 --sweeps 20")
    new = corpus.write(setting.scratch / "new.txt", texts.held_out)

    def peer(threads: int) -> float:
        documents = [model.make_doc(words) for words in texts.held_out]
        return timed(lambda: model.infer(documents, workers=threads))

    def redian(threads: int) -> float:
        return ours.call(setting, ["infer", run.folder, new, "--threads", str(threads)])[0]

    return compare(setting, "tomotopy", peer, redian, setting.threads)


def whole(setting: Setting) -> str:
    """From the file to a model at K=50: jieba and ten passes of gensim, against all of `mine`."""
    path = setting.data / CHINESE

    def script(threads: int) -> None:
        documents = segment(path)
        words = gensim.corpora.Dictionary(documents)
        words.filter_extremes()
        bags = [words.doc2bow(document) for document in documents]
        gensim_model(threads)(corpus=bags, id2word=words, num_topics=50, passes=10, eval_every=None)

    def redian(threads: int) -> float:
        return ours.mine(
            setting, path, f"--topics 50 --start random --threads {threads}"
        ).whole_seconds

    def peer(threads: int) -> float:
        return timed(partial(script, threads))

    return compare(setting, "jieba and gensim", peer, redian, setting.threads)


def default_job(setting: Setting) -> str:
    """All of `mine` on the ACL papers, against tomotopy's 200 sweeps at K=100, both on two threads."""
    theirs, own = [], []
    for seed in setting.seeds:
        model = tomotopy_model(Job(corpus.load(setting, "acl"), 100, 2, seed))
        theirs.append(timed(partial(model.train, 200, workers=2)))
        own.append(ours.mine(setting, setting.data / "papers/acl.jsonl.gz", "--threads 2"))
    seconds = median(run.whole_seconds for run in own)
    row: dict[str, object] = {
        "tomotopy, s": f"{median(theirs):.1f}",
        "redian, s": f"{seconds:.1f}",
        "Ratio": f"{seconds / median(theirs):.2f}",
        "Peak MB": f"{median(run.peak_bytes for run in own) / 1e6:.0f}",
    }
    return markdown([row])
