// The confusion matrix: plotly draws the cells and the axes, and the numbers lie on top.

import { box, make, setText, span, switcher } from "./dom.js";
import { count, percent, signed } from "./format.js";
import { part, reviewInUse } from "./ledger.js";
import { Plot } from "./plot.js";

/** @typedef {import("./types.js").Cell} Cell */
/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Shares} Shares */

/** The metrics that give each cell's share of its row and of its column. */
const SHARES = {
  tp: ["recall", "precision"],
  fn: ["miss_rate", "false_omission_rate"],
  fp: ["false_alarm_rate", "false_discovery_rate"],
  tn: ["specificity", "npv"],
};

/** @param {State} state @param {Cell} cell */
function plainCell(state, cell) {
  const isActedOn = cell === "tp" || cell === "fp";
  const stop = isActedOn ? state.cut : (state.review_cut ?? state.cut);
  const [rows, columns] = SHARES[cell].map((metric) => stop[metric]);
  return {
    size: stop[cell],
    rows,
    columns,
    cost: part(state, stop, cell),
    was: (isActedOn ? state.in_use : reviewInUse(state))?.[cell],
  };
}

/** @param {State} state @param {"tp" | "fp"} flagged */
function reviewCell(state, flagged) {
  const [act, review] = [state.cut, state.review_cut ?? state.cut];
  const [rate] = SHARES[flagged];
  const size = review[flagged] - act[flagged];
  const [more, less, right] = flagged === "tp" ? [review, act, "tp"] : [act, review, "tn"];
  const cell = /** @type {Cell} */ (right);
  const cost =
    size * (state.review?.price ?? 0) + part(state, more, cell) - part(state, less, cell);
  const rows = act[rate] === null ? null : review[rate] - act[rate];
  return { size, rows, columns: null, cost, was: undefined };
}

/** @type {[Shares, string][]} */
export const SHARE_CHOICES = [
  ["counts", "Counts"],
  ["rows", "Row %"],
  ["columns", "Column %"],
];

/**
 * Draws a grid, lays its cells and totals on it, and gives the column totals, which change.
 * @param {Plot} plot
 * @param {import("./types.js").Figure} figure
 * @param {{element: HTMLElement}[]} cells
 * @param {number[]} rowTotals
 * @param {number} total
 */
export function layOnGrid(plot, figure, cells, rowTotals, total) {
  const columnTotals = Array.from({ length: cells.length / rowTotals.length }, () => span());
  plot.layer.classList.add("cl-cells");
  plot.layer.style.setProperty("--columns", `${columnTotals.length}`);
  plot.layer.append(
    ...cells.map((cell) => cell.element),
    box(
      "cl-row-totals",
      span("cl-total-head", "Total"),
      ...rowTotals.map((size) => span("", count(size))),
    ),
    box("cl-column-totals", ...columnTotals),
    span("cl-grand-total", count(total)),
  );
  plot.draw(figure);
  return columnTotals;
}

export class Grid {
  /**
   * @param {import("./types.js").Host} host
   * @param {import("./types.js").Table} table
   * @param {boolean} withReview
   * @param {{shares: (shares: Shares) => void, open?: (cell: string) => void}} actions
   */
  constructor(host, table, withReview, actions) {
    this.table = table;
    this.names = withReview
      ? ["tp", "review-positive", "fn", "fp", "review-negative", "tn"]
      : ["tp", "fn", "fp", "tn"];
    this.width = this.names.length / 2;
    this.cells = this.names.map((name) => this.makeCell(name, actions.open));
    this.plot = new Plot(host.Plotly);
    const sizes = [table.values.positives, table.values.negatives];
    this.columnTotals = layOnGrid(this.plot, table.grid, this.cells, sizes, table.total);
    this.shares = switcher("Show", SHARE_CHOICES.slice(0, withReview ? 2 : 3), actions.shares);
    this.caption = box("cl-caption");
    const head = make(
      "header",
      "",
      {},
      make("h3", "", {}, "Confusion matrix"),
      this.shares.element,
    );
    this.element = make("section", "cl-panel cl-grid", {}, head, this.plot.element, this.caption);
  }

  /** @param {string} name @param {((cell: string) => void) | undefined} open */
  makeCell(name, open) {
    const cell = /** @type {Cell} */ (name);
    const parts = {
      veil: box("cl-veil"),
      share: span("cl-share"),
      size: make("span", "cl-count", { "data-testid": `cell-${name}` }),
      change: span("cl-change"),
      cost: span("cl-cell-cost"),
    };
    const label = span("cl-name", this.table.cell_names[cell] ?? "reviewed");
    const term = this.table.textbook_names[cell] ?? "";
    const element = make(
      open ? "button" : "div",
      "cl-cell",
      { title: open ? `Show these rows${term && `, the ${term}`}` : term },
      parts.veil,
      box("cl-figure", parts.share, parts.size, parts.change),
      label,
      span("cl-term", term),
      parts.cost,
    );
    if (open) element.onclick = () => open(name);
    return { element, ...parts };
  }

  /** @param {State} state @param {(value: number) => string} money @param {string} caption */
  show(state, money, caption) {
    this.shares.show(state.shares);
    this.element.dataset.shares = state.shares;
    const figures = this.names.map((name) =>
      name in SHARES
        ? plainCell(state, /** @type {Cell} */ (name))
        : reviewCell(state, name === "review-positive" ? "tp" : "fp"),
    );
    figures.forEach(({ size, rows, columns, cost, was }, at) => {
      const cell = this.cells[at];
      cell.veil.style.opacity = (0.9 - 0.42 * Math.sqrt(rows ?? 0)).toFixed(3);
      setText(cell.size, count(size));
      setText(cell.share, percent(state.shares === "columns" ? columns : rows));
      setText(cell.change, was === undefined || was === size ? "" : signed(size - was, count));
      setText(
        cell.cost,
        cost < 0 ? `gains ${money(-cost)}` : cost ? `costs ${money(cost)}` : "no cost",
      );
    });
    this.columnTotals.forEach((total, at) =>
      setText(total, count(figures[at].size + figures[at + this.width].size)),
    );
    setText(this.caption, caption);
  }

  /** Lights the numerator and the denominator of a rate. @param {[string[], string[]] | null} share */
  light(share) {
    this.names.forEach((name, at) => {
      const role = share?.[0].includes(name) ? "top" : share?.[1].includes(name) ? "bottom" : "out";
      this.cells[at].element.dataset.lit = share ? role : "";
    });
  }
}
