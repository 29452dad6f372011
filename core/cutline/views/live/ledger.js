// All the arithmetic that the browser knows: differences between stops, and counts times prices.

/** @typedef {import("./types.js").Stop} Stop */
/** @typedef {import("./types.js").Cell} Cell */
/** @typedef {import("./types.js").State} State */

/** @type {Cell[]} */
export const CELLS = ["fp", "fn", "tp", "tn"];

/** What a cell's price multiplies. @param {Stop} stop @param {Cell} cell @returns {number} */
export const units = (stop, cell) => stop[`${cell}_units`] ?? stop[cell];

/** @param {State} state @param {Stop} stop @param {Cell} cell */
export const part = (state, stop, cell) => state.prices[cell] * units(stop, cell);

/** The stop that counts a cell. Reviewed rows end in their right cell.
 * @param {Cell} cell @param {Stop} act @param {Stop} review */
export const counted = (cell, act, review) => (cell === "tp" || cell === "fn" ? review : act);

/** The widest stop of the rule in use. @param {State} state @returns {Stop | null} */
export const reviewInUse = ({ in_use }) => in_use?.review ?? in_use;

/** @param {State} state */
export const isInUse = (state) =>
  state.in_use?.step === state.cut.step &&
  reviewInUse(state)?.step === (state.review_cut ?? state.cut).step;

/** @param {State} state @param {Stop} act @param {Stop} review */
export function cost(state, act, review = act) {
  let total = (state.review?.price ?? 0) * (review.flagged - act.flagged);
  for (const cell of CELLS) total += part(state, counted(cell, act, review), cell);
  return total;
}

/** Of equally cheap stops, the first, which flags fewest.
 * @param {State} state @param {import("./stops.js").Stops} stops @param {number} rounding */
export function cheapest(state, stops, rounding) {
  const best = stops.nearest((stop) => cost(state, stop));
  const size = CELLS.reduce((sum, cell) => sum + Math.abs(part(state, best, cell)), 0);
  const limit = cost(state, best) + rounding * size;
  return stops.all.find((stop) => cost(state, stop) <= limit) ?? best;
}

/** Whether costs can have cents at some cut. @param {State} state @param {Stop} whole */
export function hasCents(state, whole) {
  const numbers = [...Object.values(state.prices), state.review?.price ?? 0, whole.tp, whole.fp];
  return Object.keys(state.price_columns).length > 0 || !numbers.every(Number.isInteger);
}
