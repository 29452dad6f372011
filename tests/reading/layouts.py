"""Invented tables: a truth and a model's output under random names, among decoy columns."""

from dataclasses import dataclass

import numpy as np
import polars as pl

SUBJECTS = ["late", "Churn", "is_fraud", "BAD", "relapse", "default_flag", "zq"]
TRUTH_NAMES = ["y_true", "label", "target", "Actual", "y", "class", "outcome", "true_label"]
CLASSES = [("0", "1"), ("No", "Yes"), ("False", "True"), ("ham", "spam"), ("-1", "1"), ("B", "M")]
ONE_SCORE = ["score", "prob", "y_pred", "prediction", "Scored Probabilities", "oof", "p_{t}"]
ONE_SCORE += ["{t}_pred", "risk_score", ".fitted", "xgb", "model_output", "phat", "{t}_probability"]
CLASS_SCORES = ["p{c}", "P ({t}={c})", "P_{t}{c}", ".pred_{c}", "confidence({c})", "Prob[{c}]"]
CLASS_SCORES += [
    "{t}_{c}_PREDICTION",
    "Random Forest ({c})",
    "prob.{c}",
    "proba_{i}",
    "{c}",
    "v{i}",
]
PREDICTED = ["predicted", "Prediction ({t})", "I_{t}", "Scored Labels", "y_hat", "Most Likely {t}"]
PREDICTED += ["flag", "response", "label", "pred_class", "Random Forest"]
FEATURES = ["smoker", "is_mobile", "has_loan", "promo", "k7"]


@dataclass
class Invented:
    frame: pl.DataFrame
    truth: np.ndarray
    chances: np.ndarray
    classes: tuple[str, str]


def invent(seed):
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    rows, base = pick([40, 200, 1000, 5000]), pick([-2.0, -0.7, 0.0])
    feature = rng.random(rows) < 0.4
    odds = base + pick([0, 1.5]) * feature + pick([0.8, 1.5, 3]) * rng.normal(size=rows)
    truth = rng.random(rows) < 1 / (1 + np.exp(-odds))
    truth[:2] = True, False
    chances = (1 / (1 + np.exp(-odds * pick([1, 1, 0.5]) - pick([0, 0, 1])))).round(4)
    classes = pick(CLASSES)
    name = pick(TRUTH_NAMES if rng.random() < 0.5 else SUBJECTS)
    said = chances >= pick([0.5, 0.5, 0.3])

    def spelled(flags):
        return np.where(flags, classes[1], classes[0])

    blocks = [{name: spelled(truth)}]
    form = pick(["one", "one", "each", "each", "confidence"])
    if form == "confidence":
        said = chances >= 0.5
        sure = np.where(said, chances, 1 - chances).round(4)
        answer = pick(["prediction_label", "predicted", "pred", "Label"])
        blocks.append({answer: spelled(said), pick(["confidence", "score", "Score"]): sure})
    elif form == "one":
        blocks.append({pick(ONE_SCORE).format(t=name): chances})
    else:
        pattern, both = pick(CLASS_SCORES), [(1 - chances).round(4), chances]
        order = [0, 1] if "{i}" in pattern else rng.permutation(2)
        blocks.append({pattern.format(t=name, c=classes[i], i=i): both[i] for i in order})
    if form != "confidence" and rng.random() < 0.6:
        blocks.append({pick(PREDICTED).format(t=name): spelled(said)})
    decoys = {
        "id": rng.permutation(rows) + 1000,
        "age": rng.integers(18, 90, rows),
        "amount": rng.lognormal(3, 1, rows).round(2),
        "tenure": (odds * 3 + 30 + rng.normal(size=rows)).round(),
        "utilisation": rng.random(rows).round(3),
        "gender": rng.choice(["F", "M"], rows),
        "channel": rng.choice(["web", "shop", "phone"], rows),
        "fold": rng.integers(0, 5, rows),
        "correct": (said == truth).astype(int),
        pick(FEATURES): feature.astype(int),
        "newsletter": rng.choice(["No", "Yes"], rows),
    }
    blocks += [{title: values} for title, values in decoys.items() if rng.random() < 0.25]
    columns = {}
    for at in [0, *rng.permutation(len(blocks))]:
        taken = set(map(str.lower, columns))
        columns |= {t: v for t, v in blocks[at].items() if t.lower() not in taken}
    if not set(blocks[1]) <= set(columns):  # two parts drew the same name
        return invent(seed + 10**6)
    order = [title for at in rng.permutation(len(blocks)) for title in blocks[at]]
    frame = pl.DataFrame({t: columns[t] for t in dict.fromkeys(order) if t in columns})
    return Invented(frame, truth, chances, classes)
