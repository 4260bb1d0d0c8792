"""Drives `redian open` in a browser, and compares what it gives with what the commands give.

app.sh runs it in a scratch folder: app.py BINARY BROWSER
"""

import csv
import http.client
import json
import re
import shlex
import socket
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

EXAMPLE = Path(__file__).parent.parent / "examples" / "papers.jsonl"
PAPERS = [json.loads(line) for line in EXAMPLE.read_text().splitlines()]
MARKUP = "<img src=x onerror=alert(1)>"
IS_FIREFOX = "firefox" in sys.argv[2]
RUN = Path("home/survey")
expect.set_options(timeout=120_000)


def redian(*arguments):
    with open("redian.log", "a") as log:
        subprocess.run([sys.argv[1], *arguments], stdout=log, stderr=log, check=True)


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files(run):
    found = (path for path in Path(run).rglob("*") if path.is_file() and path.name != "run.json")
    return {path.relative_to(run): path.read_bytes() for path in found}


def assert_same_as_the_commands():
    ours, theirs = files(RUN), files("commands")
    assert ours.keys() == theirs.keys(), ours.keys() ^ theirs.keys()
    assert not [name for name in ours if ours[name] != theirs[name]]


@contextmanager
def app(*flags, limit=""):
    """Its address. `limit` is a shell's command, to be run before it."""
    call = shlex.join([sys.argv[1], "open", "--no-browser", "--home", "home", *flags])
    with open("app.log", "a") as log:
        server = subprocess.Popen(
            ["sh", "-c", f"{limit}\nexec {call}"], stdout=subprocess.PIPE, stderr=log, text=True
        )
    try:
        yield server.stdout.readline().strip()
    finally:
        server.terminate()
        server.wait()


@contextmanager
def tab(context, address):
    """Any dialog, script error, breach of the policy or request to another place fails the test."""
    page, faults = context.new_page(), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda it: re.search("Security.Policy", it.text) and faults.append(it.text))
    own = (address.split("#")[0], "data:", "about:")
    page.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
    page.goto(address)
    yield page
    assert not faults, faults
    page.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def upload(page, *paths):
    page.locator("input[type=file][multiple]").set_input_files(paths)


def expect_papers(page, count):
    expect(page.locator(".listing h2")).to_have_text(re.compile(f"^{count} paper"))


def expect_edits(page, count):
    expect(page.get_by_role("button", name=f"Edits ({count})")).to_be_visible()


def upload_and_mine(page):
    Path("paper.pdf").write_bytes(b"%PDF-1.7\n\x00\x01")
    upload(page, "paper.pdf")
    expect(page.get_by_role("alert")).to_contain_text("paper.pdf")
    press(page, "Remove paper.pdf")
    expect(page.locator(".waiting li")).to_have_count(0)

    PAPERS[0]["title"] += " 1 < 2 &amp;lt;b"
    with zipfile.ZipFile("downloads.zip", "w") as archive:
        for name, part in [("a.jsonl", PAPERS[:120]), ("b.jsonl", PAPERS[110:190])]:
            archive.writestr(name, "\n".join(map(json.dumps, part)))
    upload(page, "downloads.zip")
    expect(page.locator(".figures dd")).to_contain_text(["200", "10", "0", "190"])
    page.reload()
    expect(page.get_by_label("Compare the papers")).to_contain_text("480 MB")
    page.fill("input[name=name]", RUN.name)
    press(page, "Find the hotspots")
    expect_papers(page, 190)
    expect(page.locator("canvas[data-drawn]")).to_be_visible()

    _, *shown = shlex.split(page.locator("#status code").inner_text())
    assert shown[-2:] == ["--out", str(RUN.resolve())], shown
    redian(*shown[:-1], "commands")
    assert_same_as_the_commands()


