import csv
import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest
from helpers import RAIN, read_lines, record, write, write_lines
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabletruth import Noise, Source, TabletruthError, Verdict, convert

EXTENSIONS = ["jsonl", "json", "parquet", "arrow", "csv"]
FULL = record(
    title="=SUM(A1)",
    rows=[["007", "NA"], ["1,5", ""]],
    summary=" -5 is cold.\r\n'Two'\u2028lines; \"quoted\".",
    references=["One.", "Two."],
    sentences=["-5 is cold.", "'Two' lines; \"quoted\"."],
    labels=["supported", "extrinsic"],
    domain="weather",
    chart_type="bar",
    highlights=[[-1, 0], [1, 1]],
    context={"district": "Örm"},
    source=Source("Met", "https://example.org/a", "2025-01-01T00:00:00Z", "CC0-1.0"),
    split="test",
    fold=0,
    author="@me",
    input="'+007 NA 1,5",
    verdicts=[Verdict("-5 is cold.", 1, 12, True, 0.5, "entailed", "fine", [[0, 1]])],
    noise=[Noise("gpt2", 1, 12, "-5 is cold.")],
    extra={"id": 8456821687280478785, "nested": {"a": [0.1, None]}},
)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_field_survives_every_format(extension):
    written = convert([FULL, record(id="bare", summary="")], f"out.{extension}")
    assert written[0] == FULL
    assert convert(f"out.{extension}") == written


@pytest.mark.parametrize("extension", EXTENSIONS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(st.sampled_from("a'\"=-+@ \t\r\n,;|[]{}\\é\x85\0＝`\ufeff")))
def test_any_text_comes_back_unchanged(extension, text):
    written = convert([record(summary=text, title=text, rows=[[text, "1"]], extra={"k": text})], f"out.{extension}")
    assert written[0].summary == text
    assert convert(f"out.{extension}") == written


def test_csv_holds_no_formula():
    convert([FULL], "out.csv")
    with open("out.csv", newline="", encoding="utf-8") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_the_least_record_gets_an_id_references_and_an_input():
    (first,) = convert(write_lines("a.jsonl", [RAIN]))
    assert first.references == [RAIN["summary"]]
    assert first.input == "Rainfall in Velmora (mm) x-y labels Month - Rain, x-y values June 187 , July 1,203"
    assert first.id == convert(write_lines("b.jsonl", [RAIN | {"title": "Other"}, RAIN]))[1].id != ""


def test_repeated_ids_are_made_unique():
    assert [each["id"] for each in convert([RAIN | {"id": name} for name in ["a", "a", "a#2"]])] == ["a", "a#3", "a#2"]


def test_json_numbers_keep_their_spelling():
    (first,) = convert(write("a.jsonl", '{"header": ["a", 2020], "rows": [[1.50, null], [1e3, NaN], [true]]}'))
    assert [first.header, *first.rows] == [["a", "2020"], ["1.50", ""], ["1e3", ""], ["true", ""]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.JSONL", "\ufeff" + json.dumps(RAIN) + "\r\n\r\n"),
        ("a.jsonl", json.dumps([RAIN], indent=2)),
        ("a.json", json.dumps(RAIN)),
        ("a.json", json.dumps({"data": [RAIN]})),
        ("a.jsonl", json.dumps({f" {key.title()}": value for key, value in RAIN.items()})),
        ("a.jsonl.gz", gzip.compress(json.dumps(RAIN).encode())),
        ("a.csv", pd.DataFrame([RAIN]).to_csv(index=False, sep=";")),
    ],
)
def test_files_as_people_save_them(name, content):
    assert convert(write(name, content)) == convert(write_lines("clean.jsonl", [RAIN]))


@pytest.mark.parametrize(
    "table",
    [
        [RAIN["header"], *RAIN["rows"]],
        [{"Month": "June", "Rain": 187}, {"Month": "July", "Rain": "1,203"}],
        {"columns": RAIN["header"], "data": RAIN["rows"]},
        {"Month": ["June", "July"], "Rain": [187, "1,203"]},
        json.dumps({"header": RAIN["header"], "rows": RAIN["rows"]}),
        'Month,Rain\nJune,187\nJuly,"1,203"\n',
        "| Month | Rain |\n|:--|--:|\n| June | 187 |\n| July | 1,203 |",
        "x-y labels Month - Rain, x-y values June 187 , July 1,203",
    ],
)
def test_own_columns_in_any_shape(table):
    row = {"Name": "Rain", "grid": table, "caption": "Wet.", "summary": "mine", "noise": 0.5, "labels": ["x"]}
    path = write_lines("own.jsonl", [row])
    (first,) = convert(path, title_column="name", table_column="grid", summary_column="caption", licence="MIT")
    assert (first.title, first.header, first.rows, first.summary) == ("Rain", RAIN["header"], RAIN["rows"], "Wet.")
    assert first.extra == {"summary": "mine", "noise": 0.5, "labels": ["x"]}
    assert first.source.licence == "MIT"


