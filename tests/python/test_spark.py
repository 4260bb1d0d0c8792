"""Real Spark: a driver, and two executor processes of one slot each, on loopback."""

import json
import os
import re
import signal
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyspark
import pytest
from pyspark import cloudpickle
from pyspark.errors import IllegalArgumentException, PythonException
from pyspark.ml import Pipeline, PipelineModel, clustering
from pyspark.ml.feature import CountVectorizer
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType
from support import assert_same_run, at_sweep, command, records, run_examples

import redian
import redian.spark
from redian.spark import LDA, LDAModel

# Executors cannot import this file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

FEATURES = StructType([StructField("features", VectorUDT())])


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, value in {
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_HOME": os.path.dirname(pyspark.__file__),
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_DIRS": str(folder),
            "PYSPARK_PYTHON": sys.executable,
        }.items():
            patch.setenv(name, value)
        quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "768m",
            "spark.executor.memory": "512m",
            "spark.driver.extraJavaOptions": quick_start,
            "spark.executor.extraJavaOptions": quick_start,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "64",
        }
        builder = SparkSession.builder.master("local-cluster[2,1,512]").config(map=settings)
        with builder.getOrCreate() as session:
            jvm = session.sparkContext._gateway.proc
            session.sparkContext.setLogLevel("ERROR")
            assert len(executors(session)) == 2
            yield session
    # The driver's JVM ends with its input.
    jvm.stdin.close()
    jvm.wait()


def executor_of_this_task():
    """It started the Python daemon that forked this process."""
    status = Path(f"/proc/{os.getppid()}/status").read_text()
    return int(re.search(r"PPid:\s*(\d+)", status)[1])


def executors(spark):
    """Their process ids, once both are up."""
    scala = spark.sparkContext._jsc.sc()
    deadline = time.monotonic() + 180
    while scala.getExecutorMemoryStatus().size() < 3:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    both = spark.sparkContext.parallelize([0, 1], 2).barrier()
    return set(both.mapPartitions(lambda _: [executor_of_this_task()]).collect())


def frame(spark, vectors, partitions=2):
    rows = spark.sparkContext.parallelize([(vector,) for vector in vectors], partitions)
    return spark.createDataFrame(rows, FEATURES)


def mixed(counts):
    """Dense and sparse by turns."""

    def sparse(row):
        return Vectors.sparse(len(row), {column: n for column, n in enumerate(row) if n})

    return [(sparse if number % 2 else Vectors.dense)(row) for number, row in enumerate(counts)]


def assert_same_model(model, local):
    assert np.array_equal(model.topicsMatrix().toArray().T, local.components_)
    assert np.array_equal(model.estimatedDocConcentration().toArray(), local.alpha_)


def test_any_partitions_give_the_one_machine_model(spark, planted):
    counts = planted[0]
    local = redian.LDA(4, max_iter=40, random_state=5).fit(counts)
    nothing = [None, Vectors.sparse(60, {})]
    # More partitions than slots, empty ones among them, and a union, which a barrier may not follow.
    data = frame(spark, nothing + mixed(counts[:1]), 5).union(frame(spark, mixed(counts[1:])))
    model = LDA(k=4, maxIter=40, seed=5).fit(data)
    assert_same_model(model, local)

    found = [row.topicDistribution for row in model.transform(data).collect()]
    assert found[0] is None and list(found[1]) == [0] * 4
    assert np.array_equal(found[2:], local.transform(counts))
    assert np.exp(model.logPerplexity(data)) == pytest.approx(local.perplexity(counts))

    for topic, indices, weights in model.describeTopics(3).collect():
        phi = local.components_[topic] / local.components_[topic].sum()
        assert weights == pytest.approx(np.sort(phi)[:-4:-1]) and weights == list(phi[indices])


def test_a_killed_executor_costs_only_the_sweeps_since_the_checkpoint(spark, planted):
    before = executors(spark)
    estimator = LDA(k=4, maxIter=1500, checkpointInterval=20)
    with (
        at_sweep(50, lambda: os.kill(min(before), signal.SIGKILL)),
        pytest.warns(redian.RedianWarning, match=r"going back to sweep [1-9]\d*0,"),
    ):
        model = estimator.fit(frame(spark, mixed(planted[0])))
    assert_same_model(model, redian.LDA(4, max_iter=1500).fit(planted[0]))
    assert min(before) not in executors(spark)