def explore(page):
    documents = table(RUN / "documents.csv")
    page.locator("[data-topic='2'] .name").press("Enter")
    chosen = [row for row in documents if row["topic"] == "2"]
    expect_papers(page, len(chosen))
    page.get_by_label("From the year").select_option("2020")
    count = sum(int(row["year"]) >= 2020 for row in chosen)
    expect_papers(page, count)
    page.reload()
    expect_papers(page, count)

    press(page, "Report")
    expect(page.frame_locator("iframe").locator("#hotspots")).to_be_visible()
    expect(page.locator(".caution")).to_be_visible()
    press(page, "Explore")
    press(page, "Show all")
    page.get_by_role("searchbox").fill("CORAL")
    texts = (json.dumps([it["title"], it["abstract"], it["keywords"]]) for it in PAPERS[:190])
    expect_papers(page, sum("coral" in text.lower() for text in texts))
    page.locator(".results .papers button").first.press("Enter")
    expect(page.locator("article .abstract mark").first).to_be_visible()
    expect(page.locator("article .papers li")).to_have_count(8)
    page.keyboard.press("Escape")
    press(page, "Show all")
    expect_papers(page, 190)

    for key in "++++":
        page.press("canvas", key)
    page.press("canvas", "Enter")
    expect(page.locator(".listing h2")).not_to_have_text("190 papers")
    press(page, "Show all")


