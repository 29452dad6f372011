// The table of exact cuts, strictest first. Everything here is a look-up.

import { typedThreshold } from "./typed.js";

/** @typedef {import("./types.js").Stop} Stop */

export class Stops {
  /** @param {Record<string, any[]>} columns */
  constructor(columns) {
    const names = Object.keys(columns);
    /** @type {Stop[]} */
    this.all = columns.step.map(
      (_, at) => /** @type {Stop} */ (Object.fromEntries(names.map((n) => [n, columns[n][at]]))),
    );
  }

  get first() {
    return this.all[0];
  }

  get last() {
    return this.all[this.all.length - 1];
  }

  /** Takes in a cut that Python counted later. @param {Stop | null | undefined} stop */
  add(stop) {
    if (!stop || stop.step < 0) return; // one on another score has no place among these
    const at = this.all.findIndex((each) => each.step >= stop.step);
    if (this.all[at].step !== stop.step) this.all.splice(at, 0, stop);
  }

  /** The first stop for which `distance` is least. @param {(stop: Stop) => number} distance */
  nearest(distance) {
    let [best, least] = [this.first, Infinity];
    for (const stop of this.all) {
      const found = distance(stop);
      if (found < least) [best, least] = [stop, found];
    }
    return best;
  }

  /** The stop at a place on the track. Of those within `reach`, the roundest.
   * @param {string} scale @param {number} place @param {number} reach */
  at(scale, place, reach) {
    /** @param {Stop} stop */
    const distance = (stop) => Math.abs(stop[`at_${scale}`] - place);
    for (const end of [this.first, this.last]) if (distance(end) === 0) return end;
    return this.nearest((stop) => {
      const away = distance(stop);
      return away < reach && stop.threshold ? stop.threshold.length + away - 1000 : away;
    });
  }

  /** @param {Stop} stop @param {number} places */
  beside(stop, places) {
    const at = this.all.findIndex((each) => each.step >= stop.step);
    return this.all[Math.min(this.all.length - 1, Math.max(0, at + places))];
  }

  /** @param {number} threshold */
  closestTo(threshold) {
    return this.nearest((stop) => {
      const own = typedThreshold(stop.threshold).value;
      return own === threshold ? 0 : Math.abs(own - threshold);
    });
  }

  /** The stop that flags the most rows without passing `rows`. @param {number} rows */
  top(rows) {
    return this.all.findLast((stop) => stop.flagged <= rows) ?? this.first;
  }
}
