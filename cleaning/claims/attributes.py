"""Text cells that a clause puts together must share a row: a runner and her country, a day and its sky."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.finding import Finding, Kind
from tabletruth.cleaning.reading.mention import TEAM, TIME
from tabletruth.cleaning.reading.sentence import Sentence

# With these, the two may well be of different rows.
_APART = frozenset(
    """than before after since until by from same like unlike except other only between both all more less higher lower
    above below behind ahead beat over followed replaced""".split()
)


def check_attributes(sentence: Sentence) -> Iterator[Finding]:
    is_fact_sheet = len(sentence.facts.header) == 2 and sentence.facts.timeline is None
    if len(sentence.facts.text_columns) < 2 or len(sentence.mentions) < 2 or is_fact_sheet:
        return
    rows = [each for each in sentence.mentions if not each.by_column]
    for clause in dict.fromkeys(sentence.clauses[each.start] for each in rows):
        named = [each for each in rows if sentence.clauses[each.start] == clause]
        if len(named) != 2 or not all(each.is_whole and each.is_firm and each.lines for each in named):
            continue
        key, value = sorted(named, key=lambda each: (each.dimension not in (TIME, TEAM), len(each.lines)))
        if value.dimension in (key.dimension, TIME, TEAM) or sentence.is_unreal(named[1].start):
            continue
        if shared := sorted(key.lines & value.lines):
            yield Finding(Kind.CONDITION, cells=[[shared[0], value.dimension]], degree=0.5)
            continue
        words = set(sentence.clause_words(key.start))
        if sentence.word(value.start - 1) == "from":
            words.discard("from")
        row = min(key.lines)
        has = sentence.facts.text(row, value.dimension)
        is_measure = any(sentence.stems[value.start] in label.stems for label in sentence.table.column_labels)
        if _APART.isdisjoint(words) and not is_measure and value.labels[0].lower() not in has.lower():
            said, of = (sentence.said(each.start, each.end) for each in (value, key))
            message = f"says '{said}' for {of}; the table has {has}"
            yield Finding(Kind.MISPLACED, message, [[row, value.dimension]], 1, len(key.lines) == 1)
