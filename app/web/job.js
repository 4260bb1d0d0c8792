// Follows the server's job, and shows it and any problem at the foot of the page.
import { call, get, post } from "./api.js";
import { button, fill, grouped, h, t } from "./dom.js";
import { emit, state } from "./state.js";

const status = document.getElementById("status");
const STAGES = {
  Read: t("Reading the records", "正在读取题录"),
  Text: t("Preparing the text", "正在分词"),
  Cluster: t("Finding clusters of similar papers", "正在聚类相似文献"),
  Choose: t("Choosing the number of topics", "正在确定主题数"),
  Train: t("Training", "正在训练"),
  Compare: t("Checking stability", "正在检验稳定性"),
  Infer: t("Finding each paper's topics", "正在确定各篇文献的主题"),
  Report: t("Drawing the report", "正在生成报告"),
  Waiting: t("Waiting for another command that is changing this run", "正在等待另一条修改此结果的命令"),
};

let timer;
let followed;
/** The edit that this tab asked for last. */
let asked;
let isCutOff = false;
let progress;

export function notify(classes, ...content) {
  progress = undefined;
  const close = button("×", () => fill(status), ".close", { "aria-label": t("Dismiss", "关闭") });
  fill(
    status,
    h(`div.notice${classes}`, classes === ".problem" ? { role: "alert" } : {}, h("div", {}, content), close),
  );
}

export const complain = (error) =>
  notify(".problem", h("b", {}, t("That did not work. ", "操作未完成。")), error.message);

export const isBusy = () => state.server?.job?.state === "running";

export function commandLine(command) {
  const copy = button(t("Copy", "复制"), () => navigator.clipboard.writeText(command), ".small");
  return h("div.command", {}, h("code", {}, command), copy);
}

export const warnings = (list) =>
  list.length > 0 &&
  h(
    "ul.warnings",
    {},
    list.map((text) => h("li", {}, text)),
  );

function showProgress(job) {
  if (!progress) {
    progress = { label: h("b"), bar: h("progress", { "aria-label": t("Progress", "进度") }) };
    const cancel = button(t("Cancel", "取消"), () => call("cancel", { method: "POST" }).catch(complain));
    fill(status, h("div.notice.running", {}, progress.label, progress.bar, cancel));
  }
  const label = STAGES[job.stage] ?? t("Working", "正在处理");
  if (progress.label.textContent !== label) progress.label.textContent = label;
  if (job.part === null) progress.bar.removeAttribute("value");
  else progress.bar.value = job.part;
}

/** An edit in words, from its request or from the log. */
export function describe({ action, topic, counterpart, topics, name, words, id, parts, into = parts?.length }) {
  const pair = topics ?? [topic, counterpart];
  const numbers = (all) => all.map((number) => `#${number}`).join(t(", ", "、"));
  const sentences = {
    merge: () => t(`Merged ${numbers(topics)}`, `合并 ${numbers(topics)}`),
    split: () => t(`Split #${topic} in ${into}`, `将 #${topic} 拆分为 ${into} 个`),
    undo: () => t("Undid the last edit", "撤销上一步修订"),
    drop: () => t(`Dropped #${topic}`, `剔除 #${topic}`),
    rename: () => t(`Named #${topic} “${name}”`, `将 #${topic} 命名为“${name}”`),
    "hide-word": () => t(`Hid “${words.join(", ")}”`, `隐藏“${words.join("、")}”`),
    move: () => t(`Moved ${id} to #${topic}`, `将 ${id} 移至 #${topic}`),
    pair: () => t(`Paired ${numbers(pair)}`, `将 ${numbers(pair)} 设为对应主题`),
    unpair: () => t(`Parted #${topic} from its counterpart`, `取消 #${topic} 的对应关系`),
  };
  return sentences[action]?.() ?? t("Named topics from a table", "按表格命名主题");
}

function updated(update) {
  if (!update) return t("These files hold no new paper, so nothing changed.", "这些文件中没有新的文献，结果未改变。");
  const [before, after, topics] = [grouped(update.before), grouped(update.after), update.new_topics.length];
  return t(
    `The papers went from ${before} to ${after}. New topics: ${topics}.`,
    `文献由 ${before} 篇增至 ${after} 篇，新增主题 ${topics} 个。`,
  );
}

function showEnd(job) {
  progress = undefined;
  if (job.state === "failed") complain({ message: job.error });
  else if (job.state === "cancelled") notify("", t("Cancelled. Nothing was changed.", "已取消，未作任何更改。"));
  else if (job.kind === "preview") fill(status);
  else {
    const what = job.kind === "edit" && asked ? describe(asked) : "";
    const done = job.kind === "update" ? updated(job.result) : t(`${what || "Done"}.`, `已${what || "完成"}。`);
    asked = undefined;
    notify(
      "",
      `${done} `,
      t("This command does the same:", "等效的命令："),
      commandLine(job.command),
      warnings(job.warnings),
    );
  }
}

/** Asks the server for its state now, and again soon. */
export async function poll() {
  clearTimeout(timer);
  try {
    state.server = await get(`state?run=${state.run}`);
    if (isCutOff) fill(status);
    isCutOff = false;
    const { job } = state.server;
    if (isBusy()) {
      followed = job.number;
      showProgress(job);
    } else if (job && job.number === followed) {
      followed = undefined;
      showEnd(job);
      emit("ended", job);
    }
    document.body.classList.toggle("busy", isBusy());
    emit("server");
  } catch (error) {
    if (!isCutOff) complain(error);
    isCutOff = true;
  }
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy() ? 100 : 1500);
}

export async function start(path, body) {
  try {
    followed = (await post(path, body)).number;
  } catch (error) {
    complain(error);
  }
  await poll();
}

/** A step that changes the open run. The server refuses it if another tab has changed the run first. */
export const step = (step) => start(`runs/${state.run}/steps`, { version: state.summary.version, step });

export function edit(action, details = {}) {
  asked = { action, ...details };
  return step({ edit: asked });
}
