import gc
import html
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pyLDAvis
import pytest
from support import (
    PAPERS,
    QUICK,
    QUICK_FLAGS,
    ROOT,
    assert_same_run,
    at_sweep,
    command,
    files,
    records,
)

import redian

WHEEL_COMMAND = Path(sys.executable).with_name("redian")
TEXTS = ["apple pear plum apple", "pear plum fig", "oak elm ash", "elm ash fir oak"] * 5
TINY = {"topics": 2, "sweeps": 10, "pretokenized": True, "progress": False}


def test_paths_give_the_binarys_files(expected):
    assert_same_run(redian.mine([str(PAPERS)], "run", **QUICK).folder, expected)


def test_the_wheels_command_is_the_binary(expected):
    done = command("mine", PAPERS, *QUICK_FLAGS, "--out", "run", program=WHEEL_COMMAND)
    assert done.stdout.startswith(b"rank")
    assert_same_run("run", expected)
    for arguments in (["--version"], ["mine"], ["mine", "missing.csv"], ["records", PAPERS]):
        ours, theirs = (
            command(*arguments, check=False, **program)
            for program in ({"program": WHEEL_COMMAND}, {})
        )
        assert (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout)
    assert redian.__version__.encode() in command("--version").stdout


@pytest.mark.parametrize(
    "data",
    [records, lambda: pd.DataFrame(records()).convert_dtypes().set_index("id")],
    ids=["dicts", "nullable types and an index"],
)
def test_records_in_memory_give_the_binarys_files(data, expected):
    run = redian.mine(data(), "run", **QUICK)
    # The page and the stored papers name their input.
    naming = ["report.html", "corpus/papers.parquet", "corpus/manifest.json"]
    assert_same_run(run.folder, expected, but=naming)
    papers, wanted = (it.papers.drop(columns="source") for it in (run, redian.load(expected)))
    assert papers.equals(wanted)


@pytest.mark.parametrize(
    "data",
    [TEXTS, iter(TEXTS), pd.Series(TEXTS), np.array(TEXTS), [text.split() for text in TEXTS]],
    ids=["list", "iterator", "series", "array", "words"],
)
def test_texts_give_the_model_of_a_file_of_lines(data):
    Path("lines.txt").write_text("\n".join(TEXTS))
    found, wanted = redian.mine(data, **TINY), redian.mine("lines.txt", **TINY)
    assert found.vocabulary == wanted.vocabulary
    assert np.array_equal(found.doc_topics, wanted.doc_topics)
    assert list(found.documents["id"][:2]) == ["rows:1", "rows:2"]


def test_missing_values_are_dropped_and_said():
    with pytest.warns(redian.RedianWarning, match=r"^rows:\d: record dropped") as warned:
        run = redian.mine([None, np.nan, "", pd.NA, *TEXTS], **TINY)
    assert {warning.filename for warning in warned} == {__file__}
    assert list(run.dropped["id"]) == [f"rows:{row}" for row in (1, 2, 3, 4)]
    assert np.array_equal(run.topic_words, redian.mine(TEXTS, **TINY).topic_words)
    with pytest.raises(redian.Error, match=r"^rows:2: no title.*--strict"):
        redian.mine([TEXTS[0], None, *TEXTS], strict=True, **TINY)


def test_dates_gaps_and_foreign_headers_are_read_as_in_a_file():
    frame = pd.DataFrame(
        {
            "Inhalt": TEXTS,
            "发表时间": pd.to_datetime(["2019-03-01", "2021-12-31", None, "2020-01-01"] * 5),
            "unused": [object()] * 20,
        }
    )
    run = redian.mine(frame, column={"text": "Inhalt"}, **TINY)
    assert run.documents["year"][:4].tolist() == [2019, 2021, pd.NA, 2020]


def test_users_text_stays_text_in_the_tables():
    ids = ["007", "nan", "=1+1", "-5", "true", "'quoted", 'a,"b', "1e3"]
    texts = ["null nan 1 -x", "null nan 1", "NA None true", "NA None true -x"] * 2
    run = redian.mine(pd.DataFrame({"id": ids, "text": texts}), **TINY)
    assert list(run.documents["id"]) == ids
    assert list(run.table("vocabulary")["word"]) == run.vocabulary
    assert set(run.vocabulary) == set(" ".join(texts).split())


