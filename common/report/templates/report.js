"use strict";
// Users' text is only ever set as text, never as markup.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKC").toLowerCase();
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

// The address names what is shown, so links and the Back button work.
const chosenTopic = byId("chosen-topic");
const articles = all("#topics article");

function show(event) {
  const [, name, number] = /^#([a-z]+)(?:-(\d+))?$/.exec(location.hash) ?? [];
  const topic = byId(`topic-${number}`);
  const views = all(".view");
  const view = views.find(({ id }) => id === (name === "topic" ? "topics" : name)) ?? views[0];
  const cameFrom = document.activeElement;
  for (const other of views) other.classList.toggle("shown", other === view);
  for (const link of all("nav a")) {
    if (link.hash === `#${view.id}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  let heading = view.querySelector("h2");
  if (view.id === "topics") {
    if (topic) chosenTopic.value = number;
    const shown = byId(`topic-${chosenTopic.value}`);
    for (const article of articles) article.classList.toggle("shown", article === shown);
    if (topic) heading = shown.querySelector("h3");
  }
  if (view.id === "papers") openPapers(topic ? number : undefined);
  if (!event || cameFrom === chosenTopic) return;
  // What had the focus may now be hidden.
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

function follow(link) {
  if (link.getAttribute("href") !== location.hash) history.pushState(null, "", link.getAttribute("href"));
  show(true);
  scrollTo(0, 0);
}

addEventListener("popstate", show);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});
chosenTopic.addEventListener("change", () => {
  history.replaceState(null, "", `#topic-${chosenTopic.value}`);
  show();
});

// The ranking.
const ranking = byId("hotspots");
for (const button of all("th button", ranking)) {
  button.addEventListener("click", () => {
    const header = button.parentElement;
    const reversed = { ascending: "descending", descending: "ascending" };
    const order = reversed[header.getAttribute("aria-sort")] ?? button.dataset.first ?? "descending";
    for (const other of all("th", ranking)) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    const value = (row) => row.cells[header.cellIndex].dataset.value * (order === "ascending" ? 1 : -1);
    const body = ranking.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => value(a) - value(b)));
  });
}
byId("filter").addEventListener("input", ({ target }) => {
  const wanted = fold(target.value).trim();
  const rows = [...ranking.tBodies[0].rows];
  for (const row of rows) {
    const words = all(".name, .words span, .chips li", byId(`topic-${row.dataset.topic}`));
    row.hidden = !words.some((word) => fold(word.textContent).includes(wanted));
  }
  byId("no-topic").hidden = rows.some((row) => !row.hidden);
});

// The papers, which are unpacked when they are first asked for.
const PAGE = 50;
const [query, ofTopic, ofYear, order, found, results, more] =
  ["query", "of-topic", "of-year", "order", "found", "results", "more"].map(byId);
let unpacking;
let papers = [];
let matches = [];

async function unpack() {
  const packed = atob(byId("index").textContent);
  const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const [ids, titles, keywords, years, citations, topics, weights, authors, venues, dois] = await new Response(stream).json();
  papers = ids.map((id, n) => ({
    id,
    title: titles[n],
    year: years[n],
    citations: citations[n],
    topic: topics[n],
    weight: weights[n],
    authors: authors[n],
    venue: venues[n],
    doi: dois[n],
    text: fold(`${titles[n]}\n${keywords[n]}\n${authors[n]}\n${venues[n]}\n${id}`),
  }));
  ofTopic.append(...[...chosenTopic.options].map(({ text, value }) => new Option(text, value)));
  const known = [...new Set(years)].filter((year) => year !== null).sort((a, b) => b - a);
  ofYear.append(...known.map((year) => new Option(year)));
  ofYear.parentElement.hidden = known.length === 0;
}

async function openPapers(topic) {
  const isFirst = !unpacking;
  try {
    await (unpacking ??= unpack());
  } catch {
    found.textContent = found.dataset.failed;
    return;
  }
  if (topic !== undefined) [ofTopic.value, ofYear.value, query.value] = [topic, "", ""];
  if (isFirst || topic !== undefined) search();
}

function search() {
  const words = fold(query.value).split(/\s+/).filter(Boolean);
  const [topic, year, key] = [ofTopic.value, ofYear.value, order.value];
  matches = papers
    .filter((paper) => !topic || paper.topic === Number(topic))
    .filter((paper) => !year || paper.year === Number(year))
    .filter((paper) => words.every((word) => paper.text.includes(word)))
    .sort((a, b) => (b[key] ?? -1) - (a[key] ?? -1));
  found.textContent = found.dataset.found.replace("#", matches.length.toLocaleString("en"));
  results.replaceChildren();
  showMore();
}

function showMore() {
  const shown = results.children.length;
  const items = matches.slice(shown, shown + PAGE).map((paper) => {
    const cited = paper.citations === null ? null : found.dataset.cited.replace("#", paper.citations);
    const about = [paper.authors, paper.year, paper.venue, cited, paper.id].filter(Boolean).join(" · ");
    const name = byId(`topic-${paper.topic}`).querySelector(".name").textContent;
    const link = element("a", { href: `#topic-${paper.topic}` }, name);
    const details = element("small", {}, link, ` · ${about}`);
    const href = `https://doi.org/${encodeURIComponent(paper.doi).replaceAll("%2F", "/")}`;
    const title = paper.doi ? element("a", { href, target: "_blank", rel: "noreferrer" }, paper.title) : paper.title;
    return element("li", {}, element("b", {}, `${paper.weight}%`), element("div", {}, element("span", {}, title), details));
  });
  results.append(...items);
  more.hidden = results.children.length === matches.length;
  return items;
}

for (const field of [query, ofTopic, ofYear, order]) field.addEventListener("input", search);
more.addEventListener("click", () => showMore()[0].querySelector("a").focus());

byId("print").addEventListener("click", () => print());
byId("copy").addEventListener("click", async ({ target }) => {
  // Where the clipboard is closed to pages, the text stays selected for the reader to copy.
  getSelection().selectAllChildren(byId("draft"));
  try {
    await navigator.clipboard.writeText(byId("draft").innerText);
  } catch {
    return;
  }
  getSelection().removeAllRanges();
  target.dataset.label ??= target.textContent;
  target.textContent = target.dataset.done;
  setTimeout(() => (target.textContent = target.dataset.label), 2000);
});

show();
addEventListener("load", () => location.hash && scrollTo(0, 0));
