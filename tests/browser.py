"""Drives report.html in Chromium, and compares what it shows with the CSV files.

browser.sh runs it in a scratch folder: browser.py BINARY CHROMIUM
"""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

EXAMPLE = Path(__file__).parent.parent / "examples" / "papers.jsonl"
# Each would leave a mark in the page, or raise a dialog, if it were ever taken for markup.
HOSTILE = [
    "</script><script>alert(1)</script>",
    '"><img src=x onerror=alert(2)>',
    "='</title></text></svg><img src=x>&amp; $& <!--",
]
WIDE, PHONE = 1280, 360


def redian(*arguments: str) -> None:
    with open("redian.log", "a") as log:
        subprocess.run([sys.argv[1], *arguments], stdout=log, stderr=log, check=True)


def table(name: str) -> list[dict[str, str]]:
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def make_runs() -> None:
    papers = [json.loads(line) for line in EXAMPLE.read_text().splitlines()]
    for paper in papers:
        if paper["year"] == 2019:
            paper["abstract"] += " Metaverse."
    Path("papers.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    redian("mine", "papers.jsonl", "--topics", "4,9", "--seeds", "2", "--out", "example")

    # Pretokenized text is not cleaned of markup, so all of it reaches the page.
    with open("hostile.jsonl", "w") as file:
        for number in range(60):
            text = HOSTILE[number % 3]
            year = 2020 + number % 3
            paper = {"id": f"{text}{number}", "title": text, "keywords": [text], "year": year}
            print(json.dumps({**paper, "citations": number}), file=file)
    redian("mine", "hostile.jsonl", "--pretokenized", "--topics", "3", "--out", "hostile")
    with open("names.csv", "w", newline="") as file:
        csv.writer(file).writerows([("topic", "name"), *enumerate(HOSTILE)])
    redian("report", "hostile", "--names", "names.csv")

    Path("bare.txt").write_text("a b a\nc d c\n" * 15)
    redian("mine", "bare.txt", "--pretokenized", "--topics", "2", "--out", "bare")


@contextmanager
def opened(browser: Browser, run: str, width: int, script: bool = True) -> Iterator[Page]:
    """The page of a RUN. Any request, dialog, error or warning fails the test."""
    address = Path(run, "report.html").resolve().as_uri()
    context = browser.new_context(
        offline=True,
        java_script_enabled=script,
        viewport={"width": width, "height": 800},
        permissions=["clipboard-read", "clipboard-write"],
    )
    page = context.new_page()
    faults: list[str] = []
    requests: list[str] = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url.split("#")[0]))
    page.goto(address)
    yield page
    assert not faults, faults
    assert set(requests) == {address}, requests
    context.close()


def go(page: Page, view: str) -> None:
    page.locator(f"nav a[href='#{view}']").press("Enter")
    expect(page.locator(".view:visible")).to_have_id(view)
    expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#{view}")


def visit_every_view(page: Page) -> list[str]:
    views = page.locator("nav a").evaluate_all("links => links.map(link => link.hash.slice(1))")
    for view in views:
        go(page, view)
        if view == "papers":
            expect(page.locator("#results li").first).to_be_visible()
        assert not re.search(r"NaN|undefined|\bnull\b", page.inner_text("main")), view
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
        cut_off = page.locator("svg:visible").evaluate_all(
            """figures => figures.flatMap(svg => [...svg.querySelectorAll("text")].filter(text => {
                const [box, frame] = [text, svg].map(one => one.getBoundingClientRect());
                if (box.width === 0) return false;
                return box.left < frame.left - 1 || box.right > frame.right + 1
                    || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
            }).map(text => text.textContent))"""
        )
        assert not cut_off, (view, cut_off)
    dead_links = page.evaluate(
        """[...document.querySelectorAll("a")].map(link => link.getAttribute("href"))
            .filter(to => !document.getElementById(to.slice(1).replace("papers-", "topic-")))"""
    )
    assert not dead_links, dead_links
    return views


