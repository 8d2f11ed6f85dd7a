"""openfootball: standings, form and head-to-head, computed from a season's results."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from tabletruth.core.errors import GoneError
from tabletruth.scrapers.node import Node
from tabletruth.scrapers.source import EVERY, Entry, Parsed, Request, Response, Source, Table, Terms
from tabletruth.scrapers.sports.football import STANDINGS_HEADER, Result, form_table, head_to_head_table
from tabletruth.scrapers.sports.tables import KINDS, standings_table, with_positions

_FILES = "https://raw.githubusercontent.com/openfootball/football.json/master"
_TREE = "https://api.github.com/repos/openfootball/football.json/git/trees/master?recursive=1"
_SEASON_FILE = re.compile(r"(\d{4}(?:-\d\d)?/\w[\w.]*?)(?:\.json)?")
_KNOCK_OUT = re.compile(r"final|play-?off|round of|qualif|knock|third|last \d", re.IGNORECASE)
_VOID = ("cancelled", "canceled", "annulled", "abandoned", "postponed")


class Openfootball(Source):
    name = "openfootball"
    domain = "sports"
    kinds = KINDS
    targets = {"2024-25/en.1": "a season of a league", "'*/en.1'": "every file that matches", "all": "every file"}
    check = "2024-25/en.1"
    terms = Terms("CC0-1.0", True)
    delay = 0.5
    suffixes = (".json",)

    def requests(self, target: str) -> list[Request]:
        if target == "all" or EVERY in target:
            return [Request(_TREE, follow=EVERY if target == "all" else target)]
        if not (found := _SEASON_FILE.fullmatch(target)):
            raise self.unknown(target)
        return [Request(f"{_FILES}/{found[1]}.json")]

    def parse(self, response: Response) -> Parsed:
        data = response.data
        if "tree" in data:
            paths = (each["path"].text for each in data["tree"] if each["path"].text.endswith(".json"))
            yield from (
                Entry(found[1]) for found in map(_SEASON_FILE.fullmatch, paths) if found and ".clubs" not in found[1]
            )
            return
        fixtures = list(data["matches"])
        league = data["name"].text
        results = {fixture: result for fixture in fixtures if (result := _result(fixture, league))}
        if fixtures and not results:
            raise GoneError(f"{league} has no result yet")
        stages = _league_stages(fixtures)
        for stage, own in stages.items():
            if played := [results[each] for each in own if each in results]:
                name = stage or "first stage" * (len(stages) > 1)
                note = "computed from results" + " of this stage alone" * (len(stages) > 1)
                yield standings_table(league, name, STANDINGS_HEADER, _standings(own, played), note)
        yield from _match_tables(list(results.values()), league)


def _result(fixture: Node, league: str) -> Result | None:
    score = fixture["score"]
    final = score if isinstance(score.value, list) else score.at("et", "ft")
    if score and not final and "ht" not in score:
        raise score["ft"].unexpected("the two teams' goals")
    if not final or fixture["status"].cell.lower() in _VOID:
        return None
    goals, shoot_out = ((each[0].whole, each[1].whole) if each else (0, 0) for each in (final, score["p"]))
    return Result(fixture["date"].day, fixture["team1"].text, fixture["team2"].text, goals, league, shoot_out)


def _league_stages(fixtures: list[Node]) -> dict[str, list[Node]]:
    """The stages that have a table: in a knock-out, some team meets only one other."""
    stages: dict[str, list[Node]] = defaultdict(list)
    for fixture in fixtures:
        name = f"{fixture['stage'].cell}, {fixture['round'].cell}".strip(", ")
        if not _KNOCK_OUT.search(name):
            stage = name if name.startswith("Group") and "," not in name else name.rpartition(",")[0]
            stages[fixture["group"].cell or stage].append(fixture)
    return {stage: own for stage, own in stages.items() if _is_league(own)}


def _is_league(fixtures: list[Node]) -> bool:
    pairs = {frozenset((each["team1"].text, each["team2"].text)) for each in fixtures}
    opponents = Counter(team for pair in pairs for team in pair).values()
    return min(opponents) > 1 or len(pairs) > 2 * len(opponents)


def _standings(fixtures: list[Node], results: list[Result]) -> list[list[str]]:
    tallies: dict[str, Counter[str]] = {each[side].text: Counter() for each in fixtures for side in ("team1", "team2")}
    for result in results:
        for team, (scored, conceded) in ((result.home, result.goals), (result.away, result.goals[::-1])):
            tallies[team].update({"played": 1, result.outcome(team): 1, "for": scored, "against": conceded})
    lines = []
    for team, tally in tallies.items():
        points, difference = 3 * tally["W"] + tally["D"], tally["for"] - tally["against"]
        counts = (str(tally[key]) for key in ("played", "W", "D", "L", "for", "against"))
        cells = [team, *counts, f"{difference:+}" if difference else "0", str(points)]
        lines.append(((-points, -difference, -tally["for"]), cells))
    return with_positions(lines)


def _match_tables(results: list[Result], league: str) -> Iterator[Table]:
    by_team: dict[str, list[Result]] = defaultdict(list)
    by_pair: dict[tuple[str, ...], list[Result]] = defaultdict(list)
    for result in results:
        by_team[result.home].append(result)
        by_team[result.away].append(result)
        by_pair[tuple(sorted((result.home, result.away)))].append(result)
    yield from (form_table(team, by_team[team], league) for team in sorted(by_team))
    yield from (head_to_head_table(by_pair[pair], league) for pair in sorted(by_pair) if len(by_pair[pair]) > 1)
