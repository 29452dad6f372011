// Named cuts with their prices, side by side.

import { box, button, make, onKey } from "./dom.js";
import { count, money, percent, price } from "./format.js";
import { cost } from "./ledger.js";

/** @typedef {import("./types.js").Scenario} Scenario */
/** @typedef {import("./types.js").State} State */

const MOST = 9;
const HEADS = [
  "Key",
  "Scenario",
  "Threshold",
  "Prices",
  "Flagged",
  "Caught",
  "Missed",
  "False alarms",
  "Recall",
  "Cost",
  "",
];

/** The names of the scenarios that have the cut and the prices on screen. @param {State} state */
export const onScreen = ({ scenarios, cut, review_cut, prices }) =>
  scenarios
    .filter((each) => each.prices.fp === prices.fp && each.prices.fn === prices.fn)
    .filter((each) => each.cut.step === cut.step)
    .filter((each) => !review_cut || (each.review_cut ?? each.cut).step === review_cut.step)
    .map(({ name }) => name);

export class Scenarios {
  drawn = "";

  /** @param {{keep: (name: string) => void, recall: (at: number) => void, drop: (at: number) => void}} actions */
  constructor(actions) {
    this.actions = actions;
    const attributes = {
      placeholder: "today, cautious…",
      maxlength: "40",
      "aria-label": "Name of the scenario",
    };
    const name = make("input", "", { autocomplete: "off", ...attributes });
    this.name = name;
    const keep = () => {
      if (name.value.trim()) actions.keep(name.value.trim());
      name.value = "";
    };
    onKey(name, "Enter", keep);
    this.adding = box("cl-adding", "Keep this cut and its prices as", name, button("Keep", keep));
    this.table = make("table", "", { "data-testid": "scenarios" });
    this.element = box("cl-popup cl-scenarios", this.table, this.adding);
    this.element.hidden = true;
  }

  /** @param {State} state */
  show(state) {
    // Rows that are made anew between a press and its release would lose the click.
    const { tp, tn } = state.prices;
    const key = JSON.stringify([state.scenarios, tp, tn, state.review, state.currency]);
    if (key === this.drawn) return;
    this.drawn = key;
    const rows = state.scenarios.map(({ name, cut, review_cut, prices, elsewhere }, at) => {
      const review = review_cut ?? cut;
      const total = cost({ ...state, prices: { ...state.prices, ...prices } }, cut, review);
      const thresholds = [
        ...new Set([cut, review].map((stop) => stop.threshold || "flag nothing")),
      ];
      const priced = (/** @type {"fp" | "fn"} */ cell) =>
        [price(prices[cell]), state.price_columns[cell]].filter(Boolean).join(" × ");
      const cells = [
        `${at + 1}`,
        button(name, () => this.actions.recall(at)),
        elsewhere?.rule ?? thresholds.join(", review "),
        elsewhere?.prices ?? `${priced("fp")} and ${priced("fn")}`,
        ...[review.flagged, review.tp, review.fn, cut.fp].map(count),
        percent(review.recall),
        money(elsewhere?.cost ?? total, state.currency),
        button("Remove", () => this.actions.drop(at)),
      ];
      return make("tr", "", {}, ...cells.map((cell) => make("td", "", {}, cell)));
    });
    const head = make("tr", "", {}, ...HEADS.map((text) => make("th", "", {}, text)));
    this.table.replaceChildren(...(rows.length ? [head, ...rows] : []));
    this.adding.hidden = rows.length >= MOST;
  }
}
