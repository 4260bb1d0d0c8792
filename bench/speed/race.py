"""The headline: the time that each tool takes to reach a held-out perplexity, the mark."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cache
from statistics import mean, median

from . import corpus, judge, ours, peers, plot
from .peers import Job
from .setting import Setting, log, markdown


@dataclass(frozen=True)
class Race:
    corpus: str
    topics: int
    # The mark is this peer's perplexity after so many sweeps.
    peer: str
    sweeps: int


RACES = {
    "acl-20": Race("acl", 20, "tomotopy", 200),
    "acl-100": Race("acl", 100, "tomotopy", 200),
    "acl-1000": Race("acl", 1000, "MALLET", 100),
    "20news": Race("20news", 100, "tomotopy", 200),
    "toutiao": Race("toutiao", 100, "tomotopy", 200),
}

# redian fits its warm-up to the sweeps that it is given, so each of these is a run of its own.
BUDGETS = (20, 30, 40, 50, 60, 80, 100, 130, 160, 200, 300, 400)
# A peer that is this far above the mark at half time cannot catch up, and is given up.
FAR = 1.15
# redian has not reached the mark while its coherence is more than this under the peer's.
COHERENCE_GAP = 0.005


@dataclass(frozen=True)
class Point:
    sweeps: int
    seconds: float
    perplexity: float


@dataclass(frozen=True)
class Result:
    """Medians over the seeds, up to the mark or to where the tool was given up; mean coherence."""

    curve: list[Point]
    coherence: float


def summarise(curves: list[list[Point]], coherences: list[float]) -> Result:
    middle = [
        Point(at[0].sweeps, median(p.seconds for p in at), median(p.perplexity for p in at))
        for at in zip(*curves, strict=False)
    ]
    return Result(middle, mean(coherences))


def run_peer(setting: Setting, name: str, job: Job, until: Point) -> tuple[list[Point], float]:
    """Stops at the sweeps, the seconds or the perplexity of `until`, whichever comes first."""
    curve = []
    with closing(peers.chosen(setting)[name](setting, job)) as steps:
        while True:
            sweeps, seconds, phi = next(steps)
            curve.append(point := Point(sweeps, seconds, judge.perplexity(job.corpus, phi)))
            far = seconds >= until.seconds / 2 and point.perplexity > FAR * until.perplexity
            over = far or sweeps >= until.sweeps or seconds >= until.seconds
            if over or point.perplexity <= until.perplexity:
                log(f"{name}, seed {job.seed}: {point}")
                return curve, judge.coherence(job.corpus, phi)


def run_peers(setting: Setting, race: Race, jobs: list[Job]) -> dict[str, Result]:
    """Another peer gets as long as the mark took, and every seed only if it reaches the mark."""

    def repeat(name: str, jobs: list[Job], sweeps: int) -> Result:
        runs = [run_peer(setting, name, job, Point(sweeps, float("inf"), 0)) for job in jobs]
        return summarise([curve for curve, _ in runs], [coherence for _, coherence in runs])

    results = {race.peer: repeat(race.peer, jobs, race.sweeps)}
    mark = results[race.peer].curve[-1]
    for name in (name for name in peers.chosen(setting) if name != race.peer):
        until = Point(10**6, mark.seconds, mark.perplexity)
        curve, coherence = run_peer(setting, name, jobs[0], until)
        won = curve[-1].perplexity <= mark.perplexity and curve[-1].seconds < mark.seconds
        results[name] = repeat(name, jobs, curve[-1].sweeps) if won else Result(curve, coherence)
    return results


@cache
def train(setting: Setting, job: Job, sweeps: int, simd: str) -> tuple[Point, float]:
    flags = f"--topics {job.topics} --sweeps {sweeps} --seed {job.seed} --threads {job.threads}"
    run = ours.mine(setting, job.corpus.path, f"{ours.FIXED_PRIORS} {flags}", simd)
    phi = ours.phi(setting, job.corpus, run)
    point = Point(sweeps, run.train_seconds, judge.perplexity(job.corpus, phi))
    return point, judge.coherence(job.corpus, phi)


def run_redian(setting: Setting, jobs: list[Job], sweeps: int, simd: str = "") -> Result:
    runs = [train(setting, job, sweeps, simd) for job in jobs]
    result = summarise([[point] for point, _ in runs], [coherence for _, coherence in runs])
    log(f"redian {simd}: {result}")
    return result


def climb(setting: Setting, jobs: list[Job], mark: Result) -> Result:
    """The first seed finds the least budget that may do, and from there on all seeds run."""
    curve, perplexity = [], mark.curve[-1].perplexity
    for sweeps in BUDGETS:
        result = run_redian(setting, jobs[:1], sweeps)
        if result.curve[0].perplexity <= perplexity and len(jobs) > 1:
            result = run_redian(setting, jobs, sweeps)
        curve += result.curve
        if holds(result, mark):
            break
    return Result(curve, result.coherence)


def holds(result: Result, mark: Result) -> bool:
    coherent = result.coherence >= mark.coherence - COHERENCE_GAP
    return coherent and result.curve[-1].perplexity <= mark.curve[-1].perplexity


def rows(
    title: str, results: dict[str, Result], mark: float, tokens: int
) -> Iterator[dict[str, object]]:
    ends = {name: result.curve[-1] for name, result in results.items()}
    theirs = (end for name, end in ends.items() if not name.startswith("redian"))
    fastest = min(end.seconds for end in theirs if end.perplexity <= mark)
    for name, end in ends.items():
        yield {
            "Race": title,
            "Tool": name,
            "Sweeps": end.sweeps,
            "Seconds": f"{end.seconds:.1f}",
            "Million tokens/s": f"{tokens * end.sweeps / end.seconds / 1e6:.1f}",
            "Perplexity": f"{end.perplexity:.0f}",
            "Coherence": f"{results[name].coherence:.3f}",
            "Speed": f"{fastest / end.seconds:.1f}×" if end.perplexity <= mark else "not reached",
        }


def run(setting: Setting) -> str:
    table: list[dict[str, object]] = []
    panels: dict[str, plot.Panel] = {}
    for race in map(RACES.__getitem__, setting.races):
        texts = corpus.load(setting, race.corpus)
        for threads in setting.threads:
            title = f"{race.corpus}, K={race.topics}, {threads} thread{'s' * (threads > 1)}"
            log(title)
            jobs = [Job(texts, race.topics, threads, seed) for seed in setting.seeds]
            results = run_peers(setting, race, jobs)
            mark = results[race.peer].curve[-1].perplexity
            results["redian"] = climb(setting, jobs, results[race.peer])
            curves = {n: [(p.seconds, p.perplexity) for p in r.curve] for n, r in results.items()}
            panels[title] = plot.Panel(mark, curves)
            if setting.before:
                earlier = replace(setting, redian=setting.before)
                results["redian, before"] = climb(earlier, jobs, results[race.peer])
            if ours.has_avx512(setting):
                sweeps = results["redian"].curve[-1].sweeps
                results["redian, AVX2"] = run_redian(setting, jobs, sweeps, "avx2")
            table += rows(title, results, mark, texts.tokens)
            # After every race, so that a run which is cut short leaves what it has.
            saved = {title: asdict(panel) for title, panel in panels.items()}
            (setting.out / "race.json").write_text(json.dumps(saved), encoding="utf-8")
            (setting.out / "race.md").write_text(markdown(table), encoding="utf-8")
            plot.draw(panels, setting.out / "race.svg")
    return markdown(table)
