"""From options to data and settings."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

from cutline.analyses.initial_data import ClassChoices, InitialData
from cutline.analyses.study import Study
from cutline.data.files import open_table
from cutline.errors import InputError
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
from cutline.reading.filters import filtered
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source, is_too_large, read_file
from cutline.reading.table import Table

if TYPE_CHECKING:
    from cutline.decisions.decision import Decision

Options = TypeVar("Options", ColumnRoles, Settings)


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


def roles_of(
    options: Namespace, score: str | None = None, saved: ColumnRoles | None = None
) -> ColumnRoles:
    roles = _over(saved or ColumnRoles(), vars(options) | {"score": score})
    return replace(roles, where=()) if options.no_where else roles


def only_score(options: Namespace) -> str | None:
    if len(options.score) > 1:
        raise InputError("This command takes one --score. For several, use `cutline compare`.")
    return options.score[0] if options.score else None


def study_of(options: Namespace, score: str | None = None, choosing: bool = False) -> Study:
    """With `choosing`, data that is counted where it lies is made exact at the best cut."""
    score = score or only_score(options)
    own = Namespace(**vars(options) | {"score": [score] if score else []})
    initial = initial_data_of(own, saved_decision(options), exports=False)
    scored = initial.read()
    study = Study(scored, initial.settings, initial.test_rows(scored), initial.policies)
    return study.checked(choosing or bool(study.settings.review)).with_whole_band()


def saved_decision(options: Namespace) -> "Decision | None":
    if not options.decision:
        return None
    from cutline.decisions.decision import Decision  # only this option needs it

    return Decision.load(read_file(options.decision))


def initial_data_of(
    options: Namespace, saved: "Decision | None", exports: bool = True, as_saved: bool = False
) -> InitialData:
    """Two classes or many. The options go over what a decision file says.

    Its cuts stay with its own score, unless `as_saved` tries them on whichever is named.
    """
    roles, settings, policies = ColumnRoles(), Settings(), Policies()
    if saved:
        roles = saved.columns if exports else saved.columns.for_other_file()
        settings, policies = saved.settings, saved.policies
    scores, settings = options.score, _over(settings, vars(options))
    table, lake = _table_and_lake(options)
    if saved and not as_saved:
        is_other_model = len(scores) == 1 and _are_two_columns(table, scores[0], saved.score.column)
        if is_other_model:
            roles = replace(roles, lower=scores[0] in settings.lower_score, score_is=None)
        times = settings.price("fn")[1] if settings.rank_by_loss else None
        if is_other_model or times != saved.score.times or options.lower > saved.score.lower:
            policies = replace(policies.on(saved.score), current=None)
    initial = InitialData(
        table if exports else table.for_counting(),
        roles_of(options, scores[0] if len(scores) == 1 else None, roles),
        settings,
        _policies(vars(options), policies, settings),
        _test_table(options),
        class_scores=tuple(scores) if len(scores) > 1 else (),
        lake=lake,
        classes=saved.class_choices if saved else ClassChoices(),
    )
    if initial.roles.where and not options.where and lake is None:
        try:
            _ = initial.rows
        except InputError as error:
            raise InputError(
                f"{error} It is the decision's filter: --no-where drops it."
            ) from error
    return initial


def _are_two_columns(table: Table, name: str, other: str) -> bool:
    try:
        return table.column(name, "score") is not table.column(other, "score")
    except InputError:
        return False


def _policies(options: dict[str, Any], saved: Policies, settings: Settings) -> Policies:
    act, review = saved.current.texts if saved.current else (None, None)
    typed = {"threshold": act, "review_threshold": review} | {
        name: value for name, value in options.items() if value is not None
    }
    act, review = typed["threshold"], typed["review_threshold"]
    if options.get("review_threshold") is not None and (act is None or not settings.review):
        raise InputError("--review-threshold needs --threshold and --review-cost.")
    in_use = Policy.typed(options.get("in_use")) or saved.in_use
    return replace(saved, current=Policy.typed(act, review), in_use=in_use)


def _stays_where_it_lies(options: Namespace) -> bool:
    return bool(options.engine == "duckdb" if options.engine else is_too_large(options.file))


def _table_and_lake(options: Namespace) -> tuple[Table, Any]:
    if not _stays_where_it_lies(options):
        return _whole_table(options), None
    if options.truth_file or options.negatives_file:
        raise InputError("A second file needs the rows in memory. Join the two first.")
    from cutline.data.lazy.files import open_files  # only large data needs its libraries

    how = Source(
        options.file,
        b"",
        None,
        options.header_line,
        options.decimal,
        options.separator,
        options.encoding,
    )
    lake = open_files(how)
    return lake.head, lake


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
