// Builds elements. Users' text is only ever set as text, never as markup.

export const language = localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export const t = (english, chinese) => (language === "zh" ? chinese : english);

export const grouped = (count) => count.toLocaleString("en");

export const papers = (count) => t(`${grouped(count)} paper${count === 1 ? "" : "s"}`, `${grouped(count)} 篇文献`);

/** `tag` may have classes, as in "p.quiet". Children may be lists, and empty ones are passed over. */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    // A handler that is set as a property cancels its event whenever it returns false.
    else if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else element[key] = value;
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (label, onclick, classes = "", properties = {}) =>
  h(`button${classes}`, { type: "button", onclick, ...properties }, label);

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/** `options` are pairs of a value and its text. */
export const choice = (name, options, value) =>
  h(
    "select",
    { name },
    options.map(([option, text]) => h("option", { value: option, selected: option === value }, text)),
  );

/** The report's colours, so that a topic looks the same in both. */
const COLOURS = "d55e00 0072b2 009e73 cc79a7 e69f00 6a4c9c 56b4e9 8c6d31 8fa621 b2182b 1b3a6b 4d4d4d".split(" ");

export const colour = (topic) => `#${COLOURS[(topic + COLOURS.length - 1) % COLOURS.length]}`;

export function coloured(element, topic) {
  element.style.setProperty("--topic", colour(topic));
  return element;
}

export const dot = (topic) => coloured(h("span.dot"), topic);

export const firstTerm = (name) => name.split(/、|，|, /)[0];

export const decode = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** Shows a dialog until it is closed. `onsubmit` gets the values of its form. */
export function dialog(title, content, submit, onsubmit) {
  const close = () => shown.close();
  const form = h(
    "form",
    {
      onsubmit(event) {
        event.preventDefault();
        close();
        onsubmit(Object.fromEntries(new FormData(form)));
      },
    },
    h("h2", {}, title),
    content,
    h("div.actions", {}, button(t("Close", "关闭"), close), submit && h("button.primary", { type: "submit" }, submit)),
  );
  const shown = h("dialog", { "aria-label": title, onclose: () => shown.remove() }, form);
  document.body.append(shown);
  shown.showModal();
}
