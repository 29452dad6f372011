"""What was understood of a file, and what the reader of a result should know."""

from cutline.analyses.study import Study
from cutline.data import doubts
from cutline.data.dataset import Dataset
from cutline.data.used_rows import UsedRows
from cutline.errors import listed
from cutline.views import numerals


def understood(data: Dataset) -> str:
    layout, sides = data.layout, data.sides
    truth = (
        f"counts in “{layout.positives}” and “{layout.negatives}”"
        if layout.positives
        else f"truth in “{layout.truth or 'y_true'}”"
    )
    way = "lower" if layout.lower else "higher"
    other = "against the rest" if layout.rest else f"not “{sides.negative}”"
    weighted = f", weighted by “{layout.weight}”" if layout.weight else ""
    return (
        f"{numerals.rows(data.rows)}{weighted}, {truth}; "
        f"a {way} “{data.score_name}” means “{sides.positive}”, {other}."
    )


def left_out(data: UsedRows) -> str:
    if not data.left_out:
        return ""
    reasons = listed(f"{len(rows):,} with {why}" for why, rows in data.left_out.items())
    unusable = data.rows_left_out - data.table.filtered_out
    most = " That is most of them: check that the columns are the right ones."
    is_most = unusable > data.table.height / 2 and data.is_in_memory
    return f"{numerals.rows(data.rows_left_out)} left out: {reasons}.{most * is_most}"


def about_rows(data: UsedRows) -> list[str]:
    """What was left out, and what suggests that the file was misread."""
    return [note for note in (left_out(data), *data.doubts) if note]


def reading_notes(data: Dataset) -> list[str]:
    layout = data.layout
    notes = [*data.notes]
    if layout.score_is == "confidence":
        notes.append(
            f"“{layout.score}” is the confidence in “{layout.predicted}”, so it was turned into "
            f"the chance of “{data.sides.positive}”."
        )
    if layout.weight:
        notes.append(
            f"“{layout.weight}” is read as the number of times that each row was seen."
            if layout.weight_kind == "repeats"
            else f"“{layout.weight}” is read as a sampling weight: each row was seen once."
        )
    return notes


def _about_scores(data: Dataset) -> list[str]:
    sweep, notes = data.sweep, about_rows(data)
    if data.layout.truth and not data.times:
        notes.append(doubts.about_scores(sweep, data.layout.truth, data.score_name))
    if not (sweep.positives and sweep.negatives):
        absent = data.sides.negative if sweep.positives else data.sides.positive
        notes.append(f"No row is “{absent}”, so the AUC and some rates are undefined.")
    elif doubts.points_the_other_way(sweep):
        other = "higher" if data.layout.lower else "lower"
        notes.append(
            f"The AUC is under 0.5: the scores point the other way. Perhaps a {other} score "
            f"means “{data.sides.positive}”, or the other class is the positive one."
        )
    return [note for note in notes if note]


def cautions(study: Study, data: Dataset | None = None) -> list[str]:
    """What changes the meaning of every figure, and so stands beside them."""
    data = data or study.data
    sweep, settings, notes = data.sweep, study.settings, _about_scores(data)
    if study.second and study.test:
        if data is not study.test:
            notes += [f"In {study.test.name}: {note}" for note in _about_scores(study.test)]
        notes.append(doubts.about_test_rows(study.scored.sweep, study.second.sweep))
    if sweep.area_bounds != (0, 0):
        auc, precision = sweep.area_bounds
        notes.append(
            f"Counted where the data lies: every count is exact, the AUC to within {auc:.1g} "
            f"and average precision to within {precision:.1g}."
        )
    targets = []
    if settings.prevalence is not None:
        targets.append(f"{settings.prevalence * 100:.6g}% “{data.sides.positive}”")
    if settings.volume is not None:
        targets.append(numerals.rows(settings.volume))
    if targets:
        notes.append(f"Restated from {numerals.rows(data.rows)} for {listed(targets)}.")
    return [note for note in notes if note]
