// The user's text only ever enters the page as a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, classes = "", attributes = {}, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} classes @param {(Node | string)[]} children */
export const box = (classes, ...children) => make("div", classes, {}, ...children);

/** @param {string} classes @param {(Node | string)[]} children */
export const span = (classes = "", ...children) => make("span", classes, {}, ...children);

/** @param {string} label @param {() => void} onClick @param {string} title */
export function button(label, onClick, title = "") {
  const element = make("button", "", { type: "button", title }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** A listener, since an `onkeydown` that returns false swallows the key.
 * @param {HTMLElement} element @param {string} key @param {() => void} action */
export function onKey(element, key, action) {
  element.addEventListener("keydown", (event) => {
    if (event.key === key && !event.isComposing) action();
  });
}

/** Writes only what changed, so that a frame lays out no more than it must.
 * @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} share */
export const along = (share) => `${(share * 100).toFixed(3)}%`;

/** @param {number} share */
export const clamp = (share) => Math.min(1, Math.max(0, share));

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {(value: Value) => void} onChoose
 */
export function switcher(label, choices, onChoose) {
  const buttons = choices.map(([value, text]) => button(text, () => onChoose(value)));
  return {
    element: make("div", "cl-switch", { role: "group", "aria-label": label }, ...buttons),
    /** @param {Value} chosen */
    show(chosen) {
      buttons.forEach((each, at) =>
        each.setAttribute("aria-pressed", `${choices[at][0] === chosen}`),
      );
    },
  };
}

/**
 * A field that applies on Enter or on leaving it, and that no redraw overwrites while it is edited.
 * @param {Record<string, string>} attributes
 * @param {(text: string) => void} onApply
 */
export function field(attributes, onApply) {
  const input = make("input", "", { autocomplete: "off", spellcheck: "false", ...attributes });
  let edited = false;
  const fit = () => input.style.setProperty("--letters", `${input.value.length}`);
  const apply = () => {
    edited = false;
    onApply(input.value);
  };
  input.addEventListener("input", () => {
    edited = true;
    fit();
  });
  onKey(input, "Enter", apply);
  input.addEventListener("blur", () => edited && apply());
  return {
    input,
    /** @param {string} text */
    show(text) {
      if (edited || input.value === text) return;
      input.value = text;
      fit();
    },
  };
}

/**
 * Follows a pointer from press to release, as shares of the element's box from its top left.
 * @param {HTMLElement} element
 * @param {(x: number, y: number, box: DOMRect, first: boolean) => void} onMove
 * @param {() => void} onRelease
 */
export function followPointer(element, onMove, onRelease) {
  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    const bounds = element.getBoundingClientRect();
    /** @param {PointerEvent} event */
    const move = (event) => {
      const x = clamp((event.clientX - bounds.left) / bounds.width);
      onMove(x, clamp((event.clientY - bounds.top) / bounds.height), bounds, event === press);
    };
    element.setPointerCapture(press.pointerId);
    element.onpointermove = move;
    element.onpointerup = element.onpointercancel = () => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      onRelease();
    };
    move(press);
  });
}
