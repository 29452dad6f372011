// The live board: one state, the parts that show it, and what each action does to it.

import { CostPanel } from "./cost.js";
import { Curve } from "./curve.js";
import { box, setText } from "./dom.js";
import { money } from "./format.js";
import { Grid } from "./grid.js";
import { cheapest, hasCents, isInUse } from "./ledger.js";
import { Meeting } from "./meeting.js";
import { Rates } from "./rates.js";
import { Rule } from "./rule.js";
import { Slider } from "./slider.js";
import { Stops } from "./stops.js";
import { typedNumber, typedThreshold } from "./typed.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Stop} Stop */

const PAUSE_BEFORE_SENDING_A_PRICE = 500;

export class Board {
  drawnScale = "";
  priceTimer = 0;
  /** Why the last thing typed was not taken. It stays through Python's answers. */
  refusal = "";
  /** What was asked for while Python was still counting a typed cut. @type {(() => void)[]} */
  waiting = [];

  /**
   * @param {HTMLElement} parent
   * @param {import("./types.js").Host} host
   * @param {import("./types.js").Table} table
   * @param {State} state
   */
  constructor(parent, host, table, state) {
    this.host = host;
    this.table = table;
    this.state = state;
    this.stops = new Stops(table.stops);
    const withReview = Boolean(state.review);
    const picking = { move: this.move.bind(this), release: () => this.release() };

    this.rule = new Rule(table, withReview, {
      threshold: (handle, text) => this.typeThreshold(handle, text),
      rows: (text) => this.typeRows(text),
      pin: () => this.onceCounted(() => this.pin()),
      scale: (scale) => this.change({ scale }, { scale }),
    });
    const handles = withReview ? ["Threshold", "Review from"] : ["Threshold"];
    this.slider = new Slider(host.Plotly, this.stops, handles, table.classes, picking);
    this.grid = new Grid(host, table, withReview, {
      shares: (shares) => this.change({ shares }, { shares }),
      open: state.opens_rows ? (cell) => host.send?.({ open: cell }) : undefined,
    });
    /** @type {ConstructorParameters<typeof Curve>[2][]} */
    const curves = [
      {
        title: "ROC",
        figure: table.roc,
        axes: ["false_alarm_rate", "recall"],
        area: ["AUC", table.roc_auc],
      },
      {
        title: "Precision-recall",
        figure: table.precision_recall,
        axes: ["recall", "precision"],
        area: ["Average precision", table.average_precision],
      },
    ];
    this.curves = curves.map((about) => new Curve(host, this.stops, about, picking));
    this.cost = new CostPanel(host, table, this.stops, {
      ...picking,
      price: (cell, value, done) => this.setPrices({ [cell]: value }, done),
      refuse: (message) => this.refuse(message),
      goToBest: () => this.goToBest(),
    });
    this.rates = new Rates(table, withReview, (share) => this.grid.light(share));
    this.notes = box("cl-notes");
    this.meeting = new Meeting(this);
    this.rule.tools.append(...this.meeting.buttons);
    const panels = [this.grid, ...this.curves, this.meeting.dots, this.cost].map(
      (panel) => panel.element,
    );
    this.element = box(
      "cl-board",
      this.notes,
      this.rule.element,
      this.slider.element,
      box("cl-panels", ...panels),
      this.rates.element,
      this.meeting.scenarios.element,
      this.meeting.leave,
    );
    for (const [name, colour] of Object.entries(table.colours)) {
      this.element.style.setProperty(`--${name}`, colour);
    }
    parent.append(this.element);
    this.update(state, true);
  }

  /** @param {State & {error?: string}} state @param {boolean} current */
  update(state, current) {
    if (!current) return;
    this.state = state;
    const { cut, review_cut, in_use, cheapest, recommended, recommended_review } = state;
    for (const stop of [cheapest, recommended, recommended_review, in_use, cut, review_cut]) {
      this.stops.add(stop);
    }
    this.element.classList.remove("cl-waiting");
    this.rule.complain(state.error || this.refusal);
    this.settle();
    const waiting = this.waiting.splice(0);
    if (!state.error) waiting.forEach((action) => action());
  }

  /** Redraws whatever figure is out of date. Too slow for a drag, and not needed in one. */
  settle() {
    const { state, slider } = this;
    if (state.scale !== this.drawnScale) {
      slider.draw(state.scale, this.table.scales[state.scale].layers);
      this.drawnScale = state.scale;
    }
    slider.shade([
      ["ruled-out", "ruled out", state.ruled_out?.[state.scale]],
      ["as-good", "as good within noise", state.as_good?.[state.scale]],
    ]);
    slider.mark("in-use", "in use", state.in_use?.step === -1 ? null : state.in_use);
    slider.mark("cheapest", "cheapest", state.cheapest);
    const isAnother = state.recommended?.step !== state.cheapest.step;
    slider.mark("recommended", "recommended", isAnother ? state.recommended : null);
    this.curves[0].settle(state.cut, state.bands?.roc);
    this.curves[1].settle(state.cut, state.bands?.precision_recall);
    this.cost.settle(state);
    this.meeting.scenarios.show(state);
    setText(this.notes, state.notes.join(" "));
    this.show();
  }

