// The list of hotspots, and the edits of those that are chosen.
import { button, coloured, fill, firstTerm, grouped, h, papers, t } from "./dom.js";
import { edit } from "./job.js";
import { filter, hotspot, on, state } from "./state.js";

const STAGES = {
  Emerging: t("Emerging", "新兴"),
  Rising: t("Rising", "上升"),
  Peaked: t("Peaked", "见顶回落"),
  Falling: t("Falling", "下降"),
};

function rename(row, { topic, name }) {
  const label = row.querySelector(".name");
  const input = h("input.rename", { value: name, "aria-label": t("New name", "新名称") });
  const end = (saves) => {
    input.onblur = null;
    input.replaceWith(label);
    label.focus();
    if (saves && input.value.trim() !== name) edit("rename", { topic, name: input.value });
  };
  input.onblur = () => end(true);
  input.onkeydown = (event) => {
    // Enter also picks a word in a Chinese input method.
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    end(event.key === "Enter");
  };
  label.replaceWith(input);
  input.select();
  input.focus();
}

function topicRow(it) {
  const { topic } = it;
  const others = () => (state.query.topics ?? []).filter((other) => other !== topic);
  const box = h("input", { type: "checkbox", "aria-label": t(`Choose #${topic}`, `选择 #${topic}`) });
  box.onchange = () => filter({ topics: box.checked ? [...others(), topic] : others() });
  const name = button(
    it.name,
    () => filter({ topics: String(state.query.topics) === String(topic) ? [] : [topic] }),
    ".name",
    {
      ondblclick: () => rename(row, it),
      onkeydown: ({ key }) => key === "F2" && rename(row, it),
    },
  );
  const heat = h("span.heat", { title: `${t("Heat", "热度")} ${it.heat.toFixed(2)}` });
  heat.style.setProperty("--heat", it.heat);
  const stage = STAGES[it.stage] && h(`span.stage.${it.stage.toLowerCase()}`, {}, STAGES[it.stage]);
  const caution = t("Unstable, generic, tiny or nearly the same as another", "不稳定、宽泛、过小或与其他主题近似");
  const weak = it.weak && h("span", { title: caution }, "†");
  const facts = h(
    "div.facts",
    {},
    h("span", {}, `#${topic}`, weak),
    heat,
    h("span.count", {}, grouped(it.documents)),
    it.counterpart !== null && h("span", { title: t("Its counterpart", "对应主题") }, `↔${it.counterpart}`),
    stage,
  );
  const row = h("li", { "data-topic": topic }, box, name, facts);
  return coloured(row, topic);
}

function counterpart({ topic, chinese, counterpart: number }) {
  if (chinese === null) return false;
  const other = hotspot(number);
  if (!other) {
    const hint = t(
      "No counterpart. Tick a theme of the other language to pair them.",
      "没有对应主题。再勾选另一语种的主题即可配对。",
    );
    return h("p.quiet.counterpart", {}, hint);
  }
  return h(
    "p.counterpart",
    {},
    t("Counterpart: ", "对应主题："),
    button(`#${number} ${firstTerm(other.name)}`, () => filter({ topics: [topic, number] }), ".link"),
    " ",
    button(t("Unpair", "取消对应"), () => edit("unpair", { topic }), ".step"),
  );
}

