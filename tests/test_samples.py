import polars as pl
import pytest
from polars.testing import assert_frame_equal

from data.make_samples import SAMPLES
from tests.driving import ROOT


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_what_its_script_makes(name):
    made = pl.read_csv(SAMPLES[name]().write_csv().encode())
    assert_frame_equal(pl.read_csv(ROOT / "data" / f"{name}.csv"), made, abs_tol=1e-3)
