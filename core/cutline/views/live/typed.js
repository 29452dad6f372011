// Numbers as people type them: the twin of typed.py, which states the rule.

const SPACED_THOUSANDS = /(?<=\d)[ \u00a0\u202f'’_](?=\d{3}(?!\d))/g;
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const STYLES = [".,", ",."].map(([decimal, thousands]) => {
  const whole = String.raw`([1-9]\d{0,2}([${thousands}]\d{3})+|\d+)`;
  const pattern = String.raw`^[+-]?(${whole}([${decimal}]\d*)?|[${decimal}]\d+)(e[+-]?\d+)?$`;
  return { decimal, thousands, style: new RegExp(pattern) };
});

/** @typedef {{value: number, refusal: string}} Typed  With a refusal, the value is NaN. */

/** @param {string} text @param {string} what @returns {Typed} */
export function typedNumber(text, what, isCount = false) {
  const bare = text.trim().toLowerCase().replaceAll("−", "-").replace(SPACED_THOUSANDS, "");
  /** @param {string} why */
  const refused = (why) => ({ value: NaN, refusal: `The ${what} "${text}" ${why}` });
  if (EITHER_WAY.test(bare)) {
    const [whole, small] = ["", "."].map((mark) => bare.replace(/[.,]/, mark));
    if (isCount) return { value: Number(whole), refusal: "" };
    if (bare.includes(","))
      return refused(`could be ${whole} or ${Number(small)}. Write one of these.`);
  }
  const found = STYLES.find(({ style }) => style.test(bare));
  if (!found) return refused(`is not a number. Write it like ${isCount ? "1000" : "0.25"}.`);
  const plain = bare.replaceAll(found.thousands, "").replace(found.decimal, ".");
  return { value: Number(plain), refusal: "" };
}

/** The twin of `parse_threshold`. Flagging nothing is NaN, with no refusal.
 * @param {string} text @returns {Typed} */
export function typedThreshold(text) {
  const word = text.trim().toLowerCase().replaceAll("−", "-");
  if (["", "none", "nothing", "flag nothing"].includes(word)) return { value: NaN, refusal: "" };
  if (!/^[+-]?inf(inity)?$/.test(word)) return typedNumber(text, "threshold");
  return { value: word.startsWith("-") ? -Infinity : Infinity, refusal: "" };
}
