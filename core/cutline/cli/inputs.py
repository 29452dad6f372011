"""From options to data and settings."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from cutline.errors import InputError
from cutline.reading.files import open_table
from cutline.reading.layout import Layout
from cutline.reading.parts import read_alike
from cutline.reading.scored import read_scored
from cutline.reading.table import Table
from cutline.settings import Settings
from cutline.study import Study


def table_of(options: Namespace) -> Table:
    how = ("truth_file", "on", "sheet", "truth_sheet", "header_line", "decimal")
    return open_table(options.file, **{name: getattr(options, name) for name in how})


def layout_of(options: Namespace, score: str | None = None) -> Layout:
    return replace(Layout(**_given(options, Layout)), score=score)


def settings_of(options: Namespace) -> Settings:
    settings = Settings(**_given(options, Settings))
    return replace(settings, require=tuple(settings.require))


def only_score(options: Namespace) -> str | None:
    if len(options.score) > 1:
        raise InputError("This command takes one --score. For several, use `cutline compare`.")
    return options.score[0] if options.score else None


def study_of(options: Namespace) -> Study:
    scored = read_scored(table_of(options), layout_of(options, only_score(options)))
    second = test_table_of(options)
    return Study(scored, settings_of(options), read_alike(second, scored.layout))


def test_table_of(options: Namespace) -> Table | None:
    path = vars(options).get("test_file")
    return open_table(path, decimal=options.decimal) if path else None


def _given(options: Namespace, kind: Any) -> dict[str, Any]:
    return {f.name: getattr(options, f.name) for f in fields(kind) if hasattr(options, f.name)}
