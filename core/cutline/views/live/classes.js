// The K x K matrix. With scores, a slider lets the model abstain below a confidence.

import { Abstain } from "./abstain.js";
import { box, button, make, setText, span, switcher } from "./dom.js";
import { count, percent } from "./format.js";
import { SHARE_CHOICES, layOnGrid } from "./grid.js";
import { Plot } from "./plot.js";
import { Stops } from "./stops.js";

/** @typedef {import("./types.js").Stop} Stop */
/** @typedef {import("./types.js").Figure} Figure */

/**
 * Made by class_board.py.
 * @typedef {object} ClassTable
 * @property {string} name
 * @property {string[]} rows
 * @property {string[]} columns
 * @property {string[][]} meanings
 * @property {number[]} row_totals
 * @property {number} total
 * @property {string} template
 * @property {Record<string, any[]>} stops
 * @property {Figure} grid
 * @property {Figure[]} [layers]
 * @property {Figure} [curve]
 */

const NARROWEST_CELL = 34;

export class View {
  /** @type {import("./types.js").Shares} */
  shares = "counts";
  muted = false;

  /**
   * @param {HTMLElement} parent
   * @param {import("./types.js").Host} host
   * @param {ClassTable} table
   * @param {{cut?: Stop, opens_rows?: boolean}} state
   */
  constructor(parent, host, table, state) {
    this.host = host;
    this.table = table;
    this.stops = new Stops(table.stops);
    this.cut = this.stops.last;
    this.plot = new Plot(host.Plotly);
    this.cells = table.rows.flatMap((truth, row) =>
      table.columns.map((said, column) => {
        const [veil, text] = [box("cl-veil"), span()];
        const opens = host.send && state.opens_rows;
        const title = `Really ${truth}, called ${said}`;
        const attributes = { title, "data-testid": `cell-${row}-${column}` };
        const element = make(opens ? "button" : "div", "cl-cell", attributes, veil, text);
        if (opens) element.onclick = () => host.send?.({ open: [row, column] });
        element.classList.toggle("cl-diagonal", table.meanings[row][column] === "tp");
        return { element, veil, text, row, column };
      }),
    );
    this.columnTotals = layOnGrid(this.plot, table.grid, this.cells, table.row_totals, table.total);
    this.plot.layer.classList.add("cl-many");
    this.switcher = switcher("Show", SHARE_CHOICES, (shares) => {
      this.shares = shares;
      this.show();
    });
    this.mute = button("Mute right answers", () => {
      this.muted = !this.muted;
      this.show();
    });
    this.mute.className = "cl-quiet";
    this.caption = box("cl-caption");
    const head = make(
      "header",
      "",
      {},
      make("h3", "", {}, "Confusion matrix"),
      this.mute,
      this.switcher.element,
    );
    const grid = make(
      "section",
      "cl-panel",
      {},
      head,
      box("cl-scrolling", this.plot.element),
      this.caption,
    );
    const { l, r } = table.grid.layout.margin;
    this.plot.element.style.minWidth = `${l + r + NARROWEST_CELL * table.columns.length}px`;
    grid.style.height = `${Math.min(36, 11.5 + 3.2 * table.rows.length)}em`;
    this.element = box("cl-classes", grid);
    this.abstain = table.curve && new Abstain(this, table.curve);
    if (this.abstain) this.element.append(this.abstain.element);
    parent.append(this.element);
    this.update(state, true);
  }

  /** @param {{cut?: Stop, error?: string}} state @param {boolean} current */
  update({ cut, error }, current) {
    if (!current) return;
    this.stops.add(cut);
    this.cut = cut ?? this.cut;
    if (this.abstain) setText(this.abstain.error, error ?? "");
    this.show();
  }

  show() {
    const { table, cut } = this;
    this.switcher.show(this.shares);
    this.mute.setAttribute("aria-pressed", `${this.muted}`);
    const isMuted = (/** @type {HTMLElement} */ cell) => this.muted && cell.matches(".cl-diagonal");
    const ofRow = this.cells.map(({ row }, at) => cut.cells[at] / (table.row_totals[row] || 1));
    const strongest = Math.max(...ofRow.filter((_, at) => !isMuted(this.cells[at].element))) || 1;
    this.cells.forEach(({ element, veil, text, row, column }, at) => {
      const size = cut.cells[at];
      const strength = isMuted(element) ? 0 : Math.sqrt(ofRow[at] / strongest);
      veil.style.opacity = size ? (0.92 - 0.48 * strength).toFixed(3) : "0.98";
      element.classList.toggle("cl-faint", !size || isMuted(element));
      const whole = this.shares === "rows" ? table.row_totals[row] : cut.column_totals[column];
      setText(text, this.shares === "counts" ? count(size) : percent(whole ? size / whole : null));
    });
    this.columnTotals.forEach((total, at) => setText(total, count(cut.column_totals[at])));
    const rule = cut.threshold
      ? `, answering at confidence ≥ ${cut.threshold}`
      : ", answering nothing";
    this.element.dataset.caption = table.name + (this.abstain ? rule : "");
    setText(this.caption, this.element.dataset.caption);
    this.abstain?.show(cut);
  }

  destroy() {
    this.plot.destroy();
    this.abstain?.destroy();
    this.element.remove();
  }
}
