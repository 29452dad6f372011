// The ROC curve and the precision-recall curve, each with the cut as a point on it.

import { box, button, followPointer, make, span } from "./dom.js";
import { number } from "./format.js";
import { Plot, withAxes } from "./plot.js";

/** @typedef {import("./types.js").Stop} Stop */
/** @typedef {import("./slider.js").SliderActions} PickActions */

const ZOOMS = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3];

/**
 * Lets a press or a drag on a plot pick the stop nearest to the pointer.
 * @param {Plot} plot
 * @param {import("./stops.js").Stops} stops
 * @param {(stop: Stop) => (number | null)[]} point  With no height, only the distance across counts.
 * @param {PickActions} actions
 */
export function pickOn(plot, stops, point, actions) {
  plot.layer.classList.add("cl-pickable");
  followPointer(
    plot.layer,
    (x, y, { width, height }) => {
      const nearest = stops.nearest((stop) => {
        const [across, up] = point(stop);
        if (across === null || up === null) return Infinity;
        const [left, top] = plot.locate(across, up ?? 0);
        return Math.hypot((left - x) * width, up === undefined ? 0 : (top - y) * height);
      });
      actions.move(nearest);
    },
    actions.release,
  );
}

/** A button that stays pressed. @param {string} title @param {(on: boolean) => void} onToggle */
export function zoomButton(title, onToggle) {
  const toggle = () => {
    const on = element.getAttribute("aria-pressed") !== "true";
    element.setAttribute("aria-pressed", `${on}`);
    onToggle(on);
  };
  const element = button("Zoom", toggle, title);
  element.className = "cl-quiet";
  element.setAttribute("aria-pressed", "false");
  return element;
}

export class Curve {
  zoomed = false;
  /** @type {any} */
  band = null;
  reach = 1;

  /**
   * @param {import("./types.js").Host} host
   * @param {import("./stops.js").Stops} stops
   * @param {object} about
   * @param {string} about.title
   * @param {import("./types.js").Figure} about.figure
   * @param {[string, string]} about.axes  The metrics across and up.
   * @param {[string, number | null]} about.area
   * @param {PickActions} actions
   */
  constructor(host, stops, { title, figure, axes, area }, actions) {
    this.figure = figure;
    /** @param {Stop | null} stop @returns {(number | null)[]} */
    this.point = (stop) => axes.map((metric) => stop && stop[metric]);
    this.plot = new Plot(host.Plotly);
    this.dots = [box("cl-dot cl-in-use"), box("cl-dot cl-second"), box("cl-dot")];
    this.plot.layer.append(...this.dots);
    this.plot.draw(figure);
    pickOn(this.plot, stops, this.point, actions);
    const zoom = zoomButton(`Zoom the ${title} curve to the cut`, (on) => {
      this.zoomed = on;
      actions.release();
    });
    const value = make("b", "", {}, number(area[1]));
    const caption = box("cl-caption", span("", `${area[0]} `, value), span("cl-chance", "chance"));
    const head = make("header", "", {}, make("h3", "", {}, title), zoom);
    this.element = make("section", "cl-panel cl-curve", {}, head, this.plot.element, caption);
  }

  /** Redraws, if the band or the zoom call for it. @param {Stop} cut @param {any} band */
  settle(cut, band) {
    const across = this.point(cut)[0] ?? 0;
    const reach = this.zoomed ? (ZOOMS.find((zoom) => zoom >= 2 * across) ?? 1) : 1;
    if (reach === this.reach && Boolean(band) === Boolean(this.band)) return;
    [this.reach, this.band] = [reach, band];
    const data = band ? [band, ...this.figure.data] : this.figure.data;
    this.plot.draw(
      withAxes(this.figure, { xaxis: { range: [-0.02 * reach, 1.02 * reach] } }, data),
    );
  }

  /** @param {import("./types.js").State} state */
  show({ in_use, review_cut, cut }) {
    [in_use, review_cut, cut].forEach((stop, at) => {
      const [across, up] = this.point(stop);
      this.plot.put(this.dots[at], across, up);
    });
  }
}
