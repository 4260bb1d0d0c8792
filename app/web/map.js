// The map of all papers. Points are written straight into pixels, which stays quick at half a million.
import { call, get } from "./api.js";
import { button, colour, decode, firstTerm, h, t } from "./dom.js";
import { emit, filter, isFiltered, on, openPaper, state } from "./state.js";

const NO_TOPIC = 0xffff;
const MOST_ZOOM = 60;
const MOST_CORNERS = 60;
const FONT = getComputedStyle(document.body).fontFamily;
const FADED = [222, 222, 218];

class PaperMap {
  /** The middle of the view on the map, and how far it is zoomed in. */
  x = 0;
  y = 0;
  zoom = 1;
  labels = [];
  names = [];

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  setPlaces(places) {
    this.places = places;
    this.bounds = [0, 1].map((axis) => {
      let [low, high] = [Infinity, -Infinity];
      for (let at = axis; at < places.length; at += 2)
        [low, high] = [Math.min(low, places[at]), Math.max(high, places[at])];
      return { middle: (low + high) / 2, size: Math.max(high - low, 0.01) };
    });
    this.reset();
  }

  /** Each topic is named where its papers are densest. */
  setTopics({ topics, hotspots }) {
    const { places } = this;
    this.topics = new Uint16Array(decode(topics).buffer);
    const samples = new Map(hotspots.map(({ topic }) => [topic, []]));
    const step = Math.ceil(this.topics.length / 20000);
    for (let paper = 0; paper < this.topics.length; paper += step) samples.get(this.topics[paper])?.push(2 * paper);
    this.colours = [];
    this.names = hotspots.flatMap(({ topic, name }) => {
      this.colours[topic] = [1, 3, 5].map((at) => Number.parseInt(colour(topic).slice(at, at + 2), 16));
      const sample = samples.get(topic).filter((_, place, all) => place % Math.ceil(all.length / 80) === 0);
      const near = (a) => sample.filter((b) => Math.hypot(places[a] - places[b], places[a + 1] - places[b + 1]) < 0.1);
      const crowd = sample.map(near).reduce((best, next) => (next.length > best.length ? next : best), []);
      const place = [0, 1].map((axis) => crowd.reduce((sum, at) => sum + places[at + axis], 0) / crowd.length);
      return crowd.length > 0 ? [{ topic, word: firstTerm(name), place }] : [];
    });
  }

  reset() {
    [this.x, this.y, this.zoom] = [this.bounds[0].middle, this.bounds[1].middle, 1];
    this.redraw();
  }

  /** The page's pixels for one unit of the map, across and down. One axis may be stretched a little. */
  scales() {
    const fits = [this.canvas.clientWidth - 70, this.canvas.clientHeight - 110].map(
      (room, axis) => room / this.bounds[axis].size,
    );
    return fits.map((fit, axis) => this.zoom * Math.min(fit, 1.6 * fits[1 - axis]));
  }

  toPage([x, y], [across, down] = this.scales()) {
    return [this.canvas.clientWidth / 2 + (x - this.x) * across, this.canvas.clientHeight / 2 + (y - this.y) * down];
  }

  toMap([x, y]) {
    const [across, down] = this.scales();
    return [this.x + (x - this.canvas.clientWidth / 2) / across, this.y + (y - this.canvas.clientHeight / 2) / down];
  }

  moveBy(right, lower) {
    const [across, down] = this.scales();
    const within = (value) => Math.max(-1.2, Math.min(1.2, value));
    [this.x, this.y] = [within(this.x - right / across), within(this.y - lower / down)];
    this.redraw();
  }

  zoomBy(factor, at = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const held = this.toMap(at);
    this.zoom = Math.max(0.7, Math.min(MOST_ZOOM, this.zoom * factor));
    const now = this.toPage(held);
    this.moveBy(at[0] - now[0], at[1] - now[1]);
  }

  isChosen(paper) {
    return this.topics[paper] !== NO_TOPIC && (!this.chosen || (this.chosen[paper >> 3] >> (paper & 7)) & 1);
  }

  /** The chosen paper within a few pixels of this point, if there is one. */
  paperAt(at) {
    const [[x, y], [across, down], { places }] = [this.toMap(at), this.scales(), this];
    let [best, least] = [null, 100];
    for (let paper = 0; paper < this.topics.length; paper++) {
      const squared = ((places[2 * paper] - x) * across) ** 2 + ((places[2 * paper + 1] - y) * down) ** 2;
      if (squared < least && this.isChosen(paper)) [best, least] = [paper, squared];
    }
    return best;
  }

