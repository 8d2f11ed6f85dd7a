"""Cricsheet: standings, form and head-to-head, computed from an archive of ball-by-ball files."""

import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic_core import from_json

from tabletruth.core.errors import ChangedError, GoneError
from tabletruth.core.limits import MAX_ARCHIVE, MAX_ARCHIVE_MEMBER, check_size
from tabletruth.scrapers.node import Node
from tabletruth.scrapers.source import EVERY, Entry, Parsed, Request, Response, Source, Table
from tabletruth.scrapers.sports.cricket import CricketMatch, overs, read_match
from tabletruth.scrapers.sports.tables import KINDS, LAST, match_table, standings_table, with_positions, written_day

_DOWNLOADS = "https://cricsheet.org/downloads/"
_TARGET = re.compile(r"(\w+)(?:/(\d{4}(?:[/-]\d\d)?))?")
_STANDINGS = [
    "Position",
    "Team",
    "Played",
    "Won",
    "Lost",
    "Tied",
    "No Result",
    "Points",
    "Net Run Rate",
    "For",
    "Against",
]


class Cricsheet(Source):
    name = "cricsheet"
    domain = "sports"
    kinds = (*KINDS, "match")
    targets = {"ipl": "every season in that archive", "ipl/2025": "one season"}
    check = "recently_added_2"
    suffixes = (".zip", ".json")

    def requests(self, target: str) -> list[Request]:
        if target == "all":
            return [Request(_DOWNLOADS, follow=EVERY)]
        if not (found := _TARGET.fullmatch(target)):
            raise self.unknown(target)
        return [Request(f"{_DOWNLOADS}{found[1].lower()}_json.zip", context={"target": target})]

    def packed(self, folder: Path) -> bytes | None:
        if not (folder / "README.txt").is_file():
            return None
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for path in sorted(folder.glob("*.json")):
                archive.writestr(path.name, path.read_bytes())
        return buffer.getvalue()

    def parse(self, response: Response) -> Parsed:
        if response.body.startswith(b"PK"):
            target = _TARGET.fullmatch(response.request.context.get("target", ""))
            yield from _tables(_matches(response.body), (target and target[2]) or "")
        elif response.is_markup:
            yield from (Entry(found[1]) for found, _ in response.page.links(r"(\w+)_json\.zip$"))
        else:
            yield _scorecard(read_match(response.data))


def _matches(body: bytes) -> list[CricketMatch]:
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            members = [each for each in archive.infolist() if re.search(r"(?:^|/)[^./][^/]*\.json$", each.filename)]
            sizes = [each.file_size for each in members]
            cure = "choose another archive"
            check_size(sum(sizes), MAX_ARCHIVE, "unpacked, the archive", "bytes", cure)
            check_size(max(sizes, default=0), MAX_ARCHIVE_MEMBER, "a match's file", "bytes", cure)
            matches = [read_match(Node(from_json(archive.read(each)), each.filename)) for each in members]
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ChangedError(f"expected a whole zip archive ({error})") from error
    return sorted(matches, key=lambda match: (match.day, match.teams), reverse=True)


def _tables(matches: list[CricketMatch], season: str) -> Iterator[Table]:
    chosen = [each for each in matches if not season or season.replace("-", "/") == each.season]
    chosen = chosen or [each for each in matches if each.season.startswith(season)]  # 2020 is stored as 2020/21
    if matches and not chosen:
        raise GoneError(f"the archive has no season {season}; it has {', '.join(sorted({m.season for m in matches}))}")
    formats = Counter(event for event, _ in {(each.event, each.format) for each in chosen})
    seasons: dict[str, list[CricketMatch]] = defaultdict(list)
    meetings: dict[tuple[str, ...], list[CricketMatch]] = defaultdict(list)
    for match in chosen:
        event = f"{match.event} ({match.format})" if formats[match.event] > 1 else match.event
        seasons[f"{event} {match.season}"].append(match)
        meetings[f"{event} {match.season}" if season else event, *sorted(match.teams)].append(match)
    for name, played in seasons.items():
        league = [
            each
            for each in played
            if each.is_limited and not each.stage and each.event.partition(" (")[0] != each.format
        ]
        for group in sorted({each.group for each in league}):
            yield _standings(name, group, [each for each in league if each.group == group])
        for team in sorted({team for each in played for team in each.teams}):
            yield _form(team, [each for each in played if team in each.teams][:LAST], name)
    yield from (_head_to_head(played[:LAST], within) for (within, *_), played in sorted(meetings.items()))


def _standings(name: str, group: str, matches: list[CricketMatch]) -> Table:
    per_over, lines = matches[0].balls_per_over, []
    for team in sorted({team for each in matches for team in each.teams}):
        own = [each for each in matches if team in each.teams]
        tally = Counter(each.outcome(team) for each in own)
        rated = [(each.counted[team], each.counted[each.opponent(team)]) for each in own if each.counted]
        sides = [[sum(each[side][part] for each in rated) for part in (0, 1)] for side in (0, 1)]
        scored, conceded = (per_over * runs / (balls or 1) for runs, balls in sides)
        points = 2 * tally["Won"] + tally["Tied"] + tally["No result"]
        counts = (len(own), tally["Won"], tally["Lost"], tally["Tied"], tally["No result"], points)
        cells = [
            team,
            *map(str, counts),
            f"{scored - conceded:.3f}",
            *(f"{runs}/{overs(balls, per_over)}" for runs, balls in sides),
        ]
        lines.append(((-points, -tally["Won"], conceded - scored), cells))
    rows = with_positions(lines)
    group = f"Group {group}" if 0 < len(group) < 3 else group
    return standings_table(name, group, _STANDINGS, rows, "computed from results")


def _form(team: str, matches: list[CricketMatch], within: str) -> Table:
    rows = [
        [written_day(each.day), other, each.outcome(team), each.margin, each.score(team), each.score(other), each.event]
        for each in matches
        for other in [each.opponent(team)]
    ]
    header = ["Date", "Opponent", "Result", "Margin", "Batting", "Bowling", "League"]
    return match_table("form", [team], [each.day for each in matches], header, rows, within)


def _head_to_head(matches: list[CricketMatch], within: str) -> Table:
    teams = sorted(matches[0].teams)
    rows = [
        [written_day(each.day), *map(each.score, teams), each.winner or each.outcome(""), each.margin, each.event]
        for each in matches
    ]
    header = ["Date", *teams, "Winner", "Margin", "League"]
    return match_table("head-to-head", teams, [each.day for each in matches], header, rows, within)


def _scorecard(match: CricketMatch) -> Table:
    teams, day = " vs ".join(match.teams), match.day.isoformat()
    rows = [
        [
            each.team,
            str(each.runs),
            str(each.wickets),
            overs(each.balls, match.balls_per_over),
            match.outcome(each.team),
        ]
        for each in match.innings
    ]
    title = f"{teams}, {match.event} {match.season} {match.stage}".rstrip()
    result = f"{match.winner} won by {match.margin}".removesuffix(" by ") if match.winner else match.result
    context = {"team": " and ".join(sorted(match.teams)), "date": day, "result": result}
    return Table("match", teams, day, title, ["Team", "Runs", "Wickets", "Overs", "Result"], rows, context)
