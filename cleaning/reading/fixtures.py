"""In a table of matches: the team that a clause is about, and the matches that it means."""

from tabletruth.cleaning.reading.mention import TEAM, TIME, Mention
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.matches import OWN_TEAM, Match, Outcome

_WORDS: dict[Outcome, str] = {
    "win": "won win wins winning victory victories victorious beat beating defeated defeating triumph triumphed "
    "triumphs thrashed overcame edged prevailed",
    "loss": "lost lose loses losing loss losses defeat defeats beaten",
    "draw": "draw draws drew drawn drawing tie ties tied stalemate",
}
OUTCOMES = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}
BEFORE_OPPONENT = frozenset("against over to by at with versus vs hosted visited".split())


def teams_named(sentence: Sentence) -> list[Mention]:
    return [each for each in sentence.mentions if each.dimension == TEAM]


def own_team(matches: list[Match]) -> str | None:
    """The one team that plays in every match, if there is just one."""
    everywhere = [team for team in matches[0].teams if all(team in match.teams for match in matches)]
    return everywhere[0] if len(everywhere) == 1 or OWN_TEAM in everywhere else None


def subject_team(sentence: Sentence, at: int) -> tuple[str, bool]:
    """The team that the words are said of, and whether that is beyond doubt."""
    matches = sentence.table.matches
    appearances = sentence.table.appearances
    own = own_team(matches)
    if own == OWN_TEAM:
        beside = [each for each in _in_subject_place(sentence) if each.end == at and each.is_whole]
        if beside and sentence.words[at] in ("beat", "defeated", "won", "lost", "thrashed", "edged", "scored"):
            return beside[0].labels[0], True
        return OWN_TEAM, not any(each.start < at for each in _in_subject_place(sentence))
    if named := [each for each in _in_subject_place(sentence) if each.start < at]:
        is_near = sentence.clauses[named[-1].start] == sentence.clauses[at] or named[-1].labels == (own,)
        return max(named[-1].labels, key=appearances.__getitem__), is_near
    if own is not None:
        return own, "opponent" not in sentence.stem_set
    earlier = sentence.before
    while earlier and not _in_subject_place(earlier):
        earlier = earlier.before
    return (_in_subject_place(earlier)[0].labels[0] if earlier else appearances.most_common(1)[0][0]), False


def _in_subject_place(sentence: Sentence) -> list[Mention]:
    return [
        each
        for each in teams_named(sentence)
        if BEFORE_OPPONENT.isdisjoint(sentence.words[max(each.start - 2, 0) : each.start])
        and sentence.word(each.start - 1) not in (*OUTCOMES, "and", "between")
    ]


def matches_meant(sentence: Sentence, at: int) -> list[Match]:
    """By the teams, dates and competition that the clause names. None, for a date on which there was no match."""
    own = sentence.own_mentions(at)
    matches = everything = sentence.table.matches
    for dimension, named in sentence.scope(at).items():
        mentions = [each for each in named if not each.by_column and (each in own or dimension == TIME)]
        if dimension == TEAM:
            mentions = [each for each in mentions if len(each.lines) < len(everything)]
        elif dimension != TIME:
            mentions = [each for each in mentions if each.is_firm and sentence.words[each.start] not in OUTCOMES]
        if mentions and not any(each.is_relative for each in mentions):
            rows = frozenset().union(*(each.lines for each in mentions))
            narrowed = [match for match in matches if match.row in rows]
            matches = narrowed if narrowed or (dimension == TIME and mentions[0] in own) else matches
    return matches
