// Recall, precision and accuracy as fractions of the cells, with every other metric a click away.

import { box, make, setText, span, onKey } from "./dom.js";
import { count, fill, metricValue, percent, points, signed } from "./format.js";
import { reviewInUse } from "./ledger.js";

/** @typedef {import("./types.js").Metric} Metric */
/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Stop} Stop */

/** @param {Metric} metric @param {Stop} stop */
function fraction(metric, stop) {
  if (stop[metric.name] === null) return `undefined: ${metric.undefined_when}`;
  const sums = metric.share?.map((cells) => cells.reduce((sum, cell) => sum + stop[cell], 0));
  return sums ? `= ${sums.map(count).join(" / ")}` : "";
}

export class Rates {
  /**
   * @param {import("./types.js").Table} table
   * @param {boolean} withReview
   * @param {(share: [string[], string[]] | null) => void} light
   */
  constructor(table, withReview, light) {
    this.table = table;
    /** @param {HTMLElement} element @param {Metric} metric */
    const lighting = (element, metric) => {
      if (withReview) return element;
      element.onpointerenter = element.onfocus = () => light(metric.share);
      element.onpointerleave = element.onblur = () => light(null);
      return element;
    };
    const headline = table.metrics.filter(
      ({ name }) => table.headline.includes(name) && !(withReview && name === "accuracy"),
    );
    this.cards = headline.map((metric) => {
      const value = make("b", "", { "data-testid": metric.name });
      const parts = {
        value,
        fraction: span(),
        change: span("cl-change"),
        detail: box("cl-detail"),
      };
      const how = withReview ? (metric.name === "recall" ? " with review" : " when acting") : "";
      const element = make(
        "div",
        "cl-rate",
        { tabindex: "0", title: metric.synonyms.join(", ") },
        box(
          "cl-rate-line",
          span("cl-title", metric.title + how),
          value,
          parts.fraction,
          parts.change,
        ),
        box("cl-question", metric.question),
        parts.detail,
      );
      return { metric, element: lighting(element, metric), ...parts };
    });
    this.rows = table.metrics.map((metric) => {
      const [value, detail, change] = ["cl-value", "", "cl-change"].map((kind) => make("td", kind));
      const title = make("th", "", { title: metric.synonyms.join(", ") }, metric.title);
      const question = make("td", "cl-question", {}, metric.question);
      const element = lighting(make("tr", "", {}, title, value, change, detail, question), metric);
      return { metric, element, value, detail, change };
    });
    const list = box("cl-popup", make("table", "", {}, ...this.rows.map((row) => row.element)));
    this.more = make("details", "cl-more", {}, make("summary", "", {}, "All metrics"), list);
    this.more.hidden = withReview;
    this.more.ontoggle = () => this.state && this.show(this.state);
    onKey(this.more, "Escape", () => this.more.removeAttribute("open"));
    this.element = box("cl-rates", ...this.cards.map((card) => card.element), this.more);
  }

  /** @param {State} state */
  show(state) {
    this.state = state;
    const { table } = this;
    for (const card of this.cards) {
      const { name } = card.metric;
      const stop = name === "recall" ? (state.review_cut ?? state.cut) : state.cut;
      setText(card.value, percent(stop[name]));
      setText(card.fraction, fraction(card.metric, stop));
      const was = name === "recall" ? reviewInUse(state) : state.in_use;
      setText(card.change, changeIn(card.metric, stop, was));
      const [low, high] = [stop[`${name}_low`], stop[`${name}_high`]];
      const details =
        stop[name] === null ? [] : [`95% interval ${percent(low)} to ${percent(high)}`];
      if (name === "accuracy") {
        details.unshift(
          `${fill("Always {larger_name}", table.values)}: ${percent(table.baseline)}`,
        );
      }
      setText(card.detail, details.join(" · "));
    }
    if (!this.more.open) return;
    for (const { metric, value, detail, change } of this.rows) {
      setText(value, metricValue(metric, state.cut[metric.name]));
      setText(detail, fraction(metric, state.cut));
      setText(change, changeIn(metric, state.cut, state.in_use));
    }
  }
}

/** @param {Metric} metric @param {Stop} stop @param {Stop | null} inUse */
function changeIn(metric, stop, inUse) {
  const [now, was] = [stop[metric.name], inUse?.[metric.name] ?? null];
  if (now === null || was === null || now === was) return "";
  if (metric.shown_as === "percent") return points(now - was);
  return signed(now - was, (size) => metricValue(metric, size));
}
