"""A sentence as the checks see it: clauses, amounts and dates, and the cells that each clause is about."""

from collections.abc import Collection
from functools import cached_property
from itertools import accumulate, pairwise

from tabletruth.cleaning.reading.dating import find_dates
from tabletruth.cleaning.reading.labels import find_labels
from tabletruth.cleaning.reading.mention import HEADER, TEAM, TIME, Mention, Scope, in_scope, without
from tabletruth.cleaning.reading.quantities import find_quantities
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.table import WEEKDAYS, Table
from tabletruth.cleaning.reading.times import (
    END_WORDS,
    TIME_UNITS,
    dated_mentions,
    end_mentions,
    relative_mentions,
    since_then,
    weekday_mentions,
)
from tabletruth.core.facts import Point, Series
from tabletruth.core.tokens import stem

_CLAUSE_STARTS = frozenset(
    """, ; : — and but while whereas whilst although though with which when where before after then followed despite
    yet compared versus vs indicating reflecting suggesting""".split()
)
_LIST_LINKS = frozenset(", and or the its as well both also ( ) ' ’ s \" `` in on &".split())
_NEGATIONS = frozenset("not n't never no without nor neither barely hardly unable failed fails rather instead".split())
_WISHES = frozenset(
    """need needs should must if would could might hope hopes hoping try tries trying aim whether unless can may
    potential room efforts effort ensure future upcoming""".split()
)
_ALL_THE_TIME = frozenset(
    "overall throughout period periods years days months trend every each series week twice".split()
)
_PRONOUNS = frozenset("it its they their he his she her this that these those".split())


