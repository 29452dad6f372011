// A plain plotly figure, for the pages beside the board.

import { box } from "./dom.js";
import { Plot } from "./plot.js";

export class View {
  /**
   * @param {HTMLElement} parent
   * @param {import("./types.js").Host} host
   * @param {{figure: import("./types.js").Figure, height: number, label: string, caption: string}} table
   */
  constructor(parent, host, { figure, height, label, caption }) {
    this.plot = new Plot(host.Plotly, true);
    this.element = box("cl-chart", this.plot.element);
    this.element.style.height = `${height}px`;
    this.element.setAttribute("role", "figure");
    this.element.setAttribute("aria-label", label);
    this.element.dataset.caption = caption;
    parent.append(this.element);
    this.plot.draw(figure);
  }

  update() {}

  destroy() {
    this.plot.destroy();
    this.element.remove();
  }
}
