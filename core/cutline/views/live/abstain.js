// The slider below which the model says "unsure", with accuracy against coverage.

import { pickOn } from "./curve.js";
import { box, field, make, setText } from "./dom.js";
import { fill, percent } from "./format.js";
import { Plot } from "./plot.js";
import { Slider, movingTheCut } from "./slider.js";
import { typedThreshold } from "./typed.js";

/** @typedef {import("./types.js").Stop} Stop */
/** @typedef {import("./types.js").Figure} Figure */

export class Abstain {
  /** @param {import("./classes.js").View} view @param {Figure} curve */
  constructor(view, curve) {
    const { host, stops, table } = view;
    this.table = table;
    const actions = movingTheCut(view, host);
    const attributes = {
      "data-testid": "threshold",
      "aria-label": "Type a confidence",
      placeholder: "none",
    };
    this.field = field(attributes, (threshold) => {
      if (host.send) return host.send({ threshold });
      const { value, refusal } = typedThreshold(threshold);
      actions.move(refusal ? view.cut : stops.closestTo(value));
      setText(this.error, refusal);
    });
    this.slider = new Slider(host.Plotly, stops, ["Threshold"], ["right", "wrong"], actions);
    this.slider.draw("score", table.layers ?? []);
    this.plot = new Plot(host.Plotly);
    this.dot = box("cl-dot");
    this.plot.layer.append(this.dot);
    this.plot.draw(curve);
    pickOn(this.plot, stops, (stop) => [stop.coverage], actions);
    this.sentence = make("div", "cl-abstains", { "data-testid": "sentence" });
    this.error = make("span", "cl-error", { role: "alert" });
    this.element = make(
      "section",
      "cl-panel",
      {},
      make("header", "", {}, make("h3", "", {}, "Let the model say “unsure”")),
      box("cl-rule", "Answer when confidence ≥", this.field.input, this.error),
      this.sentence,
      this.slider.element,
      this.plot.element,
    );
  }

  /** @param {Stop} cut */
  show(cut) {
    const shares = { accuracy: percent(cut.accuracy), coverage: percent(cut.coverage) };
    const sentence = fill(this.table.template, { ...cut, ...shares, total: this.table.total });
    this.field.show(cut.threshold);
    setText(this.sentence, sentence);
    this.slider.show([cut], sentence);
    this.plot.put(this.dot, cut.coverage, cut.accuracy);
  }

  destroy() {
    this.slider.destroy();
    this.plot.destroy();
  }
}
