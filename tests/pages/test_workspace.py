"""Nothing is lost: not by a change of goal, class or filter, and not by loading."""

import json
import random
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from cutline.cli import inputs
from cutline.cli.options import parser
from cutline.decisions.decision import Decision
from cutline.errors import CutlineError, Doubt
from cutline.policy.policy import Policy, Scenario
from cutline.reading.source import Source
from pages.session import samples, state
from pages.session.draft import Draft, File
from pages.session.workspace import Workspace

ORDERS = "label,old,new,amount\n" + "".join(
    f"{n % 3 == 0:d},{n * 37 % 100 / 100},{(n % 3 == 0) * 0.4 + n / 200},{n + 1}\n"
    for n in range(90)
)
ANIMALS = ("cat", "dog", "fox")
CLASS_CHOICES = {
    "merges": (("dog", "fox"),),
    "class_prices": {("cat", "dog + fox"): 9.0},
    "confidence": "0.5",
}


def animal_rows():
    rng = random.Random(3)
    for n in range(120):
        weights = [rng.random() + (at == n % 3) * 0.6 for at in range(3)]
        chances = [round(each / sum(weights), 6) for each in weights]
        said = ANIMALS[chances.index(max(chances)) if n % 10 else 0]
        yield ANIMALS[n % 3], said, *chances, "north" if n % 2 else "south"


def upload(text, name="rows.csv", **roles):
    return Draft(File(Source(name, text.encode()))).with_roles(**roles)


def animals():
    rows = (",".join(map(str, row)) for row in animal_rows())
    return upload("\n".join(["truth,predicted,p_cat,p_dog,p_fox,farm", *rows]))


def holding(draft):
    space = Workspace(samples.open_sample("mugs"))
    assert space.load(draft), space.problem
    return space


def keep(space, name, *thresholds):
    kept = Scenario(name, Policy(thresholds), space.settings)
    space.look(scenarios=(*space.policies.scenarios, kept))


def saved(space):
    return Decision.load(Source("d.json", Decision.of(space.study, space.choices).to_bytes()))


def open_class(space, name):
    space.correct(score=f"p_{name}", positive=name, rest=True)


@pytest.fixture
def space():
    return holding(upload(ORDERS, score="new"))


def test_one_action_is_one_step_and_a_refusal_or_a_repeat_is_none(space):
    before, steps = space.state, len(space.past)
    with space.step():
        space.change(fn_cost="7")
        space.look(current=Policy((0.3,)))
    space.change(fn_cost="7")
    with pytest.raises(CutlineError):
        space.change(fn_cost="no such column")
    after = space.state
    assert len(space.past) == steps + 1
    space.undo()
    assert (space.state, space.study.costs.prices.fn.factor) == (before, 1)
    space.redo()
    assert (space.state, space.study.evaluation.cut.threshold) == (after, 0.3)
    space.undo()
    space.choose(by="amount")
    assert not space.future


def test_the_history_is_short_and_counts_towards_the_cap(space, monkeypatch):
    alone = space.size_in_memory
    for price in range(2, state.MOST_STEPS + 9):
        space.change(fn_cost=f"{price}")
    assert (len(space.past), space.size_in_memory) == (state.MOST_STEPS, alone)
    space.load(upload(ORDERS, score="new"))
    assert space.size_in_memory == 2 * alone
    monkeypatch.setattr(state, "MOST_BYTES_OF_HISTORY", 1)
    for least in (10, 20, 30):
        space.correct(where=(f"amount>{least}",))
    assert [each.draft.roles.where for each in space.past] == [("amount>20",)]


def test_refused_uploads_do_not_use_up_the_way_back(space):
    space.change(fn_cost="7")
    for text in ("y,score\n1,hgih\n0,0.1\n", ORDERS):
        assert not space.load(upload(text))
    assert space.load(upload(ORDERS, "other.csv", score="old"))
    space.look(current=Policy((0.3,)))
    space.undo()
    space.undo()
    assert (space.data.table.name, space.settings.fn_cost, space.pending) == ("rows.csv", "7", None)


def test_an_open_question_outlives_a_correction_and_comes_back_after_a_discard(space):
    space.load(asked := upload(ORDERS, "other.csv"))
    space.correct(lower=True)
    assert space.pending is asked
    space.discard_pending()
    space.undo()
    assert space.pending is asked


def test_a_typed_factor_stays_when_a_column_is_picked(space):
    app = AppTest.from_string("from pages import choose; choose.show()", default_timeout=120)
    app.session_state.workspace = space
    app.run().text_input(key="bound A miss costs").set_value("0,02").run()
    app.selectbox(key="bound Basis for a miss").set_value("amount").run()
    assert space.settings.price("fn") == (0.02, "amount")


@pytest.mark.parametrize("by_scenario", [False, True])
def test_the_goal_comes_back_after_a_review_band(space, by_scenario):
    keep(space, "one cut", 0.5)
    space.aim(True, review_cost=0.2, review_capacity=30)
    keep(space, "band", 0.6, 0.3)
    space.aim(False, maximize="f1", require=("recall>=0.5",), confidence=0.9)
    goal, (one_cut, band) = space.settings.goal, space.policies.scenarios

    space.recall(band) if by_scenario else space.aim(True)
    assert (space.settings.review_cost, space.settings.review_capacity) == (0.2, 30)
    space.correct(where=("amount>5",))
    space.recall(one_cut) if by_scenario else space.aim(False)
    assert (space.settings.goal, space.settings.review) == (goal, None)


