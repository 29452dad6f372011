// What Python sends. board_table.py and board_state.py make it.

/** @typedef {"tp" | "fp" | "fn" | "tn"} Cell */
/** @typedef {"score" | "rows"} ScaleName */
/** @typedef {"counts" | "rows" | "columns"} Shares */
/** @typedef {Record<ScaleName, [number, number][]>} Spans */
/** @typedef {{data: any[], layout: any}} Figure */

/**
 * One exact cut. It also has every metric under its name, null where that is undefined.
 * @typedef {{step: number, threshold: string} & Record<string, any>} Stop
 */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} title
 * @property {string} question
 * @property {string[]} synonyms
 * @property {string} undefined_when
 * @property {"percent" | "number" | "count"} shown_as
 * @property {[Cell[], Cell[]] | null} share  The cells of the numerator and of the denominator.
 */

/**
 * @typedef {object} Table
 * @property {string} id
 * @property {string} name
 * @property {string} score
 * @property {string} sign
 * @property {boolean} lower
 * @property {[string, string]} classes
 * @property {number} total
 * @property {number | null} roc_auc
 * @property {number | null} average_precision
 * @property {number} baseline
 * @property {number} rounding
 * @property {Record<string, string>} colours
 * @property {Record<string, any>} values
 * @property {Record<string, string>} templates
 * @property {string[]} verdicts
 * @property {Record<Cell, string>} cell_names
 * @property {Record<Cell, string>} textbook_names
 * @property {Record<Cell, string>} price_names
 * @property {string[]} headline
 * @property {Metric[]} metrics
 * @property {Record<string, any[]>} stops
 * @property {Record<ScaleName, {layers: Figure[], cost: Figure}>} scales
 * @property {Figure} grid
 * @property {Figure} roc
 * @property {Figure} precision_recall
 */

/**
 * @typedef {object} Scenario
 * @property {string} name
 * @property {Stop} cut
 * @property {Stop | null} review_cut
 * @property {{fp: number, fn: number}} prices
 * @property {{rule: string, prices: string, cost: number}} [elsewhere]  If only Python can show it.
 * @property {boolean} [isNew]
 */

/**
 * @typedef {object} State
 * @property {Stop} cut
 * @property {Stop | null} review_cut
 * @property {Stop | null} in_use  With the `review` stop of its band, if it has one.
 * @property {Stop} cheapest
 * @property {Stop} [recommended]
 * @property {Stop | null} [recommended_review]
 * @property {Record<Cell, number>} prices
 * @property {Partial<Record<Cell, string>>} price_columns
 * @property {boolean} assumed
 * @property {string} currency
 * @property {{price: number, capacity: number | null} | null} review
 * @property {ScaleName} scale
 * @property {Shares} shares
 * @property {string[]} notes
 * @property {Scenario[]} scenarios
 * @property {boolean} [opens_rows]
 * @property {Spans} [ruled_out]
 * @property {Spans} [as_good]
 * @property {{roc: any, precision_recall: any, cost: Record<ScaleName, any> | null}} [bands]
 */

/**
 * Whatever a view is shown in. `send` is absent where there is no Python to answer.
 * @typedef {object} Host
 * @property {any} Plotly
 * @property {(change: Record<string, any>) => void} [send]
 * @property {() => void} [touch]  Says that a change is under way, so that answers are stale.
 */

/**
 * A view's `update` gets each new state. `current` is false if the user has moved on since.
 * @typedef {{update: (state: any, current: boolean) => void, destroy: () => void}} Mounted
 */

export {};
