"""Time edits and updates against `mine`, and score updates and given themes."""

import shutil
from pathlib import Path

from runs import Bench, table

# Written from the workshops' names alone, before any result was seen.
WORKSHOPS = {
    "wassa": "sentiment, emotion, opinion",
    "gwc": "wordnet, synset, lexical",
    "bionlp": "biomedical, clinical, protein",
    "wmt": "translation, bleu, machine translation",
    "inlg": "generation, referring expression, data-to-text",
    "blackboxnlp": "interpretability, probing, explanation",
    "iwpt": "parsing, parser, grammar",
    "sigdial": "dialogue, conversation, spoken",
    "vardial": "dialect, varieties, language identification",
    "argmining": "argument, argumentation, claim",
    "bea": "learner, essay, student",
    "clpsych": "mental health, depression, suicide",
    "nllp": "legal, court, law",
    "gebnlp": "gender, bias, stereotype",
}


def topics(run: Path) -> dict[str, str]:
    return {row["id"]: row["topic"] for row in table(run, "documents")}


def names(run: Path) -> dict[str, str]:
    return {row["topic"]: row["name"] for row in table(run, "hotspots")}


def speed(bench: Bench) -> None:
    papers, run = bench.papers("papers/acl.jsonl.gz"), bench.out / "edited"
    shutil.rmtree(run, ignore_errors=True)
    most = [paper for number, paper in enumerate(papers) if number % 100]
    whole = bench.run("mine", bench.save("most", most), "--out", run).seconds
    print(f"mine: {whole:.1f} s")
    calls: list[tuple[object, ...]] = [
        ("update", bench.save("hundredth", papers[::100])),
        ("edit", "rename", 1, "Named"),
        ("edit", "merge", 2, 3),
        ("report", "--years", "2015.."),
    ]
    for command, *rest in calls:
        seconds = bench.run(command, run, *rest).seconds
        print(f"{command} {Path(str(rest[0])).name}: {seconds:.1f} s, {seconds / whole:.2f} of it")


def update(bench: Bench) -> None:
    papers, run = bench.papers("papers/acl.jsonl.gz"), bench.out / "updated"
    shutil.rmtree(run, ignore_errors=True)
    bench.run("mine", bench.save("old", [it for it in papers if it["year"] <= 2022]), "--out", run)
    before, old_names = topics(run), names(run)
    bench.run("update", run, bench.save("new", [it for it in papers if it["year"] > 2022]))
    after = topics(run)
    kept = sum(after.get(paper) == topic for paper, topic in before.items()) / len(before)
    print(
        f"{kept:.1%} of {len(before)} papers kept their topic, beside {len(after) - len(before)} new ones"
    )
    for row in table(run, "hotspots"):
        if row["topic"] not in old_names:
            print(f"new: {row['name']} ({row['documents']})")


def themes(bench: Bench) -> None:
    papers, run = bench.papers("labelled/workshops.jsonl.gz"), bench.out / "given"
    given = bench.out / "themes.txt"
    given.write_text("".join(f"{name}: {words}\n" for name, words in WORKSHOPS.items()))
    texts = bench.save("workshops", [{"id": it["id"], "text": it["text"]} for it in papers])
    shutil.rmtree(run, ignore_errors=True)
    bench.run("mine", texts, "--themes", given, "--out", run)
    named, found = names(run), topics(run)
    right = sum(named.get(found.get(it["id"], "")) == it["label"] for it in papers) / len(papers)
    print(f"{right:.1%} are under the right name, with {len(named) - 1} themes")


if __name__ == "__main__":
    bench = Bench.from_arguments(__doc__, ["speed", "update", "themes"])
    for part in bench.parts:
        {"speed": speed, "update": update, "themes": themes}[part](bench)