  isReady() {
    return this.topics && this.places?.length === 2 * this.topics.length;
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.isReady() && this.canvas.clientWidth > 0) this.draw();
    });
  }

  draw() {
    const { canvas, context } = this;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * ratio));
    if (this.image?.width !== width || this.image.height !== height) {
      [canvas.width, canvas.height] = [width, height];
      this.image = context.createImageData(width, height);
    }
    this.image.data.fill(255);
    const radius = (count) => ratio * Math.min(6, Math.max(0.75, (105 * this.zoom ** 0.7) / Math.sqrt(count)));
    const all = radius(this.topics.length);
    if (this.chosen) this.drawPoints(ratio, all, false);
    this.drawPoints(ratio, this.chosen ? Math.max(all, Math.min(2.5 * ratio, radius(this.count))) : all, true);
    context.putImageData(this.image, 0, 0);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.drawOutlines();
    this.drawLabels();
    canvas.dataset.drawn = this.zoom;
  }

  drawPoints(ratio, radius, areChosen) {
    const { places, topics, colours } = this;
    const { data, width, height } = this.image;
    const reach = Math.ceil(radius - 0.5);
    const [offsets, covers] = [[], []];
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        const cover = 0.8 * Math.min(1, radius + 0.5 - Math.hypot(across, down));
        if (cover < 0.1) continue;
        offsets.push(4 * (down * width + across));
        covers.push(Math.round(256 * cover));
      }
    }
    const [left, top] = this.toPage([0, 0]).map((pixels) => pixels * ratio);
    const [across, down] = this.scales().map((scale) => scale * ratio);
    const bytes = new Uint8Array(data.buffer);
    for (let paper = 0; paper < topics.length; paper++) {
      const x = (left + places[2 * paper] * across) | 0;
      const y = (top + places[2 * paper + 1] * down) | 0;
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      if (topics[paper] === NO_TOPIC || Boolean(this.isChosen(paper)) !== areChosen) continue;
      const paint = (areChosen && colours[topics[paper]]) || FADED;
      const middle = 4 * (y * width + x);
      for (let pixel = 0; pixel < offsets.length; pixel++) {
        const at = middle + offsets[pixel];
        bytes[at] += ((paint[0] - bytes[at]) * covers[pixel]) >> 8;
        bytes[at + 1] += ((paint[1] - bytes[at + 1]) * covers[pixel]) >> 8;
        bytes[at + 2] += ((paint[2] - bytes[at + 2]) * covers[pixel]) >> 8;
      }
    }
  }

  drawOutlines() {
    const { context, places } = this;
    Object.assign(context, { strokeStyle: "#1d2125", lineWidth: 1.5 });
    context.beginPath();
    for (const corner of this.lasso ?? state.query.region ?? []) context.lineTo(...this.toPage(corner));
    context.closePath();
    context.stroke();
    if (state.paper === null) return;
    context.beginPath();
    context.arc(...this.toPage(places.subarray(2 * state.paper, 2 * state.paper + 2)), 8, 0, 2 * Math.PI);
    context.stroke();
  }

  /** The topics' names first, and then the words of regions that are large enough at this zoom. */
  drawLabels() {
    const { context, canvas } = this;
    const [scales, taken] = [this.scales(), []];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineWidth: 4,
      strokeStyle: "#ffffffe6",
    });
    const write = (label, apart) => {
      const [at, middle] = this.toPage(label.place, scales);
      // On its middle, a name would hide all of a small topic.
      const y = middle - ("topic" in label ? 13 : 0);
      if (at < 0 || at > width || y < 8 || y > height - 8) return;
      label.half ??= context.measureText(label.word).width / 2;
      const x = Math.max(label.half + 2, Math.min(width - label.half - 2, at));
      const meets = (other) =>
        Math.abs(other.x - x) < other.half + label.half + apart && Math.abs(other.y - y) < 14 + apart;
      const repeats = (other) => other.word === label.word.toLowerCase() && Math.hypot(other.x - x, other.y - y) < 260;
      if (taken.some((other) => meets(other) || repeats(other))) return;
      taken.push({ x, y, half: label.half, word: label.word.toLowerCase() });
      context.strokeText(label.word, x, y);
      context.fillText(label.word, x, y);
    };
    Object.assign(context, { font: `600 13px ${FONT}`, fillStyle: "#1d2125" });
    for (const name of this.names) if (!this.chosen || this.present.has(name.topic)) write(name, 5);
    Object.assign(context, { font: `12px ${FONT}`, fillStyle: "#4a5158" });
    for (const label of this.labels) if ((2 * Math.min(...scales)) / label.grid > 75) write(label, 14);
  }
}

