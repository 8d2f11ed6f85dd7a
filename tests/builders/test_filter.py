import pytest
from helpers import RAIN, read_lines, record

import tabletruth

YEARS = ["Item", "2022", "2023"]


def reasons(records, **options):
    rejects = []
    kept = tabletruth.filter(records, rejects=rejects, **options)
    assert len(kept) + len(rejects) == len(records)
    return {reject.record.id: reject.reason for reject in rejects}


def scattered():
    rows = [[str(year), *("9" if party == year % 5 else "-" for party in range(5))] for year in range(10)]
    return record(header=["Year", *"ABCDE"], rows=rows)


@pytest.mark.parametrize(
    "table",
    [
        record(),
        record(header=YEARS, rows=[["Sales", "1", "2"]]),
        record(title="Forecast", header=["Day", "Rainfall(mm)"], rows=[[str(day), "0"] for day in range(7)]),
        record(header=["Day", "Orm", "Vell"], rows=[["Mon", "0.0", "0"], ["Tue", "0", "0"]]),
        record(title="Forecast", header=["", "Mon", "Tue"], rows=[["Rain", "0", "0"]]),
        record(title="Accounts", header=YEARS, rows=[["Ratios", "", ""], ["Margin", "1%", "-"]]),
        record(header=[], rows=[], input="Views | 44"),
        record(summary=""),
        scattered(),
    ],
)
def test_good_tables_stay(table):
    assert reasons([table]) == {}


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (record(rows=[]), "too_few_rows"),
        (record(header=[], rows=[]), "too_few_rows"),
        (record(header=["Name"], rows=[["a"], ["b"], ["c"]]), "too_few_columns"),
        (record(rows=[["June", "5"]]), "too_few_cells"),
        (record(header=YEARS, rows=[["a", "NaN", "-"], ["b", "n/a", "1"]]), "too_many_empty"),
        (record(rows=[["a", ""], ["b", ""], ["c", ""], ["d", ""], ["e", "1"]]), "too_many_empty"),
        (record(title="Grain", header=YEARS, rows=[["a", "0", "0.00%"], ["b", "$0", ""]]), "too_many_zeros"),
        (record(context={"company": "Rainfall Ltd"}, header=YEARS, rows=[["a", "0", "0"]]), "too_many_zeros"),
    ],
)
def test_sparse_tables_go(table, reason):
    assert reasons([table]) == {"r": reason}


def test_thresholds_can_be_set():
    assert reasons([record()], min_rows=3) == {"r": "too_few_rows"}
    assert reasons([scattered()], max_empty=0.7) == {"r": "too_many_empty"}
    assert reasons([record(title="Sales", header=YEARS, rows=[["a", "0", "1"]])], max_zero=0.4) == {
        "r": "too_many_zeros"
    }


def test_only_equal_tables_with_equal_texts_are_duplicates():
    as_string = record(
        id="string", header=[], rows=[], input="T x-y labels A - B - C, x-y values June 187 , July 1,203"
    )
    records = [
        record(id="first"),
        record(id="retitled", title="Other", summary="July was  the wetter month. "),
        as_string,
        record(id="other text", summary="June was dry."),
        record(id="no text", summary=""),
        record(id="no text, other place", summary="", title="Rainfall in Orm"),
    ]
    assert reasons(records) == {"retitled": "duplicate", "string": "duplicate"}
    assert reasons(records, duplicates=False) == {}


def test_the_held_out_copy_of_a_duplicate_stays():
    assert reasons([record(id=split, split=split) for split in ("train", "test")]) == {"train": "duplicate"}


def test_rejects_are_written_whole_beside_the_output():
    tabletruth.filter([RAIN, RAIN | {"rows": [], "mine": 1}, {"rows": 5}], "kept.jsonl")
    assert len(read_lines("kept.jsonl")) == 1
    unreadable, sparse = read_lines("kept.rejected.jsonl")
    assert (unreadable["step"], unreadable["raw"]) == ("read", '{"rows": 5}')
    assert (sparse["step"], sparse["reason"], sparse["extra"]) == ("filter", "too_few_rows", {"mine": 1})
