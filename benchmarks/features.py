"""Every feature from Python and as a command, on each shape of data and at three sizes."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import cutline
from benchmarks.measuring import COMMAND, process_cost, seconds, table
from benchmarks.shapes import SHAPES, Shaped, shaped, write_classes

SIZES = (1000, 100_000, 10_000_000)


def _calls(data: Shaped) -> dict[str, Callable[[], object]]:
    """Each starts from the raw columns."""
    columns = data.frame.to_dict()
    truth, scores, other = (columns[name] for name in ("y_true", "score", "score_b"))
    how = {"pos_label": data.positive, "sample_weight": columns.get("sample_weight")}
    price, as_array = {"fn_cost": columns.get("amount", 20)}, scores.to_numpy()

    def sweep() -> cutline.Sweep:
        return cutline.Sweep(truth, scores, **how)

    def advice() -> object:
        found = sweep().advise(**price)
        return found.cost, found.as_good, found.sensitivity

    def segments() -> object:
        found = cutline.segments(truth, scores, columns["site"], 0.5, **how, **price)
        return found.cost, found.findings

    def comparison() -> object:
        found = cutline.compare(truth, [scores, other], **how, **price)
        return found.difference(*found.at(0.5))

    return {
        "numpy's argsort": lambda: np.argsort(as_array),
        "Sweep": sweep,
        "best": lambda: sweep().best(**price),
        "best, guaranteed": lambda: sweep().best(**price, require="precision>=0.3", confidence=0.9),
        "advise": advice,
        "advise, a review band": lambda: sweep().advise(
            **price, review_cost=0.3, review_capacity=99
        ),
        "compare": comparison,
        "segments": segments,
        "Calibration": lambda: cutline.Calibration(sweep()).misfit,
        "board": lambda: cutline.board(truth, scores, **how, **price),
    }


def _commands(data: Shaped, folder: str) -> dict[str, list[object]]:
    usual, decision = [data.write(folder), *data.options], Path(folder, "decision.json")
    return {
        "at": ["at", *usual],
        "best": ["best", *usual, "--save", decision],
        "best, F1 guaranteed": [
            "best",
            *usual,
            "--maximize=f1",
            "--require=recall>=0.8",
            "--confidence=0.9",
        ],
        "best, a review band": ["best", *usual, "--review-cost=0.3", "--review-capacity=99"],
        "compare": ["compare", *usual, "--score=score_b"],
        "segments": ["segments", *usual],
        "calibration": ["calibration", *usual],
        "report": ["report", *usual, "-o", Path(folder, "report.html")],
        "check": ["check", decision, usual[0]],
        "apply": ["apply", decision, usual[0], "-o", Path(folder, "labelled.csv")],
    }


def _cost(words: list[object]) -> str:
    return "{:.2f} {:.0f}".format(*process_cost(COMMAND, *words, repeats=1))


def run() -> None:
    for rows in SIZES:
        calls, commands = {}, {}
        for shape in SHAPES:
            data = shaped(shape, rows)
            calls[shape] = {name: f"{seconds(job, 2):.3f}" for name, job in _calls(data).items()}
            with tempfile.TemporaryDirectory() as folder:
                commands[shape] = {
                    name: _cost(words) for name, words in _commands(data, folder).items()
                }
        with tempfile.TemporaryDirectory() as folder:
            path = write_classes(folder, rows, 4)
            commands["4 classes"] = {
                "matrix": _cost(["matrix", path, "--threshold=0.6"]),
                "report": _cost(["report", path, "-o", Path(folder, "report.html")]),
            }
        table(f"Python, {rows:,} rows: seconds", calls)
        table(f"Commands, {rows:,} rows: seconds and peak MB", commands)
