// The start page: add files, mine them, or reopen a run.
import { call } from "./api.js";
import { button, field, fill, h, t } from "./dom.js";
import { start } from "./job.js";
import { miningFields, settingsOf } from "./revise.js";
import { go, on, state } from "./state.js";
import { changeUploads, uploadPanel } from "./uploads.js";

const GUIDE = [
  [
    t("CNKI", "中国知网"),
    t(
      "Tick the results, then 导出与分析 › 导出文献 › Refworks. It gives 500 at a time; add all the files.",
      "勾选检索结果，点击“导出与分析 › 导出文献 › Refworks”。每次最多 500 条，多个文件可一起添加。",
    ),
  ],
  [
    "Web of Science",
    t(
      "Export › Plain text file, with Record Content set to Full Record and Cited References.",
      "点击“导出 › 纯文本文件”，记录内容选“全记录与引用的参考文献”。",
    ),
  ],
  [
    "Scopus",
    t(
      "Export › CSV. Tick Bibliographical information, Abstract & keywords, and Include references.",
      "点击“导出 › CSV”，勾选“题录信息”“摘要和关键字”及“包括参考文献”。",
    ),
  ],
  [
    "PubMed",
    t(
      "Save › All results › Format: PubMed. Its CSV has no abstracts.",
      "点击“Save › All results”，格式选 PubMed（CSV 不含摘要）。",
    ),
  ],
  [
    t("Wanfang and VIP", "万方、维普"),
    t(
      "Export as RefWorks or NoteExpress, not as 参考文献.",
      "导出为 RefWorks 或 NoteExpress 格式，不要选“参考文献”格式。",
    ),
  ],
  [
    "CSSCI",
    t(
      "Download the records as text. They have references, but no abstracts.",
      "直接下载文本格式的记录；其中有参考文献，但没有摘要。",
    ),
  ],
  [
    t("Anything else", "其他来源"),
    t(
      "RIS, BibTeX, or a table with columns for the title, abstract, keywords and year.",
      "RIS、BibTeX，或含题名、摘要、关键词、年份各列的表格。",
    ),
  ],
];

function miningForm() {
  const usual = t("hotspots", "研究热点");
  const form = h(
    "form.mining",
    {
      onsubmit(event) {
        event.preventDefault();
        const { name, ...rest } = Object.fromEntries(new FormData(form));
        start("mine", { name: name || usual, settings: settingsOf(rest) });
      },
    },
    h("div.fields", {}, field(t("Name", "名称"), h("input", { name: "name", placeholder: usual })), miningFields()),
    h("button.primary.step", { type: "submit" }, t("Find the hotspots", "开始分析")),
  );
  return form;
}

export function startView() {
  const [form, recent] = [miningForm(), h("section")];
  const addExample = () => changeUploads(() => call("example", { method: "POST" }));
  const example = h(
    "p.quiet.example",
    {},
    t("No files yet? ", "还没有数据？"),
    button(t("Try 200 invented papers", "用 200 篇虚构的示例文献试一试"), addExample, ".link.step"),
  );
  const view = h(
    "div.start",
    {},
    h(
      "section",
      {},
      h(
        "h2.lead",
        {},
        t("What are the hotspots of your field, and which are rising?", "这个领域有哪些研究热点？哪些正在上升？"),
      ),
      uploadPanel(),
      example,
      form,
    ),
    h(
      "aside",
      {},
      recent,
      h("h2", {}, t("How to export", "如何导出题录")),
      h(
        "dl.guide",
        {},
        GUIDE.map(([name, steps]) => [h("dt", {}, name), h("dd", {}, steps)]),
      ),
    ),
  );
  let drawn;
  function draw() {
    const { runs, uploads, home } = state.server;
    form.hidden = uploads.length === 0;
    example.hidden = !form.hidden;
    if (drawn === JSON.stringify(runs)) return;
    drawn = JSON.stringify(runs);
    const day = (run) => new Date(1000 * run.changed).toLocaleDateString(t("en-GB", "zh-CN"));
    const item = (run) =>
      h(
        "li",
        {},
        button([h("span", {}, run.name), h("small", {}, day(run))], () => go({ run: run.id })),
      );
    const place = h("p.quiet", {}, t(`New runs are saved in ${home}`, `新的结果保存在 ${home}`));
    fill(
      recent,
      runs.length > 0 && [h("h2", {}, t("Recent runs", "最近的结果")), h("ul.runs", {}, runs.map(item)), place],
    );
  }
  on("server", view, draw);
  draw();
  return view;
}
