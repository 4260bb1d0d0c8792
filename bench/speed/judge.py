"""One perplexity and one coherence, whichever tool trained the model."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .corpus import Corpus
from .setting import ALPHA

# A row for each of the corpus's words, in its order, and a column for each topic.
Phi = NDArray[np.float32]
STEPS = 50
TOP_WORDS = 10


def in_corpus_order(corpus: Corpus, words: Iterable[str], by_topic: NDArray[np.floating]) -> Phi:
    """From a tool's topic-word weights, whose columns are `words`."""
    phi = np.zeros((len(corpus.ids), len(by_topic)), np.float32)
    phi[[corpus.ids[word] for word in words]] = by_topic.T / by_topic.sum(axis=1, dtype=float)
    return phi


def perplexity(corpus: Corpus, phi: Phi) -> float:
    """Document completion: θ is fitted to the tokens at even places, and scores the others."""
    by_length = defaultdict(list)
    for words in corpus.held_out:
        known = [corpus.ids[word] for word in words if word in corpus.ids]
        if len(known) > 1:
            by_length[len(known)].append(known)
    log_likelihood, scored = 0.0, 0
    for alike in by_length.values():
        # Few enough at a time to stay in the cache.
        step = max(1, 400_000 // (len(alike[0]) * phi.shape[1]))
        for start in range(0, len(alike), step):
            ids = np.array(alike[start : start + step])
            given = phi[ids[:, 0::2]]
            theta = np.ones((len(ids), phi.shape[1], 1), np.float32)
            for _ in range(STEPS):
                theta = theta * (given.mT @ (1 / (given @ theta))) + np.float32(ALPHA)
            chances = phi[ids[:, 1::2]] @ (theta / theta.sum(axis=1, keepdims=True))
            log_likelihood += float(np.log(chances).sum(dtype=float))
            scored += chances.size
    return float(np.exp(-log_likelihood / scored))


def coherence(corpus: Corpus, phi: Phi) -> float:
    """The mean NPMI of each topic's most probable words, by the training documents."""
    tops = np.argsort(-phi.T, axis=1, kind="stable")[:, :TOP_WORDS]
    wanted, rows = np.unique(tops, return_inverse=True)
    words = list(corpus.ids)
    row_of = {words[word]: row for row, word in enumerate(wanted)}
    occurs = np.zeros((len(wanted), len(corpus.train)), bool)
    for number, document in enumerate(corpus.train):
        occurs[[row_of[word] for word in document if word in row_of], number] = True
    first, second = np.triu_indices(TOP_WORDS, 1)
    scores = []
    for top in rows:
        found = occurs[top].astype(np.float32)
        joint = (found @ found.T).astype(float) / len(corpus.train)
        both, apart = joint[first, second], joint[first, first] * joint[second, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            scores.append(np.where(both > 0, np.log(apart) / np.log(both) - 1, -1))
    return float(np.mean(scores))
