import json

import pytest
from helpers import RAIN, run, write_lines

from tabletruth import TabletruthError, audit
from tabletruth.cleaning.accuracy import figures

TRUE, FALSE = "July had 1,203 mm of rain.", "June had 1,203 mm of rain."


def labelled(*pairs, **fields):
    sentences, labels = map(list, zip(*pairs, strict=True))
    return {**RAIN, "summary": " ".join(sentences), "sentences": sentences, "labels": labels, **fields}


def test_figures_of_a_case_worked_out_by_hand():
    labels = ["supported", "judgement", "supported", "supported", "extrinsic", "intrinsic", "minor"]
    scores = [0.9, 0.8, 0.6, 0.2, 0.6, 0.1, 0.0]
    found = figures(labels, [score > 0.5 for score in scores], scores, list("aabbccd"))
    assert (found["sentences"], found["good_kept"], found["balanced_accuracy"]) == (6, 0.75, 0.625)
    assert (found["extrinsic_dropped"], found["intrinsic_dropped"], found["auc"]) == (0, 1, 6.5 / 8)
    assert found["interval"][0] < 0.625 < found["interval"][1]


def test_the_interval_narrows_with_more_tables_and_not_with_copies_of_one():
    def width(copies, tables):
        labels, kept = ["supported", "supported", "extrinsic", "extrinsic"] * 20, [True, False, False] * 27
        groups = [f"{index // 4} {copy % tables}" for copy in range(copies) for index in range(80)]
        low, high = figures(labels * copies, kept[:80] * copies, [0] * 80 * copies, groups)["interval"]
        return high - low

    assert width(9, 9) < width(1, 1) / 2
    assert width(9, 1) == pytest.approx(width(1, 1))


def test_the_command_lists_mistakes_and_prints_figures():
    write_lines(
        "in.jsonl", [labelled((TRUE, "supported"), (FALSE, "intrinsic"), (FALSE, "Supported"), (TRUE, "minor"))]
    )
    lines = run("audit", "in.jsonl", "--method", "rules").stdout.splitlines()
    assert lines[0].startswith("dropped (supported, ") and lines[0].endswith(FALSE)
    assert lines[1].startswith("    misplaced_number: says 1,203 for June")
    assert "balanced accuracy  0.750" in lines  # one table gives no interval
    assert "extrinsic dropped  n/a" in lines
    result = json.loads(run("audit", "in.jsonl", "--method", "rules", "--json").stdout)
    assert result == audit("in.jsonl", method="rules")
    assert (result["balanced_accuracy"], len(result["mistakes"])) == (0.75, 1)


def test_several_tables_give_an_interval():
    write_lines("in.jsonl", [labelled((TRUE, "S"), (FALSE, "I"), extra={"group": name}) for name in "ab"])
    assert "1.000 (95% interval 1.000 to 1.000)" in run("audit", "in.jsonl", "--method", "rules").stdout


def test_labels_without_sentences_are_refused():
    with pytest.raises(TabletruthError, match="sentences"):
        audit([{**RAIN, "summary": TRUE, "labels": ["supported"]}], method="rules")


def test_labels_of_one_kind_give_the_figures_that_they_can(caplog):
    result = audit([labelled((FALSE, "I"), (TRUE, "")), RAIN], method="rules")
    assert (result["intrinsic_dropped"], result["balanced_accuracy"], result["auc"]) == (1, None, None)
    assert "Left out 1 record without labels" in caplog.text


@pytest.mark.parametrize(
    ("records", "message"),
    [([RAIN], "no sentence is labelled"), ([labelled((TRUE, "fine"), id="a")], "record a: unknown label 'fine'")],
)
def test_bad_labels_are_refused(records, message):
    with pytest.raises(TabletruthError, match=message):
        audit(records, method="rules")
