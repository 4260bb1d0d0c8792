// The papers of each year. Dragging over the bars, or the two lists, chooses years.
import { choice, fill, h, papers, t } from "./dom.js";
import { filter, on, state } from "./state.js";

export function yearPanel() {
  const panel = h("div.years");
  let bars = new Map();
  let ends = [];
  let anchor;

  function draw() {
    const counts = new Map(state.summary?.years);
    const known = [...counts.keys()];
    panel.hidden = known.length < 2;
    if (panel.hidden) return;
    const [first, last, most] = [known[0], known.at(-1), Math.max(...counts.values())];
    const years = Array.from({ length: last - first + 1 }, (_, place) => first + place);
    bars = new Map(
      years.map((year) => {
        const bar = h("div.bar", { title: `${year}: ${papers(counts.get(year) ?? 0)}` }, h("i"), h("b"));
        bar.style.setProperty("--all", (counts.get(year) ?? 0) / most);
        return [year, { bar, most }];
      }),
    );
    const chart = h(
      "div.bars",
      {},
      [...bars.values()].map(({ bar }) => bar),
    );
    const yearAt = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      return years[Math.max(0, Math.min(years.length - 1, Math.floor(((clientX - left) / width) * years.length)))];
    };
    const choose = (one, other) => {
      const span = [Math.min(one, other), Math.max(one, other)];
      if (String(span) !== String(state.query.years))
        filter({ years: span[0] === first && span[1] === last ? null : span });
    };
    chart.onpointerdown = (event) => {
      chart.setPointerCapture(event.pointerId);
      anchor = yearAt(event);
      choose(anchor, anchor);
    };
    chart.onpointermove = (event) => event.buttons === 1 && anchor && choose(anchor, yearAt(event));
    chart.onlostpointercapture = () => {
      anchor = undefined;
    };
    ends = [t("From the year", "起始年份"), t("To the year", "截止年份")].map((label) => {
      const list = choice(
        "year",
        years.map((year) => [year, String(year)]),
      );
      list.setAttribute("aria-label", label);
      list.onchange = () => choose(...ends.map(({ value }) => Number(value)));
      return list;
    });
    fill(panel, ends[0], chart, ends[1]);
    mark();
  }

  function mark() {
    if (panel.hidden) return;
    const all = [...bars.keys()];
    const [first, last] = state.query.years ?? [all[0], all.at(-1)];
    [ends[0].value, ends[1].value] = [first, last];
    for (const [year, { bar }] of bars) bar.classList.toggle("outside", year < first || year > last);
  }

  on("summary", panel, draw);
  on("query", panel, mark);
  on("answer", panel, ({ counts }) => {
    // A small choice is enlarged, so that its course can still be seen.
    const peak = Math.max(1, ...Object.values(counts.by_year));
    for (const [year, { bar, most }] of bars) {
      bar.style.setProperty("--chosen", (counts.by_year[year] ?? 0) / Math.min(most, 1.5 * peak));
    }
  });
  draw();
  return panel;
}
