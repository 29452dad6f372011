// Numbers as they are shown: the twin of numerals.py.

export const DASH = "–";

/** @param {Intl.NumberFormatOptions} options */
const formatter = (options) => new Intl.NumberFormat("en-US", options).format;
/** @param {number} digits */
const fixed = (digits) =>
  formatter({ minimumFractionDigits: digits, maximumFractionDigits: digits });
/** @param {number} digits */
const significant = (digits) => formatter({ maximumSignificantDigits: digits });
const [whole, tenths, cents, thousandths] = [0, 1, 2, 3].map(fixed);
// Going through a number gives the very small ones an exponent.
const [twoDigits, threeDigits] = [2, 3]
  .map(significant)
  .map((format) => (/** @type {number} */ value) => `${Number(format(value))}`);
// Multiplying by 100 first would round twice.
const inPercent = formatter({ style: "percent", minimumFractionDigits: 1 });
export const price = significant(10);

/** @param {number} value */
const isWhole = (value) => Math.abs(value - Math.round(value)) <= 1e-9 * Math.abs(value);

/** @param {number} value */
export function count(value) {
  if (isWhole(value)) return whole(value + 0);
  return Math.abs(value) >= 10 ? tenths(value) : threeDigits(value);
}

/** @param {number | null} share */
export function percent(share) {
  if (share === null) return DASH;
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share >= 0.9995 && share < 1 ? ">99.9%" : inPercent(share + 0);
}

/** @param {number | null} value */
export const number = (value) => (value === null ? DASH : thousandths(value + 0).replace("-", "−"));

/** With `keepCents` a whole sum shows its cents too, so that digits stay put in a drag.
 * @param {number} value */
export function money(value, currency = "", keepCents = false) {
  const size = Math.abs(value);
  const digits =
    size > 0 && size < 0.1
      ? twoDigits(size)
      : isWhole(size) && !keepCents
        ? whole(size)
        : cents(size);
  const shown = /\p{L}$/u.test(currency) ? `${digits} ${currency}` : currency + digits;
  return value < 0 ? `−${shown}` : shown;
}

/** @param {import("./types.js").Metric} metric @param {number | null} value */
export const metricValue = (metric, value) =>
  value === null ? DASH : { percent, number, count }[metric.shown_as](value);

/** @param {number} change @param {(size: number) => string} format */
export const signed = (change, format) => (change < 0 ? "−" : "+") + format(Math.abs(change));

/** @param {number} change */
export const points = (change) => signed(change, (size) => inPercent(size).replace("%", " pts"));

/** Fills a template of phrases.py.
 * @param {string} template @param {Record<string, any>} values */
export function fill(template, values) {
  return template.replace(/\{([^}]+)\}/g, (_, slot) => {
    const [name, ...forms] = slot.split("|");
    if (forms.length) return forms[values[name] === 1 ? 0 : 1];
    return typeof values[name] === "string" ? values[name] : count(values[name]);
  });
}
