"""`cutline rule`."""

from argparse import Namespace

from cutline.cli.output import Answer
from cutline.decisions.code.forms import every_form
from cutline.decisions.decision import Decision
from cutline.errors import InputError
from cutline.reading.source import read_file


def rule(options: Namespace) -> Answer:
    code, reasons = every_form(Decision.load(read_file(options.decision)), options.dialect)
    if options.language in reasons:
        raise InputError(reasons[options.language])
    forms = code | ({"not_offered": reasons} if reasons else {})
    return Answer(lambda: forms, lambda: code[options.language], is_code=True)
