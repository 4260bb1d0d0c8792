import inspect
import pickle
from pathlib import Path

import numpy as np
import pyLDAvis.lda_model
import pytest
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ROOT, at_sweep, command

import redian
from redian import _native


@parametrize_with_checks([redian.LDA()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_has_the_parameters_of_the_original():
    ours, theirs = redian.LDA().get_params(), LatentDirichletAllocation().get_params()
    assert ours == theirs | {"max_iter": None}
    assert list(inspect.signature(redian.LDA).parameters) == list(
        inspect.signature(LatentDirichletAllocation).parameters
    )


def test_counts_give_the_binarys_model_of_the_words(planted):
    random = np.random.default_rng(1)
    words = np.array([f"w{number}" for number in range(60)])
    texts = [" ".join(random.permutation(np.repeat(words, row))) for row in planted[0]]
    texts.insert(5, "")
    Path("texts.txt").write_text("\n".join(texts))
    command("mine", "texts.txt", "--pretokenized", "--topics=4", "--seed=3", "--out=run")
    run, vectorizer = redian.load("run"), CountVectorizer()
    counts = vectorizer.fit_transform(texts)
    lda = redian.LDA(4, random_state=3)
    weights = lda.fit_transform(counts)
    assert np.array_equal(np.delete(weights, 5, axis=0), run.doc_topics)
    assert weights[5] == pytest.approx(run.alpha / run.alpha.sum())
    ours = lda.components_[:, [vectorizer.vocabulary_[word] for word in run.vocabulary]]
    assert ours / ours.sum(axis=1, keepdims=True) == pytest.approx(run.topic_words, rel=1e-12)
    assert lda.n_iter_ == run.info["sweeps"]
    pyLDAvis.lda_model.prepare(lda, counts, vectorizer, n_jobs=1)


def test_planted_topics_are_found_and_the_score_finds_their_number(planted):
    counts, topics = planted
    search = GridSearchCV(redian.LDA(max_iter=60), {"n_components": [1, 2, 4]}, cv=2).fit(counts)
    assert np.all(np.diff(search.cv_results_["mean_test_score"]) > 0)
    found = search.best_estimator_.components_
    found = found / found.sum(axis=1, keepdims=True)
    assert np.abs(found[None] - topics[:, None]).sum(axis=2).min(axis=1).max() < 0.2


@pytest.mark.parametrize("topics", [1, 4])
def test_scores_follow_their_definition(planted, topics):
    lda = redian.LDA(topics, max_iter=30).fit(planted[0])
    phi = lda.components_ / lda.components_.sum(axis=1, keepdims=True)
    assert lda.components_.sum(axis=0) == pytest.approx(planted[0].sum(axis=0) + 0.01 * topics)
    # A document of one word can be halved in only one way.
    whole, half = np.eye(60)[:3] * 7, np.eye(60)[:3] * 4
    chances = np.diag(lda.transform(half) @ phi)
    assert lda.score(whole) == pytest.approx(3 * np.log(chances).sum())
    assert lda.perplexity(whole) == pytest.approx(np.exp(-np.log(chances).mean()))
    assert np.isnan(lda.perplexity(np.eye(60)))
    raw = lda.transform(whole, normalize=False)
    assert raw.sum(axis=1) == pytest.approx(7 + lda.alpha_.sum(), abs=0.3)


def test_the_form_of_the_matrix_and_the_threads_change_nothing(planted):
    counts = planted[0]
    wanted = redian.LDA(4, max_iter=20, n_jobs=1).fit(counts).components_
    rows, columns = np.nonzero(counts)
    repeats = counts[rows, columns]
    ones = (np.ones(repeats.sum()), (np.repeat(rows, repeats), np.repeat(columns, repeats)))
    for form in (sparse.coo_array(ones), sparse.csc_matrix(counts), counts.astype(">f4").tolist()):
        assert np.array_equal(redian.LDA(4, max_iter=20, n_jobs=3).fit(form).components_, wanted)
    wide = redian.LDA(4, max_iter=20).fit(np.pad(counts, [(2, 0), (100, 5)])).components_
    assert np.array_equal(wide[:, 100:-5], wanted) and (wide[:, :100] == 0.01).all()


def test_priors_that_are_given_stay(planted):
    lda = redian.LDA(4, doc_topic_prior=0.3, topic_word_prior=0.5, max_iter=40).fit(planted[0])
    assert (list(lda.alpha_), lda.topic_word_prior_, lda.n_iter_) == ([0.3] * 4, 0.5, 40)
    assert len(set(redian.LDA(4, max_iter=40).fit(planted[0]).alpha_)) == 4


@pytest.mark.parametrize("topics", [2, 300])
@pytest.mark.parametrize("counts", [[[1]], [[5, 0]], [[0, 0], [1, 1]]])
def test_there_may_be_more_topics_than_documents_or_words(counts, topics):
    weights = redian.LDA(topics).fit_transform(counts)
    assert weights.shape == (len(counts), topics) and weights.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (-1, "Negative values"),
        (0.5, "row 2: column 1 holds 0.5.*TF-IDF"),
        (np.nan, "NaN"),
        (np.inf, "infinity"),
        (2.0**32, "row 2: .*limit"),
    ],
)
def test_what_is_no_count_is_refused(value, message):
    good, bad = [[1, 2], [0, 0], [3, 4]], [[1, 2], [0, 0], [3, value]]
    fitted = redian.LDA(2, max_iter=2).fit(good)
    for method in (redian.LDA(2).fit, fitted.transform, fitted.score):
        with pytest.raises(ValueError, match=message):
            method(bad)


