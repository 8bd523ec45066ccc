"""The figures as Markdown, and as a chart."""

import statistics
from collections.abc import Iterator
from html import escape

from benchmarks import jobs, playwright_mcp, workloads
from benchmarks.reads import CHARACTERS, FLOOR, ON_HOST, READ
from benchmarks.timing import CUA_DRIVER, Row

_OTHERS = (CUA_DRIVER, playwright_mcp.NAME, "Baseline")
_BAR_PIXELS, _LABEL_PIXELS, _ROW_PIXELS = 430, 300, 30
_OURS, _THEIRS, _TEXT = "#2f6fed", "#a3abb8", "#7b8494"


def line(row: Row) -> str:
    compared = f"{row.ratio:.1f}× faster"
    if row.unit != "ms":
        compared = f"{1 / row.ratio:.0%}"
    elif row.is_baseline or row.ratio < 1:
        compared = f"{1 / row.ratio:.1f}× as long"
    figures = (f"{row.ours} {row.unit}", f"{row.theirs} {row.unit}", compared, row.remark)
    return f"| {row.measure} | {row.workload} | {' | '.join(figures)} |"


def tables(rows: list[Row]) -> Iterator[str]:
    measures = list(dict.fromkeys(row.measure for row in rows))
    for other in sorted({_other(row) for row in rows}, key=_OTHERS.index):
        yield f"| Measure | On | Deskhand | {other} | Deskhand is | |\n|---|---|--:|--:|--:|---|"
        chosen = (row for row in rows if _other(row) == other)
        yield from map(line, sorted(chosen, key=lambda row: measures.index(row.measure)))
        yield ""
    yield from _on_reads(rows)
    if on_host := [row.ratio for row in rows if row.measure == ON_HOST]:
        yield f"- On `host` it is {statistics.geometric_mean(on_host):.1f}× faster, likewise."
    yield from _on_jobs(rows)


def _other(row: Row) -> str:
    return "Baseline" if row.is_baseline else row.peer


def _on_jobs(rows: list[Row]) -> Iterator[str]:
    times, calls, sizes, wholes = (
        [row for row in rows if row.measure == measure]
        for measure in (jobs.TIME, jobs.CALLS, jobs.CHARACTERS, jobs.WITH_SNAPSHOTS)
    )
    if not times:
        return
    mean, worst = _mean_and_worst(times)
    yield (
        f"- Over {len(times)} whole jobs, tool time is {mean:.1f}× faster as a geometric mean, and "
        f"{worst.ratio:.1f}× at worst ({worst.workload})."
    )
    for name, chosen in (
        ("calls", calls),
        ("characters", sizes),
        ("characters with every snapshot", wholes),
    ):
        mean, worst = _mean_and_worst(chosen)
        yield (
            f"- Their {name} are {1 / mean:.0%} of the peer's, likewise, and {1 / worst.ratio:.0%} "
            f"at worst ({worst.workload})."
        )


def _mean_and_worst(rows: list[Row]) -> tuple[float, Row]:
    return statistics.geometric_mean(row.ratio for row in rows), min(rows, key=lambda r: r.ratio)


def _on_reads(rows: list[Row]) -> Iterator[str]:
    reads = {row.workload: row for row in rows if row.measure == READ}
    if len(reads) < len(workloads.READ):
        return
    mean = statistics.geometric_mean(row.ratio for row in reads.values())
    yield f"- The default read is {mean:.1f}× faster, as a geometric mean."
    floor = statistics.geometric_mean(1 / row.ratio for row in rows if row.measure == FLOOR)
    yield f"- It takes {floor:.1f}× its floor, likewise."
    sizes = [r for r in rows if r.measure == CHARACTERS and not r.workload.startswith("Calc")]
    share = sum(row.ours.median for row in sizes) / sum(row.theirs.median for row in sizes)
    yield f"- Leaving out Calc, its characters add up to {share:.0%} of the peer's."
    page, sheet = (
        reads[big.name].ours.median / reads[small.name].ours.median
        for small, big in (
            (workloads.PAGE, workloads.LONG_PAGE),
            (workloads.SHEET, workloads.LONG_SHEET),
        )
    )
    yield f"- Ten times the page takes {page:.1f}× as long; 100 times the rows, {sheet:.1f}×."


def chart(rows: list[Row]) -> str:
    """Each pair of bars has a scale of its own."""
    timed = [row for row in rows if row.unit == "ms" and _other(row) == CUA_DRIVER]
    timed.sort(key=lambda row: (row.measure != READ, row.measure))
    parts = [
        _text(_LABEL_PIXELS, 14, "■ Deskhand", _OURS),
        _text(_LABEL_PIXELS + 100, 14, "■ cua-driver 0.37. Medians; shorter is better"),
    ]
    for number, row in enumerate(timed, 1):
        top, longest = number * _ROW_PIXELS, max(row.ours.median, row.theirs.median)
        parts.append(_text(0, top + 16, f"{row.measure}: {row.workload}"))
        for y, samples, colour in ((top, row.ours, _OURS), (top + 12, row.theirs, _THEIRS)):
            width = round(_BAR_PIXELS * samples.median / longest)
            box = f'x="{_LABEL_PIXELS}" y="{y}" width="{width}" height="10" rx="2"'
            parts.append(f'<rect {box} fill="{colour}"/>')
            parts.append(_text(_LABEL_PIXELS + width + 6, y + 9, f"{samples.median:,.0f} ms"))
    size = f'viewBox="0 0 800 {(len(timed) + 1) * _ROW_PIXELS}" font-size="11"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join((opening, *parts, "</svg>\n"))


def _text(x: int, y: int, text: str, colour: str = _TEXT) -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}">{escape(text)}</text>'
