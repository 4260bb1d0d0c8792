// Zooms, searches and recolours the networks, which are already drawn in the page.
(() => {
  const MOST_ZOOM = 12;
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = "12px Arial, sans-serif";
  const create = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  class Plot {
    constructor(svg, id) {
      Object.assign(this, { svg, zoom: 1, left: 0, top: 0, wanted: "" });
      this.links = svg.querySelector(".links");
      this.labels = svg.querySelector(".labels");
      this.drawnLabels = [...this.labels.children];
      this.width = svg.viewBox.baseVal.width;
      this.height = Number(this.links.dataset.height);
      this.nodes = [...svg.querySelectorAll(".node")].reverse().map((group) => {
        const circle = group.querySelector("circle");
        const [x, y, radius] = ["cx", "cy", "r"].map((name) => Number(circle.getAttribute(name)));
        const paints = group.dataset.paints.split(",").map((pair) => pair.split(" "));
        return { circle, x, y, radius, paints, label: group.firstChild.textContent.split("\u2003")[0] };
      });
      const clip = create("clipPath", { id });
      clip.append(create("rect", { width: this.width, height: this.height }));
      const frame = create("g", { "clip-path": `url(#${id})` });
      svg.prepend(clip, frame);
      frame.append(this.links, ...svg.querySelectorAll(".node"), this.labels);
      this.listen();
    }

    listen() {
      const { svg } = this;
      const scale = () => this.width / svg.getBoundingClientRect().width;
      const onWheel = (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        const { left, top } = svg.getBoundingClientRect();
        this.zoomBy(Math.exp(-event.deltaY / 300), (event.clientX - left) * scale(), (event.clientY - top) * scale());
      };
      svg.addEventListener("wheel", onWheel, { passive: false });
      svg.addEventListener("pointermove", (event) => {
        if (event.buttons === 1) this.moveBy(event.movementX * scale(), event.movementY * scale());
      });
      svg.tabIndex = 0;
      svg.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
        if (!step || this.zoom === 1) return;
        event.preventDefault();
        this.moveBy(...step);
      });
    }

    zoomBy(factor, x = this.width / 2, y = this.height / 2) {
      const change = Math.min(MOST_ZOOM, Math.max(1, this.zoom * factor)) / this.zoom;
      this.zoom = Math.max(1, this.zoom * change);
      this.moveBy((x - this.left) * (1 - change), (y - this.top) * (1 - change));
    }

    moveBy(across, down) {
      this.left = Math.min(0, Math.max(this.width * (1 - this.zoom), this.left + across));
      this.top = Math.min(0, Math.max(this.height * (1 - this.zoom), this.top + down));
      this.draw();
    }

    find(text) {
      this.wanted = plain(text).trim();
      const first = this.nodes.find((node) => this.matches(node));
      if (!first) return this.draw();
      this.moveBy(this.width / 2 - first.x * this.zoom - this.left, this.height / 2 - first.y * this.zoom - this.top);
    }

    matches(node) {
      return plain(node.label).includes(this.wanted);
    }

    recolour(way) {
      for (const { circle, paints } of this.nodes) {
        circle.setAttribute("stroke", paints[way][0]);
        circle.setAttribute("fill", paints[way][1]);
      }
      for (const key of this.svg.querySelectorAll("[data-key]")) {
        key.setAttribute("display", key.dataset.key === way ? "inline" : "none");
      }
      this.links.classList.toggle("plain", way !== "0");
    }

    draw() {
      const { zoom, left, top } = this;
      this.svg.classList.toggle("zoomed", zoom > 1);
      this.links.setAttribute("transform", `translate(${left} ${top}) scale(${zoom})`);
      const [taken, labels] = [[], []];
      for (const node of this.nodes) {
        const [x, y] = [left + zoom * node.x, top + zoom * node.y];
        const shown = { cx: x, cy: y, r: node.radius * zoom ** 0.3, opacity: this.matches(node) ? 1 : 0.15 };
        for (const [name, value] of Object.entries(shown)) node.circle.setAttribute(name, value);
        if (!this.matches(node) || x < 0 || x > this.width || y < 6 || y > this.height - 6) continue;
        const half = ruler.measureText(node.label).width / 2 + 3;
        const middle = Math.max(half, Math.min(this.width - half, x));
        if (taken.some((other) => Math.abs(other.x - middle) < other.half + half && Math.abs(other.y - y) < 15))
          continue;
        taken.push({ x: middle, y, half });
        labels.push(create("text", { x: middle, y: y + 4, "font-size": 12, fill: "#1d2125", "text-anchor": "middle" }));
        labels.at(-1).textContent = node.label;
      }
      this.labels.replaceChildren(...(zoom === 1 && !this.wanted ? this.drawnLabels : labels));
    }
  }

  for (const [number, figure] of [...document.querySelectorAll("figure.network")].entries()) {
    const plots = [...figure.querySelectorAll("svg")].map((svg, place) => new Plot(svg, `plot-${number}-${place}`));
    const onAll = (action) => () => {
      for (const plot of plots) action(plot);
    };
    const controls = document.getElementById("network-controls").content.cloneNode(true);
    const [search, colours] = controls.querySelectorAll("input, select");
    for (const option of colours.options) option.disabled = !figure.querySelector(`[data-key="${option.value}"]`);
    colours.value = figure.querySelector('[data-key][display="inline"]').dataset.key;
    search.addEventListener(
      "input",
      onAll((plot) => plot.find(search.value)),
    );
    colours.addEventListener(
      "change",
      onAll((plot) => plot.recolour(colours.value)),
    );
    for (const button of controls.querySelectorAll("button")) {
      button.addEventListener(
        "click",
        onAll((plot) => plot.zoomBy(Number(button.dataset.zoom))),
      );
    }
    figure.querySelector("figcaption").after(controls);
  }
})();
