// The drop zone, the files that wait for a job, and what they hold.
import { call } from "./api.js";
import { button, fill, grouped, h, t } from "./dom.js";
import { complain, isBusy, notify, poll, start, warnings } from "./job.js";
import { on, state } from "./state.js";

async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const inner of entries) files.push(...(await filesOf(inner)));
  }
}

/** Changes the waiting files, and reads them again. */
export async function changeUploads(change) {
  let problem;
  try {
    await change();
  } catch (error) {
    problem = error;
  }
  await poll();
  if (problem) complain(problem);
  else if (state.server.uploads.length > 0) await start("preview");
}

async function send(files) {
  const visible = files.filter((file) => !file.name.startsWith("."));
  const gigabytes = state.server.mostBytes / 1e9;
  for (const [place, file] of visible.entries()) {
    if (file.size > state.server.mostBytes) {
      throw new Error(t(`${file.name} is over ${gigabytes} GB.`, `${file.name} 超过 ${gigabytes} GB。`));
    }
    notify("", t(`Copying file ${place + 1} of ${visible.length}`, `正在复制第 ${place + 1}/${visible.length} 个文件`));
    await call(`uploads?${new URLSearchParams({ name: file.name })}`, { method: "PUT", body: file });
  }
}

function dropZone() {
  const picker = (properties) =>
    h("input", {
      type: "file",
      hidden: true,
      onchange: ({ target }) => changeUploads(() => send([...target.files])),
      // Otherwise the same file could not be chosen twice.
      onclick({ target }) {
        target.value = "";
      },
      ...properties,
    });
  const [files, folder] = [picker({ multiple: true }), picker({ webkitdirectory: true })];
  const gigabytes = state.server.mostBytes / 1e9;
  const zone = h(
    "div.drop",
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop({ dataTransfer }) {
        zone.classList.remove("over");
        const found = [...dataTransfer.items].map((item) => {
          const entry = item.webkitGetAsEntry();
          return entry ? filesOf(entry) : (item.getAsFile() ?? []);
        });
        changeUploads(async () => send((await Promise.all(found)).flat()));
      },
    },
    h("b", {}, t("Drop your exports here", "将导出的题录拖到这里")),
    h(
      "p.quiet",
      {},
      t(
        `Files, folders or a zip archive, as downloaded, up to ${gigabytes} GB each. They never leave this computer.`,
        `文件、文件夹或 zip 压缩包均可，无需转换，每个不超过 ${gigabytes} GB。数据不会离开本机。`,
      ),
    ),
    h(
      "div.actions",
      {},
      button(t("Choose files", "选择文件"), () => files.click(), ".step"),
      button(t("Choose a folder", "选择文件夹"), () => folder.click(), ".step"),
    ),
    files,
    folder,
  );
  return zone;
}

function reading({ result: read, warnings: list }) {
  const figure = (count, label) => h("div", {}, h("dd", {}, count), h("dt", {}, label));
  const kinds = Object.entries(read.kinds).map(([kind, [, records]]) => `${kind}: ${grouped(records)}`);
  const lacksAbstracts = 2 * read.without_abstract > read.records;
  const advice = t(
    "Most records have no abstract, and titles alone give poor topics. If you can, export them again with abstracts.",
    "多数记录没有摘要，仅凭题名得到的主题质量较差。如有可能，请重新导出并包含摘要。",
  );
  return [
    h(
      "dl.figures",
      {},
      figure(grouped(read.records + read.dropped), t("records read", "读入记录")),
      figure(grouped(read.duplicates), t("duplicates", "重复")),
      figure(grouped(read.notices), t("notices and errata", "启事、更正等")),
      read.dropped > 0 && figure(grouped(read.dropped), t("unreadable", "无法读取")),
      figure(grouped(read.records - read.duplicates - read.notices), t("papers to mine", "待分析文献")),
      figure(read.years?.join("–") ?? "–", t("years", "年份")),
    ),
    h("p.quiet", {}, kinds.join(" · ")),
    warnings(lacksAbstracts ? [advice, ...list] : list),
  ];
}

export function uploadPanel() {
  const waiting = h("div.waiting");
  const panel = h("div", {}, dropZone(), waiting);
  let drawn;
  function draw() {
    const { uploads, job } = state.server;
    const preview = job?.kind === "preview" && job.state === "done" && job;
    if (drawn === JSON.stringify([uploads, preview.number])) return;
    drawn = JSON.stringify([uploads, preview.number]);
    const remove = (query) => () =>
      changeUploads(() => call(`uploads?${new URLSearchParams(query)}`, { method: "DELETE" }));
    const item = ([name]) =>
      h(
        "li",
        {},
        name,
        button("×", remove({ name }), ".close.step", { "aria-label": t(`Remove ${name}`, `移除 ${name}`) }),
      );
    const clear =
      uploads.length > 1 && h("li.bare", {}, button(t("Remove all", "全部移除"), remove({}), ".plain.small.step"));
    fill(waiting, uploads.length > 0 && [h("ul.chips", {}, uploads.map(item), clear), preview && reading(preview)]);
  }
  on("server", panel, draw);
  draw();
  // After a restart, the files are still there and have yet to be read.
  if (state.server.uploads.length > 0 && !isBusy() && !state.server.job) start("preview");
  return panel;
}
