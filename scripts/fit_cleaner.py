"""Rebuilds data/fitted/, and prints the cross-validated accuracy of both methods.

python scripts/fit_cleaner.py LABELLED C2T_BIG TA2TS
"""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
from fitting import (
    FOLDS,
    Floats,
    Summary,
    cross_validated,
    fit_trees,
    fit_weights,
    fit_wording,
    sentence_weights,
    unseen_features,
)
from labelled_sets import free_records, given_sets, with_model_labels

import tabletruth
from tabletruth.cleaning.accuracy import GOOD, figures, table_group
from tabletruth.cleaning.claims.checks import checked_summaries
from tabletruth.cleaning.cleaner import CleanSettings
from tabletruth.cleaning.hybrid import score_of
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.scoring.features import FEATURES
from tabletruth.cleaning.scoring.second_opinion import is_in_doubt, opinion_features, opinions
from tabletruth.core.hashing import fraction
from tabletruth.core.models import Checkpoint
from tabletruth.core.progress import progress
from tabletruth.core.sentences import split_sentences
from tabletruth.core.tokens import stem, tokenise

FITTED = Path(__file__).parents[1] / "data" / "fitted"


def save(name: str, content: object) -> None:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    (FITTED / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def everyday_stems(records: list[tabletruth.Record]) -> list[str]:
    """The stems that several summaries write in lower case, or capitalise only to begin a sentence."""
    lower: Counter[str] = Counter()
    opening: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for text in {record.summary for record in records if not record.summary.islower()}:
        sentences = [tokenise(text[start:end]) for start, end in split_sentences(text)]
        lower.update({stem(token) for tokens in sentences for token in tokens if token.islower()})
        opening.update({stem(tokens[0]) for tokens in sentences if tokens})
        inside.update({stem(token) for tokens in sentences for token in tokens[1:] if token[0].isupper()})
    common = {each for each, count in lower.items() if count > 1}
    return sorted(
        filter(str.isalpha, common | {each for each, count in opening.items() if count > 3 + 3 * inside[each]})
    )


def report(method: str, summaries: list[Summary], log_odds: Floats, skip: tuple[str, ...] = ()) -> None:
    rows = [
        (summary.source, label, checked.has_certain_fault, summary.group)
        for summary in summaries
        for checked, label in zip(summary.checked, summary.labels, strict=True)
    ]
    for source in dict.fromkeys(row[0] for row in rows if row[0] not in skip):
        own = [(*row[1:], odds) for row, odds in zip(rows, log_odds, strict=True) if row[0] == source]
        scores = [score_of(odds, is_certain) for _, is_certain, _, odds in own]
        found = figures([row[0] for row in own], [score > 0.5 for score in scores], scores, [row[2] for row in own])
        shown = ", ".join(f"{key} {found[key]:.3f}" for key in ("balanced_accuracy", "auc", "good_kept"))
        print(f"{method} {source}: {shown}")


def main(labelled: Path, corpora: list[Path]) -> None:
    free = free_records(labelled, corpora)
    sets = with_model_labels(*given_sets(labelled), free)
    # The checks use the vocabulary, so it comes first.
    save("vocabulary", everyday_stems([*free, *(record for records in sets.values() for record in records)]))
    summaries = [
        Summary(
            source,
            group,
            int(fraction(group, "fold") * FOLDS),
            checked_summaries([record], [record.sentences])[0],
            record.labels,
        )
        for source, records in sets.items()
        for record in records
        if record.sentences and record.labels and (group := table_group(record))
    ]
    checked = [each for summary in summaries for each in summary.checked]
    sources, folds, labels = (
        np.array(column)
        for column in zip(
            *((each.source, each.fold, label) for each in summaries for label in each.labels), strict=True
        )
    )
    is_good, weights = np.isin(labels, GOOD), sentence_weights(sources, labels)

    rows, directions = unseen_features(summaries), list(FEATURES.values())
    save("wording", asdict(fit_wording(summaries)))
    save("rules", asdict(fit_trees(rows, is_good, weights, directions)))
    log_odds = cross_validated(rows, is_good, weights, folds, directions)
    report("rules", summaries, log_odds)

    # TabFact would double the model's work, and its lemmatised statements teach it little.
    weights[sources == "tabfact"] = 0
    asked = [at for at, each in enumerate(checked) if weights[at] and is_in_doubt(each, log_odds[at])]
    with progress("Asking the NLI model", "sentences", len(asked)) as bar:
        model = NliModel(Checkpoint(CleanSettings()))
        answers = opinions(model, [checked[at] for at in asked], len(asked), bar.update)
    rows = np.array(
        [opinion_features(checked[at].sentence, log_odds[at], each) for at, each in zip(asked, answers, strict=True)]
    )
    save("hybrid", fit_weights(rows, is_good[asked], weights[asked]).round(4).tolist())
    for fold in range(FOLDS):
        is_left_out = folds[asked] == fold
        fitted = fit_weights(rows, is_good[asked], weights[asked] * ~is_left_out)
        log_odds[np.array(asked)[is_left_out]] = rows[is_left_out] @ fitted
    report("hybrid", summaries, log_odds, skip=("tabfact",))


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
