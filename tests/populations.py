"""Populations whose truth is known exactly, and the simulations that are run on them.

`python -m tests.populations` prints the figures of docs/methods.md. The tests run fewer trials.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from cutline import Calibration, Cut, Sweep, UnmetRequirement, compare
from cutline.analyses.scanning import scan
from cutline.analyses.segments import Segments
from cutline.counts.binned import Grouping
from cutline.inference.results import Estimate
from cutline.inference.sampling import Sampling
from cutline.policy.evaluation import Evaluation

GRID = np.linspace(-4, 7, 2201)


@dataclass(frozen=True)
class Population:
    """Normal scores, `gap` apart. A false alarm costs 1, and a miss `miss` on average.

    With `kept` below 1 the negatives are down-sampled and weighted. With a `spread`, the price
    of a miss is log-normal.
    """

    rows: int = 2000
    share: float = 0.1
    gap: float = 2.0
    miss: float = 10.0
    spread: float = 0.0
    kept: float = 1.0

    def draw(self, rng):
        drawn_share = self.share / (self.share + (1 - self.share) * self.kept)
        truth = rng.random(self.rows) < drawn_share
        weights = None if self.kept == 1 else np.where(truth, 1, 1 / self.kept)
        sweep = Sweep(truth, rng.normal(self.gap * truth), sample_weight=weights)
        amounts = self.miss * rng.lognormal(-(self.spread**2) / 2, self.spread, self.rows)
        return sweep, amounts if self.spread else self.miss

    def shares(self, threshold):
        threshold = np.inf if threshold is None else threshold
        tp, fp = self.share * norm.sf(threshold - self.gap), (1 - self.share) * norm.sf(threshold)
        return Cut(tp, fp, self.share - tp, 1 - self.share - fp, threshold, 0)

    def cost(self, threshold):
        """Of one row, on average."""
        shares = self.shares(threshold)
        return shares.fp + self.miss * shares.fn


def rates(trial, trials):
    rng = np.random.default_rng(7)
    results = [trial(rng) for _ in range(trials)]
    return {name: float(np.nanmean([each[name] for each in results])) for name in results[0]}


def inside(value, interval):
    low, high = (interval.low, interval.high) if isinstance(interval, Estimate) else interval
    return low <= value <= high


def fixed_cut_coverage(population, trials):
    """How often each 95% interval holds the truth, at cuts that were fixed beforehand."""

    def trial(rng):
        sweep, miss = population.draw(rng)
        outcome = Evaluation.of(sweep.costs(fn_cost=miss), sweep.at(1.2))
        truth, saving = population.shares(1.2), outcome.saving_against(sweep.at(2.0))
        true_saving = sweep.total * (population.cost(2.0) - population.cost(1.2))
        names = ("recall", "precision", "specificity", "accuracy", "f1", "mcc")
        return {name: inside(truth.metric(name), outcome.intervals[name]) for name in names} | {
            "cost": inside(sweep.total * population.cost(1.2), outcome.cost_estimate),
            "saving": inside(true_saving, saving),
        }

    return rates(trial, trials)


def band_coverage(population, trials):
    def trial(rng):
        sweep, _ = population.draw(rng)
        bands = Sampling(sweep).curve_bands(sweep.costs())
        roc, curve = bands.roc, bands.precision_recall
        recall = norm.sf(norm.isf(roc.x[70]) - population.gap)
        precision = population.shares(population.gap + norm.isf(curve.x[100])).precision
        return {
            "ROC": inside(recall, (roc.low[70], roc.high[70])),
            "precision-recall": inside(precision, (curve.low[100], curve.high[100])),
        }

    return rates(trial, trials)


def tuned_cut(population, trials):
    """The tuned and the held-out cost over the true one, and what the intervals hold."""
    best = GRID[population.cost(GRID).argmin()]

    def trial(rng):
        sweep, miss = population.draw(rng)
        advice = sweep.advise(fn_cost=miss)
        true_cost = sweep.total * population.cost(advice.cut.threshold)
        saving = advice.saving_against(sweep.at(2.0))
        strict, lenient = advice.as_good
        return {
            "true": true_cost,
            "tuned": advice.cost.value,
            "held out": advice.held_out.cost,
            "cost": inside(true_cost, advice.cost),
            "saving": inside(sweep.total * population.cost(2.0) - true_cost, saving),
            "as good": inside(sweep.at(best).step, (strict.step, lenient.step)),
        }

    found = rates(trial, trials)
    true = found.pop("true")
    return found | {name: found[name] / true for name in ("tuned", "held out")}


def guarantee(population, trials, floors, maximize, confidence=0.95):
    """How often a cut is given, how often it breaks a floor, and its true lowest margin."""
    rules = [f"{name}>={floor}" for name, floor in floors.items()]

    def trial(rng):
        try:
            cut = population.draw(rng)[0].best(
                maximize=maximize, require=rules, confidence=confidence
            )
        except UnmetRequirement:
            return {"given": 0, "broken": 0, "margin": np.nan}
        truth = population.shares(cut.threshold)
        margin = min(truth.metric(name) - floor for name, floor in floors.items())
        return {"given": 1, "broken": margin < 0, "margin": margin}

    return rates(trial, trials)


def equal_models(trials):
    def trial(rng):
        truth = rng.random(1000) < 0.2
        shared = rng.normal(1.5 * truth)
        found = compare(truth, [rng.normal(shared, 0.5) for _ in "ab"], fn_cost=5)
        difference = found.difference(*found.at(1.0))
        return {
            "told apart": found.leader is not None,
            "catches": inside(0, difference.catches),
            "saving": inside(0, difference.saving),
        }

    return rates(trial, trials)


def scan_of_noise(trials):
    """Columns of 2, 12 and 200 segments, some of them tiny, that have no bearing on anything."""

    def trial(rng):
        sweep, _ = Population(rows=5000).draw(rng)
        outcome, every = Evaluation.of(sweep.costs(), sweep.at(1.2)), []
        for size in (2, 12, 200):
            codes = rng.choice(size, 5000, p=rng.dirichlet(np.ones(size)))
            every.append(Segments(outcome, Grouping("noise", tuple(map(str, range(size))), codes)))
        return {"alarm": bool(scan(every))}

    return rates(trial, trials)


def true_chances(trials):
    def trial(rng):
        chances = rng.beta(1, 5, 500)
        return {"failed": Calibration(Sweep(rng.random(500) < chances, chances)).misfit is not None}

    return rates(trial, trials)


POPULATIONS = {
    "300 rows": Population(rows=300),
    "2,000 rows": Population(),
    "2,000 rows, skewed prices": Population(spread=1.0),
    "2,000 rows, down-sampled": Population(share=0.02, miss=50, kept=0.1),
}
GUARANTEES = {
    "recall": ({"recall": 0.8}, "specificity"),
    "specificity": ({"specificity": 0.9}, "recall"),
    "precision": ({"precision": 0.5}, "recall"),
    "recall and precision": ({"recall": 0.6, "precision": 0.4}, "recall"),
}

if __name__ == "__main__":

    def show(title, found):
        print(f"{title}: " + ", ".join(f"{name} {value:.3f}" for name, value in found.items()))

    for name, each in POPULATIONS.items():
        show(f"Fixed cut, {name}", fixed_cut_coverage(each, 2000))
        show(f"Tuned cut, {name}", tuned_cut(each, 500))
    show("Bands, 2,000 rows", band_coverage(Population(), 500))
    for name, goal in GUARANTEES.items():
        show(f"Guarantee of {name}", guarantee(Population(), 2000, *goal))
        show("    without confidence", guarantee(Population(), 2000, *goal, confidence=None))
    down_sampled = Population(share=0.05, kept=0.2)
    show(
        "Guarantee of precision, down-sampled",
        guarantee(down_sampled, 2000, *GUARANTEES["precision"]),
    )
    show("Two equal models", equal_models(2000))
    show("Scan of noise", scan_of_noise(2000))
    show("True chances", true_chances(2000))