def test_scenarios_and_class_choices_outlive_another_class_and_a_filter():
    space = holding(animals())
    space.choose(**CLASS_CHOICES)
    choices = space.choices
    open_class(space, "cat")
    keep(space, "cats", 0.4)
    space.look(in_use=Policy((0.5,)))
    open_class(space, "dog")
    assert (space.study.in_use, "cut in use was set aside" in space.state.notice) == (None, True)
    space.correct(where=("farm=north",))

    ((scenario, outcome),) = space.study.scenarios.items()
    flagged = [row[0] for row in animal_rows() if row[2] >= 0.4 and row[-1] == "north"]
    assert (outcome.cut.tp, outcome.cut.flagged) == (flagged.count("cat"), len(flagged))
    assert space.choices == choices
    space.recall(scenario)
    assert (space.study.scored.class_labels.positive, space.study.evaluation.cut.tp) == (
        "cat",
        outcome.cut.tp,
    )


def test_a_decision_restores_everything_on_its_own_data():
    space = holding(animals())
    space.choose(**CLASS_CHOICES)
    open_class(space, "cat")
    keep(space, "cats", 0.4)
    open_class(space, "dog")
    space.correct(where=("farm=north",))
    space.change(fn_cost="5")
    space.look(current=Policy((0.35,)), in_use=Policy((0.6,)))

    again = holding(animals())
    again.take(saved(space))
    assert again.multiclass.roles.predicted == "predicted"
    assert again.data.roles == space.data.roles
    assert (again.choices, again.settings) == (space.choices, space.settings)
    assert saved(again) == saved(space)


def test_the_command_line_opens_a_decision_with_its_class_choices(file):
    space = holding(animals())
    space.choose(**CLASS_CHOICES)
    paths = file(space.draft.scores.source.data), file(saved(space).to_bytes(), "d.json")
    options = parser().parse_args(["open", str(paths[0]), "--decision", str(paths[1])])
    opened = Workspace(inputs.initial_data_of(options, inputs.saved_decision(options)))
    assert opened.choices == space.choices


@pytest.mark.parametrize("part", [{"merges": [["a", "b"], ["b", "c"]]}, {"confidence": "hgih"}])
def test_impossible_class_choices_are_refused_as_damage(space, part):
    content = json.loads(saved(space).to_bytes()) | {"classes": part}
    with pytest.raises(CutlineError, match=r"d\.json is damaged"):
        Decision.load(Source("d.json", json.dumps(content).encode()))


def test_a_decision_answers_an_open_question_and_one_that_does_not_fit_leaves_it(space):
    space.change(fn_cost="amount")
    decision, other = saved(space), saved(holding(animals()))
    assert not space.load(asked := upload(ORDERS, "april.csv"))
    assert isinstance(space.problem, Doubt)
    with pytest.raises(CutlineError):
        space.take(other)
    assert space.pending is asked
    space.take(decision)
    assert (space.pending, space.data.name, space.study.score.column) == (None, "april.csv", "new")
    assert space.settings.fn_cost == "amount"


def test_from_other_data_what_does_not_fit_is_set_aside_and_there_is_a_way_back(space):
    space.correct(score="old")
    space.look(in_use=Policy((0.5,)))
    keep(space, "on old", 0.5)
    space.correct(score="new")
    keep(space, "on new", 0.5)
    other = holding(upload(ORDERS.replace("old", "age"), score="new"))
    keep(other, "mine", 0.2)
    before = other.state

    other.take(saved(space))
    assert ([each.name for each in other.study.scenarios], other.study.in_use) == (["on new"], None)
    assert all(words in other.state.notice for words in ("cut in use", "“on old”", '"old"'))
    other.undo()
    assert (other.state, other.state.notice) == (before, "")
    assert [each.name for each in other.study.scenarios] == ["mine"]


def test_a_decision_fits_data_without_its_predicted_column():
    space = holding(animals())
    draft = space.draft.scores.source
    other = holding(Draft(File(replace(draft, data=draft.data.replace(b"predicted", b"note")))))
    other.take(saved(space))
    assert other.study.evaluation.cut.tp == space.study.evaluation.cut.tp


def test_scenarios_keep_their_own_band_and_capacity_through_a_decision(space):
    keep(space, "flat", 0.4)
    space.change(review_cost=0.1, review_capacity=10)
    keep(space, "narrow", 0.6, 0.5)
    space.change(review_capacity=30)
    fresh = holding(upload(ORDERS, score="new"))
    fresh.take(saved(space))
    for scenario, capacity in zip(fresh.policies.scenarios, (None, 10), strict=True):
        fresh.recall(scenario)
        assert fresh.study.policy.thresholds == scenario.policy.thresholds
        assert fresh.settings.review_capacity == capacity
