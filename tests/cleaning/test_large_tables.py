"""Counts calls, which unlike time are the same on every machine."""

import cProfile
from itertools import pairwise

import pytest
from helpers import record

import tabletruth

SENTENCES = [
    "North had the highest share.",
    "Depot 7 had a cost of 3.",
    "The share was over 120%.",
    "North had 40% of the total cost.",
    "Depot 9 had a cost of 4, which was due to a strike in 1987.",
]


def table(size, summary):
    rows = [[f"Depot {at}", f"{at % 997 / 1000}", str(at % 5), ("North", "South")[at % 2]] for at in range(size)]
    return record(title="Depots", header=["Depot", "Share", "Cost", "Region"], rows=rows, summary=summary)


def calls(large, **options):
    with cProfile.Profile() as profile:
        tabletruth.clean([large], method="rules", **options)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.fixture(autouse=True)
def _loaded():
    tabletruth.clean([table(600, " ".join(SENTENCES))], method="rules", repair=True)


def test_work_grows_in_step_with_the_rows():
    small, large = (calls(table(size, " ".join(SENTENCES))) for size in (150, 600))
    assert large < 5 * small


def test_a_repair_does_not_check_the_earlier_sentences_again_for_each_cut():
    true = [f"Depot {at} had a cost of {at % 5}" for at in range(10, 23)]
    large = table(600, " ".join(f"{one}, which was due to a strike in 1987. {other}." for one, other in pairwise(true)))
    assert sum(not verdict.keep for verdict in tabletruth.clean([large], method="rules")[0].verdicts) == 12
    assert calls(large, repair=True) < 5 * calls(large)
