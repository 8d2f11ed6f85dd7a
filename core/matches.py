"""The matches in a table of sports results."""

import re
from typing import Literal, NamedTuple

from tabletruth.core.facts import TableFacts

Outcome = Literal["win", "draw", "loss"]
OWN_TEAM = ""  # the side that a table of opponents is about, and does not name

_SCORE = re.compile(r"(?:([WDLT])\w*,?\s)?(\d{1,3})\s?[-–:]\s?(\d{1,3})(?:\s?\(.*\)|\s[A-Za-z. ]+)?", re.IGNORECASE)
_SCORE_HEADER = re.compile(r"score|result|final|\bft\b", re.IGNORECASE)
_OPPONENT_HEADER = re.compile(r"oppo|versus|\bvs\b|^against$", re.IGNORECASE)
_TEAM_HEADER = re.compile(r"team|home|away|visit|host|guest|winner|loser|player|club|side", re.IGNORECASE)
_OWN_GOALS = re.compile(r"(?:\w+ )?(?:for|scored)|gf|pf|home \w+", re.IGNORECASE)
_OTHER_GOALS = re.compile(r"(?:\w+ )?(?:against|conceded|allowed)|ga|pa|(?:away|visitor) \w+", re.IGNORECASE)
_RESULT = re.compile(r"w|l|d|t|won|win|lost|loss|draw|drawn|drew|tie", re.IGNORECASE)


class Match(NamedTuple):
    row: int
    teams: tuple[str, str]
    goals: tuple[int, int]
    score_column: int

    @property
    def margin(self) -> int:
        return abs(self.goals[0] - self.goals[1])

    def goals_of(self, team: str) -> tuple[int, int]:
        """For and against."""
        return self.goals if team == self.teams[0] else self.goals[::-1]

    def outcome(self, team: str) -> Outcome:
        scored, conceded = self.goals_of(team)
        return "win" if scored > conceded else "loss" if scored < conceded else "draw"


def find_matches(facts: TableFacts) -> list[Match]:
    """The table's matches, oldest first where it dates them; none if it is no table of results."""
    if len(facts.header) < 2 or (len(facts.header) == 2 and facts.series):
        return []
    named = [column for column in facts.text_columns if not _all(_SCORE, facts, column)]
    opponents = [column for column in named if _OPPONENT_HEADER.search(facts.header[column])][:1]
    sides = opponents or [column for column in named if _TEAM_HEADER.search(facts.header[column])][:2]
    if not opponents and len(sides) < 2:
        return []
    results = next((column for column in named if _all(_RESULT, facts, column)), None)
    matches = []
    for row, (column, letter, first, second) in _scores(facts).items():
        cells = facts.rows[row]
        if opponents:
            letter = (letter or (cells[results][:1] if results is not None else "")).upper()
            if (letter == "L" and first > second) or (letter == "W" and first < second):  # the home side is first
                first, second = second, first
        teams = (OWN_TEAM, cells[sides[0]]) if opponents else (cells[sides[0]], cells[sides[1]])
        matches.append(Match(row, teams, (first, second), column))
    if facts.timeline and not facts.time_across:
        rank = {row: index for index, row in enumerate(facts.timeline.order)}
        matches.sort(key=lambda match: rank.get(match.row, len(rank)))
    return matches


def _scores(facts: TableFacts) -> dict[int, tuple[int, str, int, int]]:
    """By row: the score's column, its W or L if any, and its two numbers."""
    for column in facts.text_columns:
        if _SCORE_HEADER.search(facts.header[column]) and _all(_SCORE, facts, column):
            found = {row: _SCORE.fullmatch(cell) for row, cell in enumerate(facts.columns[column])}
            return {row: (column, score[1], int(score[2]), int(score[3])) for row, score in found.items() if score}
    numeric = [column for column in range(len(facts.header)) if column not in facts.text_columns]
    own, other = (
        next((column for column in numeric if pattern.fullmatch(facts.header[column])), None)
        for pattern in (_OWN_GOALS, _OTHER_GOALS)
    )
    if own is None or other is None:
        return {}
    played = {row: cells for row, cells in enumerate(facts.rows) if cells[own].isdecimal() and cells[other].isdecimal()}
    return {row: (own, "", int(cells[own][:9]), int(cells[other][:9])) for row, cells in played.items()}


def _all(pattern: re.Pattern[str], facts: TableFacts, column: int) -> bool:
    """Whether a column is of this form, but for matches not yet played."""
    cells = facts.columns[column][:20]
    return sum(pattern.fullmatch(cell) is not None for cell in cells) > len(cells) / 2
