import pytest

from tests.lake.agreement import few_rows, orders  # noqa: F401 (fixtures)


@pytest.fixture
def both(answer):
    """The answers of a command on DuckDB, and in memory."""
    return lambda *words: (answer(*words, "--engine", "duckdb"), answer(*words))