def test_rows_that_come_back_changed_start_the_job_again(spark, planted, tmp_path):
    counts, holder, changed = planted[0].tolist(), tmp_path / "holder", tmp_path / "changed"

    def rows(_):
        # The executor that computes them last has the shuffle's file, which is lost with it.
        holder.write_text(str(executor_of_this_task()))
        return [(row,) for row in (counts[::-1] if changed.exists() else counts)]

    def change_and_kill():
        changed.touch()
        os.kill(int(holder.read_text()), signal.SIGKILL)

    source = spark.sparkContext.parallelize([0], 1).mapPartitions(rows)
    data = spark.createDataFrame(source, "features array<int>")
    with at_sweep(20, change_and_kill), pytest.warns(redian.RedianWarning) as warned:
        model = LDA(k=4, maxIter=1500).fit(data)
    assert any("starts again" in str(warning.message) for warning in warned)
    assert_same_model(model, redian.LDA(4, max_iter=1500).fit(counts[::-1]))
    executors(spark)


@pytest.mark.filterwarnings("ignore::redian.RedianWarning")
def test_mine_gives_the_binarys_files_while_the_texts_stay_away_from_the_driver(
    spark, tmp_path, monkeypatch
):
    papers = records()
    # Across the two parts: a repeated paper, a fuller copy, a repeated id, no id and no text.
    papers += [papers[0], papers[1] | {"id": "fuller", "doi": "10.1000/1"}, {"id": "empty"}]
    papers += [{"id": papers[2]["id"], "title": "Another"}, {"abstract": papers[3]["abstract"]}]
    Path("rows").write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    command("mine", "rows", "--topics=8", "--sweeps=400", "--out", "expected")

    on_driver = []
    monkeypatch.setenv("TMPDIR", tempfile.mkdtemp(dir=tmp_path))

    def look():
        on_driver.extend(path.read_bytes() for path in Path(os.environ["TMPDIR"]).rglob("records"))

    redian.mine(redian.load("expected"), "without", corpus=False)
    data = spark.read.json(str(tmp_path / "rows"))
    with at_sweep(1, look):
        run = redian.spark.mine(data, "run", topics=8, sweeps=400)
    assert_same_run(run.folder, "without")
    assert len(run.dropped) >= 3
    [kept] = on_driver
    assert papers[10]["title"].encode() in kept and papers[10]["abstract"].encode() not in kept

    run = redian.spark.mine(data, "run", topics=8, sweeps=400, corpus=True)
    assert_same_run(run.folder, "expected")


def test_a_pipeline_with_it_is_saved_and_loaded_and_looks_like_mllibs(spark, tmp_path):
    texts = ["apple pear plum apple", "pear plum fig", "oak elm ash", "elm ash fir oak"] * 5
    data = spark.createDataFrame([(text.split(),) for text in texts], "words array<string>")
    lda = LDA(k=2, featuresCol="counts", optimizeDocConcentration=False).setMaxIter(30)
    lda.setDocConcentration([0.2, 0.2]).setTopicDistributionCol("topics")
    Pipeline(stages=[CountVectorizer(inputCol="words", outputCol="counts"), lda]).save(
        str(tmp_path / "unfitted")
    )
    fitted = Pipeline.load(str(tmp_path / "unfitted")).fit(data)
    fitted.save(str(tmp_path / "fitted"))
    loaded = PipelineModel.load(str(tmp_path / "fitted"))
    model = loaded.stages[1]
    assert model.topicsMatrix() == fitted.stages[1].topicsMatrix()
    assert (model.getK(), model.vocabSize(), model.uid) == (2, 8, lda.uid)
    assert list(model.estimatedDocConcentration()) == [0.2, 0.2]
    strongest = [np.argmax(row.topics) for row in loaded.transform(data).take(4)]
    assert strongest in ([0, 0, 1, 1], [1, 1, 0, 0])

    counted = loaded.stages[0].transform(data)
    theirs = clustering.LDA(k=2, maxIter=1, featuresCol="counts", topicDistributionCol="topics")
    theirs_fitted = theirs.fit(counted)
    assert model.describeTopics().dtypes == theirs_fitted.describeTopics().dtypes
    assert model.transform(counted).dtypes == theirs_fitted.transform(counted).dtypes
    for ours, original in [(lda, theirs), (model, theirs_fitted)]:
        assert {name for name in dir(original) if name[0] != "_"} <= set(dir(ours))


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (Vectors.dense([1, -1]), "row 200: column 1 holds -1.0"),
        (Vectors.sparse(2, {1: 0.5}), "row 200: column 1 holds 0.5"),
        (Vectors.dense([1, 2, 3]), "row 200: the vector has 3 entries, not 2"),
    ],
)
def test_a_bad_row_is_named_at_once(spark, last, message):
    with pytest.raises(IllegalArgumentException, match=message):
        LDA(k=2).fit(frame(spark, [Vectors.dense([1, 2])] * 199 + [last]))


