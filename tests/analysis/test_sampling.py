"""`Sampling`, and the one search."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

import cutline
from cutline import Sweep
from cutline.inference.sampling import Sampling
from cutline.policy.evaluation import Evaluation
from cutline.policy.goal import Goal
from cutline.policy.review import Review
from cutline.policy.search import choose

SOURCE = Path(cutline.__file__).parent


def two_review_bands():
    rng = np.random.default_rng(0)
    truth = rng.random(20_000) < 0.3
    scores = rng.normal(2.0 * truth, size=(2, 20_000))
    policies = [Evaluation.at(Sweep(truth, s).costs(1, 2), (2.0, 0.3), 3) for s in scores]
    costs = [(s >= 2) * ~truth + 2 * (s < 0.3) * truth + 3 * ((s >= 0.3) & (s < 2)) for s in scores]
    return truth, scores, policies, costs


def test_a_saving_between_two_scores_has_the_noise_of_their_reviews():
    _, _, (new, old), (new_costs, old_costs) = two_review_bands()
    savings = old_costs - new_costs
    half = 1.96 * savings.std() * np.sqrt(len(savings))
    found = new.saving_against(old)
    assert found.value == savings.sum()
    assert (found.value - found.low, found.high - found.value) == pytest.approx((half, half), 0.15)


def test_a_saving_allows_for_an_unseen_dear_miss_of_either_score():
    truth, amounts = np.arange(400) < 100, np.where(np.arange(400) == 0, 5000.0, 10)
    better = np.where(truth, 2.0, 0)
    worse = np.concatenate([[2] * 60, [1] * 20, [0] * 320])
    new, old = (
        Evaluation.at(Sweep(truth, scores).costs(1, amounts), (2, 1), 1)
        for scores in (np.where(np.arange(400) // 10 == 9, 1, better), worse)
    )
    assert old.cost - new.cost == 210
    assert new.saving_against(old).low < -1000 < 1000 < new.saving_against(old).high


def test_mcnemar_counts_a_reviewed_row_as_right():
    truth, scores, (new, old), _ = two_review_bands()
    right = np.where(truth, scores >= 0.3, scores < 2)
    wins, losses = np.sum(right[0] & ~right[1]), np.sum(right[1] & ~right[0])
    p = binomtest(wins, wins + losses).pvalue
    assert new.switch_from(old).mcnemar() == pytest.approx((wins, losses, p))


def test_the_reviews_and_the_accuracy_of_many_classes_get_wilsons_interval():
    policy = two_review_bands()[2][0]
    expected = binomtest(sum(policy.reviewed), 20_000).proportion_ci(method="wilson")
    assert policy.sampling.reviews(policy.steps) == pytest.approx(np.multiply(expected, 20_000))
    matrix = np.array([[9, 1, 0], [2, 7, 1], [0, 3, 5]])
    expected = binomtest(21, 28).proportion_ci(method="wilson")
    assert Sampling.accuracy(matrix) == pytest.approx(expected)
    assert Sampling.accuracy(matrix, "sampling") is None


@pytest.mark.parametrize("review", [None, Review(0.3), Review(0.3, capacity=6)])
def test_a_fold_chooses_the_cheapest_policy_for_its_training_rows(review):
    rng = np.random.default_rng(1)
    truth = rng.random(40) < 0.4
    sweep = Sweep(truth, rng.normal(truth))
    price, capacity = (review.price, review.capacity) if review else (0, 0)
    for fold in itertools.islice(Sampling(sweep).folds(sweep.costs(1, 3)), 10):
        steps = np.arange(fold.last_step + 1)
        counts = fold.counts(steps)
        flagged = counts.tp + counts.fp
        costs = {
            (a, r): counts.fp[a] + 3 * counts.fn[r] + price * (flagged[r] - flagged[a])
            for a, r in itertools.combinations_with_replacement(steps, 2)
            if flagged[r] - flagged[a] <= capacity
        }
        chosen = choose(fold.training, steps, Goal(), review)
        assert len(chosen) == (2 if review else 1)
        assert costs[chosen[0], chosen[-1]] == pytest.approx(min(costs.values()))


def test_views_are_given_finished_numbers():
    for path in (SOURCE / "views").glob("*.py"):
        assert set(re.findall(r"cutline\.inference\.?(\w*)", path.read_text())) <= {"results"}, path
