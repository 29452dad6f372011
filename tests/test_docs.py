"""The examples in the docs run, and what the docs list is what the code has."""

import doctest
import re
import shlex

import pytest

from cutline import METRICS
from cutline.cli.options import parser
from tests.driving import ROOT

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def pages_with(pattern):
    return [pytest.param(p, id=p.name) for p in PAGES if re.search(pattern, p.read_text("utf-8"))]


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", pages_with(">>> "))
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("page", pages_with(r"```sh\ncutline \w"))
def test_command_examples(page, command):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    for line in re.findall(r"^cutline (\w.*)", blocks.replace("\\\n", ""), re.MULTILINE):
        status, output, errors = command(*shlex.split(line, comments=True))
        assert (status, errors, bool(output)) == (0, "", True), line


@pytest.mark.parametrize("page", pages_with(r"\]\("))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_of_metrics_is_the_table_of_metrics():
    rows = [
        f"| `{m.name}` | {m.question} | {m.better.capitalize()} | {', '.join(m.synonyms)} |"
        for m in METRICS.values()
    ]
    assert "\n".join(rows) in (ROOT / "docs" / "metrics.md").read_text("utf-8")


def test_every_option_is_documented():
    commands = parser()._subparsers._group_actions[0].choices.values()
    options = {name for each in commands for name in each._option_string_actions}
    docs = "".join(page.read_text("utf-8") for page in PAGES)
    assert sorted(name for name in options if name not in docs) == ["--output"]  # written as -o
