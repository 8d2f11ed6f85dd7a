"""Gets a table back from its linearized string, but only where the string can be read in one way."""

import re
from dataclasses import dataclass, field, replace
from typing import get_args

from tabletruth.core.cells import is_missing, is_number
from tabletruth.core.linearize import ROW_SEPARATOR, Style, linearize, pairs_head, pairs_rows, unprefixed_input
from tabletruth.core.record import Record
from tabletruth.core.text import fold, words

_PAIRS_LABELS = re.compile(r"(?:^|(?<=\s))(?:x-y )?labels\s")
_RELEASED_TITLE_END = re.compile(r"\n\s*(?=(?:x-y )?labels\s)")
_AUTOCHART_TYPE = re.compile(r"(?:^|(?<=\s))([a-z]+)_chart\s")
_AUTOCHART_AXES = re.compile(r" x((?:-y\d*)+) values ")
_OBEID_TOKEN = re.compile(r"([^|]*)\|([^|]*)\|(x|y|\d+)\|([a-z]+)_chart")
_OBEID_CELL_END = re.compile(r" \| (x|y|\d+) \| ([a-z]+) chart(?: |$)")
# One row labelled "Aug 31 , 2020", or a row for August and one for 2020?
_DATE_ACROSS_ROWS = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d? , \d{4} ")
_MARKDOWN_RULE = re.compile(r"\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?")


@dataclass(frozen=True, slots=True)
class Recovered:
    """What a string gives away. `flat_rows` is the part after the title and labels, for want of `rows`."""

    title: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    chart_type: str | None = None
    y_label: str = ""
    flat_rows: str = ""


def recover(text: str) -> Recovered:
    text = text.replace("\xa0", " ")
    for parse in (_ta2ts, recover_markdown, _obeid_tokens, _obeid, _autochart, _pairs):
        if recovered := parse(text):
            return recovered
    return Recovered(flat_rows=text)


def is_linearized(text: str) -> bool:
    found = recover(text)
    return bool(found.header) or fold(found.flat_rows) != fold(text)


def input_shows_table(record: Record) -> bool:
    """Whether `input` is a linearization of the record's table, in our styles or in anyone else's."""
    text = unprefixed_input(record)
    if text == f"{pairs_head(record)} {ROW_SEPARATOR.join(map(' '.join, record.rows))}":  # as ours nearly always is
        return True
    if any((own := linearize(record, style)) == text or fold(own) == fold(text) for style in get_args(Style)):
        return True
    if (found := recover(text)).rows:
        return pairs_rows([found.header, *found.rows]) == pairs_rows([record.header, *record.rows])
    return set(words(pairs_rows(record.rows))) <= set(words(text))


def with_recovered_table(record: Record) -> Record:
    """The record with whatever its `input` says for certain of its table."""
    found = recover(unprefixed_input(record))
    return replace(
        record,
        title=record.title or found.title,
        header=found.header,
        rows=found.rows,
        chart_type=record.chart_type or found.chart_type,
        context={**record.context, "y_label": found.y_label} if found.y_label else record.context,
    )


def _pairs(text: str) -> Recovered | None:
    starts = [match.end() for match in _RELEASED_TITLE_END.finditer(text)]
    starts = starts or [match.start() for match in _PAIRS_LABELS.finditer(text)]
    if len(starts) > 1:
        starts = [start for start in starts if text.startswith("x-y", start)]
    if len(starts) != 1:
        return None
    title, flat = fold(text[: starts[0]]), text[starts[0] :].strip()
    two_columns = flat.startswith("x-y")
    parts = flat.partition("labels")[2].split(", x-y values " if two_columns else " values ")
    if len(parts) == 1:
        return None
    header = [label.strip() for label in parts[0].split(" - ")]
    fits = len(parts) == 2 and (len(header) == 2 if two_columns else len(header) > 2)
    rows = _value_rows(parts[1], len(header) - 1) if fits else None
    return Recovered(title, header, rows) if rows else Recovered(title, flat_rows=parts[-1])


