// A thousand dots, for people who do not read matrices. Shape is the truth, and fill the answer.

import { box, make, setText, span } from "./dom.js";
import { fill } from "./format.js";
import { saveButton } from "./snapshot.js";

/** @typedef {import("./types.js").Stop} Stop */

const [ACROSS, DOWN, PITCH] = [40, 25, 24];

export class Dots {
  /** @param {import("./types.js").Table} table */
  constructor(table) {
    this.table = table;
    this.canvas = make("canvas", "", {
      width: `${ACROSS * PITCH}`,
      height: `${DOWN * PITCH}`,
      role: "img",
    });
    this.sentence = make("div", "", { "data-testid": "dots" });
    const [positive, negative] = table.classes;
    this.key = `● ${positive}, caught   ○ missed   ■ ${negative}, false alarm   □ passed`;
    const picture = box("cl-plot", this.canvas, saveButton(this.image.bind(this)));
    const head = make("header", "", {}, make("h3", "", {}, "A thousand rows"));
    this.element = make(
      "section",
      "cl-panel cl-dots",
      {},
      head,
      picture,
      this.sentence,
      span("cl-caption", this.key),
    );
  }

  /** @param {Stop} act @param {Stop} review */
  show(act, review) {
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    /** @type {[string, number, boolean, boolean][]} Colour, dots, whether round, whether filled. */
    const runs = [
      ["tp", act.tp_dots, true, true],
      ["review", review.tp_dots - act.tp_dots, true, true],
      ["fn", review.fn_dots, true, false],
      ["fp", act.fp_dots, false, true],
      ["review", review.fp_dots - act.fp_dots, false, true],
      ["tn", review.tn_dots, false, false],
    ];
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    let at = 0;
    for (const [colour, size, round, filled] of runs) {
      pen.fillStyle = pen.strokeStyle = this.table.colours[colour];
      pen.lineWidth = round ? 5 : 1.5;
      for (const end = at + size; at < end; at++) {
        const [x, y] = [((at % ACROSS) + 0.5) * PITCH, (Math.floor(at / ACROSS) + 0.5) * PITCH];
        if (round) {
          pen.beginPath();
          pen.arc(x, y, filled ? 10.5 : 8, 0, 2 * Math.PI);
          if (filled) pen.fill();
          else pen.stroke();
        } else if (filled) pen.fillRect(x - 9, y - 9, 18, 18);
        else pen.strokeRect(x - 6, y - 6, 12, 12);
      }
    }
    const sentence = fill(this.table.templates.dots, {
      tp: review.tp_dots,
      fn: review.fn_dots,
      fp: act.fp_dots,
    });
    setText(this.sentence, sentence);
    this.canvas.ariaLabel = sentence;
  }

  /** @param {string} _ @param {string} caption */
  async image(_, caption) {
    const { width, height } = this.canvas;
    const picture = make("canvas", "", { width: `${width + 40}`, height: `${height + 140}` });
    const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
    pen.fillStyle = "white";
    pen.fillRect(0, 0, picture.width, picture.height);
    pen.drawImage(this.canvas, 20, 120);
    Object.assign(pen, { fillStyle: "#1d2530", font: "22px system-ui, sans-serif" });
    [caption, this.sentence.textContent ?? "", this.key].forEach((line, at) =>
      pen.fillText(line, 20, 36 + 32 * at, width),
    );
    return picture.toDataURL();
  }
}
