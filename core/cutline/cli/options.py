"""Every command and its options."""

import argparse
import math
import re
from collections.abc import Callable
from typing import Any

from cutline.counts.metrics import METRICS
from cutline.errors import InputError
from cutline.typed import parse_count, parse_number


class _Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(allow_abbrev=False, **keywords)
        # argparse takes -1e-5, -inf and the gain -amount for options. Here -h and -o alone are.
        self._negative_number_matcher = re.compile(r"-(?![ho]$)[^-]")


def _typed(parse: Callable[[str], float]) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            return parse(text)
        except InputError as error:  # argparse would put its own words in place of these
            raise argparse.ArgumentTypeError(error) from error

    return convert


_NUMBER = _typed(parse_number)
_COUNT = _typed(lambda text: math.inf if text == "inf" else parse_count(text))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version  # slow to import

        print(f"cutline {version('cutline')}")
        parser.exit()


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="cutline",
        description="Choose a classifier's decision threshold. Alone, opens the dashboard.",
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show the version")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: str, summary: str, *groups: Any) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        for add_group in groups:
            add_group(added)
        return added

    initial = command("open", "dashboard:run", "open the dashboard", _reading, _question, _policy)
    initial.add_argument("file", nargs="?", metavar="FILE", help="default: a sample")
    initial.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    initial.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    initial.add_argument("--no-browser", action="store_true", help="do not open a browser")

    study = (_file, _reading, _question, _policy)
    command("at", "cuts:at", "the matrix, metrics and cost at one cut", *study)
    best = command("best", "cuts:best", "the best cut, and how sure it is", *study[:-1])
    best.add_argument("--save", metavar="DECISION.json", help="record the decision")
    command("matrix", "classes:matrix", "the K x K matrix", _file, _reading, _classes, _matrix_only)

    comparing = command("compare", "checks:compare", "models side by side", *study)
    comparing.add_argument(
        "--lower-score",
        metavar="COL",
        action="append",
        default=[],
        help="for this score, lower means positive",
    )
    comparing.add_argument(
        "--match",
        choices=["flagged", "recall", "best"],
        help="equal rows flagged (default with --threshold), equal recall, or each one's best cut",
    )
    command("segments", "segments:segments", "one policy across groups or periods", *study, _by)
    command("calibration", "checks:calibration", "are the scores true chances?", *study)

    reporting = (*study, _classes, _output)
    command("report", "reports:report", "the live board as one HTML file", *reporting)
    checking = command(
        "check", "decisions:check", "hold new data to a decision", _decision, _file, _reading
    )
    checking.add_argument("--as-is", action="store_true", help="without the decision's restating")
    command(
        "apply", "applying:apply", "label rows by a decision", _decision, _file, _reading, _output
    )
    rule = command("rule", "rules:rule", "a decision as code to paste", _decision)
    rule.add_argument("language", choices=["sql", "python", "scikit-learn"])
    rule.add_argument("--dialect", metavar="NAME", help="of the SQL, such as postgres or mysql")
    rule.add_argument("--json", action="store_true", help="print every form as one JSON object")
    return top


def _decision(command: argparse.ArgumentParser) -> None:
    command.add_argument("decision", metavar="DECISION.json")


def _output(command: argparse.ArgumentParser) -> None:
    command.add_argument("-o", "--output", metavar="OUT", required=True, help="the file to write")


