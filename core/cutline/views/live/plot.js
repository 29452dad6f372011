// A plotly figure with a light layer on top. Redrawing a figure takes several frames, so
// whatever moves in a drag lives in the layer.

import { along, box, clamp } from "./dom.js";
import { plotImage, saveButton } from "./snapshot.js";

/** @typedef {import("./types.js").Figure} Figure */

// plotly.js would otherwise offer a button that uploads the chart.
export const CONFIG = { displayModeBar: false, showSendToCloud: false, displaylogo: false };

export class Plot {
  /** @type {Figure | null} */
  figure = null;

  /** @param {any} Plotly @param {boolean} interactive */
  constructor(Plotly, interactive = false) {
    this.Plotly = Plotly;
    this.config = { ...CONFIG, staticPlot: !interactive };
    this.canvas = box("cl-canvas");
    this.layer = box("cl-layer");
    const save = saveButton((title, caption) => plotImage(this, title, caption));
    this.element = box("cl-plot", this.canvas, this.layer, save);
    this.size = { width: 0, height: 0 };
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: contentRect.width, height: contentRect.height };
      this.render();
    });
    this.observer.observe(this.element);
  }

  /** @param {Figure} figure */
  draw(figure) {
    const { t, r, b, l } = figure.layout.margin;
    this.layer.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    this.figure = figure;
    this.render();
  }

  render() {
    if (!this.figure || this.size.width < 20 || this.size.height < 20) return;
    // plotly writes into what it is given.
    const layout = { ...structuredClone(this.figure.layout), ...this.size };
    const data = this.figure.data.map((trace) => ({ ...trace }));
    this.Plotly.react(this.canvas, data, layout, this.config);
  }

  /** Where a point lies, as shares of the layer from its top left.
   * @param {number} x @param {number} y */
  locate(x, y) {
    const [left, right] = this.figure?.layout.xaxis.range ?? [0, 1];
    const [bottom, top] = this.figure?.layout.yaxis.range ?? [0, 1];
    return [(x - left) / (right - left), (top - y) / (top - bottom)];
  }

  /** A mark beyond the axes waits at their edge, hollow. A null hides it.
   * @param {HTMLElement} mark @param {number | null} x @param {number | null} y */
  put(mark, x, y) {
    mark.hidden = x === null || y === null;
    if (x === null || y === null) return;
    const [across, down] = this.locate(x, y);
    mark.classList.toggle("cl-beyond", across !== clamp(across) || down !== clamp(down));
    mark.style.left = along(clamp(across));
    mark.style.top = along(clamp(down));
  }

  destroy() {
    this.observer.disconnect();
    this.Plotly.purge(this.canvas);
  }
}

/** @param {Figure} figure @param {Record<string, object>} axes @param {any[]} data */
export function withAxes(figure, axes, data = figure.data) {
  const layout = { ...figure.layout };
  for (const [name, change] of Object.entries(axes)) layout[name] = { ...layout[name], ...change };
  return { data, layout };
}
