"""Fits the wording weights and the trees, and predicts for each table from fits that did not see it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tabletruth.cleaning.accuracy import BAD, GOOD
from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.scoring.features import summary_features
from tabletruth.cleaning.scoring.trees import Trees
from tabletruth.cleaning.scoring.wording import Wording

Floats = NDArray[np.float64]

FOLDS = 5
# Each set's share of the fit, whatever its size. The last two have noisy labels and unnatural text.
SET_WEIGHTS = {
    "c2t": 4,
    "finance": 1.1,
    "weather": 0.8,
    "sports": 0.7,
    "plain": 1.5,
    "other_fields": 1.2,
    "chocolate": 1.2,
    "infotabs": 0.7,
    "quintd": 0.1,
    "tabfact": 0.15,
}
NOISY_SETS = ("quintd", "tabfact")
# The share of grounded sentences that the score is calibrated for.
GOOD_SHARE = 0.53
_DEPTH, _ROUNDS = 4, 180


@dataclass
class Summary:
    source: str
    group: str
    fold: int
    checked: list[Checked]
    labels: list[str]


def fit_wording(summaries: list[Summary]) -> Wording:
    usual: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    added: dict[str, set[str]] = {}
    terms: dict[str, set[str]] = {}
    examples = []
    for summary in summaries:
        for checked, label in zip(summary.checked, summary.labels, strict=True):
            terms.setdefault(summary.group, set()).update(checked.words.terms)
            if label in GOOD:
                added.setdefault(summary.group, set()).update(checked.words.added)
            if label != "minor" and summary.source not in NOISY_SETS:
                examples.append((checked.words.terms, label == "extrinsic"))
    for counts, by_group in ((usual, added), (seen, terms)):
        for words in by_group.values():
            counts.update(words)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({term: 1 for term in own if seen[term] > 2} for own, _ in examples)
    model = LogisticRegression(C=0.3, max_iter=1000).fit(matrix, [is_outside for _, is_outside in examples])
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
    return Wording(
        {term: weight for term, weight in weights.items() if abs(weight) >= 0.01}, dict(sorted(usual.items()))
    )


def unseen_features(summaries: list[Summary]) -> Floats:
    """Features as they are for new text: each summary's words are weighed by a fit on other tables."""
    wordings = [fit_wording([each for each in summaries if each.fold != fold]) for fold in range(FOLDS)]
    return np.array([row for each in summaries for row in summary_features(each.checked, wordings[each.fold])])


def sentence_weights(sources: NDArray[np.str_], labels: NDArray[np.str_]) -> Floats:
    weights = np.zeros(len(labels))
    for source, weight in SET_WEIGHTS.items():
        for kinds, share in ((GOOD, GOOD_SHARE), (BAD, 1 - GOOD_SHARE)):
            chosen = (sources == source) & np.isin(labels, kinds)
            weights[chosen] = weight * share / max(chosen.sum(), 1)
    return weights * len(weights) / weights.sum()


def fit_trees(rows: Floats, is_good: NDArray[np.bool_], weights: Floats, directions: list[int]) -> Trees:
    settings = {
        "objective": "binary",
        "learning_rate": 0.1,
        "max_depth": _DEPTH,
        "num_leaves": 2**_DEPTH,
        "min_data_in_leaf": 12,
        "lambda_l2": 10,
        "feature_fraction": 0.5,
        "monotone_constraints": directions,
        "boost_from_average": False,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    used = weights > 0
    data = lightgbm.Dataset(rows[used], is_good[used], weight=weights[used])
    booster = lightgbm.train(settings, data, _ROUNDS)
    trees = Trees([], [], [])
    for tree in booster.dump_model()["tree_info"]:
        level: list[dict[str, Any]] = [tree["tree_structure"]]
        inner = []
        for _ in range(_DEPTH):  # a leaf above the last level stands for both of its children
            inner += level
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        trees.features.append([node.get("split_feature", 0) for node in inner])
        trees.thresholds.append([round(node.get("threshold", 0), 6) for node in inner])
        trees.leaves.append([round(node["leaf_value"], 4) for node in level])
    return trees


def fit_weights(rows: Floats, is_good: NDArray[np.bool_], weights: Floats) -> Floats:
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, is_good, sample_weight=weights)
    return np.asarray(model.coef_[0])


def cross_validated(
    rows: Floats,
    is_good: NDArray[np.bool_],
    weights: Floats,
    folds: NDArray[np.int_],
    directions: list[int],
) -> Floats:
    log_odds = np.zeros(len(rows))
    for fold in range(FOLDS):
        trees = fit_trees(rows, is_good, weights * (folds != fold), directions)
        log_odds[folds == fold] = trees.log_odds(rows[folds == fold].tolist())
    return log_odds
