import json

import pytest
from helpers import read_lines, write, write_lines

from tabletruth import TabletruthError, convert


@pytest.fixture
def charts():
    for folder, data in (("", "Year,Trips\n2020,007\n"), ("multiColumn/", 'Year,A,B\n2020,"1,5",\n')):
        for number in (2, 10):
            write(f"repo/dataset/{folder}data/{number}.csv", data)
            write(f"repo/dataset/{folder}titles/{number}.txt", f"Trips ( {folder}{number} )\n")
            write(f"repo/dataset/{folder}titles_old/{number}.txt", f"Trips ({folder}{number})")
            write(f"repo/dataset/{folder}captions/{number}.txt", "Trips rose .\n")
            write(f"repo/dataset/{folder}captions_old/{number}.txt", " Trips rose. ")
    return "repo"


def test_chart_folders(charts):
    write("repo/dataset/dataset_split/val_index_mapping.csv", "File_No\nmulti_col-2.txt\n")
    write("repo/dataset/metadata.csv", "dataPath,chartType,URL\nout/data/10.csv,line,https://example.org/10\n")
    records = convert(charts)
    assert [(each.id, each.split, each.chart_type) for each in records] == [
        ("repo/2", None, None),
        ("repo/10", None, "line"),
        ("repo/multiColumn/2", "validation", None),
        ("repo/multiColumn/10", None, None),
    ]
    assert (records[0].rows, records[2].rows) == ([["2020", "007"]], [["2020", "1,5", ""]])
    assert (records[0].title, records[0].summary, records[0].source.licence) == ("Trips ( 2 )", "Trips rose .", None)
    original = convert(charts, text="original", name="mine")[0]
    assert (original.id, original.title, original.summary) == ("mine/2", "Trips (2)", "Trips rose.")


def test_a_users_folder_in_that_layout_is_not_credited_to_statista():
    write("own/data/a.csv", "Ferry trips\nYear,Trips\n2020,4\n")
    write("own/captions/a.txt", "Four trips.")
    (chart,) = convert("own")
    assert (chart.source.name, chart.title, chart.rows) == (None, "Ferry trips", [["2020", "4"]])


def test_a_caption_without_data_is_set_aside(charts):
    write("repo/dataset/captions/3.txt", "Lost .")
    assert len(convert(charts, "out.jsonl", skip_bad=True)) == 4
    assert read_lines("out.rejected.jsonl")[0]["place"] == "dataset/data/3"


def test_obeid_files_read_alone_and_give_the_charts_their_split(charts):
    write("repo/data/valid/validData.txt", "Year|2020|x|line_chart Ferry_trips|7|y|line_chart \n")
    write("repo/data/valid/validTitle.txt", "Trips ( 10 )\n")
    write("repo/data/valid/validOriginalSummary.txt", "Trips rose .\n")
    (chart,) = convert("repo/data")
    assert (chart.header, chart.rows, chart.split) == (["Year", "Ferry trips"], [["2020", "7"]], "validation")
    assert chart.input == "Year|2020|x|line_chart Ferry_trips|7|y|line_chart"
    assert [each.split for each in convert(charts)] == [None, "validation", None, None]
    write("repo/data/valid/validTitle.txt", "One\nTwo\n")
    with pytest.raises(TabletruthError, match="in step"):
        convert("repo/data")


def test_pew_charts_have_a_string_and_no_table():
    for kind, text in {"data": "Views  | 44  | Total ", "titles": "Views", "captions": "Some agree."}.items():
        write(f"pew/{kind}/1.txt", text)
    (chart,) = convert("pew", linearize="ta2ts", prefix="c2t")
    assert (chart.input, chart.rows, chart.title) == ("C2T: Views  | 44  | Total", [], "Views")


@pytest.mark.parametrize("column", ["Summaries", "Summaries_processed"])
def test_released_files_keep_their_strings(column):
    plain, unclear = "Trips\n  x-y labels Year - Trips, x-y values 2020 4", "Pay\n  x-y labels A - B, x-y values x y z"
    path = write("val_mine.csv", f'Data\t{column}\n"{plain}"\t"Four , in all .\n"\n"{unclear}"\tSome .\n')
    first, second = convert(path)
    assert (first.input, first.rows, first.summary, first.split) == (
        plain,
        [["2020", "4"]],
        "Four , in all .",
        "validation",
    )
    assert (second.input, second.rows, second.title) == (unclear, [], "Pay")
    restyled = convert(path, linearize="kantharaj", prefix="c2t")
    assert [each.input for each in restyled] == ["C2T: Trips 4 | 2020", f"C2T: {unclear}"]
    assert convert(restyled, prefix="c2t") == restyled


def test_a_text_file_of_linearized_inputs():
    (chart,) = convert(write("a.txt", "Trade  bar_chart Year-Trade(In,Out) x-y1-y2 values 2000 1 2\n"))
    assert (chart.header, chart.chart_type) == (["Year", "In", "Out"], "bar")


