// Several models under one slider, which moves the first and with it the matched cuts of the rest.

import { pickOn } from "./curve.js";
import { box, make, setText, span } from "./dom.js";
import { count, money, percent } from "./format.js";
import { Plot } from "./plot.js";
import { Slider } from "./slider.js";
import { Stops } from "./stops.js";

/** @typedef {import("./types.js").Stop} Stop */

const CELLS = [
  ["tp", "review-positives", "fn"],
  ["fp", "review-negatives", "tn"],
];

/**
 * Made by compare_board.py. Each stop has `models`, with one cut for each.
 * @typedef {object} CompareTable
 * @property {string[]} names
 * @property {string} name
 * @property {string[]} signs
 * @property {[string, string]} classes
 * @property {string} currency
 * @property {Record<string, string>} colours
 * @property {string[]} series
 * @property {Record<string, string>} cell_names
 * @property {Record<string, any[]>} stops
 * @property {import("./types.js").Figure[]} layers
 * @property {{title: string, axes: [string, string], figure: import("./types.js").Figure}[]} curves
 */

export class View {
  /**
   * @param {HTMLElement} parent
   * @param {import("./types.js").Host} host
   * @param {CompareTable} table
   * @param {{held: Stop[]}} state  One stop, or the two of a review band.
   */
  constructor(parent, host, table, { held }) {
    this.table = table;
    this.held = held;
    const stops = new Stops(table.stops);
    /** @type {import("./slider.js").SliderActions} */
    const actions = {
      move: (stop, handle = 0) => {
        host.touch?.();
        // The two cuts of a band push each other, and never cross.
        this.held = this.held.map((own, at) =>
          (at - handle) * (own.step - stop.step) > 0 ? own : stop,
        );
        this.show();
      },
      release: () => {
        const [threshold, review_threshold = null] = this.held.map((stop) => stop.threshold);
        host.send?.({ threshold, review_threshold });
      },
    };
    const handles = ["Threshold", "Review from"].slice(0, held.length);
    this.slider = new Slider(host.Plotly, stops, handles, table.classes, actions);
    this.slider.draw("rows", table.layers);
    this.cards = table.names.map((name, at) => this.makeCard(name, at));
    this.curves = table.curves.map(({ title, axes, figure }) => {
      const plot = new Plot(host.Plotly);
      const dots = table.series.map((_, at) => this.coloured(box("cl-dot"), at));
      plot.layer.append(...dots);
      plot.draw(figure);
      pickOn(plot, stops, (stop) => axes.map((axis) => stop[axis]), actions);
      const head = make("header", "", {}, make("h3", "", {}, title));
      return { axes, plot, dots, element: make("section", "cl-panel", {}, head, plot.element) };
    });
    this.element = box(
      "cl-compare",
      this.slider.element,
      box("cl-cards", ...this.cards.map((card) => card.element)),
      box("cl-overlays", ...this.curves.map((curve) => curve.element)),
    );
    for (const [name, colour] of Object.entries(table.colours)) {
      this.element.style.setProperty(`--${name}`, colour);
    }
    parent.append(this.element);
    this.show();
  }

  /** @param {HTMLElement} element @param {number} at */
  coloured(element, at) {
    element.style.setProperty("--series", this.table.series[at]);
    element.dataset.series = `${at}`;
    return element;
  }

  /** @param {string} name @param {number} at */
  makeCard(name, at) {
    const { classes, cell_names } = this.table;
    const band = this.held.length > 1;
    const answers = band ? ["Act", "Review", "Pass"] : classes.map((each) => `Said ${each}`);
    /** @type {Record<string, HTMLElement>} */
    const sizes = {};
    const rows = CELLS.map((cells, row) => {
      const shown = cells
        .filter((_, place) => band || place !== 1)
        .map((cell) => {
          const kind = cell.split("-")[0];
          sizes[cell] = make("b", "", { "data-testid": `model-${at}-${cell}` });
          return make("td", `cl-${kind}`, {}, sizes[cell], ` ${cell_names[kind]}`);
        });
      return make("tr", "", {}, make("th", "", {}, `Really ${classes[row]}`), ...shown);
    });
    const heads = ["", ...answers].map((text) => make("th", "", {}, text));
    const rule = make("span", "", { "data-testid": `model-${at}-threshold` });
    const [cost, rates] = [make("b", "", { "data-testid": `model-${at}-cost` }), box("cl-caption")];
    const head = make(
      "header",
      "",
      {},
      this.coloured(span("cl-swatch"), at),
      make("h3", "", {}, name, rule),
      cost,
    );
    const matrix = make("table", "", {}, make("tr", "", {}, ...heads), ...rows);
    return {
      sizes,
      rule,
      cost,
      rates,
      element: make("section", "cl-panel", {}, head, matrix, rates),
    };
  }

  /** @param {{held: Stop[]}} state @param {boolean} current */
  update({ held }, current) {
    if (!current) return;
    this.held = held;
    this.show();
  }

  show() {
    const { table, held } = this;
    this.slider.show(held, `for ${table.names[0]}`);
    const moved = held.some((stop) => stop.models[0].step !== stop.step);
    const captions = this.cards.map(({ sizes, rule, cost, rates }, at) => {
      const [act, second = act] = held.map((stop) => stop.models[at]);
      const widest = second.step < act.step ? act : second;
      /** @type {Record<string, number>} */
      const cells = {
        ...act,
        "review-positives": widest.tp - act.tp,
        "review-negatives": widest.fp - act.fp,
        fn: widest.fn,
        tn: widest.tn,
      };
      for (const [cell, size] of Object.entries(sizes)) setText(size, count(cells[cell]));
      const [acting, reviewing] = [act, widest].map(({ threshold }) =>
        threshold ? ` ${table.signs[at]} ${threshold}` : ": flag nothing",
      );
      const cut = widest.step === act.step ? acting : `${acting}, review${reviewing}`;
      setText(rule, cut);
      const total = widest.step === act.step ? act.cost : act.acting + widest.reviewing;
      setText(cost, `costs ${money(total, table.currency)}`);
      const flags = `flags ${count(widest.tp + widest.fp)}${moved ? " (moved by ties)" : ""}`;
      const precision = held.length > 1 ? "" : `, precision ${percent(act.precision)}`;
      setText(rates, `${table.name}: ${flags}, recall ${percent(widest.recall)}${precision}`);
      for (const { axes, plot, dots } of this.curves)
        plot.put(dots[at], act[axes[0]], act[axes[1]]);
      return table.names[at] + cut;
    });
    this.element.dataset.caption = [table.name, ...captions].join(", ");
  }

  destroy() {
    this.slider.destroy();
    this.curves.forEach(({ plot }) => plot.destroy());
    this.element.remove();
  }
}
