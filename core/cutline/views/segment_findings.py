"""What the segments say: as sentences, as a table and as JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.analyses.scanning import Finding
from cutline.analyses.segments import Segments
from cutline.counts.cells import CELLS
from cutline.counts.decimals import threshold_text
from cutline.counts.metrics import METRICS
from cutline.data.groupings import Scanned
from cutline.errors import listed
from cutline.inference.intervals import share_interval
from cutline.views import numerals
from cutline.views.numerals import count, percent
from cutline.views.plain_json import nullable, plain_json
from cutline.views.tables import Rows

RATES = ("recall", "false_alarm_rate", "precision")
WITH_REVIEW = "With a review band, a row counts as flagged if it is acted on or reviewed."


def _rate(share: float) -> str:
    return f"{share:.2%}" if 0.0001 <= share < 0.02 else percent(share)


def sentence(finding: Finding, subject: str = "the cut", reference: str = "elsewhere") -> str:
    does, rows = (
        ("misses", "positives") if finding.metric == "miss_rate" else ("flags", "negatives")
    )
    return (
        f"Where {finding.by} is {finding.segment}, {subject} {does} {_rate(finding.value)} of the "
        f"{rows}, against {_rate(finding.reference)} {reference}."
    )


def headline(findings: Sequence[Finding], looked_at: Sequence[Segments]) -> str:
    if not looked_at:
        return "This data has no column to make segments from."
    if not findings:
        segments = sum(len(each.names) for each in looked_at)
        columns = listed((each.grouping.by for each in looked_at), most=6)
        return f"No segment stands out. {segments:,} were tested, by {columns}."
    kinds = {"miss_rate": "misses", "false_alarm_rate": "false alarms"}
    worst_of_column = {each.by: each for each in reversed(findings)}
    named = [each for each in findings if worst_of_column[each.by] is each][:2]
    found = ", and of ".join(f"{kinds[f.metric]} where {f.by} is {f.segment}" for f in named)
    more = f" In all, {len(findings):,} findings stand out." * (len(findings) > len(named))
    return f"This cut has more than its share of {found}.{more}"


def passed_over(scanned: Scanned) -> list[str]:
    notes = [f"{doubt} It is not scanned until that is settled." for doubt in scanned.doubts]
    return notes + [f"{scanned.beyond:,} further columns were not scanned."] * (scanned.beyond > 0)


def _intervals(segments: Segments) -> dict[str, Any]:
    bounds = (share_interval(METRICS[n], segments.counts, segments.squares) for n in RATES)
    return {name: np.column_stack(ends) for name, ends in zip(RATES, bounds, strict=True)}


def shown_first(segments: Segments, findings: Sequence[Finding], most: int) -> list[int]:
    """All of them in their order, or of too many, those that stand out and the costliest."""
    odd = np.isin(segments.names, standing_out(segments, findings))
    return sorted(np.lexsort([-segments.cost, ~odd])[:most].tolist())


def standing_out(segments: Segments, findings: Sequence[Finding]) -> list[str]:
    return [each.segment for each in findings if each.by == segments.grouping.by]


def table(segments: Segments, findings: Sequence[Finding], currency: str, most: int) -> Rows:
    counts, intervals, odd = segments.counts, _intervals(segments), standing_out(segments, findings)
    values = {name: METRICS[name].of(counts) for name in (*RATES, "flagged_share")}
    thresholds, savings = segments.own_cuts

    def rate(name: str, at: int) -> str:
        low, high = intervals[name][at] * 100
        return percent(values[name][at]) + ("" if np.isnan(low) else f" ({low:.1f}–{high:.1f})")

    heads = [
        "Rows",
        "Caught",
        "False alarms",
        "Missed",
        "Passed",
        *(METRICS[n].title for n in RATES),
    ]
    rows = [[segments.grouping.by, *heads, "Flagged", "Cost", "Own cut", "Saves"]]
    for at in shown_first(segments, findings, most):
        name = segments.names[at]
        rows.append(
            [
                f"{name} ▲" if name in odd else name,
                count(counts.sum()[at]),
                *(count(counts[cell][at]) for cell in CELLS),
                *(rate(name, at) for name in RATES),
                percent(values["flagged_share"][at]),
                numerals.money(segments.cost[at], currency, rough=True),
                threshold_text(thresholds[at]) or "flag nothing",
                numerals.money(savings[at], currency, rough=True),
            ]
        )
    whole = segments.outcome.cut
    rates = (percent(whole.metric(name)) for name in (*RATES, "flagged_share"))
    cost, saved = (numerals.money(a.sum(), currency, rough=True) for a in (segments.cost, savings))
    return [
        *rows,
        ["All", count(whole.sum()), *(count(whole[c]) for c in CELLS), *rates, cost, "", saved],
    ]


TABLE_KEY = (
    "Brackets hold 95% intervals. ▲ stands out, allowing for the number of segments. “Saves” is "
    "what the segment's own cheapest cut would save over this one, judged on held-out rows."
)


def shortened(segments: Segments, most: int) -> str:
    if len(segments.names) <= most:
        return ""
    return f" Of {len(segments.names):,} segments, these are the {most} odd or costliest ones."


def answer(segments: Segments, findings: Sequence[Finding]) -> list[dict[str, Any]]:
    """Column by column, since a thousand segments one at a time would be slow."""
    counts, odd = segments.counts, set(standing_out(segments, findings))
    thresholds, savings = segments.own_cuts

    def by_segment(columns: dict[str, Any]) -> list[dict[str, Any]]:
        lists = map(nullable, columns.values())
        return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]

    matrices = by_segment(counts.by_cell())
    metrics = by_segment({name: metric.of(counts) for name, metric in METRICS.items()})
    intervals = by_segment(_intervals(segments))
    return [
        {
            "name": name,
            "matrix": matrices[at],
            "metrics": metrics[at],
            "intervals": intervals[at],
            "cost": {"total": float(segments.cost[at])},
            "own_cut": plain_json({"threshold": thresholds[at], "held_out_saving": savings[at]}),
            "stands_out": name in odd,
        }
        for at, name in enumerate(segments.names)
    ]
