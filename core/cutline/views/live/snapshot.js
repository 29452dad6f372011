// Saves a chart as a picture, with its data's name and its threshold on it.

import { button } from "./dom.js";

const [INK, TITLE_HEIGHT] = ["#1d2530", 44];

/** The nearest element with a `data-caption` says what the chart is of.
 * @param {(title: string, caption: string) => Promise<string>} draw  Gives the picture's address. */
export function saveButton(draw) {
  const save = async () => {
    const caption = element.closest("[data-caption]")?.getAttribute("data-caption") ?? "";
    const heading = element.closest(".cl-panel")?.querySelector("h3")?.textContent;
    const title = heading ?? element.closest("[aria-label]:not(button)")?.ariaLabel ?? "Chart";
    const href = await draw(title, caption);
    Object.assign(document.createElement("a"), { href, download: `${title}.png` }).click();
  };
  const element = button("Save image", save);
  element.className = "cl-save";
  element.onpointerdown = (event) => event.stopPropagation();
  return element;
}

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The figure with its layer copied into it, which plotly can then draw whole.
 * @param {import("./plot.js").Plot} plot @param {string} title @param {string} caption */
export function plotImage(plot, title, caption) {
  const { data, layout } = /** @type {import("./types.js").Figure} */ (plot.figure);
  const frame = plot.layer.getBoundingClientRect();
  /** @param {Element} element */
  const place = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const [x0, x1] = [left, right].map((x) => (x - frame.left) / frame.width);
    const [y0, y1] = [bottom, top].map((y) => (frame.bottom - y) / frame.height);
    return { xref: "paper", yref: "paper", x0, x1, y0, y1 };
  };
  const shown = (/** @type {string} */ selector) =>
    [...plot.layer.querySelectorAll(selector)].filter((each) => each.checkVisibility());

  const veils = shown(".cl-veil").map((veil) => {
    const opacity = Number(getComputedStyle(veil).opacity);
    return { type: "rect", ...place(veil), fillcolor: "white", opacity, line: { width: 0 } };
  });
  const texts = shown("span, .cl-dot").map((element) => {
    const { x0, x1, y0, y1, ...refs } = place(element);
    const style = getComputedStyle(element);
    const dot = element.matches(".cl-cheapest") ? "◆" : element.matches(".cl-in-use") ? "□" : "●";
    const text = element.matches(".cl-dot") ? dot : escaped(element.textContent ?? "");
    const font = { size: parseFloat(style.fontSize), weight: Number(style.fontWeight), color: INK };
    const centre = { x: (x0 + x1) / 2, y: (y0 + y1) / 2, xanchor: "center", yanchor: "middle" };
    return { ...refs, ...centre, text, font, showarrow: false };
  });
  const heading = `<b>${escaped(title)}</b><br>${escaped(caption)}`;
  const whole = {
    ...structuredClone(layout),
    paper_bgcolor: "white",
    font: { ...layout.font, color: INK },
    margin: { ...layout.margin, t: layout.margin.t + TITLE_HEIGHT, r: layout.margin.r + 8 },
    title: { text: heading, x: 0.02, y: 1, yanchor: "top", pad: { t: 18 }, font: { size: 12 } },
    shapes: [...(layout.shapes ?? []), ...veils],
    annotations: texts.filter(({ text }) => text),
  };
  const width = Math.max(plot.size.width, 440, 6.5 * caption.length);
  const size = { width, height: Math.max(plot.size.height, 260) + TITLE_HEIGHT };
  return plot.Plotly.toImage({ data, layout: whole }, { format: "png", scale: 2, ...size });
}
