"""The papers' summaries of ratings: shares with chi-squared, means with ANOVA, and harmonic means over raters."""

from collections.abc import Mapping
from statistics import fmean, harmonic_mean
from typing import Any

from tabletruth.core.extras import require
from tabletruth.core.text import aligned
from tabletruth.experiments.ratings.protocols import Question
from tabletruth.experiments.ratings.sheets import Rating, Ratings


def summary(ratings: Ratings) -> dict[str, Any]:
    require("scipy", "Summarising ratings", extra="experiments")
    questions = {}
    for question, given in ratings.by_question.items():
        by_system = {name: [each for each in given if each.system == name] for name in ratings.systems}
        groups = [[each.value for each in own] for own in by_system.values() if own]
        systems = {name: _of_a_system(question, own) for name, own in by_system.items()}
        questions[question.name] = {"systems": systems, **_test(question, groups)}
    return {"protocol": ratings.protocol, "questions": questions, "missing": ratings.missing}


def summary_lines(result: Mapping[str, Any]) -> list[str]:
    rows = [["question", "system", "ratings", "mean", "harmonic mean", "by rater", "p"]]
    for name, question in result["questions"].items():
        style = ".1%" if question["test"] == "chi-squared" else ".2f"
        test = f"{_shown(question['p'], '.3g')} ({question['test']})"
        for place, (system, own) in enumerate(question["systems"].items()):
            raters = ", ".join(f"{rater} {value:{style}}" for rater, value in own["raters"].items())
            means = [_shown(own["mean"], style), _shown(own["harmonic_mean"], style)]
            rows.append([name * (not place), system, str(own["ratings"]), *means, raters, test * (not place)])
    return aligned(rows)


def _of_a_system(question: Question, ratings: list[Rating]) -> dict[str, Any]:
    raters = dict.fromkeys(each.rater for each in ratings)
    means = {rater: fmean(each.value for each in ratings if each.rater == rater) for rater in raters}
    return {
        "ratings": len(ratings),
        "mean": fmean(each.value for each in ratings) if ratings else None,
        "harmonic_mean": harmonic_mean(list(means.values())) if ratings and question.top else None,
        "raters": means,
    }


def _test(question: Question, groups: list[list[float]]) -> dict[str, Any]:
    """Whether the systems differ. There is no p without two systems and some spread."""
    from scipy import stats

    outcome: Any = None
    if question.top is None:
        if len(groups) > 1 and len({value for group in groups for value in group}) > 1:
            outcome = stats.chi2_contingency([[group.count(1), group.count(0)] for group in groups])
    elif len(groups) > 1 and any(len(set(group)) > 1 for group in groups):
        outcome = stats.f_oneway(*groups)
    figures = {"statistic": outcome and float(outcome.statistic), "p": outcome and float(outcome.pvalue)}
    return {"test": "chi-squared" if question.top is None else "ANOVA", **figures}


def _shown(value: float | None, style: str) -> str:
    return "n/a" if value is None else format(value, style)
