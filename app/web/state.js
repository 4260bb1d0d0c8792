// What is shown. It lives in the address, so a reload and the Back button keep it.

const listeners = new Map();

export const state = {
  /** The id of the open run, the view, the filters, and the open paper. */
  run: "",
  view: "explore",
  query: {},
  paper: null,
  /** What the server last said of its runs, uploads and job. */
  server: null,
  /** The open run's hotspots and edits. */
  summary: null,
};

/** Listens until the element has left the page. */
export function on(event, element, listener) {
  listeners.set(event, [...(listeners.get(event) ?? []), { element, listener }]);
}

export function emit(event, value) {
  const live = (listeners.get(event) ?? []).filter(({ element }) => element.isConnected);
  listeners.set(event, live);
  for (const { listener } of live) listener(value);
}

export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  state.run = /^[0-9a-f]+$/.exec(parts.get("run"))?.[0] ?? "";
  state.view = parts.get("view") ?? "explore";
  state.paper = parts.has("paper") ? Number(parts.get("paper")) : null;
  try {
    state.query = JSON.parse(parts.get("query")) ?? {};
  } catch {
    state.query = {};
  }
}

function address() {
  const { run, view, query, paper } = state;
  const parts = new URLSearchParams(run ? { run, view } : { view: "start" });
  if (isFiltered()) parts.set("query", JSON.stringify(query));
  if (paper !== null) parts.set("paper", paper);
  return `#${parts}`;
}

export const isFiltered = () => Object.keys(state.query).length > 0;

/** Goes to another run or view. */
export function go(changes) {
  if ("run" in changes && changes.run !== state.run) Object.assign(state, { view: "explore", query: {}, paper: null });
  Object.assign(state, changes);
  history.pushState(null, "", address());
  emit("route");
}

/** Changes some filters. An empty value removes one. */
export function filter(changes) {
  const all = Object.entries({ ...state.query, ...changes });
  state.query = Object.fromEntries(all.filter(([, value]) => value?.length));
  history.replaceState(null, "", address());
  emit("query");
}

export const clearFilters = () => filter({ topics: null, years: null, text: null, names: null, region: null });

export function openPaper(paper) {
  state.paper = paper;
  history.replaceState(null, "", address());
  emit("paper");
}

export const hotspot = (topic) => state.summary.hotspots.find((other) => other.topic === topic);
