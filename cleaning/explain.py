"""The reason code, message and evidence of a verdict."""

from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.claims.finding import CONFIRMING, MOST_EVIDENCE, REASONS, Finding, Kind
from tabletruth.cleaning.scoring import fitted
from tabletruth.cleaning.scoring.second_opinion import Opinion
from tabletruth.core.record import Cell

_CLAIM_NAMES = {
    Kind.VALUE: "values",
    Kind.DERIVED: "computed values",
    Kind.BOUND: "bounds",
    Kind.RANGE: "range",
    Kind.RANK: "rank",
    Kind.COMPARISON: "comparison",
    Kind.TREND: "trend",
    Kind.RESULT: "results",
    Kind.CONDITION: "conditions",
}
_LACKING = (Kind.OUTSIDE_NAME, Kind.OUTSIDE_DATE, Kind.OUTSIDE_NUMBER)
# Scores of wording that marks a sentence as being about other things than the table.
_OUTSIDE, _PLAINLY_OUTSIDE = 2.5, 5.0
_MOST_QUOTED = 10


def explained(checked: Checked, keep: bool, opinion: Opinion | None) -> tuple[str, str, list[Cell]]:
    reason, message, findings = _kept(checked, opinion) if keep else _dropped(checked, opinion)
    cells = dict.fromkeys((row, column) for finding in findings for row, column in finding.cells)
    # Rows that were read out of a string are not in the record, so nothing could be pointed at.
    return reason, message, [list(cell) for cell in cells][:MOST_EVIDENCE] if checked.sentence.table.has_cells else []


def _kept(checked: Checked, opinion: Opinion | None) -> tuple[str, str, list[Finding]]:
    if confirmed := [finding for finding in checked.findings if finding.kind in CONFIRMING]:
        claims = dict.fromkeys(_CLAIM_NAMES[finding.kind] for finding in confirmed)
        return "supported", f"the table bears out its {' and '.join(claims)}", confirmed
    if opinion and opinion.entailment > 0.5:
        return "entailed", f"follows from the table (entailment {opinion.entailment:.2f})", []
    if checked.words.taken > len(checked.words.added):
        return "describes_table", "keeps to the table's words, and no check contradicts it", []
    return "no_conflict", "nothing in it clearly goes against the table", []


def _dropped(checked: Checked, opinion: Opinion | None) -> tuple[str, str, list[Finding]]:
    faults = [finding for finding in checked.findings if finding.kind in REASONS]
    # A sentence about something else misses the table's numbers too, but that is not what is wrong with it.
    outside = fitted.wording().outside_score(checked.words) if checked.words.added else 0
    if outside > _PLAINLY_OUTSIDE:
        faults = [
            each for each in faults if each.kind in (Kind.OUTSIDE_DATE, Kind.OUTSIDE_NUMBER) and each.degree > 0.3
        ]
    elif outside > _OUTSIDE and not checked.has_certain_fault:
        faults = [finding for finding in faults if finding.kind in _LACKING]
    if faults:
        worst = max(
            faults, key=lambda each: (each.is_certain, each.kind not in _LACKING, each.kind is not Kind.OUTSIDE_NAME)
        )
        return REASONS[worst.kind], worst.message, [worst]
    if opinion and opinion.contradiction > 0.5:
        return "contradicted", f"goes against the table (contradiction {opinion.contradiction:.2f})", []
    if checked.words.added:
        return "outside_claim", f"the table says nothing of '{_added_phrase(checked)}'", []
    return "unsupported", "nothing in the table bears it out", []


def _added_phrase(checked: Checked) -> str:
    """The stretch of the sentence, free of the table's words, that weighs most against it."""
    sentence, weights, added = checked.sentence, fitted.wording().weights, set(checked.words.added)
    stretches: list[list[int]] = [[]]
    for at, stem in enumerate(sentence.stems):
        if stem in added:
            stretches[-1].append(at)
        elif stem or sentence.words[at] in ",;:":
            stretches.append([])
    best = max(filter(None, stretches), key=lambda each: sum(weights.get(sentence.stems[at], 0) + 0.3 for at in each))
    return sentence.said(best[0], min(best[-1] + 1, best[0] + _MOST_QUOTED))
