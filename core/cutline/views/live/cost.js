// The prices, the cost of every cut, and the sum for this one.

import { pickOn, zoomButton } from "./curve.js";
import { box, button, field, make, setText, span } from "./dom.js";
import { count, money, price, signed } from "./format.js";
import { CELLS, cost, counted, part, units } from "./ledger.js";
import { Plot, withAxes } from "./plot.js";
import { typedNumber } from "./typed.js";

/** @typedef {import("./types.js").Cell} Cell */
/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Stop} Stop */

/**
 * @typedef {import("./curve.js").PickActions & {
 *   price: (cell: Cell, value: number, done: boolean) => void,
 *   refuse: (message: string) => void, goToBest: () => void}} CostActions
 */

const MOST_POINTS = 500;
const HIGHEST_PRICE = 1e100;

export class CostPanel {
  zoomed = false;
  drawn = "";
  prices = { tp: 0, fp: 1, fn: 1, tn: 0 };

  /**
   * @param {import("./types.js").Host} host
   * @param {import("./types.js").Table} table
   * @param {import("./stops.js").Stops} stops
   * @param {CostActions} actions
   */
  constructor(host, table, stops, actions) {
    this.table = table;
    this.stops = stops;
    this.scale = "score";
    this.fields = /** @type {Cell[]} */ (["fp", "fn"]).map((cell) => this.makeField(cell, actions));
    this.plot = new Plot(host.Plotly);
    this.dots = ["cl-in-use", "cl-cheapest", "cl-second", ""].map((kind) => box(`cl-dot ${kind}`));
    this.plot.layer.append(...this.dots);
    pickOn(this.plot, stops, (stop) => [stop[`at_${this.scale}`]], actions);
    this.terms = span();
    this.total = make("b", "", { "data-testid": "cost" });
    this.change = span("cl-change");
    this.extremes = box("cl-caption");
    this.assumed = box("cl-assumed", table.templates.assumed);
    this.best = button("", actions.goToBest);
    this.best.className = "cl-go";
    const zoom = zoomButton("Zoom the cost curve to the cheapest cuts", (on) => {
      this.zoomed = on;
      actions.release();
    });
    this.element = make(
      "section",
      "cl-panel cl-cost",
      {},
      make("header", "", {}, make("h3", "", {}, "Cost"), zoom, this.best),
      box("cl-prices", ...this.fields.map(({ label }) => label)),
      this.assumed,
      this.plot.element,
      box("cl-sum", this.terms, this.total, this.change),
      this.extremes,
    );
  }

  /** @param {Cell} cell @param {CostActions} actions */
  makeField(cell, actions) {
    const name = this.table.price_names[cell];
    const attributes = { inputmode: "decimal", "aria-label": `Price of a ${name.toLowerCase()}` };
    /** The price before this edit. @type {number | null} */
    let before = null;
    /** A price shows as it is typed. But 1,200 is typed by way of 1,2, which must not stay.
     * @param {boolean} done */
    const edit = (done) => {
      const now = this.prices[cell];
      before ??= now;
      const { value, refusal } = typedNumber(input.value, "price");
      const fits = value >= 0 && value <= HIGHEST_PRICE;
      if (fits || now !== before) actions.price(cell, fits ? value : before, done);
      if (!done) return;
      before = null;
      actions.refuse(fits ? "" : refusal || `A price here is from 0 to ${HIGHEST_PRICE}.`);
    };
    const { input, show } = field(attributes, () => edit(true));
    input.addEventListener("input", () => edit(false));
    const unit = span("cl-unit");
    const label = make("label", "", {}, span(`cl-key cl-${cell}`), name, input, unit);
    return { cell, label, unit, show };
  }

  /** Redraws the curves, if they or their axes have changed. @param {State} state */
  settle(state) {
    const { stops } = this;
    const here = cost(state, state.cut, state.review_cut ?? state.cut);
    const least = Math.min(here, cost(state, state.cheapest));
    const ends = [stops.first, stops.last].map((stop) => cost(state, stop));
    // Far from the cheapest cut, costs can be hundreds of times higher and would flatten the rest.
    const [floor, ceiling] = [Math.min(0, least), Math.max(0, ...ends)];
    let room = (this.zoomed ? 2 * (least - floor) : 2.2 * (Math.min(...ends) - floor)) || 1;
    while (floor + room < here) room *= 1.5;
    const top = Math.min(ceiling, floor + room) + (ceiling === floor ? 1 : 0);
    const band = state.bands?.cost?.[state.scale];
    const key = JSON.stringify([state.prices, state.scale, floor, top, Boolean(band)]);
    if (key === this.drawn) return;
    [this.drawn, this.scale] = [key, state.scale];

    const every = Math.ceil(stops.all.length / MOST_POINTS);
    const kept = [stops.first, stops.last, stops.beside(state.cheapest, 0)];
    const shown = stops.all.filter((stop, at) => at % every === 0 || kept.includes(stop));
    const x = shown.map((stop) => stop[`at_${state.scale}`]);
    const heights = [
      shown.map((stop) => part(state, stop, "fp")),
      shown.map((stop) => part(state, stop, "fn")),
      shown.map((stop) => cost(state, stop)),
    ];
    const { cost: figure } = this.table.scales[state.scale];
    const traces = figure.data.map((trace, at) => ({ ...trace, x, y: heights[at] }));
    const range = [floor - (top - floor) * 0.02, top + (top - floor) * 0.04];
    this.plot.draw(withAxes(figure, { yaxis: { range } }, band ? [band, ...traces] : traces));
  }

  /** @param {State} state @param {(value: number) => string} inMoney */
  show(state, inMoney) {
    const [act, review] = [state.cut, state.review_cut ?? state.cut];
    const total = cost(state, act, review);
    this.prices = state.prices;
    for (const { cell, unit, show } of this.fields) {
      show(`${state.prices[cell]}`);
      const column = state.price_columns[cell];
      setText(unit, column ? `× ${column}` : state.currency);
    }
    this.assumed.hidden = !state.assumed;

    const terms = CELLS.filter((cell, at) => at < 2 || state.prices[cell]).map((cell) => {
      const size = units(counted(cell, act, review), cell);
      if (!state.price_columns[cell]) return `${count(size)} × ${price(state.prices[cell])}`;
      return money(size * state.prices[cell], "", true);
    });
    if (state.review)
      terms.push(`${count(review.flagged - act.flagged)} × ${price(state.review.price)}`);
    setText(this.terms, `${terms.join(" + ")} = `);
    setText(this.total, inMoney(total));
    const { in_use } = state;
    const change = in_use ? total - cost(state, in_use, in_use.review ?? in_use) : 0;
    setText(this.change, change ? signed(change, inMoney) : "");

    const [nothing, everything] = [this.stops.first, this.stops.last].map((s) => cost(state, s));
    setText(
      this.extremes,
      `Flag nothing: ${inMoney(nothing)} · Flag everything: ${inMoney(everything)}`,
    );
    const best = state.recommended ?? state.cheapest;
    const bestReview = state.recommended_review ?? best;
    const name = state.recommended ? "recommended" : state.review ? "one cut" : "cheapest";
    setText(this.best, `Go to ${name}: ${inMoney(cost(state, best, bestReview))}`);
    this.best.classList.toggle(
      "cl-there",
      best.step === act.step && bestReview.step === review.step,
    );

    [in_use, state.cheapest, state.review_cut, act].forEach((stop, at) => {
      const height = stop && (at < 2 ? cost(state, stop) : total);
      this.plot.put(this.dots[at], stop && stop[`at_${state.scale}`], height);
    });
  }
}
