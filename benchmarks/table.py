"""Runs one feature as a command and in Python, and prints its row of the table."""

from pathlib import Path
from typing import Any, NamedTuple

from timing import Timing, job, timed

HEADER = "| path | input | baseline | command | Python |\n|---|---|---|---|---|"
_QUICK_SECONDS = 8


class Baseline(NamedTuple):
    name: str
    timing: Timing
    scale: float | None = None  # how many times larger our input is, where it had only a part


def median(command: list[Any], **environment: str) -> Timing:
    """Of three runs, or the only one of a slow process."""
    first = timed(command, **environment)
    more = [timed(command, **environment) for _ in range(2 * (first.whole < _QUICK_SECONDS))]
    return sorted([first, *more])[len(more) // 2]


def as_command(name: str, *arguments: Any, **options: Any) -> list[Any]:
    flags = (f"--{key.replace('_', '-')}={value}" for key, value in options.items())
    return ["-m", "tabletruth", "--quiet", name, *arguments, *flags]


def in_python(name: str, *arguments: Any, **options: Any) -> list[str]:
    return job("timing", "call", name, arguments, options)


def both(name: str, source: Path | str, **options: Any) -> tuple[Timing, Timing]:
    return median(as_command(name, source, **options)), median(in_python(name, source, **options))


def print_row(path: str, size: str, command: Timing, python: Timing | None, *baselines: Baseline) -> None:
    """A command is set against the baseline's whole process, and a call against its work alone."""
    theirs, ratios = [], ([], [])
    for name, timing, scale in baselines:
        whole, work = (timing.work * scale,) * 2 if scale else timing[:2]
        theirs.append(f"{name} {'≈' * bool(scale)}{_seconds(whole)}, {timing.megabytes:,.0f} MB")
        ratios[0].append(whole / command.whole)
        ratios[1].append(work / python.work if python else 0)
    cells = [_cell(command.whole, command, ratios[0]), _cell(python.work, python, ratios[1]) if python else ""]
    print(f"| {path} | {size} | {'; '.join(theirs)} | {' | '.join(cells)} |", flush=True)


def _cell(seconds: float, timing: Timing, ratios: list[float]) -> str:
    times = "; ".join(f"**{ratio:,.{int(ratio < 20)}f}×**" for ratio in ratios)
    return f"{times} {_seconds(seconds)}, {timing.megabytes:,.0f} MB".strip()


def _seconds(seconds: float) -> str:
    return f"{seconds:,.{2 if seconds < 1 else 1 if seconds < 100 else 0}f} s"
