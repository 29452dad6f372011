"""Parse the command line, run one command, and turn its errors into messages."""

import json
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from cutline.cli.options import parser
from cutline.cli.output import Answer, delivering, show, show_code
from cutline.errors import CutlineError, Doubt, UnmetRequirement

_HOW_TO_SETTLE = {
    "truth": "Name it with --truth.",
    "score": "Name it with --score.",
    "positive": "Name the class with --positive.",
    "rest": "For that, give --rest with --positive. For all classes, use `cutline matrix`.",
    "lower": "Give --lower, or name another column with --score.",
    "lower_score": "Give --lower-score for just the scores for which lower means positive.",
    "weight": "Give --weight with its name, or --no-weight.",
    "on": "Name the ids with --on COL or --on LEFT=RIGHT, or give --row-by-row.",
    "encoding": "Name its code page with --encoding, such as cp1250.",
    "where": "Choose the rows with --where, such as --where model=a.",
    "predicted": "Name it with --predicted.",
    "truth_axis": "Give --truth-axis rows or --truth-axis columns.",
    "class_sizes": "Give them with --class-sizes, such as --class-sizes '100 900'.",
    "decimal": "Give --decimal , or --decimal . to say which is the decimal mark.",
    "score_is": "Give --score-is positive or --score-is confidence.",
    "date_order": "Give --date-order day-first or --date-order month-first.",
    "price": "A price is a number or the name of a column.",
}
_INTERRUPTED = 130  # as shells report Ctrl-C


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with _heeding_ctrl_c():
            return _run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        show("cutline: Interrupted.", sys.stderr)
        return _INTERRUPTED
    except CutlineError as error:
        show(f"cutline: {error}{_hint(error)}", sys.stderr)
        return 1 if isinstance(error, UnmetRequirement) else 2


def _run(words: list[str]) -> int:
    with delivering(sys.stdout):  # of --help
        options = parser().parse_args(words or ["open"])
    module, function = options.run.split(":")  # by name, so that no other command is imported
    answer: Answer | None = getattr(import_module(f"cutline.cli.{module}"), function)(options)
    if answer is None:
        return 0
    if options.json:
        show(json.dumps(answer.json(), allow_nan=False), sys.stdout)
    else:
        (show_code if answer.is_code else show)(answer.text(), sys.stdout)
    if answer.failure:
        show(f"cutline: {answer.failure}", sys.stderr)
    return 1 if answer.failure else 0


@contextmanager
def _heeding_ctrl_c() -> Iterator[None]:
    """DuckDB turns Ctrl-C into an error of its own, with no trace of the cause."""
    usual, presses = signal.getsignal(signal.SIGINT), []

    def note(number: int, _: object) -> None:
        presses.append(number)
        raise KeyboardInterrupt

    if usual is signal.default_int_handler:  # a job in the background ignores it
        signal.signal(signal.SIGINT, note)
    try:
        yield
    except Exception as error:
        if presses:
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, usual)


def _hint(error: CutlineError) -> str:
    if not isinstance(error, Doubt):
        return ""
    option = error.setting.replace("_", "-")
    return " " + _HOW_TO_SETTLE.get(error.setting, f"Say which with --{option}.")
