// What a meeting adds to the board: the presenter view, the dots, the scenarios, and their keys.

import { button } from "./dom.js";
import { Dots } from "./dots.js";
import { Scenarios } from "./scenarios.js";

/** @typedef {import("./types.js").Scenario} Scenario */

// The presenter view is laid out at this size, and enlarged to fill the screen.
const [WIDTH, HEIGHT] = [980, 550];

export class Meeting {
  presenting = false;
  wantsDots = false;
  listening = new AbortController();

  /** @param {import("./board.js").Board} board */
  constructor(board) {
    this.board = board;
    this.dots = new Dots(board.table);
    this.scenarios = new Scenarios({
      keep: (name) => {
        board.onceCounted(() => this.keep(name));
        this.focusSlider();
      },
      recall: (at) => {
        this.recall(at);
        this.focusSlider();
      },
      drop: (at) => {
        this.store(board.state.scenarios.toSpliced(at, 1));
        this.focusSlider();
      },
    });
    /** @type {Record<string, () => void>} */
    this.keys = {
      d: () => (this.wantsDots = !this.wantsDots),
      s: () => this.toggleScenarios(),
      p: () => this.present(!this.presenting),
      escape: () => (this.scenarios.element.hidden ? this.present(false) : this.keys.s()),
    };
    this.buttons = ["Dots", "Scenarios", "Present"].map((name) =>
      button(name, () => this.press(name[0].toLowerCase()), `Key: ${name[0]}`),
    );
    this.leave = button("Leave (Esc)", () => this.press("p"));
    this.leave.className = "cl-quiet cl-leave";
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.onKey(event), { signal });
    addEventListener("resize", () => this.arrange(), { signal });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const typing = target instanceof Element && target.matches("input, textarea");
    if (altKey || ctrlKey || metaKey || (typing && key !== "Escape")) return;
    if (/^[1-9]$/.test(key)) this.recall(Number(key) - 1);
    if (!Object.hasOwn(this.keys, key.toLowerCase())) return;
    event.preventDefault(); // or S would be typed into the field that it opens
    this.press(key.toLowerCase());
  }

  toggleScenarios() {
    const { element, name } = this.scenarios;
    element.hidden = !element.hidden;
    if (element.hidden) this.focusSlider();
    else name.focus();
  }

  /** Where the arrows, the digits and the letters all work. */
  focusSlider() {
    this.board.slider.controls[0].focus({ preventScroll: true });
  }

  /** @param {string} key */
  press(key) {
    this.keys[key]();
    this.arrange();
    this.board.show();
  }

  /** @param {boolean} on */
  present(on) {
    if (on !== this.presenting) this.wantsDots = on;
    this.presenting = on;
    if (on) this.focusSlider();
  }

  arrange() {
    const { element } = this.board;
    element.classList.toggle("cl-presenting", this.presenting);
    element.classList.toggle("cl-with-dots", this.wantsDots);
    element.style.zoom = this.presenting
      ? `${Math.min(innerWidth / WIDTH, innerHeight / HEIGHT)}`
      : "";
    // The top layer lies above whatever the page around the board does.
    element.popover = this.presenting ? "manual" : null;
    if (this.presenting) element.showPopover();
    const pressed = [this.wantsDots, !this.scenarios.element.hidden];
    pressed.forEach((on, at) => this.buttons[at].setAttribute("aria-pressed", `${on}`));
  }

  /** @param {string} name */
  keep(name) {
    const { cut, review_cut, prices, scenarios } = this.board.state;
    const kept = { name, cut, review_cut, prices: { fp: prices.fp, fn: prices.fn }, isNew: true };
    const at = scenarios.findIndex((each) => each.name === name);
    this.store(at < 0 ? [...scenarios, kept] : scenarios.with(at, kept));
  }

  /** @param {Scenario[]} scenarios */
  store(scenarios) {
    // Python knows all but the new ones by their names, with their own prices and score.
    const plain = scenarios.map(({ name, cut, review_cut, prices, isNew }) => {
      const thresholds = [cut.threshold, review_cut?.threshold ?? null];
      return isNew ? { name, thresholds, prices } : { name };
    });
    this.board.change({ scenarios }, { scenarios: plain });
  }

  /** @param {number} at */
  recall(at) {
    const { board } = this;
    const scenario = board.state.scenarios[at];
    if (!scenario) return;
    if (scenario.elsewhere) {
      if (board.host.send) board.ask({ recall: scenario.name });
      else board.refuse(`“${scenario.name}” has another score or other prices than this file.`);
      return;
    }
    board.stops.add(scenario.cut);
    board.move(scenario.cut);
    if (board.state.review_cut) board.move(scenario.review_cut ?? scenario.cut, 1);
    board.reprice(scenario.prices);
    board.release({ prices: scenario.prices });
  }

  /** @param {import("./types.js").State} state */
  show({ cut, review_cut }) {
    if (this.wantsDots) this.dots.show(cut, review_cut ?? cut);
  }
}
