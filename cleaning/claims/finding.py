"""What a check reports. Each kind of finding is an input of the score, and names the reason of a verdict."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from tabletruth.core.facts import Point
from tabletruth.core.record import Cell

MOST_EVIDENCE = 12


class Kind(IntEnum):
    # The table bears the claim out.
    VALUE = auto()
    DERIVED = auto()
    BOUND = auto()
    RANGE = auto()
    RANK = auto()
    COMPARISON = auto()
    TREND = auto()
    RESULT = auto()
    CONDITION = auto()
    # Neither for nor against.
    NAMED_NUMBER = auto()
    FINER_DATE = auto()
    UNCHECKED = auto()
    # The table contradicts the claim, or lacks what it speaks of.
    WRONG_NUMBER = auto()
    NEAR_NUMBER = auto()
    WRONG_DERIVED = auto()
    WRONG_UNIT = auto()
    WRONG_SIGN = auto()
    WRONG_COUNT = auto()
    OUTSIDE_NUMBER = auto()
    OUTSIDE_COUNT = auto()
    MISPLACED = auto()
    MISPLACED_BY_CONTEXT = auto()
    WRONG_RANGE = auto()
    WRONG_RANK = auto()
    WRONG_COMPARISON = auto()
    WRONG_DIRECTION = auto()
    UNSTEADY = auto()
    NOT_FLAT = auto()
    NOT_VARYING = auto()
    WRONG_SIZE = auto()
    CONTRARY_JUDGEMENT = auto()
    WRONG_CONDITION = auto()
    WRONG_RESULT = auto()
    WRONG_BEARING = auto()
    OUTSIDE_DATE = auto()
    WRONG_SPAN = auto()
    OUTSIDE_NAME = auto()


CONFIRMING = frozenset(kind for kind in Kind if kind < Kind.NAMED_NUMBER)
REASONS = {
    kind: reason
    for reason, kinds in {
        "wrong_number": (Kind.WRONG_NUMBER, Kind.NEAR_NUMBER, Kind.WRONG_DERIVED, Kind.WRONG_UNIT, Kind.WRONG_SIGN),
        "misplaced_number": (Kind.MISPLACED, Kind.MISPLACED_BY_CONTEXT),
        "wrong_count": (Kind.WRONG_COUNT,),
        "wrong_range": (Kind.WRONG_RANGE,),
        "wrong_rank": (Kind.WRONG_RANK,),
        "wrong_comparison": (Kind.WRONG_COMPARISON,),
        "wrong_trend": (Kind.WRONG_DIRECTION, Kind.UNSTEADY, Kind.NOT_FLAT, Kind.NOT_VARYING),
        "wrong_result": (Kind.WRONG_RESULT,),
        "wrong_bearing": (Kind.WRONG_BEARING,),
        "contrary_judgement": (Kind.WRONG_SIZE, Kind.CONTRARY_JUDGEMENT, Kind.WRONG_CONDITION),
        "number_not_in_table": (Kind.OUTSIDE_NUMBER, Kind.OUTSIDE_COUNT),
        "date_not_in_table": (Kind.OUTSIDE_DATE, Kind.WRONG_SPAN),
        "name_not_in_table": (Kind.OUTSIDE_NAME,),
    }.items()
    for kind in kinds
}


class Finding(NamedTuple):
    kind: Kind
    message: str = ""
    cells: Sequence[Cell] = ()
    degree: float = 1.0  # how far off, where that can be measured; more is worse
    is_certain: bool = False  # the words leave no other reading, so the sentence goes whatever else is found

    @property
    def badness(self) -> tuple[bool, bool, float]:
        return self.is_certain, self.kind in REASONS, self.degree


def cells_of(points: Iterable[Point]) -> list[Cell]:
    return [point.cell for point in list(points)[:MOST_EVIDENCE]]
