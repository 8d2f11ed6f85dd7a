"""The numbers that the score is computed from."""

from collections.abc import Sequence

from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.claims.finding import CONFIRMING, REASONS, Finding, Kind
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.scoring.wording import Wording

UP, FREE, DOWN = 1, 0, -1
_KINDS = len(Kind)
_ELSEWHERE = (Kind.OUTSIDE_NAME, Kind.OUTSIDE_DATE)

# Each feature, and the only way in which more of it may move the score.
FEATURES = {
    **{kind.name.lower(): UP if kind in CONFIRMING else DOWN if kind in REASONS else FREE for kind in Kind},
    "confirmed": UP,
    "doubts": DOWN,
    "certain_faults": DOWN,
    "outside_wording": DOWN,
    "rarity": DOWN,
    "mean_rarity": DOWN,
    "unseen_words": DOWN,
    "heaviest_words": DOWN,
    "added_words": FREE,
    "added_share": DOWN,
    "longest_added_run": DOWN,
    "taken_words": FREE,
    "title_share": FREE,
    "repeated_share": DOWN,
    "is_cut_off": DOWN,
    "labels_named": FREE,
    "partial_labels": FREE,
    "dates": FREE,
    "is_first": FREE,
    "is_mostly_text": FREE,
    "has_timeline": FREE,
    "has_matches": FREE,
    "series": FREE,
    "wording_before": DOWN,
    "refuted_before": DOWN,
    "names_elsewhere": DOWN,
    "refuted_elsewhere": DOWN,
}


def summary_features(summary: Sequence[Checked], wording: Wording) -> list[list[float]]:
    """A row for each sentence. A summary about some other table shows in its neighbours, too."""
    if not summary:
        return []
    facts = summary[0].sentence.facts
    of_table = [
        facts.is_mostly_text,
        facts.timeline is not None,
        bool(summary[0].sentence.table.matches),
        min(len(facts.series), 3),
    ]
    outside = [wording.outside_score(each.words) for each in summary]
    refuted = [each.has_certain_fault for each in summary]
    named = [any(finding.kind in _ELSEWHERE for finding in each.findings) for each in summary]
    others, all_named, all_refuted = max(len(summary) - 1, 1), sum(named), sum(refuted)
    return [
        [
            *_of_findings(checked.findings),
            outside[index],
            *_of_words(checked, wording),
            index == 0,
            *of_table,
            outside[index - 1] if index else 0,
            index > 0 and (refuted[index - 1] or named[index - 1]),
            (all_named - named[index]) / others,
            (all_refuted - refuted[index]) / others,
        ]
        for index, checked in enumerate(summary)
    ]


def _of_findings(findings: list[Finding]) -> list[float]:
    row = [0.0] * (_KINDS + 3)
    for finding in findings:
        row[finding.kind - 1] += finding.degree + 1e-3
        row[-3] += finding.degree * (finding.kind in CONFIRMING)
        row[-2] += finding.degree * (finding.kind in REASONS and finding.kind is not Kind.OUTSIDE_NAME)
        row[-1] += finding.is_certain
    return row


def _of_words(checked: Checked, wording: Wording) -> list[float]:
    sentence, words = checked.sentence, checked.words
    rarities = wording.rarities(words)
    weights = sorted(wording.weights.get(stem, 0) for stem in words.added)
    content = len(words.added) + words.taken
    title = sentence.table.caption_stems
    labels = [each for each in sentence.mentions if each.labels]
    return [
        sum(rarities),
        sum(rarities) / (content or 1),
        rarities.count(1),
        sum(weights[-2:]),
        len(words.added),
        len(words.added) / (content or 1),
        words.longest_run,
        words.taken,
        len(title & sentence.stem_set) / (len(title) or 1),
        _repeated_share(sentence),
        _is_cut_off(sentence),
        sum(each.is_whole and each.is_firm for each in labels),
        sum(not each.is_whole for each in labels),
        len(sentence.dated),
    ]


def _repeated_share(sentence: Sentence) -> float:
    """Of its runs of three words: a model that loops says them again and again."""
    words = sentence.words
    if len(words) - len(sentence.word_set) < 3:
        return 0
    return 1 - len(set(zip(words, words[1:], words[2:], strict=False))) / (len(words) - 2)


def _is_cut_off(sentence: Sentence) -> bool:
    """Whether it breaks off, in a text whose other sentences end properly."""
    ending = sentence.text.rstrip()[-1:]
    is_open = ending.isalnum() or ending == ","
    return is_open and sentence.before is not None and sentence.before.text.rstrip().endswith(".")
