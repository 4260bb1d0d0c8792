// The dialogs that change a whole run, and the list of its edits.
import { choice, dialog, field, h, t } from "./dom.js";
import { commandLine, complain, describe, step } from "./job.js";
import { state } from "./state.js";
import { uploadPanel } from "./uploads.js";

/** An encoder is a download, so its size is stated where it is chosen. */
function encoderField(hasRun) {
  const encoders = [
    ...(hasRun ? [["", t("As before", "与之前相同")]] : []),
    [hasRun ? "none" : "", t("By words (no download)", "按用词（无需下载）")],
    [
      "sentence-transformers/all-MiniLM-L6-v2",
      t("Also by meaning: English (92 MB download)", "兼按语义：英文（需下载 92 MB）"),
    ],
    [
      "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
      t("Also by meaning: Chinese, or both (480 MB download)", "兼按语义：中文或中英文（需下载 480 MB）"),
    ],
  ];
  const note = t(
    "Meaning helps with short texts, and pairs Chinese themes with English ones. The encoder (all-MiniLM-L6-v2, or for Chinese paraphrase-multilingual-MiniLM-L12-v2) is downloaded only once, and reads about 3,000 abstracts a minute.",
    "语义有助于分析短文本，并能找出中英文的对应主题。所用模型（英文为 all-MiniLM-L6-v2，中文或中英文为 paraphrase-multilingual-MiniLM-L12-v2）只需下载一次，每分钟约可处理 3,000 篇摘要。",
  );
  return h(
    "div.encoder",
    {},
    field(t("Compare the papers", "文献的比较方式"), choice("encoder", encoders)),
    h("small.quiet", {}, note),
  );
}

export function miningFields(hasRun = false) {
  const details = [
    ["", t("Usual", "默认")],
    ["broad", t("Fewer and broader", "较少、较宽")],
    ["normal", t("Medium", "适中")],
    ["fine", t("More and finer", "较多、较细")],
  ];
  return [
    field(t("Themes", "主题粒度"), choice("detail", details)),
    field(t("Or exactly so many", "或指定主题数"), h("input", { name: "themes", type: "number", min: 1, max: 1000 })),
    field(t("Only these years", "限定年份"), h("input", { name: "years", placeholder: "2015-2024" })),
    encoderField(hasRun),
  ];
}

/** The command counts the background among its topics. */
export function settingsOf({ detail, themes, years, encoder }) {
  const all = themes ? { topics: String(Number(themes) + 1), years, encoder } : { detail, years, encoder };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}

export function trainAgain() {
  const note = t(
    "The topics are found anew in the same papers, and get new numbers. Your names and edits are carried over where they still fit, and the others are listed.",
    "将对同一批文献重新发现主题并重新编号。仍然适用的命名和修订会保留，其余的会列出。",
  );
  const content = [h("p.quiet", {}, note), h("div.fields", {}, miningFields(true))];
  dialog(t("Train again", "重新训练"), content, t("Train", "开始训练"), (values) =>
    step({ train: settingsOf(values) }),
  );
}

export function addPapers() {
  const note = t(
    "The topics keep their numbers, names and edits. Papers that the run has already are passed over.",
    "主题的编号、名称和修订保持不变，已有的文献不会重复添加。",
  );
  dialog(t("Add papers", "添加文献"), [h("p.quiet", {}, note), uploadPanel()], t("Add them", "添加"), () => {
    if (state.server.uploads.length > 0) step({ update: {} });
    else complain({ message: t("Choose some files first.", "请先选择文件。") });
  });
}

export function showHistory() {
  const { edits } = state.summary;
  const none = t(
    "None yet. Choose a topic to rename, split or drop it, or tick several to merge them.",
    "尚无修订。选中一个主题可重命名、拆分或剔除；勾选多个可合并。",
  );
  const items = edits.map(({ edit, command }) => h("li", {}, describe(edit), commandLine(command)));
  dialog(t("Your edits", "修订记录"), edits.length > 0 ? h("ol.history", {}, items) : h("p.quiet", {}, none));
}
