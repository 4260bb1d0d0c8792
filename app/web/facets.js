// The search box, and the filters that are in force.
import { button, fill, firstTerm, h, t } from "./dom.js";
import { clearFilters, filter, hotspot, on, state } from "./state.js";

export const KINDS = {
  Author: t("Authors", "作者"),
  Institution: t("Institutions", "机构"),
  Venue: t("Venues", "来源"),
  Keyword: t("Keywords", "关键词"),
};

export function chooseName(kind, name) {
  const others = (state.query.names ?? []).filter((other) => other[0] !== kind || other[1] !== name);
  filter({ names: [...others, [kind, name]] });
}

export function filterBar() {
  const label = t("Search titles, abstracts, keywords and authors", "检索题名、摘要、关键词和作者");
  let pause;
  const search = h("input", { type: "search", placeholder: label, "aria-label": label });
  // The report takes seconds to draw, so there it waits until the typing has stopped.
  search.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(() => filter({ text: search.value.trim() }), state.view === "report" ? 600 : 0);
  };
  const chips = h("ul.chips");
  const bar = h("div.filters", { role: "search" }, search, chips);
  function draw() {
    const { topics = [], names = [], years, region, text = "" } = state.query;
    if (search.value.trim() !== text) search.value = text;
    const without = (list, item) => list.filter((other) => other !== item);
    const named = (topic) => `#${topic} ${firstTerm((state.summary && hotspot(topic)?.name) ?? "")}`;
    const all = [
      ...topics.map((topic) => [named(topic), { topics: without(topics, topic) }]),
      ...names.map((name) => [name[1], { names: without(names, name) }]),
      years && [[...new Set(years)].join("–"), { years: null }],
      region && [t("A region of the map", "地图选区"), { region: null }],
    ].filter(Boolean);
    const chip = ([name, removal]) =>
      h(
        "li",
        {},
        name,
        button("×", () => filter(removal), ".close", { "aria-label": t(`Remove ${name}`, `移除 ${name}`) }),
      );
    const clear = h("li.bare", {}, button(t("Show all", "显示全部"), clearFilters, ".link"));
    fill(chips, all.map(chip), (all.length > 0 || text) && clear);
  }
  on("query", bar, draw);
  on("summary", bar, draw);
  draw();
  return bar;
}
