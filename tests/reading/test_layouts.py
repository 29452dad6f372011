"""Layouts that nobody wrote a rule for are read rightly or asked about, and never misread."""

import numpy as np
import pytest

from cutline import Doubt
from cutline.data.dataset import read_scored
from cutline.data.files import open_table
from cutline.reading.roles.column_roles import ColumnRoles
from tests.reading.layouts import invent


def verdict(seed, folder):
    made, path = invent(seed), folder / "table.csv"
    made.frame.write_csv(path)
    try:
        found = read_scored(open_table(path), ColumnRoles(), propose=True)
    except Doubt as doubt:
        return f"asked {doubt}"
    is_second = found.class_labels.positive == made.classes[1]
    truth, chances = (made.truth, made.chances) if is_second else (~made.truth, 1 - made.chances)
    # A proposed class is shown with a swap, and the command line asks for it.
    ways = [chances, made.chances] if found.class_labels.is_proposal else [chances]
    is_right = np.array_equal(found.is_positive, truth)
    is_right &= any(np.allclose(found.scores, way) for way in ways)
    return "right" if is_right else f"misread as {found.layout}"


@pytest.mark.parametrize("first", [0, 150])
def test_invented_layouts(first, tmp_path):
    verdicts = {seed: verdict(seed, tmp_path) for seed in range(first, first + 150)}
    assert {seed: said for seed, said in verdicts.items() if said.startswith("misread")} == {}
    assert list(verdicts.values()).count("right") >= 0.8 * len(verdicts)
