"""Words of a sentence that point at rows or columns."""

from dataclasses import dataclass

from tabletruth.core.facts import Point

# A dimension is one way of picking cells: by team, by time, by header, or by the text of a column (its index).
TEAM, TIME, HEADER = 1 << 30, -2, -1


@dataclass(slots=True, eq=False)
class Mention:
    start: int
    end: int
    dimension: int
    by_column: bool
    lines: frozenset[int]  # the rows or columns; none for a time that the table lacks
    labels: tuple[str, ...] = ()
    is_firm: bool = True  # false where the words may mean something else: the cells are then allowed, not required
    is_whole: bool = True  # all of a label's words are there
    is_span: bool = False
    is_relative: bool = False  # "the year before" stands beside the time that it starts from
    is_anaphoric: bool = False  # "that year" takes its time from an earlier sentence

    def covers(self, point: Point) -> bool:
        return (point.column if self.by_column else point.row) in self.lines


Scope = dict[int, list[Mention]]  # by dimension: a cell must fit one mention of each


def in_scope(points: list[Point], scope: Scope) -> list[Point]:
    for mentions in scope.values():
        lines = mentions[0].lines if len(mentions) == 1 else frozenset().union(*(each.lines for each in mentions))
        if mentions[0].by_column:
            points = [point for point in points if point.column in lines]
        else:
            points = [point for point in points if point.row in lines]
    return points


def without(scope: Scope, dimension: int) -> Scope:
    return {each: mentions for each, mentions in scope.items() if each != dimension}