def revise(page):
    before = files(RUN)
    for topic in (1, 3):
        page.get_by_label(f"Choose #{topic}", exact=True).check()
    press(page, "Merge these 2")
    expect_edits(page, 1)
    expect(page.locator("[data-topic='3']")).to_have_count(0)
    expect(page.locator("#status code")).to_contain_text("merge 1 3")
    redian("edit", "commands", "merge", "1", "3")
    assert_same_as_the_commands()

    press(page, "Undo")
    expect_edits(page, 0)
    redian("edit", "commands", "undo")
    assert files(RUN) == before

    press(page, "Split in two")
    expect(page.locator(".topics :checked")).to_have_count(2)
    expect(page.locator("#status")).to_contain_text("Split #1 in 2.")
    press(page, "Undo")
    expect_edits(page, 0)

    page.locator("[data-topic='2'] .name").press("F2")
    page.get_by_label("New name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect_edits(page, 1)
    expect(page.locator("[data-topic='2'] .name")).to_have_text(MARKUP)
    redian("edit", "commands", "rename", "2", MARKUP)

    press(page, "Take away")
    with page.expect_download() as download:
        page.get_by_role("link", name="Draft for Word").click()
    # A stock Firefox saves it where its own settings say.
    saved = download.value.path()
    saved = Path("report.docx") if IS_FIREFOX else saved
    assert saved.read_bytes() == Path("commands/report.docx").read_bytes()
    press(page, "Explore")


def pair(page):
    rows = table(RUN / "hotspots.csv")
    one, other = (
        next(it["topic"] for it in rows if it["language"] == of) for of in ("zh", "other")
    )
    press(page, "Show all")
    for topic in (one, other):
        page.get_by_label(f"Choose #{topic}", exact=True).check()
    press(page, "Pair as counterparts")
    expect_edits(page, 2)
    pairs = [(it["topic"], it["counterpart"]) for it in table(RUN / "counterparts.csv")]
    assert (one, other) in pairs
    page.locator(f"[data-topic='{one}'] .name").press("Enter")
    expect(page.locator(".counterpart")).to_contain_text(f"#{other} ")
    press(page, "Unpair")
    expect(page.locator(".counterpart")).to_contain_text("No counterpart")
    for count in (2, 1):
        press(page, "Undo")
        expect_edits(page, count)


def ask(address, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, response.read()


def check_access(address):
    key, port = urlsplit(address).path, urlsplit(address).port
    status, state = ask(address, f"{key}api/state")
    assert status == 200
    for path, headers in [
        ("/api/state", {}),
        (f"/{'0' * 32}/api/state", {}),
        (f"{key}api/state", {"Origin": "http://other.example"}),
        (f"{key}api/state", {"Origin": "null"}),
        (f"{key}api/state", {"Host": f"other.example:{port}"}),
    ]:
        assert ask(address, path, **headers)[0] == 403, (path, headers)

    run = f"{key}api/runs/{json.loads(state)['runs'][0]['id']}"
    Path("secret.csv").write_text("secret")
    (RUN / "groups.csv").symlink_to(Path("secret.csv").resolve())
    assert ask(address, f"{run}/files/hotspots.csv")[0] == 200
    for name in [
        "../../secret.csv",
        "..%2f..%2fsecret.csv",
        Path("secret.csv").resolve(),
        "groups.csv",
    ]:
        assert ask(address, f"{run}/files/{name}")[0] == 404, name
    (RUN / "groups.csv").unlink()

    assert ask(address, f"{key}api/uploads?name=..%2f..%2f..%2fout.csv", "PUT", "a")[0] == 200
    assert [path.parts[:2] for path in Path().rglob("*out.csv")] == [("home", "uploads")]
    assert ask(address, f"{key}api/uploads", "DELETE")[0] == 200
    too_long = {"Content-Length": str(3 * 10**9)}
    assert b"2 GB" in ask(address, f"{key}api/uploads?name=large.csv", "PUT", **too_long)[1]

    stale = json.dumps({"version": "old", "step": {"edit": {"action": "undo"}}})
    status, answer = ask(
        address, f"{run}/steps", "POST", stale, **{"Content-Type": "application/json"}
    )
    assert status == 409 and b"another tab" in answer

    job = json.dumps({"name": "other", "settings": {"encoder": "secret.csv"}})
    status, answer = ask(
        address, f"{key}api/mine", "POST", job, **{"Content-Type": "application/json"}
    )
    assert status == 422 and b"no setting encoder" in answer, (status, answer)


def update_in_a_tab_that_is_closed(context, page):
    Path("more.jsonl").write_text("\n".join(map(json.dumps, PAPERS[185:])))
    with tab(context, page.url) as other:
        press(other, "Add papers")
        upload(other, "more.jsonl")
        expect(other.locator("dialog .figures")).to_be_visible()
        with other.expect_response("**/steps"):
            press(other, "Add them")
    page.bring_to_front()
    expect(page.locator(".left h2")).to_contain_text("200 papers")
    expect(page.locator("[data-topic='2'] .name")).to_have_text(MARKUP)


def restart_on_a_busy_port_and_a_full_disk(context):
    before = files(RUN)
    # No file may grow past a few kilobytes, as on a disk that is full.
    full = "trap '' XFSZ; ulimit -f 40"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with app("--port", port, limit=full) as address, tab(context, address) as page:
            expect(page.locator("#status")).to_contain_text(f"Port {port} was in use")
            upload(page, EXAMPLE)
            expect(page.get_by_role("alert")).to_contain_text("too large")
            press(page, "Dismiss")
            page.locator(".runs button").press("Enter")
            expect_edits(page, 1)
            press(page, "Undo")
            expect(page.get_by_role("alert")).to_contain_text("cannot write")
            press(page, "中文")
            expect(page.locator(".listing h2")).to_have_text("200 篇文献")
    assert files(RUN) == before


def main():
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            here = {"browser.download.folderList": 2, "browser.download.dir": str(Path.cwd())}
            browser = playwright.firefox.launch(
                channel="moz-firefox", executable_path=sys.argv[2], firefox_user_prefs=here
            )
        else:
            browser = playwright.chromium.launch(executable_path=sys.argv[2])
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        with app() as address, tab(context, address) as page:
            for step in (upload_and_mine, explore, revise, pair):
                print(step.__name__, flush=True)
                step(page)
            print("Access, two tabs, and a restart", flush=True)
            check_access(address)
            update_in_a_tab_that_is_closed(context, page)
        restart_on_a_busy_port_and_a_full_disk(context)


if __name__ == "__main__":
    main()
