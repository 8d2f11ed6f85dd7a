"""Which series a word such as "rose" is said of."""

from tabletruth.cleaning.reading.mention import TIME, Mention, without
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Series
from tabletruth.core.tokens import label_stems

# After such a word, a clause comments on the facts and has a subject of its own.
_COMMENTS = frozenset(
    """indicating indicates indicate reflecting reflects suggesting suggests showcasing demonstrating highlighting
    signaling signalling implying resulting leading due contributing underscoring because means sign hints ensures
    which""".split()
)
_DETERMINERS = frozenset("the its their both company ' ’ s overall".split())
_MOST_SERIES = 4


def subjects(sentence: Sentence, at: int) -> tuple[list[list[Series]], bool]:
    """For each thing named, the timed series that it may mean; and whether the naming is beyond doubt."""
    timed = [series for series in sentence.facts.series if series.timed and len(series.points) > 1]
    is_comment = not _COMMENTS.isdisjoint(sentence.words[sentence.clause_of(at).start : at])
    if len(timed) <= 1:
        return [timed] if timed else [], not is_comment and not _has_own_subject(sentence, at)
    named, is_sure = named_beside(sentence, at)
    if not named:
        if stated := [
            point.series for each in sentence.own_quantities(at) for point in each.points if point.series.timed
        ]:
            return [list(dict.fromkeys(stated))], False
        if _is_of_each(sentence, at):
            return [[series] for series in timed[:50] if not sentence.facts.is_total(series.name)], True
        if is_comment or _has_own_subject(sentence, at):
            return [], False
        named = [each for each in sentence.mentions if sentence.names_series(each) and each.start < at][-1:]
        if not named and sentence.refers_back:
            named = [each for mentions in sentence.carried.values() for each in mentions if sentence.names_series(each)]
        if not named and not sentence.mentions and sentence.words[at] == "growth":  # of the whole: its first measure
            return [timed[:1]], False
    groups = []
    for mention in named:
        scope = without(sentence.firm_scope(mention.start if mention in sentence.mentions else at), TIME)
        group = [each for each in sentence.series_in(scope | {mention.dimension: [mention]}) if each in timed]
        groups += [group] if 0 < len(group) <= _MOST_SERIES else []
    return groups, is_sure and all(each.is_whole or len(each.labels) > 1 for each in named)


def named_beside(sentence: Sentence, at: int) -> tuple[list[Mention], bool]:
    """The list of series in the word's clause that it is about: "a rise in X", "rising X" or "X rose"."""
    own = [
        each for each in sentence.own_mentions(at) if sentence.names_series(each) and (each.is_whole or each.is_firm)
    ]
    after = [each for each in own if each.start > at]
    if after:
        between = [word for word in sentence.words[at + 1 : after[0].start] if word not in _DETERMINERS]
        if between in ([], ["in"], ["of"], ["trend", "in"]):
            return listed(sentence, after), True
    earlier = [each for each in own if each.end <= at][::-1]
    if earlier and _COMMENTS.isdisjoint(sentence.words[earlier[0].end : at]) and not _has_own_subject(sentence, at):
        return listed(sentence, earlier), at - earlier[0].end <= 10
    return [], False


def listed(sentence: Sentence, mentions: list[Mention]) -> list[Mention]:
    """The first mention, and those that stand in one list with it."""
    count = 1
    while count < len(mentions):
        if not sentence.are_listed(*sorted(mentions[count - 1 : count + 1], key=lambda each: each.start)):
            break
        count += 1
    return mentions[:count]


def _is_of_each(sentence: Sentence, at: int) -> bool:
    """ "Sales grew in every region", where the regions are the rows."""
    kinds = {stem for name in sentence.facts.header[:1] for stem in label_stems(name)} - {"year"}
    clause = sentence.clause_of(at)
    is_excepted = not {"except", "but", "almost", "nearly", "other"}.isdisjoint(sentence.word_set)
    return (
        sentence.facts.time_across
        and not is_excepted
        and any(
            sentence.words[each] in ("every", "each", "all")
            and not kinds.isdisjoint(sentence.stems[each + 1 : each + 3])
            for each in clause
        )
    )


def _has_own_subject(sentence: Sentence, at: int) -> bool:
    """ "Rising costs" and "a rise in costs", where the table has no costs."""
    start = at + 1 + (sentence.word(at + 1) == "in")
    is_adjective = sentence.words[at].endswith("ing") and sentence.word(at - 1) not in (
        "been",
        "is",
        "are",
        "was",
        "were",
    )
    if start == at + 1 and not is_adjective:
        return False
    noun = "".join(sentence.stems[start : start + 1])
    return (
        noun.isalpha()
        and noun not in sentence.table.stems
        and noun not in _NO_SUBJECT
        and start not in sentence.taken
        and not sentence.word(start).endswith("ly")
    )


_NO_SUBJECT = frozenset(
    "trend trajectori pattern over again valu number figur recent subsequ one all everi each year later".split()
)
