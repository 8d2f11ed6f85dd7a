"""A record's table, indexed by the words, numbers and dates that a sentence could take from it."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tabletruth.cleaning.reading.mention import HEADER, TIME
from tabletruth.cleaning.reading.quantities import NUMBER_WORDS, Quantity, find_quantities
from tabletruth.core.cells import is_missing, is_number
from tabletruth.core.facts import TableFacts
from tabletruth.core.linearize import ROW_SEPARATOR, unprefixed_input
from tabletruth.core.matches import Match, find_matches
from tabletruth.core.numbers import cell_number
from tabletruth.core.periods import MONTHS, Period, find_periods, label_period
from tabletruth.core.record import HEADER_ROW, Cell, Record
from tabletruth.core.tokens import FUNCTION_WORDS, label_stems, spaced, stem, tokenise
from tabletruth.core.unlinearize import recover

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_UNIT_PHRASE = re.compile(r"\bin (?:\d|(?:million|billion|thousand|trillion|percent|U\.S\.|euro|GBP|USD)).*")
_NUMBER = re.compile(r"\d[\d.,]*")
_NUMBER_STEMS = frozenset(map(stem, NUMBER_WORDS))
_DIGIT = re.compile(r"\d")
_LONGEST_LABEL = 160  # characters; a longer cell is prose, which lends its words but is not pointed at
_WEEKDAYS = {day[:3]: day for day in "monday tuesday wednesday thursday friday saturday sunday".split()}


@dataclass(slots=True, eq=False)
class Label:
    text: str
    dimension: int
    by_column: bool
    cell: Cell
    forms: tuple[frozenset[str], ...]  # the stems of each way to say it
    units: frozenset[str]
    lines: set[int] = field(default_factory=set)


class Table:
    def __init__(self, record: Record) -> None:
        title, header, rows, loose_text = record.title, record.header, record.rows, ""
        notes = " ; ".join(record.context.values())
        if not record.has_table:
            loose_text = unprefixed_input(record)
            found = recover(loose_text)
            title, header, rows = title or found.title, found.header, found.rows or _guessed_rows(found.flat_rows)
        self.has_cells = record.has_table
        self.facts = facts = TableFacts(title, header, rows, notes)
        self.caption = f"{title} ; {notes}" if notes else title
        self.caption_stems = frozenset(label_stems(self.caption))
        self.matches: list[Match] = find_matches(facts)
        self.labels: dict[tuple[int, str], Label] = {}
        self.labels_by_stem: dict[str, list[Label]] = {}
        self._texts = [self.caption, *facts.header]
        self._index_labels()
        self.heading_stems = self.caption_stems.union(*map(_all_stems, facts.header))
        if loose_text and not header:
            self._texts.append(loose_text.removesuffix(found.flat_rows) if rows and rows[0][1:] else loose_text)
        self.stems = self.heading_stems.union(*map(_all_stems, self._texts[1 + len(facts.header) :]))

    @cached_property
    def caption_periods(self) -> tuple[Period, ...]:
        return _periods_in(self.caption)

    @cached_property
    def named_periods(self) -> list[Period]:
        """The dates in the title and in all text, the time axis apart."""
        dated = (text for text in self._texts[1:] if _DIGIT.search(text) or not MONTHS.keys().isdisjoint(text.lower().split()))
        return [*self.caption_periods, *(period for text in dated for period in _periods_in(text))]

    @cached_property
    def named_quantities(self) -> list[Quantity]:
        counting = (text for text in self._texts if _DIGIT.search(text) or not _NUMBER_STEMS.isdisjoint(_all_stems(text)))
        return [quantity for text in counting for quantity in _quantities_in(text)]

    @cached_property
    def acronyms(self) -> set[str]:
        """The initials of every run of words, so that `NFL` meets `National Football League`."""
        initials = " ".join(_initials(text) for text in self._texts if " " in text)
        return {run[at : at + size] for run in initials.split() for size in (2, 3, 4, 5) for at in range(len(run))}

    @cached_property
    def prefixes(self) -> set[str]:
        return {each[:5] for each in self.stems}

    @cached_property
    def header_years(self) -> set[str]:
        """Years that belong to a unit, as in "chained 2012 dollars"."""
        return {token for series in self.facts.series[:20] for token in series.name.split() if token.isdecimal()}

    @cached_property
    def time_rank(self) -> dict[int, int]:
        """Each timed row's, or column's, place in time."""
        return {line: rank for rank, line in enumerate(self.facts.timeline.order)} if self.facts.timeline else {}

    def lines_in(self, period: Period) -> list[int]:
        assert self.facts.timeline
        periods = self.facts.timeline.periods
        if period.year and period.year == period.last_year and 0 not in self._lines_by_year:
            return [line for line in self._lines_by_year.get(period.year, ()) if period.overlaps(periods[line])]
        return [line for line in self.facts.timeline.order if period.overlaps(periods[line])]

    @cached_property
    def _lines_by_year(self) -> dict[int, list[int]]:
        assert self.facts.timeline
        lines: dict[int, list[int]] = {}
        for line in self.facts.timeline.order:
            period = self.facts.timeline.periods[line]
            for year in range(period.year, period.last_year + 1):
                lines.setdefault(year, []).append(line)
        return lines

    def _index_labels(self) -> None:
        facts, timeline = self.facts, self.facts.timeline
        dated = timeline.periods if timeline else {}
        for column, name in enumerate(facts.header):
            if facts.time_across and column in self.time_rank:
                if not dated:
                    self._add(name, TIME, True, HEADER_ROW, column)
            elif column not in facts.text_columns:
                self._add(name, HEADER, True, HEADER_ROW, column)
        teams = {team for match in self.matches for team in match.teams}
        for column in facts.text_columns if not facts.time_across else set(facts.text_columns) - self.time_rank.keys():
            for row, cell in enumerate(facts.columns[column]):
                if column == facts.time_column and row in self.time_rank:
                    if dated and label_period(cell, timeline.day_first if timeline else False)[1]:
                        continue
                    named = f"{facts.header[column]} {cell}" if cell.isdecimal() else _WEEKDAYS.get(cell.lower(), cell)
                    self._add(named, TIME, False, row, column)
                elif cell:
                    # A team is the same team at home and away.
                    self._add(cell, len(facts.header) if cell in teams else column, False, row, column)
        for column in range(len(facts.header)):
            if column not in facts.text_columns:  # notes and units among numbers
                worded = {cell for cell in facts.columns[column] if cell[-1:].isalpha() or cell[-1:] == ")"}
                self._texts += [_NUMBER.sub("", cell, 1) if cell_number(cell) else cell for cell in sorted(worded)]

    def _add(self, text: str, dimension: int, by_column: bool, row: int, column: int) -> None:
        if (label := self.labels.get((dimension, text))) is None:
            if not by_column:
                self._texts.append(text)
            if len(text) > _LONGEST_LABEL:
                return
            label = self.labels[dimension, text] = Label(text, dimension, by_column, [row, column], *_forms(text))
            # A row's bracket tells "Jennie (Blackpink)" from "Blackpink"; a column's holds its unit.
            for each in label.forms[0].union(*label.forms[1:], () if by_column else label.units):
                self.labels_by_stem.setdefault(each, []).append(label)
        label.lines.add(column if by_column else row)


@lru_cache(maxsize=1 << 16)
def _forms(label: str) -> tuple[tuple[frozenset[str], ...], frozenset[str]]:
    """The stems of a label as written, of its parted words and of its initials; and those of its unit."""
    name = _UNIT_PHRASE.sub("", _BRACKETED.sub(" ", label)).strip() or label
    forms = [frozenset(label_stems(name)), frozenset(label_stems(spaced(name)))]
    units = _all_stems(label) - forms[0] - forms[1] if name != label else frozenset()
    if 2 <= name.count(" ") <= 5 and name.replace(" ", "").isalpha():
        forms += [frozenset([stem(each)]) for each in _initials(name).split() if len(each) > 2 and stem(each)]
    return tuple(dict.fromkeys(forms)), units


@lru_cache(maxsize=1 << 16)
def _all_stems(text: str) -> frozenset[str]:
    parted = spaced(text)
    return frozenset(label_stems(text) + (label_stems(parted) if parted != text else ()))


@lru_cache(maxsize=1 << 14)
def _periods_in(text: str) -> tuple[Period, ...]:
    return tuple(each.period for each in find_periods(tokenise(text)))


@lru_cache(maxsize=1 << 14)
def _quantities_in(text: str) -> tuple[Quantity, ...]:
    return tuple(find_quantities(tokenise(text), set()))


def _initials(text: str) -> str:
    """With and without small words: `EPS` counts its `per`, and `USA` leaves out its `of`."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return "".join(word[0] for word in words) + " " + "".join(word[0] for word in words if word not in FUNCTION_WORDS)


def _guessed_rows(flat: str) -> list[list[str]]:
    """Rows from a string that cannot be read back for certain: each is a label and then as many values as all have."""
    pieces = [piece.split() for piece in flat.split(ROW_SEPARATOR) if piece.strip()]
    counts = [
        next((at for at, word in enumerate(piece[:0:-1]) if not is_number(word) and not is_missing(word)), len(piece) - 1)
        for piece in pieces
    ]
    width = min(filter(None, counts), default=0)
    if len(pieces) < 2 or counts.count(0) > len(counts) / 2:
        return [[" ".join(piece)] for piece in pieces]
    return [
        [" ".join(piece[:-width]), *piece[-width:]] if count else [" ".join(piece)]
        for piece, count in zip(pieces, counts, strict=True)
    ]
