"""Rules of every kind, each with rows on its edge and the labels that those rows must get."""

import io
from dataclasses import dataclass, field
from math import inf, nan

import numpy as np
import polars as pl

from cutline.analyses.study import Study
from cutline.data.dataset import read_scored
from cutline.decisions.decision import Decision
from cutline.policy.policy import Policy
from cutline.policy.settings import Settings
from cutline.reading.formats.dispatch import read_table
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source

LOSS = {"fn_cost": "amount", "rank_by_loss": True}
CONFIDENCE = {"predicted": "said", "score_is": "confidence"}
ROUNDED = float(np.float32(0.7))


def table_of(frame):
    frame.write_parquet(content := io.BytesIO())
    return read_table(Source("rows.parquet", content.getvalue()))


def decided(table, roles, settings=None, thresholds=("0.5",)):
    """The decision as its file gives it back, and the outcome on screen."""
    study = Study(read_scored(table, ColumnRoles(**roles)), Settings(**settings or {}))
    study = study.with_policies(current=Policy.typed(*thresholds))
    saved = Decision.of(study).to_bytes()
    return Decision.load(Source("decision.json", saved)), study.evaluation


def narrowed(frame):
    return frame.cast({pl.Float64: pl.Float32})


@dataclass
class Case:
    """`labels` has a letter a row: positive, negative, act, review, pass (s), or - for none."""

    scores: list
    thresholds: tuple
    labels: str
    roles: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    more: dict = field(default_factory=dict)
    name: str = "score"
    classes: tuple = ("fraud", "honest")
    kind: type = pl.Float64
    fits_float32: bool = True

    @property
    def frame(self):
        return pl.DataFrame({self.name: pl.Series(self.scores, dtype=self.kind), **self.more})

    @property
    def frames(self):
        """The rows in either type of float."""
        wide = self.frame.cast({pl.Float32: pl.Float64})
        return [wide, narrowed(wide)] if self.fits_float32 else [wide]

    @property
    def expected(self):
        words = dict(zip("pnars-", [*self.classes, "act", "review", "pass", None], strict=True))
        return [words[letter] for letter in self.labels]

    def decision(self, **roles):
        truth = pl.Series("y", [self.classes[at % 2] for at in range(len(self.scores))])
        usual = {"truth": "y", "score": self.name, "positive": self.classes[0]}
        roles = usual | {"score_is": "positive"} | self.roles | roles
        table = table_of(self.frame.with_columns(truth))
        return decided(table, roles, self.settings, self.thresholds)[0]


EDGE = [0.7, 0.71, 0.69, 0.3, None, nan]
ENDS = [inf, 1e30, 0.0, -1e30, -inf, None, nan]
SURE = [0.8, 0.8, 0.81, 0.7168, 0.9, None, nan]


def _confidence(said, classes):
    yes, no = said
    said = [no, yes, no, no, None, yes, no]
    return Case(SURE, ("0.2",), "ppnp---", CONFIDENCE, more={"said": said}, classes=classes)


CASES = {
    "threshold that float32 rounds down": Case(EDGE, ("0.7",), "ppnn--"),
    "threshold that float32 rounds up": Case(EDGE, ("0.3",), "pppp--"),
    "lower": Case(EDGE, ("0.3",), "nnnp--", {"lower": True}),
    "float32": Case(EDGE, ("0.7",), "ppnn--", kind=pl.Float32),
    "float32, lower": Case(EDGE, ("0.3",), "nnnp--", {"lower": True}, kind=pl.Float32),
    "float32 kept as float64": Case([ROUNDED, 0.75, 0.5], ("0.7",), "npn"),
    "a hair below": Case([0.29999999999999993, 0.4, 0.2], ("0.3",), "npn"),
    "a hair apart": Case([0.1 + 0.2, 0.3], ("0.30000000000000004",), "pn", fits_float32=False),
    "review band": Case(EDGE, ("0.71", "0.69"), "rars--", settings={"review_cost": 1}),
    "review only": Case(EDGE, ("", "0.7"), "rrss--", settings={"review_cost": 1}),
    "flag nothing": Case(ENDS, ("",), "nnnnn--"),
    "infinite scores": Case(ENDS, ("0",), "pppnn--"),
    "only infinity": Case(ENDS, ("inf",), "pnnnn--"),
    "everything": Case(ENDS, ("-inf",), "ppppp--"),
    "only minus infinity": Case(ENDS, ("-inf",), "nnnnp--", {"lower": True}),
    "negative threshold": Case([-0.3, -0.31, 2.0], ("-0.3",), "pnp"),
    "whole numbers": Case([650, 649, 800, None], ("650",), "pnp-", kind=pl.Int64),
    "expected loss": Case(
        [0.7, 0.5, 0.9, None, nan],
        ("70",),
        "pnp--",
        settings=LOSS,
        more={"amount": [100.0, 139.0, 80.0, 5.0, 5.0]},
    ),
    "expected loss a hair below": Case(
        [0.57, 0.9], ("57",), "np", settings=LOSS, more={"amount": [100, 100]}
    ),
    "confidence": _confidence((" FRAUD", "Honest"), ("fraud", "honest")),
    "confidence in whole numbers": _confidence((1, 0), ("1", "0")),
    "confidence in floats": _confidence((1.0, 0.0), ("1", "0")),
    "confidence in booleans": _confidence((True, False), ("true", "false")),
    "confidence in other letters": _confidence(("Élevé", "低"), ("Élevé", "低")),
    "confidence out of 100": Case(
        [71.68, 71.69, 60.0],
        ("28.32",),
        "pnp",
        CONFIDENCE,
        more={"said": ["honest"] * 2 + ["fraud"]},
    ),
    "confidence and expected loss": Case(
        [0.8, 0.8, 0.9, 0.9],
        ("20",),
        "ppn-",
        CONFIDENCE,
        LOSS,
        {"said": ["honest", "fraud", "honest", None], "amount": [100.0] * 4},
        fits_float32=False,
    ),
    **{
        f"column {name}": Case(EDGE, ("0.7",), "ppnn--", name=name)
        for name in (
            "Score",
            "model  score",
            "user",
            "rank",
            "1",
            ".pred_1",
            "90% ?",
            'it\'s "x" `y`; --',
            "a\\b",
            "end\\",
            "分数",
        )
    },
    **{
        f"classes {classes[0]}": Case(EDGE, ("0.7",), "ppnn--", classes=classes)
        for classes in (("it's", 'a "b"'), ("a\\nb", "50%s"), ("x\\", "\\' --"), ("是", "否"))
    },
}