function listen(map, canvas, tip, lassoButton) {
  const at = (event) => [event.offsetX, event.offsetY];
  const isPressed = () => lassoButton.getAttribute("aria-pressed") === "true";
  let drag;
  let hovered;
  async function hover(event) {
    const paper = map.paperAt(at(event));
    canvas.classList.toggle("pointing", paper !== null);
    if (paper === hovered) return;
    hovered = paper;
    tip.hidden = true;
    const found = paper !== null && (await get(`runs/${state.run}/papers/${paper}?brief=true`).catch(() => false));
    if (!found || hovered !== paper) return;
    Object.assign(tip, { hidden: false, textContent: found.title });
    tip.style.translate = `${Math.min(event.offsetX + 14, canvas.clientWidth - 290)}px ${event.offsetY + 14}px`;
  }
  canvas.onpointerdown = (event) => {
    if (!map.isReady()) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { last: at(event), distance: 0 };
    map.lasso = event.shiftKey || isPressed() ? [] : undefined;
  };
  canvas.onpointermove = (event) => {
    if (!drag) return map.isReady() && hover(event);
    const [right, lower] = at(event).map((now, axis) => now - drag.last[axis]);
    drag = { last: at(event), distance: drag.distance + Math.hypot(right, lower) };
    tip.hidden = true;
    if (!map.lasso) return map.moveBy(right, lower);
    map.lasso.push(map.toMap(at(event)));
    map.redraw();
  };
  canvas.onpointerup = (event) => {
    if (drag?.distance < 4) openPaper(map.paperAt(at(event)));
    else if (map.lasso?.length > 2) {
      const corners = map.lasso.filter((_, place) => place % Math.ceil(map.lasso.length / MOST_CORNERS) === 0);
      filter({ region: corners.map((corner) => corner.map((value) => Number(value.toFixed(3)))) });
      lassoButton.setAttribute("aria-pressed", false);
    }
    [drag, map.lasso] = [];
    map.redraw();
  };
  canvas.onpointerleave = () => {
    [hovered, tip.hidden] = [null, true];
  };
  const onWheel = (event) => {
    event.preventDefault();
    if (map.isReady()) map.zoomBy(Math.exp(-event.deltaY / (event.deltaMode ? 12 : 350)), at(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.onkeydown = (event) => {
    const { clientWidth: right, clientHeight: bottom } = canvas;
    const inSight = () =>
      [
        [0, 0],
        [right, 0],
        [right, bottom],
        [0, bottom],
      ].map((corner) => map.toMap(corner));
    const action = {
      ArrowLeft: () => map.moveBy(60, 0),
      ArrowRight: () => map.moveBy(-60, 0),
      ArrowUp: () => map.moveBy(0, 60),
      ArrowDown: () => map.moveBy(0, -60),
      "+": () => map.zoomBy(1.5),
      "=": () => map.zoomBy(1.5),
      "-": () => map.zoomBy(1 / 1.5),
      0: () => map.reset(),
      Enter: () => filter({ region: inSight() }),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || !map.isReady()) return;
    event.preventDefault();
    action();
  };
}

export function mapPanel() {
  const description = t(
    "Map of the papers. Arrow keys move it, plus and minus zoom, and Enter chooses the papers in sight.",
    "文献地图。方向键平移，加减号缩放，回车键选中当前可见的文献。",
  );
  const canvas = h("canvas", { tabIndex: 0, role: "application", "aria-label": description });
  const map = new PaperMap(canvas);
  const [tip, note] = [
    h("div.tip", { hidden: true }),
    h("p.quiet.loading", {}, t("Laying out the map…", "正在生成地图…")),
  ];
  const toggle = () => lasso.setAttribute("aria-pressed", lasso.getAttribute("aria-pressed") !== "true");
  const lasso = button(t("Draw a region", "圈选区域"), toggle, "", {
    "aria-pressed": false,
    title: t("Or drag with Shift", "也可按住 Shift 拖动"),
  });
  const ifReady = (action) => () => map.isReady() && action();
  const controls = h(
    "div.actions",
    {},
    lasso,
    button(
      "+",
      ifReady(() => map.zoomBy(1.6)),
      "",
      { "aria-label": t("Zoom in", "放大") },
    ),
    button(
      "−",
      ifReady(() => map.zoomBy(1 / 1.6)),
      "",
      { "aria-label": t("Zoom out", "缩小") },
    ),
    button(
      t("Fit", "全图"),
      ifReady(() => map.reset()),
    ),
  );
  const panel = h("div.map", {}, canvas, note, tip, controls);
  listen(map, canvas, tip, lasso);
  new ResizeObserver(() => map.redraw()).observe(canvas);

  // The places are asked for at once, without waiting for the topics.
  const fetchPlaces = async () => new Float32Array(await (await call(`runs/${state.run}/places`)).arrayBuffer());
  let places = fetchPlaces();
  let model;
  async function load() {
    const { summary } = state;
    try {
      if (model && summary.model !== model) places = fetchPlaces();
      model = summary?.model;
      const loaded = await places;
      if (!summary) return;
      if (loaded !== map.places) map.setPlaces(loaded);
      map.setTopics(summary);
      note.textContent = "";
      map.redraw();
      const { labels, suggestions } = await get(`runs/${state.run}/labels`);
      map.labels = labels;
      map.redraw();
      emit("suggestions", suggestions);
    } catch (error) {
      note.textContent = error.message;
    }
  }
  on("summary", panel, load);
  on("paper", panel, () => map.redraw());
  on("answer", panel, ({ chosen, count, counts }) => {
    const topics = state.query.topics ?? Object.keys(counts.by_topic).map(Number);
    const present = new Set(topics.filter((topic) => counts.by_topic[topic] > count / 100));
    Object.assign(map, { chosen: isFiltered() ? chosen : undefined, count, present });
    map.redraw();
  });
  load();
  return panel;
}