def test_options_become_the_commands_flags():
    Path("settings.toml").write_text("seed = 5\nsweeps = 99\n")
    run = redian.mine(
        TEXTS,
        config=Path("settings.toml"),
        topics=range(2, 4),
        sweeps=np.int64(5),
        seeds=1,
        stop_words={"fig"},
        synonyms=[("oak", "elm")],
        learn_beta=False,
        keep_duplicates=True,
        lang=None,
    )
    settings = run.info["settings"]
    assert [settings[name] for name in ("seed", "sweeps", "topics")] == [5, 5, "2..3"]
    words = run.table("vocabulary").set_index("word")
    assert words["cut"]["fig"] and "elm" in words["forms"]["oak"]
    listed = redian.mine(TEXTS, **TINY | {"topics": [2, 4], "seeds": 1})
    assert list(listed.table("choice_of_k")["topics"]) == [2, 4]


@pytest.mark.parametrize(
    ("data", "options", "flags", "kind"),
    [
        ("missing.csv", {}, [], redian.Error),
        (PAPERS, {"topics": 1}, ["--topics=1"], ValueError),
        (PAPERS, {"alpha": -1}, ["--alpha=-1"], ValueError),
        (PAPERS, {"sweeps": 2.5}, ["--sweeps=2.5"], redian.UsageError),
        (PAPERS, {"column": {"title": "x"}}, ["--column=title=x"], redian.UsageError),
    ],
)
def test_errors_have_the_commands_messages(data, options, flags, kind):
    with pytest.raises(kind) as raised:
        redian.mine(data, "run", **options)
    assert f"error: {raised.value}\n" in command("mine", data, *flags, check=False).stderr.decode()
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("data", "options", "kind", "message"),
    [
        (TEXTS, {"topic": 5}, ValueError, "similar argument exists: '--topics'"),
        ([], {}, redian.Error, "empty"),
        (pd.DataFrame({"text": []}), {}, redian.Error, "empty"),
        (pd.DataFrame({"a": [1, 2]}), {}, redian.Error, "--column"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), {}, ValueError, "two columns"),
        ([str(PAPERS), "mistyped.csv"], {}, redian.Error, "cannot read mistyped.csv"),
        ([b"bytes"], {}, TypeError, "decode"),
        ({"text": TEXTS}, {}, TypeError, "dict"),
        (None, {}, TypeError, "NoneType"),
    ],
)
def test_wrong_calls_name_their_cause(data, options, kind, message):
    with pytest.raises(kind, match=message):
        redian.mine(data, **options)


def test_arrays_are_those_of_export(expected):
    run = redian.load(expected)
    command("export", expected, "--out", "arrays")
    for name in ("topic_words", "doc_topics", "alpha"):
        assert np.array_equal(getattr(run, name), np.load(f"arrays/{name}.npy"))
    assert run.topic_words.shape == (8, len(run.vocabulary))
    assert list(run.doc_topics.argmax(axis=1)) == list(run.documents["topic"])
    assert run.hotspots["background"].tolist() == [False] * 7 + [True]
    assert run.trends.groupby("year")["share"].sum().to_numpy() == pytest.approx(1, abs=1e-4)


@pytest.mark.filterwarnings("ignore::redian.RedianWarning")
@pytest.mark.parametrize("model", ["lda", "sentence"])
def test_inference_repeats_the_training_rows_and_keeps_every_row(model):
    run = redian.mine(PAPERS, model=model, **QUICK)
    frame = pd.DataFrame([{"title": None}, {"title": "zzzz"}, *records()])
    frame.index += 100
    table, weights = run.infer(frame), run.transform(frame)
    assert table.index.equals(frame.index)
    assert table["topic"][:2].isna().all() and np.isnan(weights[:2]).all()
    trained = table["id"].isin(run.documents["id"]).to_numpy()
    assert np.array_equal(weights[trained], run.doc_topics)
    assert list(table["weight"][trained]) == list(run.documents["weight"])


def test_a_temporary_run_can_be_renamed_and_saved_and_then_goes():
    run = redian.mine(TEXTS, **TINY).report(names={1: 'Trees, "tall"'}, lang="zh")
    saved, folder, before = run.save("kept"), run.folder, files(run.folder)
    with pytest.raises(FileExistsError):
        run.save("kept")
    with pytest.raises(redian.Error, match="no trends.csv"):
        _ = saved.trends
    del run
    gc.collect()
    assert not folder.exists() and files("kept") == before
    assert saved.hotspots.set_index("topic")["name"][1] == 'Trees, "tall"'


def test_a_run_notices_that_its_folder_was_replaced():
    first = redian.mine(TEXTS, "run", **TINY)
    redian.mine(TEXTS, "run", seed=2, **TINY)
    with pytest.raises(redian.Error, match="replaced"):
        _ = first.hotspots
    with pytest.raises(redian.Error, match="holds no model"):
        redian.load(".")


