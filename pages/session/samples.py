"""The samples in `data/`, and how each one opens."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cutline.analyses.initial_data import InitialData
from cutline.data.files import open_table
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
from cutline.reading.roles.column_roles import ColumnRoles

_FOLDER = Path(__file__).parents[2] / "data"


@dataclass(frozen=True)
class Sample:
    title: str
    origin: str
    about: str
    roles: ColumnRoles = field(default_factory=ColumnRoles)
    settings: Settings = field(default_factory=Settings)
    threshold: str | None = None
    in_use: str | None = None


SYNTHETIC, REAL = "synthetic sample", "real sample"
FIRST = "bottles"
SAMPLES = {
    "bottles": Sample(
        "Bottles",
        SYNTHETIC,
        "A camera looks for cracks in 12,000 bottles.",
        ColumnRoles(truth="condition", positive="cracked"),
        Settings(fp_cost="0.30", fn_cost="40"),
    ),
    "breast_cancer": Sample(
        "Breast cancer",
        REAL,
        "Out-of-fold scores of a logistic regression on the Wisconsin diagnostic data.",
    ),
    "fraud": Sample(
        "Card fraud",
        SYNTHETIC,
        "40,000 orders with amounts, countries, dates and two models' scores.",
        ColumnRoles(score="score_new", positive="fraud"),
        Settings(fp_cost="4", fn_cost="amount", currency="$"),
        threshold="0.2",
        in_use="0.5",
    ),
    "mugs": Sample("Mugs and glasses", SYNTHETIC, "Twenty answers, few enough to count by hand."),
    "bottle_faults": Sample("Bottle faults", SYNTHETIC, "Hard labels in four classes."),
    "digits": Sample("Digits", REAL, "Out-of-fold chances for ten handwritten digits."),
}


@cache
def open_sample(name: str) -> InitialData:
    sample = SAMPLES[name]
    table = open_table(_FOLDER / f"{name}.csv")
    policies = Policies(Policy.typed(sample.threshold), Policy.typed(sample.in_use))
    return InitialData(table, sample.roles, sample.settings, policies, sample=name)
