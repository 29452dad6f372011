"""`cutline rule`."""

from argparse import Namespace

from cutline.cli.output import Answer
from cutline.decisions import snippets
from cutline.decisions.decision import Decision
from cutline.errors import InputError
from cutline.reading.source import read_file


def rule(options: Namespace) -> Answer:
    decision = Decision.load(read_file(options.decision))
    code = snippets.every_form(decision.rule, decision.data.scores_are_chances)
    if options.language not in code:
        raise InputError(
            "This rule is more than one threshold on a model's output. Use sql or python."
        )
    return Answer(lambda: code, lambda: code[options.language])
