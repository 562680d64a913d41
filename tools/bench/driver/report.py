"""Results as Markdown."""

import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path

from .comparison import DELAY_MS, Row

LARGE_JOB_MIB = 150


def table(header: list[str], rows: Iterable[list[str]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["---:"] * (len(header) - text_columns)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.{2 if seconds < 10 else 1}f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio < 20 else 0}f}x"


def mebibytes(kib: int) -> str:
    return f"{kib / 1024:.0f} MiB"


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']}")


def time_cell(row: Row, contender: str) -> str:
    if contender not in row.samples:
        return ""
    extrapolated = any(sample.share < 1 for sample in row.samples[contender])
    return ("~" if extrapolated else "") + duration(row.seconds(contender))


def ours(row: Row) -> list[float]:
    return [row.seconds(contender) for contender in ("cli", "library") if contender in row.samples]


def marked(text: str, met: bool) -> str:
    return text if met else f"**{text}**"


def timing_cells(row: Row) -> list[str]:
    goals = row.job.goals[row.delayed:]
    goal = goals[0] if goals else None
    ratios = [row.seconds("flink") / seconds for seconds in ours(row)]
    against_limit = []
    if row.job.server_bound:
        limit = row.seconds("limit")
        against_limit = [marked(f"{seconds / limit:.2f}", seconds <= max(limit * 1.1, limit + 0.05))
                         for seconds in ours(row)]
    return [row.job.title + (f", {DELAY_MS} ms round trip" if row.delayed else ""),
            *(time_cell(row, contender) for contender in ("cli", "library", "flink", "limit")),
            ", ".join(marked(times(ratio), ratio >= (goal or 0)) for ratio in ratios),
            f"{goal:g}x" if goal else "", ", ".join(against_limit)]


def cost_cells(row: Row) -> list[str]:
    return [row.job.title,
            *(f"{row.calls[name]:,}" if name in row.calls else "" for name in ("cli", "library", "flink", "limit")),
            *(mebibytes(row.peak_kib(name)) if name in row.samples else "" for name in ("cli", "library", "flink"))]


def large_cells(row: Row) -> list[str]:
    peak = row.peak_kib("cli")
    return [row.job.title, duration(row.seconds("cli")), f"{row.calls['cli']:,}",
            marked(mebibytes(peak), peak < LARGE_JOB_MIB * 1024), f"under {LARGE_JOB_MIB} MiB"]


def comparison(rows: list[Row]) -> str:
    timed = [row for row in rows if not row.job.large]
    large = [row for row in rows if row.job.large]
    parts = []
    if timed:
        parts.append(table(["Job", "Command", "Library", "Flink", "Limit", "Faster than Flink", "Goal",
                            "Time over the limit's"], map(timing_cells, timed)))
        parts.append(table(["Job", "Calls: command", "library", "Flink", "limit", "Peak memory: command", "library",
                            "Flink"], (cost_cells(row) for row in timed if not row.delayed)))
    if large:
        parts.append(table(["Large job", "Command", "Calls", "Peak memory", "Goal"], map(large_cells, large)))
    return "\n".join(parts)
