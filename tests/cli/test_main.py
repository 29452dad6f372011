import os
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

from cutline.cli import cuts
from tests.driving import CUTLINE, ROOT


@pytest.mark.parametrize("words", [["matrix", ROOT / "data/mugs.csv"], ["--help"]])
def test_a_closed_pipe_is_no_error(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([CUTLINE, *words], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert done.stderr == b""
    assert done.returncode == 0


def test_ctrl_c_ends_with_a_word(tmp_path):
    with subprocess.Popen(
        [CUTLINE, "at", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdin.write(b"1,0.5\n" * 100_000)  # more than a pipe holds, so it is being read
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b"cutline: Interrupted.\n"
    assert process.returncode == 130


def test_ctrl_c_inside_a_library_ends_with_the_same_word(command, monkeypatch):
    def interrupted(_):
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        raise RuntimeError("Query interrupted")

    monkeypatch.setattr(cuts, "at", interrupted)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert command("at", "scores.csv") == (130, "", "cutline: Interrupted.\n")
    finally:
        signal.signal(signal.SIGINT, usual)


def test_code_is_printed_exactly_in_any_encoding():
    program = "import sys, cutline.cli.output as o; o.show_code('\\u0416 \\u2265\\t', sys.stdout)"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == (
        "Ж ≥\t\n".encode()
    )


def weighted(file, weights):
    rows = zip([1, 0, 1, 0] * 20, np.linspace(1, 0, 80), "aabb" * 20, weights, strict=True)
    lines = (",".join(map(str, row)) for row in rows)
    return file("\n".join(["y_true,score,site,sample_weight", *lines]))


@pytest.mark.parametrize("name", ["at", "best", "segments", "calibration", "report"])
@pytest.mark.parametrize("weights", [[1e-200] * 80, [1e-200, 1] * 40, [1e99] * 80])
def test_weights_beyond_what_floats_can_multiply_are_refused(
    name, weights, command, file, tmp_path
):
    output = ["-o", tmp_path / "report.html"] * (name == "report")
    status, _, errors = command(name, weighted(file, weights), *output)
    assert (status, "Rescale the weights" in errors) == (2, True)


def test_small_weights_give_the_same_rates(answer, file):
    plain, small = (answer("at", weighted(file, [w] * 80))["metrics"] for w in (1, 1e-55))
    assert [small[m] for m in ("mcc", "recall")] == pytest.approx([plain["mcc"], plain["recall"]])
    light = weighted(file, [1, 1, 1e-200, 1e-200] * 20)
    assert len(answer("segments", light, "--by", "site")["segments"]) == 2