  /** One frame: only text and the positions of marks change. */
  show() {
    const { state, table } = this;
    const keepCents = hasCents(state, this.stops.last);
    const inMoney = (/** @type {number} */ value) => money(value, state.currency, keepCents);
    const held = state.review_cut ? [state.cut, state.review_cut] : [state.cut];
    this.slider.show(held, this.rule.show(state));
    const rules = held.map(({ threshold }) =>
      threshold ? `${table.sign} ${threshold}` : "nothing flagged",
    );
    const caption = `${table.name}, ${table.score} ${rules.join(", review ")}`;
    this.element.dataset.caption = caption;
    this.grid.show(state, inMoney, caption);
    this.meeting.show(state);
    this.curves.forEach((curve) => curve.show(state));
    this.cost.show(state, inMoney);
    this.rates.show(state);
  }

  /** @param {Partial<State>} change @param {Record<string, any>} message */
  change(change, message) {
    this.state = { ...this.state, ...change };
    this.rule.complain((this.refusal = ""));
    this.settle();
    this.host.send?.(message);
  }

  /** The two cuts of a review band push each other, and never cross.
   * @param {Stop} stop */
  move(stop, handle = 0) {
    const { state } = this;
    this.host.touch?.();
    if (handle === 0 || stop.step < state.cut.step) state.cut = stop;
    if (state.review_cut && (handle === 1 || stop.step > state.review_cut.step))
      state.review_cut = stop;
    this.waiting = [];
    this.element.classList.remove("cl-waiting");
    this.show();
  }

  /** What goes in one message is one step to undo. */
  release(more = {}) {
    const { cut, review_cut } = this.state;
    const review_threshold = review_cut?.threshold ?? null;
    this.change({}, { ...more, threshold: cut.threshold, review_threshold });
  }

  /** @param {number} handle @param {string} text */
  typeThreshold(handle, text) {
    const { value, refusal } = typedThreshold(text);
    const closest = this.stops.closestTo(value);
    if (refusal) {
      this.refuse(refusal);
    } else if (Number.isNaN(value) || typedThreshold(closest.threshold).value === value) {
      this.move(closest, handle);
      this.release();
    } else if (this.host.send) {
      this.ask({ [handle ? "review_threshold" : "threshold"]: text });
    } else {
      this.move(closest, handle);
      this.release();
      this.rule.complain(`Moved to ${closest.threshold}, the nearest threshold that was counted.`);
    }
  }

  /** @param {string} text */
  typeRows(text) {
    const rows = typedNumber(text, "count", true).value;
    if (!(rows >= 0 && rows < Infinity)) {
      this.refuse(`"${text}" is not a number of rows.`);
    } else if (this.host.send) {
      this.ask({ rows });
    } else {
      this.move(this.stops.top(rows));
      this.release();
    }
  }

  /** @param {string} message */
  refuse(message) {
    this.refusal = message;
    this.show();
    this.rule.complain(message);
  }

  /** For an action on the cut, which may just have been typed. @param {() => void} action */
  onceCounted(action) {
    if (this.element.classList.contains("cl-waiting")) this.waiting.push(action);
    else action();
  }

  /** The figures fade until Python has counted the cut. @param {Record<string, any>} question */
  ask(question) {
    this.refusal = "";
    this.element.classList.add("cl-waiting");
    this.host.send?.(question);
  }

  pin() {
    const { cut, review_cut } = this.state;
    if (isInUse(this.state)) return this.change({ in_use: null }, { in_use: [] });
    const thresholds = [cut.threshold, review_cut?.threshold ?? null];
    this.change({ in_use: { ...cut, review: review_cut } }, { in_use: thresholds });
  }

  goToBest() {
    const { recommended, recommended_review, cheapest } = this.state;
    this.move(recommended ?? cheapest);
    if (this.state.review_cut) this.move(recommended_review ?? cheapest, 1);
    this.release();
  }

  /** @param {Partial<State["prices"]>} changed */
  reprice(changed) {
    const { prices: old, bands } = this.state;
    const prices = { ...old, ...changed };
    if (prices.fp !== old.fp || prices.fn !== old.fn || this.state.assumed) {
      // What Python worked out for the old prices no longer holds.
      const stale = { as_good: undefined, recommended: undefined, recommended_review: undefined };
      this.state = {
        ...this.state,
        ...stale,
        prices,
        assumed: false,
        bands: bands && { ...bands, cost: null },
      };
      this.state.cheapest = cheapest(this.state, this.stops, this.table.rounding);
      this.settle();
    }
    this.host.touch?.();
    clearTimeout(this.priceTimer);
  }

  /** @param {Partial<State["prices"]>} changed @param {boolean} done */
  setPrices(changed, done) {
    this.reprice(changed);
    const { fp, fn } = this.state.prices;
    const send = () => this.host.send?.({ prices: { fp, fn } });
    if (done) send();
    else this.priceTimer = setTimeout(send, PAUSE_BEFORE_SENDING_A_PRICE);
  }

  destroy() {
    clearTimeout(this.priceTimer);
    this.meeting.listening.abort();
    this.slider.destroy();
    [this.grid, ...this.curves, this.cost].forEach((panel) => panel.plot.destroy());
    this.element.remove();
  }
}

export const View = Board;