def test_a_notebook_gets_the_whole_report_in_a_sandbox(expected):
    start, page = redian.load(expected)._repr_html_().split('srcdoc="')
    assert "sandbox=" in start and "allow-same-origin" not in start
    page = html.unescape(page.split('"')[0]).replace('<base href="about:srcdoc">', "")
    assert page == (expected / "report.html").read_text(encoding="utf-8")


def test_pyldavis_keeps_the_topics_numbers(expected):
    run = redian.load(expected)
    arguments = run.to_pyldavis()
    assert arguments["term_frequency"].sum() == run.info["tokens"]
    assert arguments["doc_lengths"].sum() == pytest.approx(run.info["tokens"], rel=0.01)
    prepared = pyLDAvis.prepare(**arguments, n_jobs=1)
    for topic, row in enumerate(run.topic_words):
        shown = prepared.topic_info.query(f"Category == 'Topic{topic}'")
        best = shown.sort_values("logprob")["Term"].iloc[-1]
        assert row[run.vocabulary.index(best)] == row.max()
    json.loads(prepared.to_json())


def test_progress_goes_to_standard_error_unless_it_is_off(capsys):
    redian.mine(TEXTS, **TINY)
    assert capsys.readouterr() == ("", "")
    redian.mine(TEXTS, **TINY | {"progress": True})
    out, err = capsys.readouterr()
    assert out == "" and "Read 20 records" in err and "s] Training" in err


def test_other_threads_run_during_training_and_ctrl_c_stops_it():
    """The job would not end by itself, and only a Python thread sends the signal."""
    training = threading.Event()
    thread = threading.Thread(
        target=lambda: training.wait() and os.kill(os.getpid(), signal.SIGINT), daemon=True
    )
    thread.start()
    with at_sweep(3, training.set), pytest.raises(KeyboardInterrupt):
        redian.mine(TEXTS, "run", **TINY | {"sweeps": 4_000_000_000})
    assert os.listdir() == []


def test_ctrl_c_stops_the_wheels_command():
    Path("lines.txt").write_text("\n".join(TEXTS))
    endless = ["mine", "lines.txt", "--pretokenized", "--topics", "2", "--sweeps", "4000000000"]
    with subprocess.Popen([WHEEL_COMMAND, *endless], stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"Training" in line)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith(b"earlier results are unchanged\n")
    assert process.returncode == 1 and os.listdir() == ["lines.txt"]


def test_an_old_run_opens():
    [manifest] = (ROOT / "tests/fixtures/format-1").rglob("manifest.json")
    assert redian.load(manifest.parents[1]).topic_words.sum(axis=1) == pytest.approx(1)


def test_an_embedded_topic_model_has_arrays_but_no_alpha():
    run = redian.mine(TEXTS, "run", model="etm", **TINY)
    assert run.topic_words.shape == (2, len(run.vocabulary))
    np.testing.assert_allclose(run.transform(TEXTS), run.doc_topics)
    assert run.to_pyldavis()["doc_lengths"].tolist() == [len(text.split()) for text in TEXTS]
    with pytest.raises(redian.Error, match="no alpha"):
        _ = run.alpha


def test_a_run_keeps_its_papers_and_is_mined_again(tmp_path):
    run = redian.mine(PAPERS, tmp_path / "run", **QUICK)
    stored = pd.read_parquet(run.folder / "corpus" / "papers.parquet")
    assert list(stored.columns) == list(run.papers.columns)
    for field in ("title", "abstract", "year"):
        given = [record[field] for record in records()]
        assert stored[field].tolist() == run.papers[field].tolist() == given
    assert stored["keywords"].map(list).tolist() == run.papers["keywords"].tolist()
    assert set(stored["dropped"]) == {""}

    expected = redian.mine(PAPERS, **QUICK | {"topics": 5})
    again = redian.mine(run, topics=5)
    assert_same_run(again.folder, expected.folder)
    without = redian.mine(from_=run.folder, corpus=False)
    assert without.hotspots.equals(run.hotspots)
    with pytest.raises(redian.Error, match="no stored papers"):
        _ = without.papers


def test_the_users_embeddings_join_texts_that_share_no_word():
    words = ["river", "loan", "star", "boat", "debt", "moon", "fish", "fund", "orbit"]
    texts = [f"{words[number % 9]} {number}" for number in range(180)]
    embeddings = [[float(number % 3 == place) for place in range(3)] for number in range(180)]
    options = {"topics": 4, "keep_duplicates": True, "progress": False}
    topics = list(redian.mine(texts, embeddings=embeddings, **options).documents["topic"])
    assert topics == topics[:3] * 60
    assert len(set(topics)) == 3
    with pytest.raises(redian.Error, match="179 rows, and there are 180 records"):
        redian.mine(texts, embeddings=embeddings[1:], **options)
