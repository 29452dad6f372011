// Several models under one slider, which moves the first and with it the matched cuts of the rest.

import { pickOn } from "./curve.js";
import { box, make, setText, span } from "./dom.js";
import { count, money, percent } from "./format.js";
import { Plot } from "./plot.js";
import { Slider, movingTheCut } from "./slider.js";
import { Stops } from "./stops.js";

/** @typedef {import("./types.js").Stop} Stop */
/** @typedef {import("./types.js").Cell} Cell */

/**
 * Made by compare_board.py. Each stop has `models`, with one cut for each.
 * @typedef {object} CompareTable
 * @property {string[]} names
 * @property {string} name
 * @property {string} sign
 * @property {[string, string]} classes
 * @property {string} currency
 * @property {Record<string, string>} colours
 * @property {string[]} series
 * @property {Record<Cell, string>} cell_names
 * @property {Record<string, any[]>} stops
 * @property {import("./types.js").Figure[]} layers
 * @property {{title: string, axes: [string, string], figure: import("./types.js").Figure}[]} curves
 */

export class View {
  /**
   * @param {HTMLElement} parent
   * @param {import("./types.js").Host} host
   * @param {CompareTable} table
   * @param {{cut: Stop}} state
   */
  constructor(parent, host, table, { cut }) {
    this.table = table;
    this.cut = cut;
    const stops = new Stops(table.stops);
    const actions = movingTheCut(this, host);
    this.slider = new Slider(host.Plotly, stops, ["Threshold"], table.classes, actions);
    this.slider.draw("rows", table.layers);
    this.cards = table.names.map((name, at) => this.makeCard(name, at));
    this.curves = table.curves.map(({ title, axes, figure }) => {
      const plot = new Plot(host.Plotly);
      const dots = table.series.map((_, at) => this.coloured(box("cl-dot"), at));
      plot.layer.append(...dots);
      plot.draw(figure);
      pickOn(plot, stops, (stop) => axes.map((axis) => stop.models[0][axis]), actions);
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
    /** @type {Cell[]} */
    const order = ["tp", "fn", "fp", "tn"];
    const sizes = order.map((cell) => make("b", "", { "data-testid": `model-${at}-${cell}` }));
    const cells = order.map((cell, place) =>
      make("td", `cl-${cell}`, {}, sizes[place], ` ${cell_names[cell]}`),
    );
    const heads = ["", ...classes.map((each) => `Said ${each}`)].map((text) =>
      make("th", "", {}, text),
    );
    const rows = classes.map((each, row) =>
      make(
        "tr",
        "",
        {},
        make("th", "", {}, `Really ${each}`),
        ...cells.slice(2 * row, 2 * row + 2),
      ),
    );
    const rule = make("span", "", { "data-testid": `model-${at}-threshold` });
    const [cost, rates] = [make("b"), box("cl-caption")];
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
      order,
      sizes,
      rule,
      cost,
      rates,
      element: make("section", "cl-panel", {}, head, matrix, rates),
    };
  }

  /** @param {{cut: Stop}} state @param {boolean} current */
  update({ cut }, current) {
    if (!current) return;
    this.cut = cut;
    this.show();
  }

  show() {
    const { table, cut } = this;
    this.slider.show([cut], `for ${table.names[0]}`);
    const cuts = table.names.map(
      (name, at) => `${name} ${table.sign} ${cut.models[at].threshold || "none"}`,
    );
    this.element.dataset.caption = [table.name, ...cuts].join(", ");
    this.cards.forEach(({ order, sizes, rule, cost, rates }, at) => {
      const model = cut.models[at];
      order.forEach((cell, place) => setText(sizes[place], count(model[cell])));
      setText(rule, model.threshold ? ` ${table.sign} ${model.threshold}` : ": flag nothing");
      setText(cost, `costs ${money(model.cost, table.currency)}`);
      const shares = `recall ${percent(model.recall)}, precision ${percent(model.precision)}`;
      setText(rates, `${table.name}: flags ${count(model.tp + model.fp)}, ${shares}`);
      for (const { axes, plot, dots } of this.curves)
        plot.put(dots[at], model[axes[0]], model[axes[1]]);
    });
  }

  destroy() {
    this.slider.destroy();
    this.curves.forEach(({ plot }) => plot.destroy());
    this.element.remove();
  }
}