def _autochart(text: str) -> Recovered | None:
    folded = fold(text)
    kind = _AUTOCHART_TYPE.search(folded)
    axes = kind and _AUTOCHART_AXES.search(folded, kind.end())
    if not kind or not axes:
        return None
    found = Recovered(folded[: kind.start()].strip(), chart_type=kind[1], flat_rows=folded[axes.end() :])
    x_label, _, y_label = folded[kind.end() : axes.start()].partition("-")
    series = [y_label]
    if axes[1] == "-y":
        y_label = ""
    else:
        y_label, series = _split_series(y_label)
    rows = _value_rows(found.flat_rows, axes[1].count("y"))
    # A second hyphen might be the one that parts the axes, unless the first column's years show that "Year" is whole.
    years = x_label.lower() == "year" and all(re.fullmatch(r"\d{4}", row[0]) for row in rows or [])
    if not rows or len(series) != axes[1].count("y") or ("-" in (y_label or series[0]) and not years):
        return found
    return replace(found, header=[x_label.strip(), *series], rows=rows, y_label=y_label)


def _split_series(label: str) -> tuple[str, list[str]]:
    """Parts `Trade(%)(Exports,Imports)` at the bracket that matches the last one."""
    depth = 0
    for offset in reversed(range(len(label)) if label.endswith(")") else ()):
        depth += {")": 1, "(": -1}.get(label[offset], 0)
        if depth == 0:
            return label[:offset].strip(), [name.strip() for name in label[offset + 1 : -1].split(",")]
    return label, []


def _value_rows(text: str, values_in_row: int) -> list[list[str]] | None:
    """Rows of a label and then values. Spaces part both words and cells, so every value must look like one."""
    if _DATE_ACROSS_ROWS.search(text):
        return None
    rows = []
    for row in text.split(ROW_SEPARATOR):
        label, *values = row.rsplit(" ", values_in_row)
        if len(values) != values_in_row or not label.strip() or label.endswith(" "):
            return None
        if not all(value and (is_number(value) or is_missing(value)) for value in values):
            return None
        rows.append([label.strip(), *values])
    # With one more value in every row than labels, a label or a value was cut in the wrong place.
    if all(
        " " in row[0] and is_number(row[0].rpartition(" ")[2]) and is_number(row[0].partition(" ")[0]) for row in rows
    ):
        return None
    return rows


def _ta2ts(text: str) -> Recovered | None:
    title, marker, flat = text.partition("[TABLE]")
    rows = [row.rpartition("<row>")[2] for row in flat.split("</row>")[:-1]]
    if not marker or not rows:
        return None
    header, *body = ([fold(cell) for cell in row.split("<sep>")] for row in rows)
    if flat.count("<row>") != len(rows) or any(len(row) != len(header) for row in body):
        return Recovered(fold(title), flat_rows=flat)
    return Recovered(fold(title), header, body)


def recover_markdown(text: str) -> Recovered | None:
    lines = [line.strip() for line in text.strip().split("\n")]
    rule = next((index for index, line in enumerate(lines) if "|" in line and _MARKDOWN_RULE.fullmatch(line)), 0)
    if rule == 0:
        return None
    header, *rows = (
        [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))]
        for line in [lines[rule - 1], *lines[rule + 1 :]]
    )
    if any(len(row) != len(header) for row in rows):
        return None
    return Recovered(fold(" ".join(lines[: rule - 1])).lstrip("# "), header, rows)


def _obeid_tokens(text: str) -> Recovered | None:
    """Obeid and Hoque's own files: `Year|2019|x|line_chart`, with underscores for spaces."""
    cells = []
    for token in text.split():
        if not (match := _OBEID_TOKEN.fullmatch(token)):
            return None
        cells.append([fold(part.replace("_", " ")) for part in match.groups()])
    return _obeid_table(cells)


def _obeid(text: str) -> Recovered | None:
    *parts, rest = _OBEID_CELL_END.split(fold(text))
    cells = [[*map(str.strip, parts[at].split("|")), *parts[at + 1 : at + 3]] for at in range(0, len(parts), 3)]
    if rest or not cells or any(len(cell) != 4 for cell in cells):
        return None
    # A title runs into the first label; the second row shows where that label begins.
    label = next((cell[0] for cell in cells[1:] if cell[2] == cells[0][2]), None)
    if label is None or not cells[0][0].endswith(label):
        return None
    title, cells[0][0] = cells[0][0].removesuffix(label).strip(), label
    table = _obeid_table(cells)
    return table and replace(table, title=title)


def _obeid_table(cells: list[list[str]]) -> Recovered | None:
    width = len({axis for _, _, axis, _ in cells})
    if not cells or len(cells) % width:
        return None
    if any(cell[::2] != cells[index % width][::2] for index, cell in enumerate(cells)):
        return None
    rows = [[cell[1] for cell in cells[start : start + width]] for start in range(0, len(cells), width)]
    return Recovered("", [cell[0] for cell in cells[:width]], rows, chart_type=cells[0][3])
