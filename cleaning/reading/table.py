"""A record's table, indexed by the words, numbers and dates that a sentence could take from it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tabletruth.cleaning.reading.loose import likeliest_table
from tabletruth.cleaning.reading.mention import HEADER, TEAM, TIME
from tabletruth.cleaning.reading.quantities import find_quantities
from tabletruth.cleaning.reading.quantity import NUMBER_WORDS, Quantity
from tabletruth.core.facts import Point, TableFacts
from tabletruth.core.linearize import unprefixed_input
from tabletruth.core.matches import Match, find_matches
from tabletruth.core.memory import remembered
from tabletruth.core.numbers import cell_number
from tabletruth.core.periods import MONTHS, Period, find_periods, label_period
from tabletruth.core.record import Record
from tabletruth.core.tokens import FUNCTION_WORDS, label_stems, spaced, stem, tokenise

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_UNIT_PHRASE = re.compile(r"\bin (?:\d|(?:million|billion|thousand|trillion|percent|U\.S\.|euro|GBP|USD)).*")
_NUMBER = re.compile(r"\d[\d.,]*")
_NUMBER_STEMS = frozenset(map(stem, NUMBER_WORDS))
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_LONGEST_LABEL = 160  # characters; a longer cell is prose, which lends its words but is not pointed at
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SHORT_DAYS = {day[:3]: day for day in WEEKDAYS}


@dataclass(slots=True, eq=False)
class Label:
    text: str
    dimension: int
    by_column: bool
    forms: tuple[frozenset[str], ...]  # the stems of each way to say it
    units: frozenset[str]
    stems: frozenset[str]  # all by which it is found
    lines: set[int]


class Table:
    def __init__(self, record: Record, tokens: set[str]) -> None:
        """`tokens` are those of the whole summary: a row that shares none of them need not be indexed."""
        self._said = set(map(stem, tokens))
        self._said_initials = {
            token.lower() for token in filter(str.isupper, tokens) if len(token) > 2 and token.isalpha()
        } - {"usa"}
        title, header, rows, loose_text = record.title, record.header, record.rows, ""
        notes = " ; ".join(record.context.values())
        if not record.has_table:
            loose_text = unprefixed_input(record)
            found = likeliest_table(loose_text)
            title, header, rows = title or found.title, found.header, found.rows
        self.has_cells = record.has_table
        self.facts = facts = TableFacts(title, header, rows, notes)
        self.caption = f"{title} ; {notes}" if notes else title
        self.caption_stems = frozenset(map(stem, tokenise(self.caption))) - {""}
        self.matches: list[Match] = find_matches(facts)
        self.labels: dict[tuple[int, str], Label] = {}
        self.labels_by_stem: dict[str, list[Label]] = {}
        self._quantities: dict[str, list[tuple[str, Quantity]]] = {}
        self._lines: dict[Period, list[int]] = {}
        self._texts = {name: _all_stems(name) for name in facts.header}  # all text but the title, with its stems
        self.heading_stems = self.caption_stems.union(*self._texts.values())
        self._index_labels()
        if loose_text and not header:
            rest = loose_text.removesuffix(found.flat_rows) if rows and rows[0][1:] else loose_text
            self._texts[rest] = _all_stems(rest)
        self.stems = self.caption_stems.union(*self._texts.values())
        self.prefixes = {each[:5] for each in self.stems}

    @cached_property
    def appearances(self) -> Counter[str]:
        """How many matches each team has."""
        return Counter(team for match in self.matches for team in match.teams)

    @cached_property
    def caption_periods(self) -> tuple[Period, ...]:
        return _periods_in(self.caption)

    @cached_property
    def named_periods(self) -> list[Period]:
        """The dates in the title and in all text, the time axis apart."""
        dated = (
            text for text in self._texts if _DIGIT.search(text) or not MONTHS.keys().isdisjoint(text.lower().split())
        )
        return [*self.caption_periods, *(period for text in dated for period in _periods_in(text))]

    def quantities_like(self, quantity: Quantity) -> list[tuple[str, Quantity]]:
        """The amounts in any text that could be this one, with their texts: most texts lack even its first digit."""
        digit = f"{abs(quantity.value):e}"[0]
        if digit not in self._quantities:
            named = ((self.caption, self.caption_stems), *self._texts.items())
            texts = (text for text, stems in named if digit in text or not _NUMBER_STEMS.isdisjoint(stems))
            self._quantities[digit] = [(text, each) for text in texts for each in _quantities_in(text)]
        return self._quantities[digit]

    @cached_property
    def initials(self) -> str:
        """Of all its words, so that `NFL` meets `National Football League`."""
        return " ".join(_initials(text) for text in (self.caption, *self._texts) if " " in text)

    @cached_property
    def column_labels(self) -> list[Label]:
        return [each for each in self.labels.values() if each.dimension == HEADER]

    def label_of(self, point: Point, dimension: int) -> Label | None:
        """The first label of the point's column or row in a dimension other than time."""
        return self._label_by_line.get((dimension, point.column if dimension == HEADER else point.row))

    @cached_property
    def _label_by_line(self) -> dict[tuple[int, int], Label]:
        return {(label.dimension, line): label for label in reversed(self.labels.values()) for line in label.lines}

    @cached_property
    def header_years(self) -> set[str]:
        """Years that belong to a unit, as in "chained 2012 dollars"."""
        return {token for series in self.facts.series[:20] for token in series.name.split() if token.isdecimal()}

    @cached_property
    def time_rank(self) -> dict[int, int]:
        """Each timed row's, or column's, place in time."""
        return {line: rank for rank, line in enumerate(self.facts.timeline.order)} if self.facts.timeline else {}

    def lines_in(self, period: Period) -> list[int]:
        """The timed rows, or columns, that a period takes in, oldest first."""
        if period not in self._lines:
            self._lines[period] = self._find_lines(period)
        return self._lines[period]

    def _find_lines(self, period: Period) -> list[int]:
        assert self.facts.timeline
        periods = self.facts.timeline.periods
        year, last_year = period.year, period.last_year
        return [
            line
            for line in self.facts.timeline.order
            # The years alone rule out most, and are quicker to compare.
            if (not year or not (own := periods[line]).year or (own.year <= last_year and year <= own.last_year))
            and period.overlaps(periods[line])
        ]

    def _index_labels(self) -> None:
        facts, timeline = self.facts, self.facts.timeline
        dated = timeline.periods if timeline else {}
        for column, name in enumerate(facts.header):
            if facts.time_across and column in self.time_rank:
                if not dated:
                    self._add(name, TIME, True, column)
            elif column not in facts.text_columns:
                self._add(name, HEADER, True, column)
        for column in facts.text_columns:
            if self.matches and column == self.matches[0].score_column:
                self._texts |= {cell: _all_stems(cell) for cell in facts.columns[column]}  # read as scorelines
            elif column == facts.time_column:
                self._index_times(column)
            elif not (facts.time_across and column in self.time_rank):
                self._index_rows(column, range(len(facts.rows)))
        for column in range(len(facts.header)):
            if column not in facts.text_columns and _LETTER.search(
                "".join(facts.columns[column])
            ):  # notes and units among numbers
                worded = {cell for cell in facts.columns[column] if cell[-1:].isalpha() or cell[-1:] == ")"}
                notes = (_NUMBER.sub("", cell, 1) if cell_number(cell) else cell for cell in sorted(worded))
                self._texts |= {note: _all_stems(note) for note in notes}

    def _index_times(self, column: int) -> None:
        """Dates are found as dates. Only other words in the time column are labels."""
        facts, timeline = self.facts, self.facts.timeline
        assert timeline
        for row, cell in enumerate(() if timeline.is_bare else facts.columns[column]):
            if row not in self.time_rank:
                self._index_rows(column, [row])
            elif not (timeline.periods and label_period(cell, timeline.day_first)[1]):
                named = f"{facts.header[column]} {cell}" if cell.isdecimal() else _SHORT_DAYS.get(cell.lower(), cell)
                self._add(named, TIME, False, row)

    def _index_rows(self, column: int, rows: Iterable[int]) -> None:
        cells, said = self.facts.columns[column], self._said
        teams = self.appearances if self.matches else ()  # the same at home and away
        for row in rows:
            cell = cells[row]
            self._texts[cell] = stems = _all_stems(cell)
            if not said.isdisjoint(stems) or (
                self._said_initials and not self._said_initials.isdisjoint(_initials(cell).split())
            ):
                self._add(cell, TEAM if cell in teams else column, False, row)

    def _add(self, text: str, dimension: int, by_column: bool, line: int) -> None:
        if (label := self.labels.get((dimension, text))) is None:
            self._texts[text] = _all_stems(text)
            if len(text) > _LONGEST_LABEL:
                return
            forms, named, units = _forms(text)
            # A row's bracket tells "Mira (Velvet Owls)" from "Velvet Owls"; a column's holds its unit.
            stems = named if by_column or not units else named | units
            label = self.labels[dimension, text] = Label(text, dimension, by_column, forms, units, stems, set())
            for each in stems:
                self.labels_by_stem.setdefault(each, []).append(label)
        label.lines.add(line)


