// A plain plotly figure, for the pages beside the board.

import { box } from "./dom.js";
import { Plot } from "./plot.js";

export class View {
  /**
   * @param {HTMLElement} parent
   * @param {import("./types.js").Host} host
   * @param {{figure: import("./types.js").Figure, height: number, label: string}} table
   */
  constructor(parent, host, { figure, height, label }) {
    this.plot = new Plot(host.Plotly, true);
    this.element = box("cl-chart", this.plot.element);
    this.element.style.height = `${height}px`;
    this.element.setAttribute("role", "img");
    this.element.setAttribute("aria-label", label);
    parent.append(this.element);
    this.plot.draw(figure);
  }

  update() {}

  destroy() {
    this.plot.destroy();
    this.element.remove();
  }
}
