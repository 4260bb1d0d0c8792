"""Spark MLlib as a peer. It is large and slow, so it is installed and run only on request."""

from itertools import count
from time import perf_counter

from pyspark.ml.clustering import LDA
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession

from .judge import in_corpus_order
from .peers import Job, Steps
from .setting import ALPHA, BETA, Setting


def train(setting: Setting, job: Job) -> Steps:
    """EM, the better of its two optimisers. It cannot go on from a model, so each step starts anew."""
    ids = job.corpus.ids
    bags = [(Vectors.sparse(len(ids), bag),) for bag in job.corpus.bags()]
    builder = (
        SparkSession.builder.master(f"local[{job.threads}]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.memory", "12g")
        .config("spark.driver.maxResultSize", "0")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
    )
    with builder.getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        spark.sparkContext.setCheckpointDir(str(setting.scratch / "spark"))
        frame = spark.createDataFrame(bags, ["features"]).cache()
        frame.count()
        for doublings in count():
            sweeps = 10 << doublings
            # EM finds the mode, which smooths by one less than its priors.
            lda = LDA(
                k=job.topics,
                maxIter=sweeps,
                optimizer="em",
                docConcentration=[1 + ALPHA],
                topicConcentration=1 + BETA,
                seed=job.seed,
            )
            started = perf_counter()
            model = lda.fit(frame)
            seconds = perf_counter() - started
            counts = model.topicsMatrix().toArray().T
            yield sweeps, seconds, in_corpus_order(job.corpus, ids, counts + BETA)
