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
# Above this, the wording alone marks a sentence as being about other things than the table.
_OUTSIDE_WORDING = 2.5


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
        return "describes_table", "says what the table is about", []
    return "no_conflict", "nothing in it goes against the table", []


def _dropped(checked: Checked, opinion: Opinion | None) -> tuple[str, str, list[Finding]]:
    faults = [finding for finding in checked.findings if finding.kind in REASONS]
    wording = fitted.wording()
    # A sentence about something else misses the table's numbers too, but that is not what is wrong with it.
    if (
        checked.words.added
        and wording.outside_score(checked.words) > _OUTSIDE_WORDING
        and not checked.has_certain_fault
    ):
        faults = [finding for finding in faults if finding.kind in _LACKING]
    if faults:
        worst = max(
            faults, key=lambda each: (each.is_certain, each.kind not in _LACKING, each.kind is not Kind.OUTSIDE_NAME)
        )
        return REASONS[worst.kind], worst.message, [worst]
    if opinion and opinion.contradiction > 0.5:
        return "contradicted", f"goes against the table (contradiction {opinion.contradiction:.2f})", []
    sentence = checked.sentence
    heaviest = sorted(set(checked.words.added), key=lambda stem: (-wording.weights.get(stem, 0), stem))[:4]
    said = [sentence.tokens[at] for at in sorted(map(sentence.stems.index, heaviest))]
    if said:
        return "outside_claim", f"speaks of what the table does not: {', '.join(said)}", []
    return "unsupported", "nothing in the table bears it out", []