def use_the_ranking(page: Page, hotspots: list[dict[str, str]]) -> None:
    *ranked, background = hotspots
    go(page, "ranking")
    names = page.locator("#hotspots td.name a:visible")
    expect(names).to_have_text([row["name"] for row in ranked])
    expect(names.first).to_be_in_viewport()
    expect(page.locator("#background a")).to_have_text(background["name"])

    columns = ["topic", "heat", "jsd", "documents", "impact"]
    *buttons, _stage = page.locator("#hotspots th button").all()
    by_name = {row["name"]: row for row in ranked}
    for column, button in zip(columns, buttons, strict=True):
        for is_falling in [False, True] if column == "topic" else [True, False]:
            button.press("Enter")
            values = [float(by_name[name][column]) for name in names.all_text_contents()]
            assert values == sorted(values, reverse=is_falling), column

    word = ranked[2]["words"].split("; ")[9]
    page.fill("#filter", word.upper())
    assert ranked[2]["name"] in names.all_text_contents() and names.count() < len(ranked)
    page.fill("#filter", "no such word")
    expect(page.locator("#no-topic")).to_be_visible()
    page.fill("#filter", "")
    expect(names).to_have_count(len(ranked))


def use_the_topics(page: Page, hotspots: list[dict[str, str]]) -> None:
    def expect_topic(row: dict[str, str]) -> None:
        expect(page.locator("article:visible h3")).to_have_text(f"{row['topic']} {row['name']}")
        expect(page.locator("#chosen-topic")).to_have_value(row["topic"])
        words = page.locator("article:visible .words").first.locator("span")
        expect(words).to_have_text(row["words"].split("; "))

    go(page, "ranking")
    page.locator(f"#hotspots a[href='#topic-{hotspots[1]['topic']}']").press("Enter")
    expect_topic(hotspots[1])
    # From the heading, past the links to its papers and to the topic before.
    for key in ["Tab", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect_topic(hotspots[2])
    page.go_back()
    expect_topic(hotspots[1])
    page.click("article:visible a[rel=prev]")
    expect_topic(hotspots[0])
    for row in hotspots[1:3]:
        page.press("#chosen-topic", "ArrowDown")
        expect_topic(row)
        expect(page.locator("#chosen-topic")).to_be_focused()
    page.reload()
    expect_topic(hotspots[2])

    for view in ["map", "trends", "bursts", "impact"]:
        go(page, view)
        link = page.locator(".view:visible svg:visible a").first
        address = link.get_attribute("href")
        link.locator("text").first.click()
        expect_topic(next(row for row in hotspots if address == f"#topic-{row['topic']}"))


def use_a_network(page: Page) -> None:
    go(page, "keywords")
    figure = page.locator("figure.network:visible")
    plot = figure.locator("svg:visible")
    labels, circle = plot.locator(".labels text"), plot.locator(".node circle").first
    overlaps = labels.evaluate_all(
        """texts => texts.map(text => text.getBoundingClientRect()).filter((a, i, all) => all.some(
            (b, j) => j < i && a.left + 1 < b.right && b.left + 1 < a.right
                && a.top + 3 < b.bottom && b.top + 3 < a.bottom)).length"""
    )
    assert labels.count() > 20 and not overlaps
    fill, radius = circle.get_attribute("fill"), circle.get_attribute("r")
    figure.locator("select").select_option("2")
    expect(circle).not_to_have_attribute("fill", fill)
    figure.locator("button").first.press("Enter")
    expect(circle).not_to_have_attribute("r", radius)
    figure.locator("input").fill("CORAL B")
    expect(labels).to_have_text(["coral bleaching"])


def use_the_search(page: Page, documents: list[dict[str, str]]) -> None:
    titles = page.locator("#results span")
    records = {paper["id"]: paper for paper in map(json.loads, EXAMPLE.read_text().splitlines())}

    def expect_papers(rows: list[dict[str, str]]) -> None:
        assert rows
        expect(page.locator("#found")).to_contain_text(re.compile(rf"\b{len(rows)}\b"))
        while page.is_visible("#more"):
            page.press("#more", "Enter")
        assert sorted(titles.all_text_contents()) == sorted(row["title"] for row in rows)

    go(page, "papers")
    expect_papers(documents)
    for query in ["CORAL reef", "乡村 治理", "invented-007"]:
        page.fill("#query", query)
        texts = {
            key: " ".join([key, paper["title"], *paper["keywords"]]).lower()
            for key, paper in records.items()
        }
        words = query.lower().split()
        expect_papers([row for row in documents if all(w in texts[row["id"]] for w in words)])
    page.fill("#query", "")
    by_title = {paper["title"]: paper for paper in records.values()}
    for order in ["year", "citations"]:
        page.select_option("#order", order)
        best = by_title[titles.first.inner_text()]
        assert best[order] == max(paper[order] for paper in records.values())

    topic, year = documents[0]["topic"], documents[0]["year"]
    page.select_option("#of-year", year)
    expect_papers([row for row in documents if row["year"] == year])
    page.select_option("#of-topic", topic)
    expect_papers([row for row in documents if (row["topic"], row["year"]) == (topic, year)])
    page.locator("#results a").first.click()
    page.click(f"article:visible a[href='#papers-{topic}']")
    expect_papers([row for row in documents if row["topic"] == topic])


def copy_and_print(page: Page, topics: int) -> None:
    go(page, "method")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text(re.compile("Copied|已复制"))
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f"K = {topics}" in copied and "1991" in copied

    page.evaluate("addEventListener('beforeprint', () => document.body.id = 'printed')")
    page.click("#print")
    expect(page.locator("body")).to_have_id("printed")
    page.emulate_media(media="print")
    expect_all_but_the_controls(page, topics)


def expect_all_but_the_controls(page: Page, topics: int) -> None:
    expect(page.locator(".view:not(:visible)")).to_have_id("papers")
    expect(page.locator("article:visible")).to_have_count(topics)
    expect(page.locator("input:visible, select:visible")).to_have_count(0)


def meet_hostile_text(page: Page) -> None:
    assert "bursts" in visit_every_view(page)
    go(page, "papers")
    assert set(page.locator("#results span").all_text_contents()) == set(HOSTILE)
    assert set(page.locator("#results a").all_text_contents()) == set(HOSTILE)
    assert set(page.locator("article .name").all_text_contents()) == set(HOSTILE)
    for selector in ["#map svg", "article .papers"]:
        shown = "".join(page.locator(selector).all_text_contents())
        assert all(text in shown for text in HOSTILE), selector
    page.fill("#query", "</script>")
    expect(page.locator("#results li")).to_have_count(20)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(3)


def main() -> None:
    make_runs()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=sys.argv[2])
        for language in ["en", "zh"]:
            print(f"The example, in {language}", flush=True)
            redian("report", "example", "--lang", language, "--periods", "4")
            hotspots = table("example/hotspots.csv")
            hotspots.sort(key=lambda row: int(row["heat_rank"] or sys.maxsize))
            with opened(browser, "example", WIDE) as page:
                assert len(visit_every_view(page)) == 14
                use_a_network(page)
                use_the_ranking(page, hotspots)
                use_the_topics(page, hotspots)
                use_the_search(page, table("example/documents.csv"))
                copy_and_print(page, len(hotspots))
            with opened(browser, "example", PHONE) as page:
                visit_every_view(page)
        print("Without the script, hostile text, and a bare corpus", flush=True)
        with opened(browser, "example", WIDE, script=False) as page:
            expect_all_but_the_controls(page, len(hotspots))
        for width in [WIDE, PHONE]:
            with opened(browser, "hostile", width) as page:
                meet_hostile_text(page)
        with opened(browser, "bare", WIDE) as page:
            views = ["ranking", "topics", "map", "papers", "changes", "corpus", "method"]
            assert visit_every_view(page) == views


if __name__ == "__main__":
    main()