class Sentence:
    def __init__(self, text: str, tokens: list[str], table: Table, before: "Sentence | None" = None) -> None:
        self.text, self.table, self.facts, self.before = text, table, table.facts, before
        self.tokens = tokens
        self.words = list(map(str.lower, self.tokens))
        self.stems = list(map(stem, self.tokens))
        self.word_set, self.stem_set = set(self.words), set(self.stems)
        self.dated = find_dates(table, self.tokens, self.words)
        self.taken = {at for start, end, _ in self.dated for at in range(start, end)}
        self.mentions = find_labels(table, self.tokens, self.stems, self.taken)
        self.in_label = {at for each in self.mentions for at in range(each.start, each.end)}
        self._add_times()
        self.quantities = find_quantities(self.tokens, self.taken | self.in_label, self.facts.decimal_comma)
        for quantity in self.quantities:
            quantity.is_of_column = quantity.is_count and self._fills_a_cell(quantity)
        self.found_points: list[Point] = []  # the cells whose values it states
        self.clauses = self._clauses()
        self.mentions_by_clause: dict[int, dict[int, list[Mention]]] = {}  # by dimension, then by clause
        for mention in self.mentions:
            by_clause = self.mentions_by_clause.setdefault(mention.dimension, {})
            by_clause.setdefault(self.clauses[mention.start], []).append(mention)
        self.carried = self._carried(before) if before else {}
        self._scopes: dict[int, Scope] = {}

    def said(self, start: int, end: int) -> str:
        """The tokens as one would write them."""
        text = " ".join(self.tokens[start:end])
        return (
            text.replace(" %", "%")
            .replace(" ,", ",")
            .replace(" / ", "/")
            .replace("' ", "'")
            .replace(" - ", "-")
            .replace(" ° ", "°")
        )

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def places(self, stems: Collection[str]) -> list[int]:
        """Where these stems stand, outside labels."""
        if self.stem_set.isdisjoint(stems):
            return []
        return [at for at, each in enumerate(self.stems) if each in stems and at not in self.in_label]

    def _fills_a_cell(self, quantity: Quantity) -> bool:
        """ "Bea scored two goals": a row, a small number and the name of a column."""
        is_headed = any(each.start == quantity.end and each.dimension == HEADER for each in self.mentions)
        is_after_row = any(0 < quantity.start - each.end <= 2 and each.dimension >= 0 for each in self.mentions)
        return is_headed and is_after_row and self.word(quantity.start - 1) not in ("the", "top", "of")

    def _clauses(self) -> list[int]:
        """Each token's clause. A list of labels, or a range, stays in one."""
        starts = list(map(_CLAUSE_STARTS.__contains__, self.words))
        joined = set(self.taken)
        for first, second in pairwise(self.mentions):
            if self.are_listed(first, second):
                joined.update(range(first.end, second.start))
        for mention in self.mentions:
            joined.update(range(mention.start, mention.end))
        for one, other in pairwise(self.quantities):
            if one.range_end or (other.start - one.end <= 4 and "respectively" in self.word_set):
                joined.update(range(one.end, other.start))
        for at in joined:
            starts[at] = False
        return list(accumulate(starts, initial=0))[1:]

    def are_listed(self, first: Mention, second: Mention) -> bool:
        between = self.words[first.end : second.start]
        if first.dimension != second.dimension or len(between) > 4 or not _LIST_LINKS.issuperset(between):
            return False
        if between == [",", "the"] and {",", "and", "or"}.isdisjoint(self.words[second.end : second.end + 3]):
            return False  # "Despite higher costs, the margin held"
        # In "5 for Norway and Sweden had 7" the comma or "and" starts a clause.
        return not (
            any(0 <= first.start - each.end <= 4 for each in self.quantities)
            and any(0 <= each.start - second.end <= 4 for each in self.quantities)
        )

    def clause_of(self, at: int) -> range:
        start = self.clauses.index(self.clauses[at])
        return range(start, start + self.clauses.count(self.clauses[at]))

    def clause_words(self, at: int) -> list[str]:
        """A label's words are blank: "profit before tax" tells of nothing earlier."""
        clause = self.clause_of(at)
        return self._free_words[clause.start : clause.stop]

    @cached_property
    def _free_words(self) -> list[str]:
        words = self.words.copy()
        for at in self.in_label:
            words[at] = ""
        return words

    def own_mentions(self, at: int) -> list[Mention]:
        return [each for each in self.mentions if self.clauses[each.start] == self.clauses[at]]

    def own_quantities(self, at: int) -> list[Quantity]:
        return [each for each in self.quantities if self.clauses[each.start] == self.clauses[at]]

    def scope(self, at: int) -> Scope:
        """What a token's clause is about: its own mentions, and in other dimensions those of the nearest clause."""
        clause = self.clauses[at] if self.mentions else 0
        if clause not in self._scopes:
            scope: Scope = {}
            for dimension, by_clause in self.mentions_by_clause.items():
                own = by_clause.get(clause, [])
                is_own_time = dimension == TIME and own and not own[0].is_relative
                if not is_own_time and all(each.is_relative or not each.is_firm for each in own):
                    others = [each for each in by_clause if each < clause][-1:]
                    # "It ranges from 3 to 9, with the most on Monday": a later time is that clause's own.
                    is_open = not others and (dimension != TIME or "with" not in self.words[at:])
                    others = others or [each for each in by_clause if each > clause and is_open][:1]
                    own = own + [mention for each in others for mention in by_clause[each]]
                if own:
                    scope[dimension] = own
            self._scopes[clause] = scope
        return self._scopes[clause]

    def firm_scope(self, at: int) -> Scope:
        return {each: mentions for each, mentions in self.scope(at).items() if any(one.is_firm for one in mentions)}

    def _carried(self, before: "Sentence") -> Scope:
        """What the text before was about, in the dimensions that this sentence leaves open."""
        known = before.carried | before.topic
        if (not self.word_set.isdisjoint(_ALL_THE_TIME) and "the day" not in self.text) or "over time" in self.text:
            known.pop(TIME, None)
        return {each: mentions for each, mentions in known.items() if mentions and each not in self.mentions_by_clause}

    @property
    def topic(self) -> Scope:
        """What the sentence names first. A time holds on only if it sets the scene, as "On 9 March, ..." does."""
        first = {each: next(iter(by_clause.values())) for each, by_clause in self.mentions_by_clause.items()}
        if times := first.get(TIME):
            is_scene = len(self.mentions_by_clause[TIME]) == 1 and times[0].start <= 6
            first[TIME] = times if is_scene and not any(each.is_span for each in times) else []
        return first

    @property
    def refers_back(self) -> bool:
        """Whether its subject is that of the sentence before."""
        return not _PRONOUNS.isdisjoint(self.words[:4]) and self.before is not None

    @property
    def subject_before(self) -> Scope:
        """The one row that the sentence before named, if this one goes on with "it", "she" or "the store"."""
        if self.before is None or not self.carried:
            return {}
        rows = [each for each in self.before.mentions if each.dimension >= 0]
        if len(rows) != 1 or not (rows[0].is_whole and rows[0].is_firm) or rows[0].start > 1:
            return {}
        kind = self.facts.header[rows[0].dimension].lower() if rows[0].dimension != TEAM else "team"
        goes_on = self.word(0) in ("it", "its", "he", "his", "she", "her") or self.words[:2] == ["the", kind]
        return {rows[0].dimension: rows} if goes_on and rows[0].dimension in self.carried else {}

    def series_in(self, scope: Scope) -> list[Series]:
        """The series that a scope is about, at whatever time."""
        if not (scope := without(scope, TIME)):
            return self.facts.series
        return list(dict.fromkeys(point.series for point in in_scope(self.facts.points, scope)))

    def names_series(self, mention: Mention) -> bool:
        """Whether a mention picks whole series, and not points within them."""
        return mention.dimension == HEADER or (mention.dimension != TIME and self.facts.has_timed_series)

    def is_unreal(self, at: int) -> bool:
        """Whether the token is denied, wished for or supposed, and so claims nothing."""
        before = self.words[self.clause_of(at).start : at]
        return not _NEGATIONS.isdisjoint(before[-7:]) or not _WISHES.isdisjoint(before)

    def _add_times(self) -> None:
        timeline = self.facts.timeline
        if timeline is None:
            return
        if timeline.periods and self.dated:
            self.mentions += dated_mentions(self.table, self.words, self.dated)
        elif not self.word_set.isdisjoint(WEEKDAYS):
            self.mentions += weekday_mentions(self.table, self.words)
        if not self.word_set.isdisjoint(TIME_UNITS):
            named = sorted((each for each in self.mentions if each.dimension == TIME), key=lambda each: each.start)
            self.mentions += relative_mentions(self.table, self.words, named, self.time_reached)
        if not self.word_set.isdisjoint(END_WORDS) and not self.dated and not (self.before and self.before.dated):
            self.mentions += end_mentions(self.table, self.words)
        if "then" in self.word_set and self.word((at := self.words.index("then")) - 1) == "since" and self.time_reached:
            self.mentions.append(since_then(self.table, at, self.time_reached))
        self.mentions.sort(key=lambda each: each.start)

    @cached_property
    def time_reached(self) -> frozenset[int]:
        """The single times that the text before has spoken of last."""
        earlier = self.before
        while earlier:
            times = (each for each in earlier.mentions if each.dimension == TIME)
            named = [each.lines for each in times if not each.is_span and not each.is_relative]
            stated = [self.facts.time_line(point) for point in earlier.found_points if point.series.timed]
            if lines := frozenset(stated).union(*named):
                return lines
            earlier = earlier.before
        return frozenset()
