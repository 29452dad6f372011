"""A live view as one HTML file that needs no server and no network."""

import base64
import gzip
import json
import re
from dataclasses import dataclass, field, replace
from functools import cache
from html import escape
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from cutline.analyses.disclosure import FEWEST_ROWS, pooled_predictions
from cutline.analyses.study import Study
from cutline.counts.cumulative import are_private
from cutline.counts.predictions import Predictions
from cutline.data.multiclass import MulticlassData
from cutline.kernels.arrays import Array
from cutline.reading.roles.identifiers import classes_identify
from cutline.saving import save
from cutline.views import assets, class_findings, notes, record
from cutline.views.board_state import Display, board_state
from cutline.views.board_table import board_of
from cutline.views.class_board import MOST_SHOWN, ClassBoard, confidence_cut, confidence_steps
from cutline.views.pooled_board import PooledBoard, fit_to_send, needs_pooling

_TEMPLATE = Path(__file__).with_name("report.html")
_POOLED_CLASSES = (
    "So that no row's weight can be worked out, a slider has fewer stops, and a cell with fewer "
    f"than {FEWEST_ROWS} rows, in all or on one side of the chosen confidence, counts them at an "
    "average weight. Such cells, and the totals that hold them, are approximate."
)


@dataclass(frozen=True)
class Report:
    """Shows itself in a notebook. `notes` say where its figures are not those of the data."""

    html: str = field(repr=False)
    notes: tuple[str, ...] = ()

    def save(self, path: str | PathLike[str]) -> None:
        save(self.html.encode(), str(path))

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Cutline" style="width:100%;height:660px;border:0" '
            f'sandbox="allow-scripts allow-downloads" srcdoc="{escape(self.html)}"></iframe>'
        )


def board_report(study: Study, with_record: bool = True, display: Display | None = None) -> Report:
    study, left_out = fit_to_send(study)
    pooled = PooledBoard(study) if needs_pooling(study.costs) else None
    board = pooled or board_of(study)
    state = pooled.state(display) if pooled else board_state(board, study, True, display)
    state["notes"] += left_out
    page = record.decision_record(study, pooled) if with_record else ""
    html = _html(study.data.name, "board", board.json, state, page)
    return Report(html, (*(pooled.notes if pooled else ()), *left_out))


def classes_report(
    data: MulticlassData,
    rows: Predictions,
    threshold: str | None,
    prices: Array | None,
    currency: str,
) -> Report:
    about = [f"{data.name}: {class_findings.understood(data)}", notes.left_out(data)]
    if not classes_identify(data.roles.truth or "", rows.classes):
        about += data.doubts
    else:
        about += _without_class_names(data)
        rows = replace(rows, classes=tuple(f"class {n + 1}" for n in range(len(rows.classes))))
        about.append("The classes are numbered, because their names identify people or things.")
    steps = None
    if are_private(rows.weights, rows.weight_kind):
        rows, steps = _pooled_classes(rows, threshold)
        about.append(_POOLED_CLASSES)
    confusion = rows.confusion
    shown = sorted(confusion.most_confused(MOST_SHOWN))
    board = ClassBoard(data.name, confusion, shown, rows, steps)
    page = record.classes_record(about, confusion, prices, currency)
    html = _html(data.name, "classes", board.json, board.state(threshold), page)
    return Report(html, () if steps is None else (_POOLED_CLASSES,))


def _without_class_names(data: MulticlassData) -> list[str]:
    names = [f"“{name}”".casefold() for name in data.predictions.classes]
    said = [each for each in data.doubts if not any(name in each.casefold() for name in names)]
    note = "A doubt about the data names classes, and is left out."
    return said + [note] * (len(said) < len(data.doubts))


def _pooled_classes(rows: Predictions, threshold: str | None) -> tuple[Predictions, Array]:
    if rows.confidence is None:
        return pooled_predictions(rows, np.array([0]), 0)
    return pooled_predictions(rows, confidence_steps(rows), confidence_cut(rows, threshold).step)


def _html(name: str, view: str, table: str, state: dict[str, Any], page: str) -> str:
    return Template(_TEMPLATE.read_text("utf-8")).substitute(
        title=escape(f"Cutline: {name}"),
        style=assets.stylesheet(),
        record=f'<article class="record">{page}</article>' if page else "",
        plotly=_packed_plotly(),
        modules=_packed_modules(),
        view=view,
        data=_packed(f'{{"table":{table},"state":{json.dumps(state)}}}'.encode()),
    )


def _packed(content: bytes) -> str:
    """Base64 also keeps whatever the data holds from ending its script element."""
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


@cache
def _packed_plotly() -> str:
    return _packed(assets.plotly_js().read_bytes())


@cache
def _packed_modules() -> str:
    """With no folder to be relative to, the modules find each other through an import map."""
    sources = {
        f"cutline/{path.name}": re.sub(r'from "\./', 'from "cutline/', path.read_text("utf-8"))
        for path in assets.scripts()
    }
    return _packed(json.dumps(sources).encode())
