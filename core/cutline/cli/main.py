"""Parse the command line, run one command, and turn its errors into messages."""

import json
import sys
from collections.abc import Sequence
from importlib import import_module

from cutline.cli.options import parser
from cutline.cli.output import Answer, printable
from cutline.errors import CutlineError, Doubt, UnmetRequirement

_HOW_TO_SETTLE = {
    "truth": "Name it with --truth.",
    "score": "Name it with --score.",
    "positive": "Name the class with --positive.",
    "rest": "For that, give --rest with --positive. For all classes, use `cutline matrix`.",
    "lower": "Give --lower, or name another column with --score.",
    "weight": "Give --weight with its name, or --no-weight.",
    "on": "Name an id column that both files have with --on.",
    "decimal": "Give --decimal , or --decimal . to say which is the decimal mark.",
    "score_is": "Give --score-is positive or --score-is confidence.",
    "date_order": "Give --date-order day-first or --date-order month-first.",
    "price": "A price is a number or the name of a column.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    options = parser().parse_args(words or ["open"])
    module, function = options.run.split(":")  # by name, so that no other command is imported
    try:
        answer: Answer | None = getattr(import_module(f"cutline.cli.{module}"), function)(options)
        if answer is None:
            return 0
        text = json.dumps(answer.json(), allow_nan=False) if options.json else answer.text()
    except CutlineError as error:
        print(printable(f"cutline: {error}{_hint(error)}", sys.stderr), file=sys.stderr)
        return 1 if isinstance(error, UnmetRequirement) else 2
    print(printable(text, sys.stdout))
    if answer.failure:
        print(printable(f"cutline: {answer.failure}", sys.stderr), file=sys.stderr)
    return 1 if answer.failure else 0


def _hint(error: CutlineError) -> str:
    if not isinstance(error, Doubt):
        return ""
    option = error.setting.replace("_", "-")
    return " " + _HOW_TO_SETTLE.get(error.setting, f"Say which with --{option}.")
