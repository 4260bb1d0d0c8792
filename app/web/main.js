// The frame of the page, and which view it holds.
import { call, get } from "./api.js";
import { button, fill, h, language, t } from "./dom.js";
import { exploreView } from "./explore.js";
import { filterBar } from "./facets.js";
import { complain, edit, isBusy, notify, poll } from "./job.js";
import { addPapers, showHistory, trainAgain } from "./revise.js";
import { startView } from "./start.js";
import { clearFilters, emit, filter, go, hotspot, isFiltered, on, openPaper, readAddress, state } from "./state.js";
import { takeAwayView } from "./takeaway.js";

const [header, main] = document.querySelectorAll("header, main");
const VIEWS = {
  explore: [t("Explore", "探索与修订"), exploreView],
  report: [t("Report", "分析报告"), reportView],
  files: [t("Take away", "导出"), takeAwayView],
};
let shown = {};

function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

function drawHeader() {
  const { run, summary } = state;
  const focused = [...header.querySelectorAll("button")].indexOf(document.activeElement);
  const tab = ([view, [label]]) => button(label, () => go({ view }), "", { "aria-current": view === state.view });
  const edits = summary?.edits.length ?? 0;
  const actions = [
    button(t("Undo", "撤销"), () => edit("undo"), ".step", { disabled: edits === 0 }),
    button(t(`Edits (${edits})`, `修订记录（${edits}）`), showHistory),
    button(t("Add papers", "添加文献"), addPapers, ".step"),
    button(t("Train again", "重新训练"), trainAgain, ".step"),
  ];
  fill(
    header,
    button([h("span.dot"), "redian ", h("small", {}, "热点")], () => go({ run: "" }), ".brand", {
      title: t("Start page", "首页"),
    }),
    run && [h("h1", {}, summary?.name), h("nav", { "aria-label": t("Views", "视图") }, Object.entries(VIEWS).map(tab))],
    h("div.actions", {}, run && summary && actions, button(t("中文", "English"), switchLanguage, ".plain")),
  );
  header.querySelectorAll("button")[focused]?.focus();
}

/** The views of report.html, drawn for the papers that the filters leave. */
function reportView() {
  const frame = h("iframe", { title: VIEWS.report[0] });
  const note = h("p.quiet.loading");
  const caution = h(
    "p.caution",
    {},
    t(
      "This report is of the chosen papers alone: its ranks, heat and trends are not those of the whole field. ",
      "当前报告只依据所选文献：其中的排名、热度和趋势并非整个领域的结果。",
    ),
    button(t("Show all papers", "显示全部文献"), clearFilters, ".link"),
  );
  const view = h("div.report", {}, filterBar(), caution, note, frame);
  let latest;
  async function load() {
    caution.hidden = !isFiltered();
    if (!state.summary) return;
    const path = `runs/${state.run}/page?${new URLSearchParams({ lang: language, query: JSON.stringify(state.query) })}`;
    latest = path;
    note.textContent = t("Drawing the report for these papers…", "正在为这些文献生成报告…");
    const problem = await call(path).then(
      () => "",
      (error) => error.message,
    );
    if (latest !== path) return;
    note.textContent = problem;
    frame.hidden = Boolean(problem);
    if (problem) return;
    // A new version of the run has the same address, and the reader should stay in the same view of it.
    const { hash } = frame.contentWindow?.location ?? {};
    frame.contentWindow?.location.replace(`api/${path}&version=${state.summary.version}${hash ?? ""}`);
  }
  on("query", view, load);
  on("summary", view, load);
  load();
  return view;
}

let loading;
async function loadSummary() {
  const { run, summary: before } = state;
  loading = run;
  try {
    const summary = await get(`runs/${run}`);
    if (run !== state.run) return;
    state.summary = summary;
    if (before && before.model !== summary.model) {
      openPaper(null);
      clearFilters();
    }
    // The new parts of a split topic are chosen with it, so that they are seen.
    const isNew = (topic) => before && !before.hotspots.some((it) => it.topic === topic);
    const parts =
      summary.edits
        .at(-1)
        ?.edit.parts?.map(({ topic }) => topic)
        .filter(isNew) ?? [];
    const topics = state.query.topics?.concat(parts).filter(hotspot);
    if (String(topics) !== String(state.query.topics)) filter({ topics });
    drawHeader();
    emit("summary");
  } catch (error) {
    complain(error);
    if (!before) go({ run: "" });
  } finally {
    loading = undefined;
  }
}

function route() {
  const { run, view } = state;
  if (run !== shown.run) {
    state.summary = null;
    if (run) loadSummary();
  }
  if (run === shown.run && view === shown.view) {
    emit("query");
    emit("paper");
  } else fill(main, run ? (VIEWS[view] ?? VIEWS.explore)[1]() : startView());
  shown = { run, view };
  drawHeader();
}

document.documentElement.lang = t("en", "zh-Hans");
on("route", main, route);
on("server", main, () => {
  const { summary, server } = state;
  if (summary && !loading && !isBusy() && server.version && server.version !== summary.version) loadSummary();
});
on("ended", main, (job) => job.kind === "mine" && job.state === "done" && !state.run && go({ run: job.run }));
addEventListener("popstate", () => {
  readAddress();
  route();
});
// A file that misses the drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

readAddress();
await poll();
const { firstRun, busyPort } = state.server ?? {};
if (firstRun && !location.hash) go({ run: firstRun });
else if (state.server) route();
if (busyPort)
  notify("", t(`Port ${busyPort} was in use, so redian took another.`, `端口 ${busyPort} 已被占用，已改用其他端口。`));
