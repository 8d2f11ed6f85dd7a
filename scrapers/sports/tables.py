"""The titles, ids and contexts of standings, form and head-to-head tables, in any sport."""

from collections.abc import Iterable, Sequence
from datetime import date

from tabletruth.core.dates import MONTH_NAMES
from tabletruth.scrapers.source import Table

KINDS = ("standings", "form", "head-to-head")
LAST = 5


def written_day(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1][:3].title()}, {day.year}"


def standings_table(competition: str, group: str, header: list[str], rows: list[list[str]], note: str = "") -> Table:
    """Its period is the number of matches played, since most sites date no table."""
    played = sum(int(row[header.index("Played")] or 0) for row in rows) // 2
    name = f"{competition}, {group}" if group and group not in competition else competition
    context = {"competition": competition, "group": group, "note": note}
    return Table("standings", name.replace("/", "-"), f"after-{played}", f"{name}: standings", header, rows, context)


def match_table(
    kind: str, teams: Sequence[str], days: Sequence[date], header: list[str], rows: list[list[str]], within: str = ""
) -> Table:
    """A table of one team's matches, or of two teams' meetings. `within` is the competition, if they are of one."""
    matches = "match" if len(rows) == 1 else f"{len(rows)} matches"
    title = f"{teams[0]}: last {matches}" if kind == "form" else f"{' vs '.join(teams)} head to head"
    day = max(days).isoformat() if days else ""
    period = f"{within.replace('/', '-')} {day}"
    context = {"team": " and ".join(teams), "date": day}
    return Table(kind, " vs ".join(teams), period, f"{title} in {within}" if within else title, header, rows, context)


def with_positions(lines: Iterable[tuple[tuple[float, ...], list[str]]]) -> list[list[str]]:
    """Each row comes with what it is ranked by, the lowest first."""
    return [[str(position), *cells] for position, (_, cells) in enumerate(sorted(lines), start=1)]
