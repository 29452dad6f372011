// The top of the board: the rule with its fields, and what it does in one sentence.

import { box, button, field, make, setText, span, switcher } from "./dom.js";
import { count, fill } from "./format.js";
import { isInUse } from "./ledger.js";
import { onScreen } from "./scenarios.js";

/** @typedef {import("./types.js").State} State */

/**
 * @typedef {object} RuleActions
 * @property {(handle: number, text: string) => void} threshold
 * @property {(text: string) => void} rows
 * @property {() => void} pin
 * @property {(scale: import("./types.js").ScaleName) => void} scale
 */

export class Rule {
  /** @param {import("./types.js").Table} table @param {boolean} withReview @param {RuleActions} actions */
  constructor(table, withReview, actions) {
    this.table = table;
    const ids = withReview ? ["threshold", "review-threshold"] : ["threshold"];
    this.thresholds = ids.map((id, handle) => {
      const label = handle ? "Type a review threshold" : "Type a threshold";
      const attributes = { "data-testid": id, "aria-label": label, placeholder: "flag nothing" };
      return field({ ...attributes, inputmode: "decimal" }, (text) =>
        actions.threshold(handle, text),
      );
    });
    this.rows = field({ "data-testid": "flagged", "aria-label": "Rows to flag" }, actions.rows);
    const [act, review] = this.thresholds.map(({ input }) => input);
    const score = () => span("", make("b", "cl-own", {}, table.score), ` ${table.sign}`);
    const positive = make("b", "cl-own", {}, table.classes[0]);
    const words = withReview
      ? [span("", "Act when ", score()), act, span("", `review when ${table.sign}`), review]
      : [span("", "Call it ", positive, " when ", score()), act];
    const flags = span(
      "cl-flags",
      withReview ? "acts on" : "flags",
      this.rows.input,
      `of ${count(table.total)}`,
    );
    this.pin = button("", actions.pin, "Compare every figure with the cut in use");
    this.scale = switcher(
      "Slider",
      [
        ["score", "By score"],
        ["rows", "By rows flagged"],
      ],
      actions.scale,
    );
    this.tools = box("cl-tools", this.scale.element, this.pin);
    this.sentence = make("span", "", { "data-testid": "sentence" });
    this.scenario = make("b", "cl-scenario", { "data-testid": "scenario" });
    this.verdict = span("cl-verdict");
    this.change = make("span", "", { "data-testid": "change" });
    this.error = make("span", "cl-error", { role: "alert" });
    this.element = box(
      "cl-top",
      box("cl-rule", ...words, flags, this.tools),
      box("cl-sentence", this.scenario, this.sentence),
      box("cl-aside", this.error, this.change, this.verdict),
    );
  }

  /** @param {string} message */
  complain(message) {
    setText(this.error, message);
  }

  /** @param {State} state @returns {string} The sentence. */
  show(state) {
    const { templates, verdicts, values } = this.table;
    const { cut, in_use, review_cut } = state;
    const review = review_cut ?? cut;
    [cut, review].forEach((stop, at) => this.thresholds[at]?.show(stop.threshold));
    this.rows.show(count(cut.flagged));
    this.scale.show(state.scale);
    setText(this.pin, isInUse(state) ? "Unpin" : "Pin as in use");

    const reviews = review.flagged - cut.flagged;
    const said = {
      ...values,
      tp: cut.tp,
      fp: cut.fp,
      fn: review.fn,
      found: review.tp - cut.tp,
      reviews,
    };
    const sentence = fill(review_cut ? templates.does_with_review : templates.does, said);
    setText(this.sentence, sentence);
    setText(this.scenario, onScreen(state).join(", "));
    const capacity = state.review?.capacity ?? Infinity;
    const overload = reviews > capacity ? `Over the capacity of ${count(capacity)} reviews.` : "";
    setText(this.verdict, review_cut ? overload : fill(verdicts[cut.verdict], values));

    let change = "";
    if (in_use) {
      const [fp, fn] = [cut.fp - in_use.fp, review.fn - (in_use.review ?? in_use).fn];
      const [fp_way, fn_way] = [fp, fn].map((step) => (step < 0 ? "fewer" : "more"));
      const steps = fill(templates.change, { fp: Math.abs(fp), fn: Math.abs(fn), fp_way, fn_way });
      const name = in_use.name ?? (in_use.threshold || "flag nothing");
      const differs = !isInUse(state);
      change = differs ? `Against the cut in use (${name}): ${steps}.` : "This is the cut in use.";
    }
    setText(this.change, change);
    return sentence;
  }
}
