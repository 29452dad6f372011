import json

import pytest
from hypothesis import HealthCheck, settings

from cutline.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=80,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def file(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def write(content, name="scores.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs `cutline`, and gives its exit status, its output and its errors."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def answer(command):
    """Runs `cutline ... --json`, which must succeed with strict JSON."""

    def run(*words):
        status, output, errors = command(*words, "--json")
        assert (status, errors) == (0, "")
        return json.loads(output, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))

    return run