@lru_cache(maxsize=1 << 14)
def _forms(label: str) -> tuple[tuple[frozenset[str], ...], frozenset[str], frozenset[str]]:
    """The stems of a label as written, of its parted words and of its initials; all those together; and its unit's."""
    name = _UNIT_PHRASE.sub("", _BRACKETED.sub(" ", label)).strip() or label
    forms = [frozenset(label_stems(name)), frozenset(label_stems(spaced(name)))]
    units = _all_stems(label) - forms[0] - forms[1] if name != label else frozenset()
    if 2 <= name.count(" ") <= 5 and name.replace(" ", "").isalpha():
        forms += [frozenset([stem(each)]) for each in _initials(name).split() if len(each) > 2 and stem(each)]
    return tuple(dict.fromkeys(forms)), frozenset().union(*forms), units


@remembered
def _all_stems(text: str) -> frozenset[str]:
    parted = spaced(text)
    return frozenset(label_stems(text) + (label_stems(parted) if parted != text else ()))


@lru_cache(maxsize=1 << 12)
def _periods_in(text: str) -> tuple[Period, ...]:
    return tuple(each.period for each in find_periods(tokenise(text)))


@lru_cache(maxsize=1 << 12)
def _quantities_in(text: str) -> tuple[Quantity, ...]:
    return tuple(find_quantities(tokenise(text), set()))


@remembered
def _initials(text: str) -> str:
    """With and without small words: `EPS` counts its `per`, and `USA` leaves out its `of`."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return "".join(word[0] for word in words) + " " + "".join(word[0] for word in words if word not in FUNCTION_WORDS)
