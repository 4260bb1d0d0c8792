import numpy as np
import pytest
from support import PAPERS, assert_same_run, command, records

import redian

FLAGS = {"topics": 9, "resamples": 0, "progress": False}


def test_edits_give_the_binarys_files_and_the_arrays_follow():
    run = redian.mine([str(PAPERS)], "run", **FLAGS)
    run.save("theirs")
    before, paper = run.doc_topics, run.documents["id"][0]
    merged = run.merge(2, 5).doc_topics
    assert not merged[:, 5].any()
    np.testing.assert_allclose(merged[:, 2], before[:, 2] + before[:, 5], atol=1e-6)
    assert len(run.to_pyldavis()["topic_term_dists"]) == 8

    run.rename(1, "-mine").split(3).hide_word("coral").move(paper, 4).drop(6).undo()
    run.report(years="2017..", compare="label")
    for edit in (
        ["merge", 2, 5],
        ["rename", 1, "-mine"],
        ["split", 3],
        ["hide-word", "coral"],
        ["move", paper, 4],
    ):
        command("edit", "theirs", *map(str, edit))
    command("report", "theirs", "--years", "2017..", "--compare", "label")
    assert len(run.edits) == 5
    assert_same_run("run", "theirs")
    with pytest.raises(redian.Error, match="background"):
        run.merge(0, 1)


def test_an_update_keeps_names_and_counts_the_authors_of_records_in_memory():
    papers = [
        {**paper, "authors": ["Adler, Ann", f"王{n % 4}"]} for n, paper in enumerate(records())
    ]
    run = redian.mine(papers[:180], "run", **FLAGS).rename(1, "Mine")
    assert len(run.doc_topics) == 180
    run.update(papers[170:], progress=False)
    assert len(run.doc_topics) == 200
    assert run.hotspots.set_index("topic")["name"][1] == "Mine"
    assert list(run.table("authors")["documents"]) == [200, 50, 50, 50, 50]

    sample = run.sample(2)
    sample["fits"] = "yes"
    run.check(sample)
    assert (run.folder / "edits.toml").read_text().count("fits = true") == len(sample) > 0


def test_a_pair_is_made_and_broken():
    run = redian.mine([str(PAPERS)], "run", **FLAGS)
    chinese, other = map(int, run.hotspots.groupby("language")["topic"].min()[["zh", "other"]])
    pairs = run.pair(other, chinese).counterparts.set_index("topic")
    assert pairs["counterpart"][chinese] == other
    assert chinese not in list(run.unpair(other).counterparts["topic"])
