// The view of a run: its topics, its map and its papers, which the same filters narrow.
import { post } from "./api.js";
import { decode, h } from "./dom.js";
import { filterBar } from "./facets.js";
import { mapPanel } from "./map.js";
import { paperPanel } from "./paper.js";
import { emit, on, state } from "./state.js";
import { topicPanel } from "./topics.js";
import { yearPanel } from "./years.js";

const PAGE = 40;

export function exploreView() {
  const listing = { order: "typical", count: PAGE };
  let latest;
  async function search(changes = { count: PAGE }) {
    const request = { query: state.query, ...Object.assign(listing, changes) };
    latest = request;
    try {
      const answer = await post(`runs/${state.run}/search`, request);
      if (latest === request) emit("answer", { ...answer, chosen: decode(answer.chosen) });
    } catch (error) {
      if (latest === request) emit("unanswered", error);
    }
  }
  const view = h(
    "div.explore",
    {},
    topicPanel(),
    h("section.middle", {}, filterBar(), mapPanel(), yearPanel()),
    paperPanel({ more: () => search({ count: listing.count + PAGE }), sort: (order) => search({ order }) }),
  );
  on("query", view, () => search());
  on("summary", view, () => search({}));
  search();
  return view;
}
