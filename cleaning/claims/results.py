"""Scores, winners, tallies and streaks in a table of matches."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tabletruth.cleaning.claims.finding import Finding, Kind
from tabletruth.cleaning.reading.mention import TIME, Mention
from tabletruth.cleaning.reading.quantities import NUMBER_WORDS, Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.matches import OWN_TEAM, Match, Outcome
from tabletruth.core.record import Cell

_WORDS: dict[Outcome, str] = {
    "win": "won win wins winning victory victories victorious beat beating defeated defeating triumph triumphed "
    "triumphs thrashed overcame edged prevailed",
    "loss": "lost lose loses losing loss losses defeat defeats beaten",
    "draw": "draw draws drew drawn drawing tie ties tied stalemate",
}
_OUTCOMES = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}
_NEVER: dict[str, Outcome] = {"unbeaten": "loss", "undefeated": "loss", "winless": "win"}
_OPPOSITE: dict[Outcome, Outcome] = {"win": "loss", "loss": "win", "draw": "draw"}
_BEFORE_OPPONENT = frozenset("against over to by at with versus vs hosted visited".split())
_IN_A_ROW = frozenset("consecutive straight row successive streak".split())
_GOALS = frozenset("goal goals point points runs margin".split())
_MATCHES = frozenset("match matches game games encounters meetings fixtures outings occasions times".split())


def check_results(sentence: Sentence) -> Iterator[Finding]:
    if not sentence.table.matches:
        return
    scores = {}
    for first in sentence.quantities:
        last = first.range_end
        if last and sentence.words[first.end] in ("-", "–") and first.step == last.step == 1:
            first.is_settled = last.is_settled = True
            scores[first.start] = sorted((int(first.value), int(last.value)))
            yield _score(sentence, first, scores[first.start])
    for at, word in enumerate(sentence.words):
        if (word in _OUTCOMES or word in _NEVER) and at not in sentence.in_label:
            yield from _outcome(sentence, at, [score for place, score in scores.items() if sentence.clauses[place] == sentence.clauses[at]])
    for quantity in sentence.quantities:
        if not quantity.is_settled and (finding := _goals(sentence, quantity)):
            quantity.is_settled = True
            yield finding


def _score(sentence: Sentence, first: Quantity, score: list[int]) -> Finding:
    matches = _meant(sentence, first.start)
    if found := [match for match in matches if sorted(match.goals) == score]:
        return Finding(Kind.RESULT, cells=_cells(found))
    for group in (matches, sentence.table.matches):
        team = _subject(sentence, first.start)
        if sorted(map(sum, zip(*(match.goals_of(team) for match in group), strict=True))) == score:  # on aggregate
            return Finding(Kind.RESULT, cells=_cells(group))
    is_elsewhere = any(sorted(match.goals) == score for match in sentence.table.matches)
    has = "; ".join(_described(sentence, match) for match in matches[:2]) if 0 < len(matches) <= 2 else "no such score"
    message = f"says {sentence.said(first.start, first.end + 2)}; the table has {has}"
    return Finding(Kind.WRONG_RESULT, message, _cells(matches), 1, not is_elsewhere or len(sentence.quantities) == 2)


def _outcome(sentence: Sentence, at: int, scores: list[list[int]]) -> Iterator[Finding]:
    word, words = sentence.words[at], sentence.clause_words(at)
    before = sentence.words[max(at - 4, sentence.clause_of(at).start) : at]
    is_denied = word in _NEVER or not {"no", "without", "never", "not", "n't", "failed", "failing"}.isdisjoint(before)
    is_denied = is_denied and "goal" not in before
    if sentence.is_unreal(at) and not is_denied or (sentence.word(at - 1) == "to" and not is_denied):
        return
    outcome = _NEVER.get(word) or _OUTCOMES[word]
    is_passive = word in ("defeated", "beaten") and (sentence.word(at + 1) == "by" or not {"was", "were", "been"}.isdisjoint(before))
    if word in ("defeated", "beaten", "defeat"):
        has_object = any(0 < each.start - at <= 2 + (sentence.word(at + 1) in ("of", "team")) and _is_team(sentence, each) for each in sentence.mentions)
        outcome = "loss" if is_passive or not has_object or sentence.word(at + 1) in _BEFORE_OPPONENT else "win"
    team = _subject(sentence, at)
    played = [match for match in sentence.table.matches if team in match.teams]
    meant = [match for match in _meant(sentence, at) if team in match.teams]
    is_sure = any(_is_team(sentence, each) and each.start < at for each in sentence.mentions) or len(played) == len(sentence.table.matches) and len({each for match in played for each in match.teams}) > 2
    if not meant:
        return
    fitting = [match for match in meant if match.outcome(team) == outcome]
    count = _count(sentence, at)
    if is_denied:
        is_true, is_tally = not fitting or not _IN_A_ROW.isdisjoint(words) or bool(count) or "since" in words, True
    elif count and not _IN_A_ROW.isdisjoint(words):
        runs = [len(list(run)) for same, run in groupby(played, lambda match: match.outcome(team) == outcome) if same]
        is_true, is_tally = max(runs, default=0) >= count, True
    elif count:
        tallies = {len(fitting), sum(match.outcome(team) == outcome for match in played)}
        is_true, is_tally = count in tallies or (count < max(tallies) and not {"first", "last", "least", "next", "other"}.isdisjoint(words)), True
    elif not {"all", "every", "always"}.isdisjoint(words) and {"almost", "nearly", "other", "except", "but", "not"}.isdisjoint(sentence.words):
        is_true, is_tally = len(fitting) == len(meant), True
    elif not {"majority", "most", "mostly"}.isdisjoint(words) and "recent" not in words:
        is_true, is_tally = 2 * len(fitting) >= len(meant), True
    else:
        scored = [match for match in meant if sorted(match.goals) in scores] or meant
        opponents = {each for mention in _opponents(sentence, at) if len(mention.labels) == 1 for each in mention.labels}
        is_true = any(match in fitting for match in scored)
        is_true = is_true and all(any(each in match.teams for match in fitting) for each in opponents - {team} if any(each in match.teams for match in meant))
        is_tally = False
    if is_true:
        yield Finding(Kind.RESULT, cells=_cells(fitting or meant))
        return
    tally = Counter(match.outcome(team) for match in meant)
    has = _described(sentence, meant[0]) if len(meant) == 1 else f"{tally['win']} won, {tally['draw']} drawn and {tally['loss']} lost"
    said = sentence.said(max(at - 1, 0), at + 2).strip(" .,")
    is_certain = is_sure and not is_denied and (is_tally or (len(meant) == 1 and not word.endswith(("ing", "s"))))
    yield Finding(Kind.WRONG_RESULT, f"says '{said}' of {team or 'the team'}; the table has {has}", _cells(meant), 1 if is_sure else 0.5, is_certain)


def _count(sentence: Sentence, at: int) -> int:
    """The number in "three wins", "won three" or "won twice"."""
    for place in (at - 1, at - 2, at + 1, at + 2, at + 3):
        word = sentence.word(place)
        count = NUMBER_WORDS.get(word) or {"once": 1, "twice": 2}.get(word) or (int(word) if word.isdecimal() and len(word) < 3 else 0)
        if not count or place in sentence.taken or sentence.clauses[place] != sentence.clauses[at]:
            continue
        own = [each for each in sentence.quantities if each.start == place]
        is_of_goals = not _GOALS.isdisjoint(sentence.words[place + 1 : place + 3]) or any(each.is_settled for each in own)
        is_noun_before = place < at and (sentence.words[at].endswith("s") or count == 1 or sentence.word(at - 1) in ("match", "game"))
        is_object = place > at and {"only", "just", "all", "in", "their", "its"}.issuperset(sentence.words[at + 1 : place])
        if not is_of_goals and (is_noun_before or is_object) and not (place > at and sentence.words[at] in ("wins", "losses", "draws", "victories", "defeats", "win", "loss", "draw")):
            for each in own:
                each.is_settled = True
            return count
    return 0


def _goals(sentence: Sentence, quantity: Quantity) -> Finding | None:
    """Goals scored, conceded or won by, in a match or in all."""
    after = sentence.words[quantity.end : quantity.end + 3]
    before = sentence.words[max(quantity.start - 4, 0) : quantity.start]
    if _GOALS.isdisjoint(after) and {"scored", "scoring", "conceded", "conceding"}.isdisjoint(before):
        if _MATCHES.isdisjoint(after) or quantity.value > len(sentence.table.matches):
            return None
        is_all = before[-1:] in (["the"], ["these"], ["in"], ["all"]) and after[0] not in ("of", "out")
        is_short = is_all and quantity.value not in (len(sentence.table.matches), len(_meant(sentence, quantity.start)))
        return Finding(Kind.OUTSIDE_COUNT, f"speaks of {sentence.said(quantity.start, quantity.end)} matches; the table has {len(sentence.table.matches)}") if is_short else Finding(Kind.NAMED_NUMBER)
    matches = _meant(sentence, quantity.start) or sentence.table.matches
    team = _subject(sentence, quantity.start)
    sides = list(zip(*(match.goals_of(team) for match in matches), strict=True))
    margins = [abs(match.goals[0] - match.goals[1]) for match in matches]
    if quantity.role == "change" or not {"margin", "by", "lead", "advantage"}.isdisjoint(before + after):
        amounts: list[float] = [*margins]
    elif "averag" in sentence.stem_set:
        amounts = [sum(side) / len(matches) for side in (*sides, sides[0] + sides[1])]
    else:
        amounts = [*sides[0], *sides[1], *map(sum, sides), sum(map(sum, sides)), *margins, *(sum(match.goals) for match in matches)]
    if any(quantity.fits(each) or (quantity.hedge == "over" and each > quantity.value) for each in amounts):
        return Finding(Kind.RESULT, cells=_cells(matches))
    has = ", ".join(sentence.facts.rows[match.row][match.score_column] for match in matches[:6])
    return Finding(Kind.WRONG_RESULT, f"says {sentence.said(quantity.start, quantity.end + 1)}; the scores are {has}", _cells(matches))


def _is_team(sentence: Sentence, mention: Mention) -> bool:
    return mention.dimension == len(sentence.facts.header)


def _opponents(sentence: Sentence, at: int) -> list[Mention]:
    return [each for each in sentence.own_mentions(at) if _is_team(sentence, each) and each.start > at]


def _subject(sentence: Sentence, at: int) -> str:
    """The team that the words are about: the last one named in a subject's place, or else the table's own."""
    appearances = Counter(team for match in sentence.table.matches for team in match.teams)
    if OWN_TEAM in appearances:
        return OWN_TEAM
    current: Sentence | None = sentence
    while current:
        teams = [each for each in current.mentions if _is_team(current, each) and (current is not sentence or each.start < at)]
        named = [each for each in teams if _BEFORE_OPPONENT.isdisjoint(current.words[max(each.start - 2, 0) : each.start]) and current.word(each.start - 1) not in (*_OUTCOMES, "and", "between")]
        if named:
            mention = named[-1] if current is sentence else named[0]
            return max(mention.labels, key=appearances.__getitem__)
        if appearances.most_common(2)[-1][1] < appearances.most_common(1)[0][1] == len(sentence.table.matches):
            break
        current = current.before
    return appearances.most_common(1)[0][0]


def _meant(sentence: Sentence, at: int) -> list[Match]:
    """The matches that a clause is about, by the teams, dates and competition that it names."""
    own = sentence.own_mentions(at)
    matches = sentence.table.matches
    for dimension, mentions in sentence.scope(at).items():
        mentions = [each for each in mentions if not each.by_column and (each in own or dimension == TIME)]
        if mentions and _is_team(sentence, mentions[0]):
            mentions = [each for each in mentions if len(each.lines) < len(sentence.table.matches)]
        elif dimension != TIME:
            mentions = [each for each in mentions if each.is_firm and sentence.words[each.start] not in _OUTCOMES]
        if mentions and not any(each.is_relative for each in mentions):
            narrowed = [match for match in matches if any(match.row in each.lines for each in mentions)]
            matches = narrowed if narrowed or (dimension == TIME and mentions[0] in own) else matches
    return matches


def _described(sentence: Sentence, match: Match) -> str:
    return f"{match.teams[0]} {match.goals[0]}-{match.goals[1]} {match.teams[1]}".lstrip()


def _cells(matches: list[Match]) -> list[Cell]:
    return [[match.row, match.score_column] for match in matches[:12]]