def _by(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--by", metavar="COL", help="default: scan every suitable column")
    add("--period", choices=["day", "week", "month"], help="for a column of dates")
    add("--bands", metavar="N", type=int, help="for a column of numbers; 0 takes each value")


def _classes(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("classes", "Give --score once for each class.").add_argument
    add("--merge", metavar="A+B", action="append", default=[], help="count these classes as one")
    add("--prices", metavar="FILE", help="a square table of prices, rows the truth")


def _matrix_only(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--threshold", metavar="T", help="abstain where the confidence is lower")
    add("--currency", metavar="SIGN", help="shown with every cost")
    add("--counts", action="store_true", help="FILE is the matrix itself")
    add("--truth-axis", choices=["rows", "columns"], help="with --counts")
    add("--class-sizes", metavar="'N N'", help="with --counts: check it against the real sizes")


def _file(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="scores and truth; - is standard input")
    command.add_argument("--json", action="store_true", help="print one JSON object")


def _policy(command: argparse.ArgumentParser) -> None:
    command.add_argument("--threshold", metavar="T", help='a number, or "none" to flag nothing')
    command.add_argument("--review-threshold", metavar="T", help="review down to this one")


def _reading(command: argparse.ArgumentParser) -> None:
    title = "reading (needed only where the file leaves doubt)"
    add = command.add_argument_group(title).add_argument
    add("--truth", metavar="COL", help="what really happened; with no header, a number from 1")
    add("--score", metavar="COL", action="append", default=[], help="the model's score")
    add("--predicted", metavar="COL", help="the model's label")
    add("--weight", metavar="COL", help="how much each row counts")
    add("--no-weight", dest="weight", action="store_const", const="", help="count each row once")
    add("--weight-kind", choices=["sampling", "repeats"], help="what a weight means to intervals")
    add("--positive", metavar="LABEL", help="the class that a high score points to")
    add("--lower", action="store_true", help="a lower score means positive")
    add("--rest", action="store_true", help="all other classes are negative")
    add("--score-is", choices=["positive", "confidence"], help="what the score is the chance of")
    add("--positives", metavar="COL", help="counts of positives, in a file grouped by score")
    add("--negatives", metavar="COL", help="counts of negatives, in a file grouped by score")
    add("--truth-file", metavar="FILE", help="take the truth from a second file")
    add("--on", metavar="COL", help="the id to join the two files on, or LEFT=RIGHT")
    add("--row-by-row", dest="on", action="store_const", const="", help="pair them in their order")
    add("--negatives-file", metavar="FILE", help="scores of negatives; FILE has the positives'")
    add("--where", metavar="RULE", action="append", default=[], help="only rows like country=BR")
    add("--no-where", action="store_true", help="without the decision's filter")
    add("--date-order", choices=["day-first", "month-first"], help="of 01/02/2026")
    add("--engine", choices=["memory", "duckdb"], help="default: duckdb for many or huge files")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--truth-sheet", metavar="NAME", help="the sheet of the truth file")
    add("--header-line", metavar="N", type=int, help="the line of the header; 0 for none")
    add("--separator", choices=["comma", "semicolon", "tab", "pipe", "space"])
    add("--encoding", metavar="NAME", help="the code page of a text file, such as cp1250")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")


def _question(command: argparse.ArgumentParser) -> None:
    command.add_argument("--decision", metavar="DECISION.json", help="start from a saved decision")
    command.add_argument("--in-use", metavar="T", help="the threshold to compare with")
    about = "A price is a number, a column, or both: 0.02*amount. Negative is a gain."
    add = command.add_argument_group("prices", about).add_argument
    add("--fp-cost", metavar="X", help="of a false alarm (default: 1)")
    add("--fn-cost", metavar="X", help="of a miss (default: 1)")
    add("--tp-cost", metavar="X", help="of a catch (default: 0)")
    add("--tn-cost", metavar="X", help="of a right pass (default: 0)")
    add("--currency", metavar="SIGN", help="shown with every cost")
    add("--prevalence", metavar="P", type=_NUMBER, help="restate for this share of positives")
    add("--volume", metavar="N", type=_COUNT, help="restate for this many rows")
    add("--rank-by-loss", action="store_true", help="cut score x the price of a miss")
    add = command.add_argument_group("goal", f"Metrics: {', '.join(METRICS)}.").add_argument
    add("--maximize", metavar="METRIC", help="the highest of this, in place of the cheapest")
    add("--minimize", metavar="METRIC", help="the lowest of this, in place of the cheapest")
    add("--require", metavar="RULE", action="append", default=[], help="like 'recall>=0.9'")
    add("--confidence", metavar="C", type=_NUMBER, help="guarantee the floors for the population")
    add("--review-cost", metavar="X", type=_NUMBER, help="add a review band, at this price a row")
    add("--review-capacity", metavar="N", type=_COUNT, help="review at most this many rows")
    add("--split", metavar="COL", help="choose on development rows, report on test rows")
    add("--test-label", metavar="LABEL", help="what marks test rows in the split column")
    add("--test-file", metavar="FILE", help="report on the rows of this file")
