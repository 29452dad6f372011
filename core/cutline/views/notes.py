"""What was understood of a file, and what the reader of a result should know."""

from cutline.analyses.study import Study
from cutline.data import doubts
from cutline.data.dataset import Dataset
from cutline.data.used_rows import UsedRows
from cutline.errors import listed
from cutline.views import numerals


def understood(data: Dataset) -> str:
    roles, class_labels = data.roles, data.class_labels
    truth = (
        f"counts in “{roles.positives}” and “{roles.negatives}”"
        if roles.positives
        else f"truth in “{roles.truth or 'y_true'}”"
    )
    way = "lower" if roles.lower else "higher"
    other = "against the rest" if roles.rest else f"not “{class_labels.negative}”"
    weighted = f", weighted by “{roles.weight}”" if roles.weight else ""
    return (
        f"{numerals.rows(data.rows)}{weighted}, {truth}; "
        f"a {way} “{data.score_name}” means “{class_labels.positive}”, {other}."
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
    roles = data.roles
    notes = [*data.notes]
    if roles.score_is == "confidence":
        notes.append(
            f"“{roles.score}” is the confidence in “{roles.predicted}”, so it was turned into "
            f"the chance of “{data.class_labels.positive}”."
        )
    if roles.weight:
        notes.append(
            f"“{roles.weight}” is read as the number of times that each row was seen."
            if roles.weight_kind == "repeats"
            else f"“{roles.weight}” is read as a sampling weight: each row was seen once."
        )
    return notes


def _about_scores(data: Dataset) -> list[str]:
    sweep, notes = data.sweep, about_rows(data)
    if data.roles.truth and not data.times:
        notes.append(doubts.about_scores(sweep, data.roles.truth, data.score_name))
    if not (sweep.positives and sweep.negatives):
        absent = data.class_labels.negative if sweep.positives else data.class_labels.positive
        notes.append(f"No row is “{absent}”, so the AUC and some rates are undefined.")
    elif doubts.points_the_other_way(sweep):
        other = "higher" if data.roles.lower else "lower"
        notes.append(
            f"The AUC is under 0.5: the scores point the other way. Perhaps a {other} score "
            f"means “{data.class_labels.positive}”, or the other class is the positive one."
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
        targets.append(f"{settings.prevalence * 100:.6g}% “{data.class_labels.positive}”")
    if settings.volume is not None:
        targets.append(numerals.rows(settings.volume))
    if targets:
        notes.append(f"Restated from {numerals.rows(data.rows)} for {listed(targets)}.")
    return [note for note in notes if note]
