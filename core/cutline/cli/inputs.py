"""From options to data and settings."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any, TypeVar

from cutline.analyses.opening import Opening
from cutline.analyses.study import Study
from cutline.data.dataset import Dataset
from cutline.data.files import open_table
from cutline.errors import InputError
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
from cutline.reading.filters import filtered
from cutline.reading.roles.layout import Layout
from cutline.reading.source import Source, is_too_large, read_file
from cutline.reading.table import Table

Options = TypeVar("Options", Layout, Settings)


def table_of(options: Namespace) -> Table:
    return filtered(_whole_table(options), options.where, options.date_order)


def _whole_table(options: Namespace) -> Table:
    if _stays_where_it_lies(options):
        raise InputError(
            "This command needs the rows in memory. Give it one file within the limits."
        )
    how = (
        "truth_file",
        "negatives_file",
        "on",
        "sheet",
        "truth_sheet",
        "header_line",
        "decimal",
        "separator",
        "encoding",
    )
    return open_table(options.file, **{name: getattr(options, name) for name in how})


def paths_of(options: Namespace) -> list[str | None]:
    """Every file that the command reads."""
    return [
        vars(options).get(name)
        for name in ("file", "truth_file", "negatives_file", "test_file", "decision", "prices")
    ]


def layout_of(options: Namespace, score: str | None = None, saved: Layout | None = None) -> Layout:
    layout = _over(saved or Layout(), vars(options) | {"score": score})
    return replace(layout, where=()) if options.no_where else layout


def only_score(options: Namespace) -> str | None:
    if len(options.score) > 1:
        raise InputError("This command takes one --score. For several, use `cutline compare`.")
    return options.score[0] if options.score else None


def scored_of(options: Namespace, layout: Layout, settings: Settings) -> Dataset:
    return _for_counting(options, layout, settings).read()


def _for_counting(options: Namespace, layout: Layout, settings: Settings) -> Opening:
    table, lake = _table_and_lake(options)
    table, settings = table.for_counting(), _over(settings, vars(options))
    return Opening(table, layout, settings, test_table=_test_table(options), lake=lake)


def study_of(options: Namespace, score: str | None = None) -> Study:
    opening = _for_counting(options, layout_of(options, score or only_score(options)), Settings())
    scored = opening.read()
    study = Study(scored, opening.settings, opening.test_rows(scored), _policies(options))
    return study.checked(choosing="maximize" in options)


def _policies(options: Namespace, saved: Policies | None = None) -> Policies:
    """A typed threshold takes the place of the saved one to act on."""
    saved, typed = saved or Policies(), vars(options).get("threshold")
    review = saved.current.texts[1] if saved.current else None
    current = saved.current if typed is None else Policy.typed(typed, review)
    in_use = Policy.typed(vars(options).get("in_use")) or saved.in_use
    return replace(saved, current=current, in_use=in_use)


def opening_of(options: Namespace) -> Opening:
    """Two classes or many. The options go over what a decision file says."""
    layout, settings, policies = Layout(), Settings(), Policies()
    if options.decision:
        from cutline.decisions.decision import Decision  # only this option needs it

        saved = Decision.load(read_file(options.decision))
        layout, settings, policies = saved.columns, saved.settings, saved.policies
    several = tuple(options.score) if len(options.score) > 1 else ()
    table, lake = _table_and_lake(options)
    return Opening(
        table,
        layout_of(options, None if several else only_score(options), layout),
        _over(settings, vars(options)),
        _policies(options, policies),
        _test_table(options),
        class_scores=several,
        lake=lake,
    )


def _stays_where_it_lies(options: Namespace) -> bool:
    return bool(options.engine == "duckdb" if options.engine else is_too_large(options.file))


def _table_and_lake(options: Namespace) -> tuple[Table, Any]:
    if not _stays_where_it_lies(options):
        return _whole_table(options), None
    if options.truth_file or options.negatives_file:
        raise InputError("A second file needs the rows in memory. Join the two first.")
    from cutline.data.lazy.files import open_files  # only large data needs its libraries
    from cutline.data.lazy.frames import head_of, spread

    how = Source(
        options.file,
        b"",
        None,
        options.header_line,
        options.decimal,
        options.separator,
        options.encoding,
    )
    frame = spread(open_files(how))
    return head_of(frame, how), frame


def _test_table(options: Namespace) -> Table | None:
    path = vars(options).get("test_file")
    how = {name: getattr(options, name) for name in ("decimal", "encoding")}
    return open_table(path, **how) if path else None


def _over(base: Options, options: dict[str, Any]) -> Options:
    """`base`, with each option that was given in place of the field of its name."""
    given: dict[str, Any] = {}
    for field in fields(base):
        value = options.get(field.name)
        if value is not None and value is not False and value != []:
            given[field.name] = tuple(value) if isinstance(value, list) else value
    return replace(base, **given)
