// Hosts a view in a Streamlit component, and keeps the talk with Python in order.

/**
 * @typedef {object} Message
 * @property {string} view  The module to show.
 * @property {string} id  Changes whenever the table does.
 * @property {string} [table]  JSON, left out once Python knows that the browser has it.
 * @property {string} state  JSON.
 * @property {number} answers  The number of the last change that Python has seen.
 */

/** @type {Promise<any>} */
const plotly = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = new URL("../plotly.min.js", import.meta.url).href;
  script.onload = () => resolve(/** @type {any} */ (window).Plotly);
  script.onerror = reject;
  document.head.append(script);
});

class Link {
  id = "";
  changes = 0;
  /** What Python has not yet confirmed. Streamlit may drop a message that a newer one overtakes. */
  unconfirmed = {};
  /** @type {import("./types.js").Mounted | null} */
  view = null;
  queue = Promise.resolve();
  /** @type {(name: string, value: any) => void} */
  setStateValue = () => {};

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.root = document.createElement("div");
    this.root.className = "cl-root";
    parent.append(this.root);
  }

  /** @param {Record<string, any>} change */
  send(change) {
    this.changes += 1;
    // A threshold, a number of rows and a recalled scenario each replace the others.
    const { threshold, rows, recall, open, ...others } = /** @type {Record<string, any>} */ (
      this.unconfirmed
    );
    const replaced = "threshold" in change || "rows" in change || "recall" in change;
    this.unconfirmed = { ...(replaced ? others : this.unconfirmed), ...change };
    this.setStateValue("message", { number: this.changes, has: this.id, change: this.unconfirmed });
  }

  /** @param {Message} message */
  async receive({ view, id, table, state, answers }) {
    this.changes = Math.max(this.changes, answers);
    if (id !== this.id) {
      if (!table) return this.send({});
      const [module, Plotly] = await Promise.all([import(`./${view}.js`), plotly]);
      const host = { Plotly, send: this.send.bind(this), touch: () => void (this.changes += 1) };
      this.view?.destroy();
      [this.id, this.changes, this.unconfirmed] = [id, answers, {}];
      this.view = new module.View(this.root, host, JSON.parse(table), JSON.parse(state));
      return;
    }
    // A late answer must never move the handle back.
    const current = answers === this.changes;
    if (current) this.unconfirmed = {};
    this.view?.update(JSON.parse(state), current);
  }
}

/** @type {WeakMap<HTMLElement, Link>} */
const links = new WeakMap();

/** @param {{parentElement: HTMLElement, data: Message, setStateValue: Link["setStateValue"]}} component */
export function render({ parentElement, data, setStateValue }) {
  const link = links.get(parentElement) ?? new Link(parentElement);
  links.set(parentElement, link);
  link.setStateValue = setStateValue;
  link.queue = link.queue.then(() => link.receive(data)).catch(reportError);
}

/** @param {HTMLElement} parentElement */
export function remove(parentElement) {
  const link = links.get(parentElement);
  links.delete(parentElement);
  link?.queue.then(() => {
    link.view?.destroy();
    link.root.remove();
  });
}