def test_markdown_tables_in_a_csv_do_not_decide_its_separator():
    table = "| Month | Rain |\n|---|---|\n| June | 187 |\n| July | 1,203 |"
    pd.DataFrame([RAIN | {"table": table}] * 5)[["title", "table", "summary"]].to_csv("a.csv", index=False)
    assert [each.rows for each in convert("a.csv")] == [RAIN["rows"]] * 5


@pytest.mark.parametrize("style", ["pairs", "kantharaj", "ta2ts"])
def test_an_input_that_is_not_this_table_is_replaced(style):
    (before,) = convert([RAIN], linearize=style, prefix="c2t")
    assert convert([before]) == [before]
    for row in (before | {"rows": [["June", "188"], ["July", "1,203"]]}, RAIN | {"input": "Describe this table."}):
        (after,) = convert([row])
        assert (after["input"], after["extra"]) == (convert([row | {"input": ""}])[0]["input"], {"input": row["input"]})


def test_sentences_stand_in_for_a_missing_summary():
    row = {key: RAIN[key] for key in ("header", "rows")} | {"sentences": ["One.", "Two."]}
    assert convert([row])[0]["summary"] == "One. Two."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"header": ["a"', "not valid JSON"),
        ("[1]", "not an object"),
        ('{"header": ["a"], "rows": [["1", "2"]]}', "2 cells under a header of 1"),
        ('{"rows": [["1", "2"]]}', "no header"),
        ('{"header": ["a"], "rows": [[["1"]]]}', "holds a list"),
        ('{"header": ["a"], "rows": "[[\'1\' \'2\']]"}', "should be a list"),
        ('{"header": ["a"], "rows": [], "summary": "\\ud800"}', "surrogate"),
        ('{"header": ["a"], "rows": [], "sentences": ["A."], "labels": []}', "0 labels for 1"),
        ('{"caption": "A."}', "--table-column"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_record_stops_a_stage_or_is_set_aside_whole(line, cause):
    write("a.jsonl", f"{json.dumps(RAIN)}\n{line}\n")
    with pytest.raises(TabletruthError, match=f"a.jsonl, line 2: .*{cause}.*--skip-bad"):
        convert("a.jsonl", "out.jsonl")
    assert len(convert("a.jsonl", "out.jsonl", skip_bad=True)) == 1
    (reject,) = read_lines("out.rejected.jsonl")
    assert (reject["place"], reject["raw"]) == ("a.jsonl, line 2", line)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "no records"),
        ("a.json", b'[{"header": ', "not valid JSON"),
        ("a.jsonl", '{"title": "é"}'.encode("cp1252"), "--encoding"),
        ("a.jsonl.gz", b"not gzip", "a.jsonl.gz"),
        ("a.parquet", b"PAR1", "not a whole Parquet file"),
        ("a.xlsx", b"PK", "not an XLSX workbook"),
        ("a.tar.xz", b"", "unpack it"),
    ],
)
def test_a_bad_file_is_named(name, content, cause):
    with pytest.raises(TabletruthError, match=cause):
        convert(write(name, content), skip_bad=True)


def test_encoding_and_format_options():
    path = write("a.dat", json.dumps(RAIN | {"title": "é"}, ensure_ascii=False).encode("utf-16"))
    assert convert(path, format="jsonl", encoding="utf-16")[0].title == "é"


def test_a_folder_gives_splits_by_name_and_does_not_mix_data_sets():
    for name in ("train_a", "dev_a"):
        write_lines(f"in/{name}.jsonl", [replace(FULL, id=name, split=None)])
    assert [(each.id, each.split) for each in convert("in")] == [("dev_a", "validation"), ("train_a", "train")]
    for name in ("train_b", "test_b"):
        write_lines(f"in/{name}.jsonl", [RAIN])
    with pytest.raises(TabletruthError, match="--config: a, b"):
        convert("in")
    assert [each.split for each in convert("in", config="b")] == ["test", "train"]
