"""From rating sheets to their statistics. All ratings here are invented, or spread to give a paper's means."""

import math
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from helpers import numbered
from openpyxl import load_workbook
from pytest import approx

import tabletruth
from tabletruth import TabletruthError

# Ta2TS's Tables 4 and 5: coherence, coverage, accuracy and subjectivity.
PAPER = {
    "gpt": {"A": (8.7, 9.0, 8.8, 9.1), "B": (8.4, 8.8, 8.9, 9.0), "C": (8.9, 9.0, 9.1, 9.1)},
    "t5": {"A": (8.3, 8.2, 8.7, 8.8), "B": (8.1, 8.0, 8.5, 9.0), "C": (8.4, 8.3, 8.8, 9.0)},
}
HARMONIC_MEANS = {"gpt": [8.66, 8.93, 8.93, 9.06], "t5": [8.26, 8.16, 8.66, 8.93]}


def export(count, annotators, names=("first", "second"), **options):
    """Each text tells the test its system's place and its table's number."""
    systems = {
        name: [each.to_dict() | {"prediction": f"{place} {at}"} for at, each in enumerate(numbered(count))]
        for place, name in enumerate(names)
    }
    return tabletruth.annotate_rate(systems, "task", annotators=annotators, **options)


def rows_of(rater):
    return [list(row) for row in load_workbook(f"task/{rater}.xlsx")["Ratings"].iter_rows(values_only=True)]


def fill(rater, answers, edit=lambda rows: rows, to=None):
    header, *rows = rows_of(rater)
    filled = edit([header, *([*row[:4], *answers(*map(int, row[3].split()))] for row in rows)])
    book = load_workbook(f"task/{rater}.xlsx")
    book["Ratings"].delete_rows(1, len(rows) + 1)
    for number, row in enumerate(filled, start=1):
        for column, value in enumerate(row, start=1):
            book["Ratings"].cell(number, column, value)
    book.save(f"task/{to or rater}.xlsx")


