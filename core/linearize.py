"""Writes a table as the one string that a model reads."""

import re
from collections.abc import Callable
from datetime import date
from typing import Literal, get_args

from tabletruth.core.dates import MONTH_NAMES
from tabletruth.core.record import Record
from tabletruth.core.text import fold

Style = Literal["pairs", "obeid", "obeid-title", "kantharaj", "kantharaj-labels", "ta2ts", "autochart", "markdown"]
Prefix = Literal["none", "plain", "contextual", "c2t"]

ROW_SEPARATOR = " , "


def linearize(record: Record, style: Style = "pairs") -> str:
    """The record's table in this style; the string that it came with where it has no table."""
    return _STYLES[style](record) if record.has_table else unprefixed_input(record)


def prefix_text(record: Record, prefix: Prefix) -> str:
    if prefix == "contextual" and (subject := _subject(record)):
        return f"Summarize the table about {subject}: "
    return {"none": "", "c2t": "C2T: "}.get(prefix, "Summarize the table: ")


def unprefixed_input(record: Record) -> str:
    if record.input.startswith(("C2T: ", "Summarize the table")):
        for prefix in get_args(Prefix):
            if (text := prefix_text(record, prefix)) and record.input.startswith(text):
                return record.input[len(text) :]
    return record.input


def pairs_head(record: Record) -> str:
    """What `pairs` puts before the rows."""
    labels = " - ".join(record.header)
    marked = f"x-y labels {labels}, x-y values" if len(record.header) == 2 else f"labels {labels} values"
    return fold(f"{_title(record)} {marked}")


def pairs_rows(rows: list[list[str]]) -> str:
    return fold(ROW_SEPARATOR.join(map(" ".join, rows)))


def _pairs(record: Record) -> str:
    return f"{pairs_head(record)} {pairs_rows(record.rows)}".rstrip()


def _obeid(record: Record) -> str:
    kind = f"{_chart_type(record)} chart"
    axes = ["x", "y"] if len(record.header) == 2 else range(len(record.header))
    cells = (zip(record.header, row, axes, strict=True) for row in record.rows)
    return fold(" ".join(f"{label} | {cell} | {axis} | {kind}" for row in cells for label, cell, axis in row))


def _obeid_with_title(record: Record) -> str:
    return fold(f"{_title(record)} {_obeid(record)}")


def _kantharaj(record: Record, labelled: bool = False) -> str:
    rows = [record.header, *record.rows] if labelled else record.rows
    columns = list(zip(*rows, strict=True))
    y_then_x = columns[1:] + columns[:1]
    return fold(f"{_title(record)} " + " | ".join(cell for column in y_then_x for cell in column))


def _ta2ts(record: Record) -> str:
    return fold("[TABLE] " + " ".join(f"<row> {' <sep> '.join(row)} </row>" for row in [record.header, *record.rows]))


def _autochart(record: Record) -> str:
    x_label, *series = record.header or [""]
    y_label = record.context.get("y_label", "")
    if len(series) == 1 and not y_label:
        axes = f"{x_label}-{series[0]} x-y"
    else:
        names = "".join(f"-y{number}" for number in range(1, len(series) + 1))
        axes = f"{x_label}-{y_label}({','.join(series)}) x{names}"
    body = fold(f"{_chart_type(record)}_chart {axes} values {pairs_rows(record.rows)}")
    return f"{fold(record.title)}  {body}".lstrip()


def _markdown(record: Record) -> str:
    rows = [record.header, ["---"] * len(record.header), *record.rows]
    lines = ("| " + " | ".join(fold(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)
    return "\n".join([fold(_title(record)), "", *lines]).lstrip()


def _title(record: Record) -> str:
    # Only `autochart` has a place for the y axis of several series, so the others name it here.
    y_label = record.context.get("y_label")
    return f"{record.title} ({y_label})" if y_label else record.title


def _chart_type(record: Record) -> str:
    if record.chart_type:
        return "bar" if record.chart_type == "column" else record.chart_type
    return "line" if record.header and record.header[0].lower() == "year" else "bar"  # Obeid and Hoque's rule


def _subject(record: Record) -> str:
    """What the table is about, in the words of Ta2TS's contextual prefix."""
    kind = record.context_value("type", "statement")
    if district := record.context_value("district"):
        subject = f"{_name_case(district)} district"
        if state := record.context_value("state"):
            subject += f" of {_name_case(state)} state"
        if period := record.context_value("forecast range", "period"):
            subject += ", during the time range " + re.sub(r"\d{4}-\d\d-\d\d", _day_first, period)
        return subject
    if kind and (company := record.context_value("company")):
        return f"the {kind.replace('-', ' ')} of {company}"
    if kind and (team := record.context_value("team")) and team.split()[0] in kind:
        return kind
    return fold(record.title)


def _name_case(name: str) -> str:
    return name.title() if name.isupper() else name


def _day_first(match: re.Match[str]) -> str:
    try:
        day = date.fromisoformat(match[0])
    except ValueError:
        return match[0]
    return f"{day.day:02}-{MONTH_NAMES[day.month - 1][:3].title()}-{day.year}"


_STYLES: dict[Style, Callable[[Record], str]] = {
    "pairs": _pairs,
    "obeid": _obeid,
    "obeid-title": _obeid_with_title,
    "kantharaj": _kantharaj,
    "kantharaj-labels": lambda record: _kantharaj(record, labelled=True),
    "ta2ts": _ta2ts,
    "autochart": _autochart,
    "markdown": _markdown,
}
