"""Files from any system, lined up and compared."""

import json
from pathlib import Path

import pytest
from helpers import RAIN, write, write_lines
from pytest import approx

import tabletruth
from tabletruth import TabletruthError
from tabletruth.experiments.scoring import score_lines

GOLD = ["June had 187 mm of rain.", "July was the wetter month, by far.", "Sales fell in every year."]
SAID = ["June had 187 mm of snow.", "July was the wetter month.", "Sales rose in every year."]
PAIRS = list(zip(SAID, GOLD, strict=True))
ROWS = [{"prediction": text, "summary": reference} for text, reference in PAIRS]


def bleu(data, **options):
    systems = tabletruth.score(data, metrics="bleu", resamples=100, **options)["systems"]
    return [own["bleu4"]["value"] for own in systems.values()]


def sheet(name, header, pairs=PAIRS):
    return write(name, header + "\n" + "".join(f'"{text}","{reference}"\n' for text, reference in pairs))


def of_lengths(lengths, tables=None):
    """A system whose texts have so many words."""
    return [
        RAIN | {"id": str(at), "rows": [["June", str(at % (tables or len(lengths)))]], "prediction": "rain " * length}
        for at, length in enumerate(lengths)
    ]


def words(**systems):
    return {name: own["words"] for name, own in tabletruth.score(systems, metrics="length")["systems"].items()}


def test_the_bootstrap_is_paired():
    lengths = [1, 21] * 50
    found = words(a=of_lengths(lengths), same=of_lengths(lengths)[::-1], longer=of_lengths([n + 1 for n in lengths]))
    # The standard error of the mean is 10 / sqrt(100).
    assert found["a"] == {"value": 11, "interval": approx([11 - 1.96, 11 + 1.96], abs=0.3)}
    assert found["same"] == found["a"] | {"difference": {"value": 0, "interval": [0, 0]}}
    assert found["longer"]["difference"] == {"value": 1, "interval": approx([1, 1])}


def test_whole_tables_are_drawn_by_the_seed():
    lengths = [1, 21] * 50
    assert words(a=of_lengths(lengths, tables=2))["a"]["interval"] == [1, 21]
    assert words(a=of_lengths(lengths, tables=1))["a"] == {"value": 11, "interval": None}
    rows = of_lengths(range(1, 30))
    first, again, other = (tabletruth.score(rows, metrics="length", seed=seed)["systems"] for seed in (0, 0, 1))
    assert first == again != other


def test_the_table_gives_intervals_differences_and_signatures():
    result = tabletruth.score({"a": of_lengths([2, 2]), "b": of_lengths([3, 3])}, metrics="length,repetition")
    lines = [" ".join(line.split()) for line in score_lines(json.loads(json.dumps(result, allow_nan=False)))]
    assert lines[1:3] == ["words a 2.00 (2.00 to 2.00)", "b 3.00 (3.00 to 3.00) +1.00 (+1.00 to +1.00)"]
    assert "b n/a n/a" in lines and lines[-1].startswith("repeated_4grams: repetition|order:4")


@pytest.mark.parametrize(
    ("header", "pairs", "options"),
    [
        ("prediction,summary", PAIRS, {}),
        ("Prediction,References", PAIRS, {}),
        ("prediction,references", [(text, [reference]) for text, reference in PAIRS], {}),
        ("output,gold", PAIRS, {"prediction_column": "output", "summary_column": "gold"}),
        ("summary,references", PAIRS, {"prediction_column": "summary"}),
    ],
)
def test_a_sheet_needs_only_a_prediction_and_a_reference(header, pairs, options):
    assert bleu(sheet("theirs.csv", header, pairs), **options) == bleu(ROWS) > [0]


def test_a_sheet_without_predictions_has_its_columns_named():
    with pytest.raises(TabletruthError, match="its other columns: output, gold"):
        bleu(sheet("theirs.csv", "output,gold"))


def test_references_go_before_the_summary():
    for references in (GOLD[0], [GOLD[0]], ["", GOLD[0]]):
        assert bleu([{"prediction": GOLD[0], "summary": "Other.", "references": references}]) == [approx(100)]


def test_files_without_ids_are_lined_up_by_their_content():
    files = [write_lines("a/out.jsonl", ROWS), sheet("b/out.csv", "prediction,summary", PAIRS[::-1])]
    assert list(tabletruth.score(files, metrics="length")["systems"]) == ["a", "b"]
    assert bleu(files) == bleu(ROWS) * 2


def test_all_systems_are_scored_on_the_same_records_and_references(caplog):
    full = [RAIN | row | {"id": str(at)} for at, row in enumerate(ROWS)]
    bare = [{"id": row["id"], "prediction": row["prediction"]} for row in full]
    own_references = [row | {"summary": row["prediction"]} for row in full[:2]]
    assert bleu({"bare": bare[::-1], "full": full, "own": own_references}) == bleu(ROWS[:2]) * 3
    assert "Left out 1 record" in caplog.text and "own has other references in 2 records" in caplog.text
    assert "parent" in tabletruth.score({"bare": bare, "full": full}, metrics="parent")["signatures"]


def test_empty_and_null_predictions_are_scored_and_counted(caplog):
    rows = [row | {"prediction": text} for row, text in zip(ROWS, [GOLD[0], None, " "], strict=True)]
    result = tabletruth.score(write_lines("quiet.jsonl", rows), resamples=100)
    assert result["empty"] == {"quiet": 2} and "quiet has 2 empty predictions" in caplog.text
    assert result["systems"]["quiet"]["rouge_l"]["value"] == approx(100 / 3)
    assert "No record has a table, so hallucination, parent cannot be scored" in caplog.text
    last_is_empty = write("sheet.csv", f"summary,prediction\n{GOLD[0]},{SAID[0]}\n{GOLD[2]},\n")
    assert tabletruth.score(last_is_empty, metrics="bleu")["empty"] == {"sheet": 1}


def with_row_numbers(rows):
    return [row | {"id": at} for at, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ([{"summary": "a", "output": "b"}], {}, r"has no 'prediction' \(its other columns: output\)"),
        ([{"summary": "a", "prediction": ["b"]}], {}, "holds a list where text should be"),
        ([], {}, "holds no records"),
        (ROWS, {"metrics": "parent"}, "has no table for parent"),
        ([*ROWS, {"id": "x", "prediction": "b"}], {}, "record x: has no reference for bleu"),
        (ROWS, {"metrics": "blue"}, "should be 'hallucination', 'bleu'"),
        ({"a": ROWS, "b": with_row_numbers(ROWS)}, {}, "a and b share no id"),
        ({"a": with_row_numbers(ROWS), "b": with_row_numbers(ROWS[::-1])}, {}, "b: record 0 has the references of"),
        ({"a": of_lengths([1, 1]), "b": of_lengths([1, 1], tables=1)}, {}, "b: record 1 has another table"),
        ([Path("a.csv")] * 2, {}, "given twice"),
    ],
)
def test_what_cannot_be_scored_is_named(data, options, cause):
    with pytest.raises(TabletruthError, match=cause):
        tabletruth.score(data, **options)
