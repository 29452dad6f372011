"""Make every sample in this folder: `python data/make_samples.py`. It is seeded."""

import sys
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Array = NDArray[Any]
COUNTRIES = {"US": 0.34, "GB": 0.16, "DE": 0.14, "FR": 0.12, "BR": 0.10, "IN": 0.08, "JP": 0.06}


def bottles() -> pl.DataFrame:
    """Synthetic. Each class has a set number of scores below 0.5, up to 0.7, and above."""
    rng = np.random.default_rng(1)

    def scores(centre: float, spread: float, sizes: tuple[int, int, int]) -> Array:
        pool = expit(rng.normal(centre, spread, 200_000)).round(4)
        stretch = np.digitize(pool, [0.5, 0.7])
        return np.concatenate([pool[stretch == at][:size] for at, size in enumerate(sizes)])

    frame = pl.DataFrame(
        {
            "condition": ["cracked"] * 240 + ["fine"] * 11_760,
            "score": np.concatenate(
                [scores(0.95, 1.7, (72, 41, 127)), scores(-2.7, 1.47, (11_376, 288, 96))]
            ),
        }
    )
    return frame[rng.permutation(len(frame))].with_row_index("bottle_id", 1)


def fraud(with_faults: bool = True, seed: int = 2) -> pl.DataFrame:
    """Synthetic. Both models give true chances, and the newer one is the better.

    Its two planted faults: it is weak in Brazil, and raises more false alarms in May.
    """
    rng, rows, share = np.random.default_rng(seed), 40_000, 0.03
    is_fraud = rng.random(rows) < share
    country = rng.choice(list(COUNTRIES), rows, p=list(COUNTRIES.values()))
    days = [date(2026, 1, 1) + timedelta(int(day)) for day in np.sort(rng.integers(0, 181, rows))]
    shared_noise = rng.normal(size=rows)

    def chance(skill: float, real_skill: Array | float, drift: Array | float) -> Array:
        noise = 0.7 * shared_noise + np.sqrt(1 - 0.7**2) * rng.normal(size=rows)
        signal = noise + real_skill * is_fraud + drift * ~is_fraud
        return np.asarray(expit(np.log(share / (1 - share)) + skill * signal - skill**2 / 2))

    in_brazil, in_may = country == "BR", np.array([day.month == 5 for day in days])
    new = chance(2.5, 2.5 - 1.4 * in_brazil * with_faults, 0.45 * in_may * with_faults)
    return pl.DataFrame(
        {
            "order_id": np.arange(100_001, 100_001 + rows),
            "date": days,
            "country": country,
            "amount": rng.lognormal(4.0, 1.15, rows).round(2),
            "split": np.where(rng.random(rows) < 0.7, "development", "test"),
            "outcome": np.where(is_fraud, "fraud", "honest"),
            "score_old": chance(2.0, 2.0, 0.0).round(5),
            "score_new": new.round(5),
        }
    )


def _out_of_fold(features: Array, target: Array, strength: float) -> Array:
    model = make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=1000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return np.asarray(cross_val_predict(model, features, target, cv=folds, method="predict_proba"))


def breast_cancer() -> pl.DataFrame:
    """Real: the Wisconsin diagnostic data, scored on its ten mean measurements."""
    data = load_breast_cancer()
    chances = _out_of_fold(data.data[:, :10], data.target, 1.0)
    return pl.DataFrame(
        {"diagnosis": data.target_names[data.target], "p_malignant": chances[:, 0].round(5)}
    )


def digits() -> pl.DataFrame:
    """Real: handwritten digits, with one chance for each of the ten."""
    data = load_digits()
    chances = _out_of_fold(data.data, data.target, 0.02).round(4)
    return pl.DataFrame({"digit": data.target} | {f"p_{d}": chances[:, d] for d in range(10)})


def _rows_of(classes: list[str], counts: list[list[int]]) -> pl.DataFrame:
    truth, said = np.unravel_index(
        np.repeat(np.arange(len(classes) ** 2), np.ravel(counts)), np.shape(counts)
    )
    frame = pl.DataFrame({"truth": np.take(classes, truth), "predicted": np.take(classes, said)})
    return frame[np.random.default_rng(3).permutation(len(frame))].with_row_index("id", 1)


def mugs() -> pl.DataFrame:
    """Synthetic: a worked example that is small enough to count by hand."""
    return _rows_of(["mug", "glass"], [[8, 2], [5, 5]])


def bottle_faults() -> pl.DataFrame:
    """Synthetic: hard labels in four classes."""
    counts = [[10_608, 0, 0, 217], [59, 175, 0, 0], [250, 0, 339, 0], [26, 0, 0, 326]]
    return _rows_of(["fine", "cracked", "underfilled", "askew"], counts)


SAMPLES: dict[str, Callable[[], pl.DataFrame]] = {
    "bottles": bottles,
    "breast_cancer": breast_cancer,
    "fraud": fraud,
    "digits": digits,
    "mugs": mugs,
    "bottle_faults": bottle_faults,
}

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for name, make in SAMPLES.items():
        make().write_csv(folder / f"{name}.csv")
