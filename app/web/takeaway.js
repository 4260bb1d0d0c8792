// The run's files to download, and the settings that they are drawn with.
import { call } from "./api.js";
import { choice, field, fill, h, t } from "./dom.js";
import { step } from "./job.js";
import { on, state } from "./state.js";

const MAIN = [
  [
    "report.docx",
    t("Draft for Word", "论文草稿（Word）"),
    t("Method and results, with tables, figures and references", "方法与结果，含图表和参考文献"),
  ],
  [
    "report.html",
    t("Report", "分析报告（网页）"),
    t("One file to read offline or send on", "单个文件，可离线阅读或转发"),
  ],
  [
    "tables.xlsx",
    t("Tables for Excel", "数据表（Excel）"),
    t("Every table in one workbook", "全部数据表汇于一个工作簿"),
  ],
];

const path = (name) => `runs/${state.run}/files/${name}?version=${state.summary.version}`;
const link = (name, classes, ...content) => h(`a${classes}`, { href: `api/${path(name)}`, download: "" }, content);

function settingsForm() {
  const { settings, shown } = state.summary;
  const text = (name, value, placeholder = "") => h("input", { name, value: value ?? "", placeholder });
  const formats = [
    ["svg", "SVG"],
    ["svg,png,pdf", t("SVG, PNG and PDF", "SVG、PNG 和 PDF")],
  ];
  const groups = [
    ["none", t("Nothing", "不比较")],
    ["period", t("Period", "时期")],
    ["country", t("Country or region", "国家/地区")],
    ["institution", t("Institution", "机构")],
    ["venue", t("Venue", "来源出版物")],
    ["language", t("Language", "语种")],
    ["label", t("Label", "标签")],
    ["file", t("File", "文件")],
  ];
  const colours = [
    ["cluster", t("Cluster", "聚类")],
    ["hotspot", t("Hotspot", "热点")],
    ["year", t("Mean year", "平均年份")],
  ];
  const languages = [
    ["", t("That of the papers", "与文献一致")],
    ["en", "English"],
    ["zh", "中文"],
  ].slice(settings.lang ? 1 : 0);
  const hasPictures = settings.figure_format.some((format) => format !== "svg");
  const form = h(
    "form",
    {},
    h("h2", {}, t("Settings of these files", "导出设置")),
    field(t("Language", "语言"), choice("lang", languages, settings.lang ?? "")),
    field(t("Show only these years", "只显示这些年份"), text("years", shown.years, "2015-2024")),
    field(t("Compare the topics by", "分组比较"), choice("compare", groups, settings.compare[0])),
    field(t("Formats of the figures", "插图格式"), choice("figure-format", formats, formats[Number(hasPictures)][0])),
    field(
      t("Width of the figures, in cm", "插图宽度（厘米）"),
      text("figure-width", settings.figure_width, t("8.5 for one column", "单栏约 8.5")),
    ),
    field(t("Topics in the chart of trends", "趋势图中的主题"), text("lines", settings.lines, "1,2,5")),
    field(t("Colour the networks by", "网络着色"), choice("colour-by", colours, settings.colour_by)),
    field(t("Databases that you searched", "检索的数据库"), text("search-databases", settings.search_databases)),
    field(t("Your query", "检索式"), text("search-query", settings.search_query)),
    field(t("Date of the search", "检索日期"), text("search-date", settings.search_date)),
    h("button.primary.step", { type: "submit" }, t("Draw them again", "按此设置重新生成")),
  );
  const before = Object.fromEntries(new FormData(form));
  const cleared = { years: "all", lines: "auto", "figure-width": "18.2" };
  form.onsubmit = (event) => {
    event.preventDefault();
    const changed = [...new FormData(form)].filter(([name, value]) => value !== before[name]);
    step({ report: Object.fromEntries(changed.map(([name, value]) => [name, value || (cleared[name] ?? "")])) });
  };
  return form;
}

export function takeAwayView() {
  const view = h("div.takeaway");
  async function draw() {
    if (!state.summary) return;
    const { files, folder } = state.summary;
    // It has three lines and an empty one for each figure: its file, its title and its caption.
    const captions = await call(path("figures/captions.txt")).then(
      (response) => response.text(),
      () => "",
    );
    const titles = new Map(captions.split("\n\n").map((entry) => entry.split("\n", 2)));
    const figure = (name) => {
      const title = titles.get(name.replace("figures/", "")) ?? name;
      const kinds = ["svg", "png", "pdf"].filter((kind) => files.includes(name.replace(/svg$/, kind)));
      const links = kinds.map((kind) => link(name.replace(/svg$/, kind), "", kind.toUpperCase()));
      return h(
        "li",
        {},
        h("img", { src: `api/${path(name)}`, alt: "", loading: "lazy" }),
        h("div", {}, h("span", {}, title), links),
      );
    };
    const chips = (title, isListed) => {
      const names = files.filter(isListed);
      return (
        names.length > 0 && [
          h("h2", {}, title),
          h(
            "ul.chips",
            {},
            names.map((name) => h("li", {}, link(name, "", name))),
          ),
        ]
      );
    };
    const main = MAIN.filter(([name]) => files.includes(name));
    const downloads = h(
      "section",
      {},
      h(
        "div.cards",
        {},
        main.map(([name, title, note]) => link(name, ".card", h("b", {}, title), h("small", {}, note))),
      ),
      h(
        "p.quiet",
        {},
        t(
          `These follow your edits, but not the filters of the other tabs. They are also in ${folder}`,
          `这些文件包含您的修订，但不受其他标签页中筛选条件的影响。它们也保存在 ${folder}`,
        ),
      ),
      h("h2", {}, t("Figures", "插图")),
      h("ul.gallery", {}, files.filter((name) => name.endsWith(".svg")).map(figure)),
      chips(t("Tables", "数据表"), (name) => /\.(csv|txt)$/.test(name)),
      chips(
        t("Networks: JSON for VOSviewer, GraphML for Gephi", "网络文件：JSON 用于 VOSviewer，GraphML 用于 Gephi"),
        (name) => name.startsWith("networks/"),
      ),
    );
    fill(view, downloads, h("aside", {}, settingsForm()));
  }
  on("summary", view, draw);
  draw();
  return view;
}