function tools(chosen, rows) {
  if (chosen.length > 1) {
    const topics = chosen.map(({ topic }) => topic);
    const label = t(`Merge these ${topics.length}`, `合并这 ${topics.length} 个主题`);
    const [one, other] = chosen;
    const areAcross = chosen.length === 2 && one.chinese !== other.chinese;
    const pairing =
      one.counterpart === other.topic
        ? button(t("Unpair", "取消对应"), () => edit("unpair", { topic: one.topic }), ".step")
        : button(
            t("Pair as counterparts", "设为对应主题"),
            () => edit("pair", { topic: one.topic, counterpart: other.topic }),
            ".primary.step",
          );
    return h(
      "div.actions",
      {},
      areAcross && pairing,
      button(label, () => edit("merge", { topics }), areAcross ? ".step" : ".primary.step"),
    );
  }
  const [it] = chosen;
  const { topic } = it;
  const term = (word) => {
    const hide = t(`Hide “${word}”`, `隐藏“${word}”`);
    const close = button(t("hide", "隐藏"), () => edit("hide-word", { words: [word] }), ".plain.hide.step", {
      title: hide,
      "aria-label": hide,
    });
    return h(
      "li",
      {},
      button(word, () => filter({ text: word }), ".plain"),
      close,
    );
  };
  return [
    h(
      "div.actions",
      {},
      button(t("Rename", "重命名"), () => rename(rows.get(topic), it), ".step"),
      button(t("Split in two", "一分为二"), () => edit("split", { topic, into: 2 }), ".step"),
      button(t("Drop", "剔除"), () => edit("drop", { topic }), ".step", { title: t("With its papers", "连同其文献") }),
    ),
    counterpart(it),
    h("ul.chips", {}, it.terms.slice(0, 8).map(term)),
  ];
}

function suggestion({ Merge, Split }) {
  const topics = Merge?.topics ?? [Split.topic];
  if (!topics.every(hotspot)) return false;
  const [one, other] = topics.map((topic) => `#${topic} ${firstTerm(hotspot(topic).name)}`);
  const parts = Split?.parts.map((words) => words.slice(0, 2).join(t(", ", "、"))).join(" | ");
  const text = Merge
    ? t(`Merge ${one} and ${other}?`, `合并 ${one} 与 ${other}？`)
    : t(`Split ${one} (${parts})?`, `拆分 ${one}（${parts}）？`);
  return h(
    "li",
    {},
    button(text, () => filter({ topics }), ".link"),
  );
}

export function topicPanel() {
  const [list, size, actions, hints] = [
    h("ol.topics"),
    h("small"),
    h("div.tools"),
    h("details.hints", { hidden: true }),
  ];
  const panel = h("section.left", {}, h("h2", {}, t("Hotspots", "研究热点"), size), list, hints, actions);
  let rows = new Map();
  let toolsFor;

  function draw() {
    if (!state.summary) return;
    const focused = document.activeElement.closest("[data-topic]")?.dataset.topic;
    rows = new Map(state.summary.hotspots.map((it) => [it.topic, topicRow(it)]));
    fill(list, [...rows.values()]);
    rows.get(Number(focused))?.querySelector(".name").focus();
    size.textContent = t(
      `${rows.size} topics · ${papers(state.summary.documents)}`,
      `${rows.size} 个主题 · ${papers(state.summary.documents)}`,
    );
    toolsFor = undefined;
    mark();
  }

  function mark() {
    if (!state.summary) return;
    const chosen = (state.query.topics ?? []).map(hotspot).filter(Boolean);
    for (const [topic, row] of rows) row.firstChild.checked = chosen.some((it) => it.topic === topic);
    if (toolsFor === String(state.query.topics)) return;
    toolsFor = String(state.query.topics);
    const hint = t(
      "Choose a topic to rename, split or drop it. Tick several to merge them. Bars show heat, numbers count papers, and † marks a doubtful topic.",
      "选中一个主题可重命名、拆分或剔除；勾选多个可合并。色条为热度，数字为文献数，† 表示该主题不够可靠。",
    );
    fill(actions, chosen.length > 0 ? tools(chosen, rows) : h("p.quiet", {}, hint));
    rows.get(chosen.at(-1)?.topic)?.scrollIntoView({ block: "nearest" });
  }

  on("summary", panel, draw);
  on("query", panel, mark);
  on("answer", panel, ({ counts }) => {
    for (const [topic, row] of rows) {
      row.querySelector(".count").textContent = grouped(counts.by_topic[topic] ?? 0);
      row.classList.toggle("empty", !counts.by_topic[topic]);
    }
  });
  on("suggestions", panel, (all) => {
    const items = all.map(suggestion).filter(Boolean);
    hints.hidden = items.length === 0;
    fill(
      hints,
      h("summary", {}, t(`Suggestions (${items.length})`, `修订建议（${items.length}）`)),
      h("ul", {}, items),
    );
  });
  draw();
  return panel;
}
