"""Time `redian records` on a file and on ten times that file, de-duplication included.

The records are invented, and a fifth of them repeat an earlier one. Each run's output is counted,
so a reader that skips work fails. Exits with 1 if any ratio of CPU times is above 12.
"""

import argparse
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SCALE = 10
MAX_RATIO = 12
REPEAT_EVERY = 5


@dataclass(frozen=True)
class Case:
    """A file's layout. In `record`, T is the title, A the abstract, K the keywords, Y the year
    and D the DOI, each after a dollar sign."""

    name: str
    record: str
    head: str = ""
    tail: str = ""
    chinese: bool = False
    encoding: str = "utf-8"


COLUMNS = ["title", "abstract", "keywords", "year", "doi"]
CELLS = ["$T", "$A", "$K", "$Y", "$D"]
CSV_HEAD = ",".join(COLUMNS) + "\n"
JSON = '{"title": "$T", "abstract": "$A", "keywords": "$K", "year": $Y, "doi": "$D"}'


def html_row(cells: list[str]) -> str:
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def sheet_row(cells: list[str]) -> str:
    texts = (f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells)
    return "<row>" + "".join(texts) + "</row>"


XLSX = Case(
    "Excel .xlsx",
    sheet_row(CELLS),
    "<worksheet><sheetData>" + sheet_row(COLUMNS),
    "</sheetData></worksheet>",
)
CASES = [
    Case("CNKI RefWorks", "RT Thesis\nT1 $T\nYR $Y\nK1 $K\nAB $A\nDO $D\n\n", chinese=True),
    Case(
        "CNKI .xls (HTML, GBK)",
        html_row(CELLS),
        "<html><table>" + html_row(COLUMNS),
        "</table></html>",
        chinese=True,
        encoding="gbk",
    ),
    Case(
        "CNKI E-Study XML",
        "<DATA><Title>$T</Title><Summary>$A</Summary><Keyword>$K</Keyword>"
        "<Year>$Y</Year><DOI>$D</DOI></DATA>\n",
        "<CNKINOTE>",
        "</CNKINOTE>",
        chinese=True,
    ),
    Case("Web of Science, plain", "PT J\nTI $T\nDE $K\nAB $A\nPY $Y\nDI $D\nER\n\n"),
    Case(
        "Web of Science, tabs (UTF-16)",
        "\t".join(CELLS) + "\n",
        "TI\tAB\tDE\tPY\tDI\n",
        encoding="utf-16",
    ),
    Case("RIS", "TY  - JOUR\nTI  - $T\nKW  - $K\nAB  - $A\nPY  - $Y\nDO  - $D\nER  - \n\n"),
    Case("BibTeX", "@article{k$D,\n title={$T},\n abstract={$A},\n year=$Y,\n doi={$D}\n}\n"),
    Case("CSV", '$T,"$A",$K,$Y,$D\n', CSV_HEAD),
    Case("CSV, all with one title and year", 'Editorial,"$A",$K,2020,\n', CSV_HEAD),
    Case("CSV, every other row broken", '$T,$A,$K,$Y,$D\nBroken,"row,,,\n', CSV_HEAD),
    Case("JSON Lines", JSON + "\n"),
    Case("JSON array", JSON + ",", "[", "]"),
    XLSX,
]


def pieces(case: Case, count: int) -> Iterator[str]:
    rng = random.Random(1)
    if case.chinese:
        letters, lengths, space = "蜂群越冬行为声学监测石材风化图像识别网络误差", (2, 3), ""
    else:
        letters, lengths, space = "abcdefghilmnoprstu", (3, 10), " "
    words = ["".join(rng.choices(letters, k=rng.randint(*lengths))) for _ in range(5000)]
    sentences = [space.join(rng.choices(words, k=18)) + "." for _ in range(5000)]
    yield case.head
    for place in range(count):
        is_repeat = place % REPEAT_EVERY == REPEAT_EVERY - 1
        number = rng.randrange(0, place, REPEAT_EVERY) if is_repeat else place
        own = random.Random(number)
        values = {
            "$T": space.join(own.choices(words, k=8)) + f" {number}",
            "$A": " ".join(own.choices(sentences, k=7)),
            "$K": "; ".join(own.choices(words, k=4)),
            "$Y": str(own.randint(1990, 2025)),
            "$D": f"10.5555/{number}" if number % 2 else "",
        }
        record = case.record
        for mark, value in values.items():
            record = record.replace(mark, value)
        yield record
    yield case.tail


def write(case: Case, count: int, path: Path) -> None:
    if case is not XLSX:
        with path.open("w", encoding=case.encoding) as file:
            file.writelines(pieces(case, count))
        return
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r" Type="{kind}/%s" Target="%s"/></Relationships>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "worksheets/1.xml"))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{kind}"><sheets><sheet name="A" r:id="r"/></sheets></workbook>',
        )
        with book.open("xl/worksheets/1.xml", "w", force_zip64=True) as sheet:
            sheet.writelines(piece.encode() for piece in pieces(case, count))


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float


def measure(binary: Path, path: Path, count: int) -> Cost:
    output = path.with_suffix(".out")
    with output.open("wb") as sink:
        started = time.perf_counter()
        child = subprocess.Popen(
            [binary.resolve(), "records", path], stdout=sink, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        cost = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started)
    with output.open("rb") as lines:
        kept = sum(1 for _ in lines)
    output.unlink()
    expected = count - count // REPEAT_EVERY
    if child.returncode != 0 or kept != expected:
        sys.exit(f"{kept} records of {expected} came out, with status {child.returncode}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of redian")
    parser.add_argument("--records", type=int, default=10_000, help="in the smaller file")
    parser.add_argument("--runs", type=int, default=3, help="of which the median is taken")
    arguments = parser.parse_args()
    counts = [arguments.records, arguments.records * SCALE]
    print(
        f"| Format | CPU s, {counts[0]:,} records | CPU s, {counts[1]:,} | MB per CPU s "
        "| Ratio, CPU | Ratio, wall |\n|---|---|---|---|---|---|"
    )
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(count)) for count in counts]
        for case in CASES:
            for count, path in zip(counts, paths, strict=True):
                write(case, count, path)
            # The sizes take turns, so that a change in the machine's load falls on both.
            costs: list[list[Cost]] = [[], []]
            for _, size in itertools.product(range(arguments.runs), range(2)):
                costs[size].append(measure(arguments.binary, paths[size], counts[size]))
            cpu = [statistics.median(cost.cpu_seconds for cost in runs) for runs in costs]
            wall = [statistics.median(cost.wall_seconds for cost in runs) for runs in costs]
            speed = paths[1].stat().st_size / 1e6 / cpu[1]
            worst = max(worst, cpu[1] / cpu[0])
            print(
                f"| {case.name} | {cpu[0]:.2f} | {cpu[1]:.2f} | {speed:.0f} "
                f"| {cpu[1] / cpu[0]:.1f} | {wall[1] / wall[0]:.1f} |",
                flush=True,
            )
    if worst > MAX_RATIO:
        sys.exit(f"a ratio of {worst:.1f} is above {MAX_RATIO}")


if __name__ == "__main__":
    main()
