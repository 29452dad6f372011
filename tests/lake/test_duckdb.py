import pytest

from tests.lake.agreement import GOALS, SHAPES, assert_agreement, scored_frame


@pytest.mark.parametrize("shape", SHAPES)
def test_duckdb_agrees_with_memory(shape, tmp_path):
    frame, *rows = scored_frame(shape)
    for at, part in enumerate(frame.iter_slices(120_000)):
        part.write_parquet(tmp_path / f"part [{at}].parquet")
    assert_agreement(tmp_path / "*.parquet", *rows)


def test_a_lower_score_and_csv_files(tmp_path):
    frame, truth, scores = scored_frame("chances", 50_000)
    frame.with_columns(-frame["score"]).write_csv(tmp_path / "scores.csv")
    assert_agreement(tmp_path, truth, -scores, lower=True, goals=GOALS[:3])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scores").mkdir()
    frame = scored_frame("chances", 60_000)[0].with_columns(amount=5)
    frame.write_parquet(tmp_path / "scores" / "all.parquet")
    return tmp_path / "scores"


@pytest.mark.parametrize(
    "words", [("at", "--threshold", 0.612345), ("best", "--fn-cost", 9, "--in-use", 0.71234)]
)
def test_the_commands_give_the_same_answers(words, answer, folder):
    found, expected = (
        answer(words[0], source, "--positive", "fraud", *words[1:])
        for source in (folder / "*.parquet", folder / "all.parquet")
    )
    for key in ("rows", "left_out_by_reason", "threshold", "matrix", "metrics", "intervals"):
        assert found[key] == expected[key]
    for area in ("roc_auc", "average_precision"):
        assert abs(found[area] - expected[area]) <= found[f"{area}_bound"]


@pytest.mark.parametrize(
    "words",
    [
        ("at", "--fn-cost", "amount"),
        ("at", "--weight", "amount"),
        ("segments",),
        ("best", "--review-cost", 1),
    ],
)
def test_a_feature_that_needs_rows_says_so(words, command, folder):
    status, _, errors = command(words[0], folder, "--positive", "fraud", *words[1:])
    assert (status, "the rows in memory" in errors) == (2, True)


def test_a_decision_is_checked_where_the_data_lies(answer, command, folder, tmp_path):
    words = (
        "--positive",
        "fraud",
        "--require",
        "recall>=0.777",
        "--save",
        saved := tmp_path / "d.json",
    )
    chosen = answer("best", folder / "all.parquet", *words)
    assert answer("check", saved, folder)["matrix"] == chosen["matrix"]
    assert "the rows in memory" in command("apply", saved, folder, "-o", tmp_path / "out.csv")[2]


def test_bad_input(command, file, tmp_path):
    assert "No Parquet or CSV file" in command("at", tmp_path / "*.parquet")[2]
    rows = "y,score\n" + "1,0.9\n0,0.1\n" * 9000
    assert "hgih" in command("at", file(rows + "0,hgih\n"), "--engine", "duckdb")[2]
    assert '"2" (1 row)' in command("at", file(rows + "2,0.5\n"), "--engine", "duckdb")[2]