def ta2ts_table(rows):
    metadata = "<CompanyName>Brask &amp; Co</CompanyName><Source>\n https://example.org</Source><Type>income</Type>"
    return f"<table><metadata>{metadata}</metadata><header>Particulars |\n 2023 | </header>{rows}</table>"


def test_ta2ts_texts_go_by_line_number():
    tables = [ta2ts_table("<row>Revenue |\n 8,89,569 | </row><row>Ratios | </row>"), *[ta2ts_table("")] * 3]
    write("in/finance/tables.xml", f"<document>{''.join(tables)}</document>")
    write("in/finance/refTab.txt", "First\u2028line.\r\n\r\nThird.")
    records = convert("in")
    assert [each.summary for each in records] == ["First\u2028line.", "", "Third.", ""]
    first = records[0]
    assert (first.id, first.title, first.source.url) == ("ta2ts/finance/0", "Brask & Co income", "https://example.org")
    assert [first.header, *first.rows] == [["Particulars", "2023"], ["Revenue", "8,89,569"], ["Ratios", ""]]
    write("in/finance/refTab.txt", "Text.\n" * 5)
    with pytest.raises(TabletruthError, match="only 4 tables"):
        convert("in")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<document><table>", "well-formed"),
        ('<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>', "entities"),
        ("<a/>", "header"),
    ],
)
def test_bad_xml_is_named(content, cause):
    with pytest.raises(TabletruthError, match=cause):
        convert(write("a.xml", content))


def test_totto_highlights_follow_the_spans():
    def cell(value, header=False, columns=1, rows=1):
        return {"value": value, "is_header": header, "column_span": columns, "row_span": rows}

    row = {
        "table": [
            [cell("Results", True, 3)],
            [cell("Year", True, rows=2), cell("Goals", True, 2)],
            [cell("For", True), cell("Against", True)],
            [cell("2020", rows=2), cell("3"), cell("1")],
            [cell("4"), cell("2")],
        ],
        "table_page_title": "Orm FC",
        "table_section_title": "Seasons",
        "highlighted_cells": [[2, 1], [3, 0], [4, 0]],
        "example_id": -7,
        "sentence_annotations": [{"final_sentence": "One."}, {"final_sentence": "Two."}],
    }
    (table,) = convert(write_lines("dev.jsonl", [row]))
    assert (table.id, table.title, table.split) == ("totto/-7", "Orm FC - Seasons - Results", "validation")
    assert [table.header, *table.rows] == [
        ["Year", "Goals For", "Goals Against"],
        ["2020", "3", "1"],
        ["2020", "4", "2"],
    ]
    assert table.highlights == [[-1, 2], [0, 0], [1, 1]]
    assert (table.summary, table.references, table.source.licence) == ("One.", ["One.", "Two."], "CC-BY-SA-3.0")


@pytest.mark.parametrize(
    ("flat", "rows"),
    [
        ("Town Sales Dec 30, 2005 6.5 Dec 31, 2006 7", [["Dec 30, 2005", "6.5"], ["Dec 31, 2006", "7"]]),
        ("Town Sales New Orm 5 Vell 6", [["New Orm", "5"], ["Vell", "6"]]),
        ("Sales Town 5 New Orm 6 Vell", [["5", "New Orm"], ["6", "Vell"]]),
        ("Town Sales Zone 1 5 Zone 2 6", []),
    ],
)
def test_vistext_tables_where_they_are_clear(flat, rows):
    row = {
        "caption_id": "1_01",
        "split": "train",
        "datatable": f"Shops <s> {flat}",
        "caption_L2L3": "Sales differ.",
        "L1_properties": ["bar", "Shops", "Town", "Sales"],
    }
    (chart,) = convert(write("a.json", json.dumps([row])))
    assert (chart.rows, chart.input, chart.source.licence) == (rows, row["datatable"], "GPL-3.0")


@pytest.mark.parametrize(
    ("published", "read"),
    [
        (["Dec 31, 2005", "Dec 31, 2006"], ["2006", "2007"]),
        (["Dec 31, 2019", "Feb 29, 2020"], ["January 2020", "March 2020"]),
        (["Mar 30, 2020", "Mar 31, 2020"], ["Mar 30, 2020", "Mar 31, 2020"]),
    ],
)
def test_vistext_years_and_months_are_those_of_the_chart(published, read):
    flat = f"Shops <s> Time Sales {published[0]} 4 {published[1]} 5"
    row = {"caption_id": "1", "datatable": flat, "caption_L2L3": "Up.", "L1_properties": ["line", "", "Time", "Sales"]}
    (chart,) = convert(write("a.json", json.dumps([row])))
    assert chart.rows == [[read[0], "4"], [read[1], "5"]]
    assert chart.extra.get("datatable", chart.input) == flat
    assert convert([chart]) == [chart]


def test_a_wrong_format_is_named(charts):
    with pytest.raises(TabletruthError, match="'ta2ts' layout"):
        convert(charts, format="ta2ts")
    with pytest.raises(TabletruthError, match="'totto' format"):
        convert(write_lines("a.jsonl", [{"title": "T"}]), format="totto")
