// The papers that the filters leave, who wrote them, and one paper in full.
import { get } from "./api.js";
import { button, choice, coloured, dot, field, fill, firstTerm, grouped, h, papers, t } from "./dom.js";
import { chooseName, KINDS } from "./facets.js";
import { complain, edit } from "./job.js";
import { filter, hotspot, on, openPaper, state } from "./state.js";

function source({ authors, year, venue, citations }, most) {
  const names = authors.slice(0, most).join("; ") + (authors.length > most ? t(" et al.", " 等") : "");
  const cited = citations !== null && t(`cited by ${citations}`, `被引 ${citations} 次`);
  return [names, year, venue, cited].filter(Boolean).join(" · ");
}

const paperRow = (paper) =>
  h(
    "li",
    {},
    button([dot(paper.topic), h("span", {}, paper.title, h("small", {}, source(paper, 1)))], () =>
      openPaper(paper.paper),
    ),
  );

/** The text, with each of the words in its topic's colour. */
function marked(text, marks) {
  const key = (word) => word.toLowerCase().replace(/[\s-]+/g, " ");
  const topics = new Map(marks.map(([word, topic]) => [key(word), topic]));
  if (topics.size === 0) return text;
  const pattern = (word) => {
    const letters = word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" ", "[\\s-]+");
    return /\p{sc=Han}/u.test(word) ? letters : `(?<![\\p{sc=Latin}\\d])${letters}s?(?![\\p{sc=Latin}\\d])`;
  };
  const any = [...topics.keys()].sort((a, b) => b.length - a.length).map(pattern);
  return text.split(new RegExp(`(${any.join("|")})`, "iu")).map((part, place) => {
    const topic = topics.get(key(part)) ?? topics.get(key(part).slice(0, -1));
    return place % 2 === 1 && topic !== undefined ? coloured(h("mark", {}, part), topic) : part;
  });
}

function details(paper) {
  const { id, text, keywords, doi, topics, marks, nearest } = paper.details;
  const share = ([topic, weight]) =>
    h(
      "li",
      {},
      dot(topic),
      button(
        `${firstTerm(hotspot(topic)?.name ?? "")} ${Math.round(100 * weight)}%`,
        () => filter({ topics: [topic] }),
        ".plain",
      ),
    );
  const href = `https://doi.org/${encodeURIComponent(doi).replaceAll("%2F", "/")}`;
  const target = choice(
    "topic",
    state.summary.hotspots.map(({ topic, name }) => [topic, `#${topic} ${name}`]),
    paper.topic,
  );
  const move = () => Number(target.value) !== paper.topic && edit("move", { id, topic: Number(target.value) });
  return [
    button(t("← All papers", "← 返回列表"), () => openPaper(null), ".link"),
    h("h2", { tabIndex: -1 }, marked(paper.title, marks)),
    h("p.quiet", {}, source(paper, 8), doi && [" · ", h("a", { href, target: "_blank", rel: "noreferrer" }, "DOI")]),
    h("ul.chips", {}, topics.filter(([topic, weight]) => topic === paper.topic || weight >= 0.05).map(share)),
    h("p.abstract", {}, marked(text, marks)),
    keywords.length > 0 && h("p.quiet", {}, marked(keywords.join(t("; ", "；")), marks)),
    h("div.move", {}, field(t("Main topic", "主要主题"), target), button(t("Move", "移动"), move, ".step")),
    nearest.length > 0 && [h("h3", {}, t("Nearest papers", "最相近的文献")), h("ol.papers", {}, nearest.map(paperRow))],
  ];
}

export function paperPanel({ more, sort }) {
  const orders = [
    ["typical", t("Most typical", "最有代表性")],
    ["newest", t("Newest", "最新")],
    ["cited", t("Most cited", "被引最多")],
  ];
  const order = choice("order", orders);
  order.setAttribute("aria-label", t("Order", "排序"));
  order.onchange = () => sort(order.value);
  const [count, tabs, results] = [h("h2", { role: "status" }), h("div.tabs"), h("div.results")];
  const listing = h("div.listing", {}, h("div.heading", {}, count, order), tabs, results);
  const article = h("article", { onkeydown: ({ key }) => key === "Escape" && openPaper(null) });
  const panel = h("section.right", {}, listing, article);
  let answer;
  let tab = "papers";

  function draw() {
    const kinds = answer.counts.leading.filter(([kind, names]) => names.length > 0 || kind === tab);
    const choose = (kind) => () => {
      tab = kind;
      draw();
      tabs.querySelector("[aria-pressed=true]").focus();
    };
    const all = [["papers", t("Papers", "文献")], ...kinds.map(([kind]) => [kind, KINDS[kind]])];
    fill(
      tabs,
      all.map(([kind, label]) => button(label, choose(kind), "", { "aria-pressed": kind === tab })),
    );
    count.textContent = papers(answer.count);
    order.lastChild.disabled = order.value !== "cited" && answer.papers.every(({ citations }) => citations === null);
    const nameRow = ([name, size]) =>
      h(
        "li",
        {},
        button([h("span", {}, name), h("small", {}, grouped(size))], () => chooseName(tab, name)),
      );
    const hasMore = answer.papers.length < Math.min(answer.count, 2000);
    if (tab !== "papers") fill(results, h("ol.names", {}, kinds.find(([kind]) => kind === tab)[1].map(nameRow)));
    else
      fill(
        results,
        h("ol.papers", {}, answer.papers.map(paperRow)),
        hasMore && button(t("Show more", "显示更多"), more),
      );
  }

  async function show() {
    const wanted = state.paper;
    const hadFocus = panel.contains(document.activeElement);
    try {
      const paper = wanted !== null && state.summary && (await get(`runs/${state.run}/papers/${wanted}`));
      if (wanted !== state.paper) return;
      [listing.hidden, article.hidden] = [Boolean(paper), !paper];
      fill(article, paper && details(paper));
      if (hadFocus) panel.querySelector(paper ? "article h2" : ".results button")?.focus();
      article.scrollTop = 0;
    } catch (error) {
      complain(error);
    }
  }

  on("answer", panel, (latest) => {
    answer = latest;
    draw();
  });
  on("unanswered", panel, ({ message }) => fill(results, h("p.quiet", {}, message)));
  on("paper", panel, show);
  on("summary", panel, show);
  show();
  return panel;
}
