"""Praise or blame for what a table shows. It stands unless the numbers point the other way."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import from_to
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.claims.scores import score_cells
from tabletruth.cleaning.claims.subjects import named_beside
from tabletruth.cleaning.reading.fixtures import own_team, teams_named
from tabletruth.cleaning.reading.mention import TIME, in_scope
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series, relative_change
from tabletruth.core.polarity import good_direction

_PRAISE = """healthy healthier strong stronger robust impressive excellent outstanding stellar thriving thrived
    flourishing booming prosperous successful superb splendid brilliant dominant dominance dominated encouraging
    promising improved improving triumphant solid great good positive"""
_BLAME = """poor poorly weak dismal disastrous terrible dreadful struggling struggled deteriorated worsened alarming
    worrying bleak disappointing miserable troubled crisis awful woeful rough bad"""
_SIDES = dict.fromkeys(_PRAISE.split(), 1) | dict.fromkeys(_BLAME.split(), -1)
# What such a word must be said of, if no series is named: "a strong wind" or "good news for cyclists" is no verdict.
_THE_WHOLE = frozenset(
    """position performance health year years quarter month season period results run form state shape condition
    business company firm team side picture outlook showing record trend trajectory growth finances patch
    spell""".split()
)


def check_judgements(sentence: Sentence) -> Iterator[Finding]:
    if sentence.word_set.isdisjoint(_SIDES):
        return
    places = [
        at
        for at, word in enumerate(sentence.words)
        if word in _SIDES and sentence.stems[at] not in sentence.table.stems
    ]
    if len({_SIDES[sentence.words[at]] for at in places}) != 1 or sentence.is_unreal(at := places[0]):
        return
    if sentence.table.matches:
        yield from _of_results(sentence, at)
    elif sentence.facts.has_timed_series and _is_of_a_move(sentence, at):
        named = named_beside(sentence, at)[0]
        if named and sentence.words[at] != "positive":
            yield from _of_series(sentence, at, sentence.series_in({named[0].dimension: named}))
        elif not named and not _THE_WHOLE.isdisjoint(sentence.words[max(at - 4, 0) : at + 4]):
            # Costs rise in good times too, so they say nothing of the whole.
            all_series = sentence.facts.series
            yield from _of_series(
                sentence, at, [each for each in all_series if good_direction(sentence.facts, each) > 0] or all_series
            )


def _is_of_a_move(sentence: Sentence, at: int) -> bool:
    """A margin that "remains robust" may have dipped, and costs that "dominate" are not praised."""
    is_of_level = sentence.word(at - 1).startswith(("remain", "stay")) or sentence.words[at].startswith("domina")
    return not is_of_level and sentence.word_set.isdisjoint(("wind", "winds", "negative"))


def _of_series(sentence: Sentence, at: int, meant: list[Series]) -> Iterator[Finding]:
    side, times = _SIDES[sentence.words[at]], sentence.firm_scope(at).get(TIME)
    moves: list[tuple[float, Point, Point]] = []
    for series in meant[:50]:
        points = in_scope(series.points, {TIME: times}) if times else series.points
        if series.timed and points:
            first = points[0] if len(points) > 1 else series.points[max(series.points.index(points[0]) - 1, 0)]
            change = relative_change(first.value, points[-1].value)
            if change:
                moves.append(
                    (side * good_direction(sentence.facts, series) * max(min(change, 1), -1), first, points[-1])
                )
    against = [move for move in moves if move[0] < -0.05]
    if len(against) > 0.6 * len(moves):
        _, first, last = against[0]
        moved = from_to(sentence.facts, first, last)
        message = f"says '{sentence.words[at]}'; {first.series.name or 'the table'} goes {moved}"
        degree = max(-sum(move[0] for move in moves) / len(moves), 0.01)
        is_certain = len(against) == len(moves) and degree >= 0.3 and len(sentence.mentions) <= 1 + bool(times)
        yield Finding(Kind.CONTRARY_JUDGEMENT, message, cells_of([first, last]), degree, is_certain)


def _of_results(sentence: Sentence, at: int) -> Iterator[Finding]:
    """A team that never won was not dominant, and one that won every match did not struggle."""
    matches, word = sentence.table.matches, sentence.words[at]
    named = {label for mention in teams_named(sentence) for label in mention.labels}
    team = named.pop() if len(named) == 1 else None if named else own_team(matches)
    if team is not None and len(matches) > 2 and all(team in match.teams for match in matches):
        outcomes = [match.outcome(team) for match in matches]
        if outcomes.count("win") == (0 if _SIDES[word] > 0 else len(matches)) and "opponent" not in sentence.text:
            message = f"says '{word}' of {team or 'the team'}, which won {outcomes.count('win')} of {len(matches)}"
            yield Finding(Kind.CONTRARY_JUDGEMENT, message, score_cells(matches), 1, is_certain="draw" not in outcomes)