def test_too_little_data(spark):
    for vectors, message in [([], "DataFrame is empty"), ([None, None], "every row is empty")]:
        with pytest.raises(IllegalArgumentException, match=message):
            LDA(k=2).fit(frame(spark, vectors))
    # One of the two tasks gets no row.
    model = LDA(k=2, maxIter=5).fit(frame(spark, [Vectors.dense([1, 2])]))
    assert_same_model(model, redian.LDA(2, max_iter=5).fit([[1, 2]]))
    with pytest.raises(PythonException, match="has 3 entries, not 2"):
        model.transform(frame(spark, [Vectors.dense([1, 2, 3])], 1)).collect()


def test_wrong_calls_are_refused_or_warned_of_by_name(spark):
    data = frame(spark, [Vectors.dense([1, 2])])
    for name, value in [
        ("k", 1),
        ("maxIter", 0),
        ("docConcentration", [0.1, 0.2] * 5),
        ("topicConcentration", 0.0),
        ("optimizer", "newton"),
        ("checkpointInterval", 0),
    ]:
        with pytest.raises(IllegalArgumentException, match=f"parameter {name} "):
            LDA(**{name: value}).fit(data)
    with pytest.raises(IllegalArgumentException, match="words does not exist"):
        LDA(featuresCol="words").fit(data)
    with pytest.raises(IllegalArgumentException, match="but is string"):
        LDA().fit(data.select(F.lit("text").alias("features")))
    with pytest.raises(IllegalArgumentException, match="not fitted"):
        LDAModel().transform(data)
    with pytest.raises(TypeError, match="topics"):
        LDA(topics=5)
    with pytest.raises(TypeError, match="redian.spark.mine"):
        redian.mine(data)
    em = LDA(k=2, maxIter=5, optimizer="em", learningDecay=0.6, docConcentration=[1.1])
    with pytest.warns(redian.RedianWarning, match="ignores optimizer, learningDecay$"):
        assert list(em.fit(data).estimatedDocConcentration()) == [0.1, 0.1]


def test_mine_names_a_broken_row_by_its_place_in_the_whole(spark):
    data = spark.range(100).select(F.when(F.col("id") != 89, "apple pear").alias("text"))
    with pytest.raises(redian.Error, match="^rows:90: no title"):
        redian.spark.mine(data, strict=True)


def test_ctrl_c_and_a_failing_query_free_the_slots(spark, planted):
    def interrupt():
        raise KeyboardInterrupt

    data = frame(spark, mixed(planted[0]))
    with at_sweep(2, interrupt), pytest.raises(KeyboardInterrupt):
        LDA(maxIter=2_000_000_000).fit(data)
    with pytest.raises(Exception, match="the user's own"):
        LDA().fit(data.where(F.raise_error(F.lit("the user's own")).isNull()))
    assert len(executors(spark)) == 2


def test_the_manuals_examples_run(spark):
    # Spark takes relative paths from where it started.
    os.chdir(spark.sparkContext._jvm.System.getProperty("user.dir"))
    assert len(run_examples("docs/spark.md")["run"].hotspots) == 8


def test_mine_finds_the_themes_that_one_machine_finds(spark):
    papers = pd.DataFrame(records())[["id", "title", "abstract", "year"]]
    expected = redian.mine(papers, "expected", corpus=False)
    run = redian.spark.mine(spark.createDataFrame(papers), "run")
    assert run.info["settings"]["start"] == "themes"
    assert_same_run(run.folder, expected.folder)