def test_ta2ts_tables_4_and_5():
    export(10, "A,B,C", list(PAPER), protocol="ta2ts")
    for rater in "ABC":
        means = [own[rater] for own in PAPER.values()]
        fill(rater, lambda place, at, means=means: [(round(10 * mean) + at) // 10 for mean in means[place]])
    questions = tabletruth.annotate_ratings("task")["questions"]
    assert list(questions) == ["coherence", "coverage", "accuracy", "subjectivity"]
    for system, expected in HARMONIC_MEANS.items():
        own = [question["systems"][system] for question in questions.values()]
        assert [each["raters"]["B"] for each in own] == approx(PAPER[system]["B"])
        assert [math.floor(100 * each["harmonic_mean"]) / 100 for each in own] == expected  # the paper rounds down


def test_chi_squared_and_anova_on_a_sheet_that_was_sorted_and_rearranged():
    def answers(place, at):
        is_correct = at < (15, 5)[place]
        return [("Yes ", True, "y")[at % 3] if is_correct else "no.", "no", 2 + place + at % 2 * 2, "4/5", "3,5"]

    def rearranged(rows):
        header = ["Value Correctness" if name == "value_correctness" else name for name in rows[0]]
        return [["My notes"], *(["mine", *row[::-1]] for row in [header, *sorted(rows[1:], key=lambda row: row[3])])]

    export(20, "a")
    fill("a", answers, rearranged, to="a (filled)")
    result = tabletruth.annotate_ratings("task")
    correct, outside, informative, coherent, fluent = result["questions"].values()
    assert [own["mean"] for own in correct["systems"].values()] == [0.75, 0.25] and result["missing"] == {}
    # Each of the four cells is 5 from its expected 10, less Yates's half.
    assert correct["statistic"] == approx(4 * 4.5**2 / 10) and correct["p"] == approx(math.erfc(math.sqrt(8.1 / 2)))
    # Means of 3 and 4: 10 between the systems on 1 degree of freedom, and 40 within them on 38.
    assert informative["statistic"] == approx(10 / (40 / 38)) and informative["p"] == approx(0.0038, abs=5e-5)
    assert outside["p"] is coherent["p"] is None and fluent["systems"]["first"]["mean"] == 3.5


def test_sheets_are_blind_shuffled_and_balanced():
    assert export(12, "a,b,c", ["model_one", "model_two"], sample=9, per_text=2) == {"a": 12, "b": 12, "c": 12}
    texts = {rater: [row[3] for row in rows_of(rater)[1:]] for rater in "abc"}
    assert set(Counter(text for own in texts.values() for text in own).values()) == {2}
    for rater, own in texts.items():
        assert set(Counter(text.split()[1] for text in own).values()) == {2}
        systems = "".join(text[0] for text in own)
        assert systems not in ("01" * 6, "10" * 6, "0" * 6 + "1" * 6, "1" * 6 + "0" * 6)
        with zipfile.ZipFile(f"task/{rater}.xlsx") as book:
            assert not any(b"model_" in book.read(name) for name in book.namelist())
    with pytest.raises(TabletruthError, match="not empty"):
        export(12, "a")


def test_a_text_is_no_formula_and_shows_no_tokenising():
    texts = ['=HYPERLINK("x")', "It rose ( by 5 % ) , they said .", ""]
    rows = [each.to_dict() | {"prediction": text} for each, text in zip(numbered(3, title="=1+1"), texts, strict=True)]
    tabletruth.annotate_rate(rows, "task", annotators="a")
    assert {row[3] for row in rows_of("a")[1:]} == {texts[0], "It rose (by 5%), they said.", "(no text)"}
    assert not any(cell.data_type == "f" for row in load_workbook("task/a.xlsx")["Ratings"] for cell in row)


def test_open_answers_are_counted(caplog):
    export(2, "a,b")
    with pytest.raises(TabletruthError, match="no rating has come back"):
        tabletruth.annotate_ratings("task")
    fill("a", lambda place, at: ["yes", "no", 3, 3, None if place else 5])
    Path("task/b.xlsx").unlink()
    result = tabletruth.annotate_ratings("task")
    assert result["missing"] == {"a": 2, "b": 20} and "b has left 20 answers open" in caplog.text
    assert [own["mean"] for own in result["questions"]["fluency"]["systems"].values()] == [5, None]


def with_keys_sorted_alone(rows):
    keys = [row[0] for row in sorted(rows[1:], key=lambda row: row[2])]
    return [rows[0], *([key, *row[1:]] for key, row in zip(keys, rows[1:], strict=True))]


@pytest.mark.parametrize(
    ("last", "edit", "cause"),
    [
        (6, list, "fluency for k.* is '6'; it should be a number from 1"),
        ("=2+2", list, "has a formula as its fluency"),
        (3, with_keys_sorted_alone, "the key k.* stands beside another table"),
        (3, lambda rows: [*rows, ["k0", *rows[1][1:]]], "the key 'k0', which is not theirs"),
        (3, lambda rows: [*rows, [*rows[1][:-1], 4]], "has another fluency"),
        (3, lambda rows: [row[:-1] for row in rows], "one column that is headed fluency"),
    ],
)
def test_a_spoilt_sheet_is_named(last, edit, cause):
    export(4, "a")
    fill("a", lambda place, at: ["yes", "no", 3, 3, last], edit)
    with pytest.raises(TabletruthError, match=cause):
        tabletruth.annotate_ratings("task")


def test_sheets_need_tables_and_enough_raters():
    with pytest.raises(TabletruthError, match="no table to rate against"):
        tabletruth.annotate_rate([{"prediction": "Dry."}], "task", annotators="a")
    with pytest.raises(TabletruthError, match="only 2 annotators"):
        export(2, "a,b", per_text=3)
    with pytest.raises(TabletruthError, match=r"has no ratings\.json"):
        tabletruth.annotate_ratings("task")
