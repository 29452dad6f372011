"""What the segments say: as sentences, as a table and as JSON."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from cutline.analyses.scanning import Finding
from cutline.analyses.segments import Segments
from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS
from cutline.data.groupings import Scanned
from cutline.errors import listed
from cutline.views import numerals
from cutline.views.numerals import count, percent
from cutline.views.plain_json import nullable
from cutline.views.tables import Rows

RATES = ("recall", "false_alarm_rate", "precision")
WITH_REVIEW = "A reviewed row ends in its right cell, as caught or as passed."
_MISTAKES = {"miss_rate": "misses", "false_alarm_rate": "false alarms"}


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


def without_rates(finding: Finding) -> str:
    where, mistakes = f"{finding.by} is {finding.segment}", _MISTAKES[finding.metric]
    return f"Where {where}, the cut has more than its share of {mistakes}."


def headline(findings: Sequence[Finding], looked_at: Sequence[Segments]) -> str:
    if not looked_at:
        return "This data has no column to make segments from."
    if not findings:
        segments = sum(len(each.names) for each in looked_at)
        columns = listed((each.grouping.by for each in looked_at), most=6)
        return f"No segment stands out. {segments:,} were tested, by {columns}."
    worst_of_column = {each.by: each for each in reversed(findings)}
    named = [each for each in findings if worst_of_column[each.by] is each][:2]
    found = ", and of ".join(f"{_MISTAKES[f.metric]} where {f.by} is {f.segment}" for f in named)
    more = f" In all, {len(findings):,} findings stand out." * (len(findings) > len(named))
    return f"This cut has more than its share of {found}.{more}"


def passed_over(scanned: Scanned) -> list[str]:
    notes = [f"{doubt} It is not scanned until that is settled." for doubt in scanned.doubts]
    return notes + [f"{scanned.beyond:,} further columns were not scanned."] * (scanned.beyond > 0)


def _intervals(segments: Segments) -> dict[str, Any]:
    return {name: np.column_stack(segments.interval(name)) for name in RATES}


def shown_first(segments: Segments, findings: Sequence[Finding], most: int) -> list[int]:
    """All of them in their order, or of too many, those that stand out and the costliest."""
    odd = np.isin(segments.names, standing_out(segments, findings))
    return sorted(np.lexsort([-segments.cost, ~odd])[:most].tolist())


def standing_out(segments: Segments, findings: Sequence[Finding]) -> list[str]:
    return [each.segment for each in findings if each.by == segments.grouping.by]


def table(segments: Segments, findings: Sequence[Finding], currency: str, most: int) -> Rows:
    policy, odd = segments.outcome, standing_out(segments, findings)
    intervals = _intervals(segments)

    def line(name: str, counts: Counts, reviewed: float, cost: float, at: int | None) -> list[str]:
        def rate(name: str) -> str:
            low, high = (np.nan, np.nan) if at is None else intervals[name][at] * 100
            within = "" if np.isnan(low) else f" ({low:.1f}–{high:.1f})"
            return percent(METRICS[name].of(counts)) + within

        flagged = percent(METRICS["flagged_share"].of(counts))
        return [
            f"{name} ▲" if at is not None and name in odd else name,
            *map(count, [counts.sum(), *counts.by_cell().values()]),
            *map(rate, RATES),
            count(reviewed) if policy.has_review else flagged,
            numerals.money(cost, currency),
        ]

    heads = [segments.grouping.by, "Rows", "Caught", "False alarms", "Missed", "Passed"]
    heads += [*(METRICS[n].title for n in RATES), "Reviewed" if policy.has_review else "Flagged"]
    lines = [[*heads, "Cost"]]
    for at in shown_first(segments, findings, most):
        own = segments.counts.map(itemgetter(at))
        lines.append(line(segments.names[at], own, segments.reviewed[at], segments.cost[at], at))
    return [*lines, line("All", policy.after_review, sum(policy.reviewed), policy.cost, None)]


def table_key(segments: Segments, most: int) -> str:
    said = ["Brackets hold 95% intervals. ▲ stands out, allowing for the number of segments."]
    said += [WITH_REVIEW] * segments.outcome.has_review
    if (size := len(segments.names)) > most:
        said.append(f"Of {size:,} segments, these are the {most} odd or costliest ones.")
    return " ".join(said)


def answer(segments: Segments, findings: Sequence[Finding]) -> list[dict[str, Any]]:
    """Column by column, since a thousand segments one at a time would be slow."""
    counts, odd = segments.counts, set(standing_out(segments, findings))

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
            **({"reviewed": segments.reviewed[at].item()} if segments.outcome.has_review else {}),
            "stands_out": name in odd,
        }
        for at, name in enumerate(segments.names)
    ]
