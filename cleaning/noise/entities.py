"""`entity` noise: another row's name, or year, in the place of the right one."""

import re
from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import distance, equal_points
from tabletruth.cleaning.claims.finding import Kind
from tabletruth.cleaning.claims.operands import are_alike
from tabletruth.cleaning.claims.scores import scorelines
from tabletruth.cleaning.noise.sites import Edit, Site
from tabletruth.cleaning.reading.fixtures import teams_named
from tabletruth.cleaning.reading.mention import HEADER, TIME, Mention
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.core.facts import Point
from tabletruth.core.text import content_words, fold
from tabletruth.core.tokens import label_stems
from tabletruth.core.vocabulary import vocabulary

_MOST_OTHERS = 3
_MOST_TRIED = 12
_CLEARLY_OFF = 0.05
_LONGEST_NAME = 6  # words


def entity_edits(site: Site) -> Iterator[Edit]:
    """A name where one can be changed; otherwise a year or a day."""
    names: list[Edit] = list(_opponents(site))
    times: list[Edit] = []
    for quantity, point, scope in site.statements:
        for dimension, mentions in scope.items():
            if len(mentions) == 1 and len(mentions[0].lines) == 1 and not mentions[0].is_relative:
                edits = _other_lines(site, mentions[0], quantity, point)
                (times if dimension == TIME else names).extend(edits)
    return iter(names or times)


def _other_lines(site: Site, mention: Mention, quantity: Quantity, point: Point) -> list[Edit]:
    sentence, facts = site.sentence, site.sentence.facts
    if not (span := site.span(mention.start, mention.end)) or (mention.dimension == HEADER and len(facts.series) < 2):
        return []
    own = point.column if mention.by_column else point.row
    # The cell that the sentence would then be about.
    cells = [
        each for each in facts.points if (each.row == point.row if mention.by_column else each.column == point.column)
    ]
    named = {line for each in sentence.mentions if each.by_column == mention.by_column for line in each.lines}
    edits = []
    for cell in sorted(cells, key=lambda each: abs((each.column if mention.by_column else each.row) - own))[
        :_MOST_TRIED
    ]:
        line = cell.column if mention.by_column else cell.row
        is_off = distance(cell.value, point.value) > _CLEARLY_OFF * (5 if quantity.hedge else 1)
        is_bound = (quantity.hedge == "over" and cell.value > point.value) or (
            quantity.hedge == "under" and cell.value < point.value
        )
        if (
            line not in named
            and is_off
            and are_alike(cell, point)
            and not is_bound
            and not equal_points(quantity, [cell])
        ):
            find = _other_time if mention.dimension == TIME else _other_name
            edits += find(site, mention, span, own, line)
    return edits[:_MOST_OTHERS]


def _other_name(site: Site, mention: Mention, span: tuple[int, int], own: int, line: int) -> list[Edit]:
    facts, said = site.sentence.facts, site.sentence.text[slice(*span)]
    old, new = (
        fold(facts.header[each] if mention.by_column else facts.rows[each][mention.dimension]).strip("*")
        for each in (own, line)
    )
    # Only a name that the sentence gives as the table does can be swapped without a seam.
    is_plain = (
        said.casefold() == old.casefold() and 0 < len(new.split()) <= _LONGEST_NAME and re.fullmatch(r"[^\d(),*]+", new)
    )
    shared = content_words(old) & content_words(new)
    if (
        not is_plain
        or site.sentence.word(mention.start - 1) in ("a", "an")
        or (said != old and not vocabulary().issuperset(filter(None, label_stems(new))))  # a name keeps its capitals
        or facts.is_total(new)
        or new.lower().startswith("other")
        or shared in (content_words(old), content_words(new))
    ):
        return []
    if said != old:  # the sentence has it in its own case
        new = " ".join(word if word.isupper() else word.lower() for word in new.split())
        new = new[0].upper() + new[1:] if said[0].isupper() else new
    return [Edit(*span, new)]


def _other_time(site: Site, mention: Mention, span: tuple[int, int], own: int, line: int) -> list[Edit]:
    timeline = site.sentence.facts.timeline
    old, new = (timeline.periods.get(each) if timeline else None for each in (own, line))
    if not old or not new or old.last_year > old.year or old.month != new.month or bool(old.day) != bool(new.day):
        return []
    if old.day and old.year != new.year:
        old, new = old._replace(day=0), new._replace(day=0)
    was, becomes = (old.day, new.day) if old.day else (old.year, new.year)
    found = re.compile(rf"(?<!\d){was}(?![\d\w])").search(site.sentence.text, *span)
    return [Edit(*found.span(), str(becomes))] if found and was != becomes else []


def _opponents(site: Site) -> Iterator[Edit]:
    """In "beat Leeds 3-1", a team that had no such score in any match."""
    sentence, matches = site.sentence, site.sentence.table.matches
    if not matches or not any(each.kind is Kind.RESULT for each in site.findings):
        return
    scores = list(scorelines(sentence).values())
    named = [each for each in teams_named(sentence) if each.is_whole and len(each.labels) == 1]
    if len(scores) == 1 and len(named) == 2 and (span := site.span(named[1].start, named[1].end)):
        taken = {team for match in matches if sorted(match.goals) == scores[0] for team in match.teams}
        others = sorted({team for match in matches for team in match.teams} - taken - {""})
        if sentence.text[slice(*span)] == named[1].labels[0]:
            yield from (Edit(*span, team) for team in others[:_MOST_OTHERS])
