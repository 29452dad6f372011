// The track with its handles, lying on the distributions of the scores.

import { along, box, clamp, followPointer, make, setText, span } from "./dom.js";
import { Plot } from "./plot.js";

/** @typedef {import("./types.js").Stop} Stop */

/**
 * @typedef {object} SliderActions
 * @property {(stop: Stop, handle?: number) => void} move
 * @property {() => void} release
 */

const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const KEY_JUMPS = { PageDown: -0.1, PageUp: 0.1, Home: -1, End: 1 };

/**
 * The actions of a view that has one cut, for its slider and for its curves.
 * @param {{cut: Stop, show: () => void}} view
 * @param {import("./types.js").Host} host
 * @returns {SliderActions}
 */
export function movingTheCut(view, host) {
  return {
    move(stop) {
      host.touch?.();
      view.cut = stop;
      view.show();
    },
    release: () => host.send?.({ threshold: view.cut.threshold }),
  };
}

export class Slider {
  scale = "score";
  /** The stop of each handle, strictest first. @type {Stop[]} */
  held = [];
  /** The handle under the pointer, and where. @type {{handle: number, place: number} | null} */
  drag = null;
  /** @type {Map<string, HTMLElement>} */
  marks = new Map();

  /**
   * @param {any} Plotly
   * @param {import("./stops.js").Stops} stops
   * @param {string[]} names  One for each handle.
   * @param {string[]} sides  What lies above and below the track.
   * @param {SliderActions} actions
   */
  constructor(Plotly, stops, names, sides, actions) {
    this.stops = stops;
    this.actions = actions;
    // One copy of the picture for each answer, in that answer's colours, cut off at its handle.
    this.layers = [...names, ""].map(() => new Plot(Plotly));
    this.handles = names.map(() => box("cl-handle"));
    this.controls = names.map((name, at) => {
      const range = { "aria-valuemin": "0", "aria-valuemax": "100" };
      const attributes = { role: "slider", tabindex: "0", "aria-label": name, ...range };
      const control = make("div", "cl-control", attributes, this.handles[at]);
      control.addEventListener("keydown", (event) => this.onKey(at, event));
      control.addEventListener("keyup", ({ key }) => {
        if (key in KEY_STEPS || key in KEY_JUMPS) actions.release();
      });
      return control;
    });
    this.shading = box("cl-shading");
    this.track = box("cl-track", this.shading, ...this.controls);
    this.element = box(
      "cl-slider",
      box("cl-sides", ...sides.map((side) => make("span", "", { title: side }, side))),
      box("cl-stack", ...this.layers.map((layer) => layer.element), this.track),
    );
    followPointer(this.track, this.onPointer.bind(this), () => {
      this.drag = null;
      actions.release();
    });
  }

  /** @param {Stop} stop @returns {number} */
  place(stop) {
    return stop[`at_${this.scale}`];
  }

  get strictIsRight() {
    return this.place(this.stops.first) > this.place(this.stops.last);
  }

  /** @param {number} place @param {number} _ @param {DOMRect} bounds @param {boolean} first */
  onPointer(place, _, bounds, first) {
    if (first || !this.drag) {
      const distances = this.held.map((stop) => Math.abs(this.place(stop) - place));
      const lenientSide = place < this.place(this.held[0]) === this.strictIsRight;
      const least = Math.min(...distances);
      const handle = lenientSide ? distances.lastIndexOf(least) : distances.indexOf(least);
      this.drag = { handle, place };
      this.controls[handle].focus({ preventScroll: true });
    }
    this.drag.place = place;
    this.actions.move(this.stops.at(this.scale, place, 0.6 / bounds.width), this.drag.handle);
  }

  /** @param {number} handle @param {KeyboardEvent} event */
  onKey(handle, event) {
    const step = KEY_STEPS[/** @type {keyof typeof KEY_STEPS} */ (event.key)];
    const jump = KEY_JUMPS[/** @type {keyof typeof KEY_JUMPS} */ (event.key)];
    if ((!step && !jump) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const from = this.held[handle];
    const toLenient = Math.sign(step ?? jump) * (this.strictIsRight ? -1 : 1);
    let stop = this.stops.beside(from, toLenient * (event.shiftKey ? 10 : 1));
    if (jump) {
      const far = this.stops.at(this.scale, clamp(this.place(from) + jump), 0.004);
      if (Math.abs(jump) === 1) stop = toLenient > 0 ? this.stops.last : this.stops.first;
      else if ((far.step - stop.step) * toLenient > 0) stop = far;
    }
    this.actions.move(stop, handle);
  }

  /** @param {string} scale @param {import("./types.js").Figure[]} figures  Most lenient first. */
  draw(scale, figures) {
    this.scale = scale;
    this.layers.forEach((layer, at) => layer.draw(figures[at]));
  }

  /** @param {Stop[]} held @param {string} description */
  show(held, description) {
    this.held = held;
    const places = held.map((stop, at) =>
      this.drag?.handle === at && held.length === 1 ? this.drag.place : this.place(stop),
    );
    places.forEach((place, at) => {
      this.handles[at].style.left = along(place);
      this.controls[at].setAttribute("aria-valuenow", (place * 100).toFixed(1));
      this.controls[at].setAttribute("aria-valuetext", `${held[at].threshold} ${description}`);
    });
    const edges = [this.strictIsRight ? 0 : 1, ...places.toReversed(), this.strictIsRight ? 1 : 0];
    this.layers.forEach(({ element }, at) => {
      const [left, right] = [edges[at], edges[at + 1]].sort((a, b) => a - b);
      // The outer copies reach past the track, where the first and last tick labels hang over.
      const [from, to] = [left, 1 - right].map((inset) => (inset ? along(inset) : "-2em"));
      element.style.clipPath = `inset(0 ${to} 0 ${from})`;
    });
  }

  /** @param {string} kind @param {string} label @param {Stop | null | undefined} stop */
  mark(kind, label, stop) {
    if (!this.marks.has(kind)) {
      this.marks.set(kind, box(`cl-mark cl-${kind}`, span()));
      this.shading.after(/** @type {HTMLElement} */ (this.marks.get(kind)));
    }
    const mark = /** @type {HTMLElement} */ (this.marks.get(kind));
    mark.hidden = !stop;
    if (!stop) return;
    mark.style.left = along(this.place(stop));
    mark.classList.toggle("cl-leftward", this.place(stop) > 0.85);
    setText(mark.children[0], label);
  }

  /** @param {[string, string, [number, number][] | undefined][]} kinds  Class, meaning, spans. */
  shade(kinds) {
    const stretches = kinds.flatMap(([kind, title, spans = []]) =>
      spans.map(([left, right]) => {
        const fits = kind === "as-good" ? right < 0.88 : right - left > 0.12;
        const stretch = make("div", `cl-${kind}`, { title }, span("", fits ? title : ""));
        stretch.style.inset = `0 ${along(1 - right)} 0 ${along(left)}`;
        return stretch;
      }),
    );
    this.shading.replaceChildren(...stretches);
  }

  destroy() {
    this.layers.forEach((layer) => layer.destroy());
  }
}