def test_wrong_calls_raise_what_scikit_learn_does(monkeypatch):
    for method in ("transform", "score", "perplexity"):
        with pytest.raises(NotFittedError):
            getattr(redian.LDA(), method)([[1]])
    with pytest.raises(ValueError, match="3 features, but LDA is expecting 2"):
        redian.LDA(2).fit([[1, 2]]).transform([[1, 2, 3]])
    with pytest.raises(ValueError, match="every row is empty"):
        redian.LDA(2).fit([[0, 0]])
    for name, value in [("n_components", 0), ("max_iter", 0), ("doc_topic_prior", 0.0)]:
        with pytest.raises(ValueError, match=name):
            redian.LDA(**{name: value}).fit([[1]])
    with pytest.warns(redian.RedianWarning, match="ignores learning_method, batch_size$"):
        redian.LDA(2, learning_method="online", batch_size=5).fit([[1]])
    monkeypatch.setenv("REDIAN_MEMORY_MB", "10")
    with pytest.raises(ValueError, match="9000000 tokens, too many"):
        redian.LDA(2).fit([[9_000_000]])


def test_an_interrupted_fit_leaves_no_model(planted):
    def interrupt():
        raise KeyboardInterrupt

    lda = redian.LDA(max_iter=4_000_000_000)
    with at_sweep(2, interrupt), pytest.raises(KeyboardInterrupt):
        lda.fit(planted[0])
    with pytest.raises(NotFittedError):
        lda.transform(planted[0])


@pytest.mark.parametrize("version", [1, 2])
def test_every_saved_format_opens_and_a_damaged_or_newer_one_does_not(version):
    saved = (ROOT / f"tests/fixtures/columns-{version}").read_bytes()
    model = pickle.loads(pickle.dumps(_native.Model(saved)))
    assert (model.width, model.sweeps, model.alpha, model.beta) == (5, 20, [0.1, 0.1], 0.01)
    cells = np.frombuffer(model.cells(), np.uint32).reshape(-1, 3)
    assert list(np.bincount(cells[:, 1], cells[:, 2])) == [9, 6, 0, 7, 8]
    for damaged in (b"", saved[:-1], saved[:-1] + b"?"):
        with pytest.raises(redian.Error, match="damaged"):
            _native.Model(damaged)
    with pytest.raises(redian.Error, match="upgrade"):
        _native.Model(saved.replace(b"\n%c\0\0\0" % version, b"\n\x63\0\0\0", 1))
