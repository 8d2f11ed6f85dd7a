import datetime

import pytest
from helpers import read_lines, write
from openpyxl import Workbook

from tabletruth import TabletruthError, convert

HEADER, ROWS = ["Code", "Share", "Note"], [["007", "1,5", "NA"], ["Örm", "2", ""]]


@pytest.mark.parametrize(
    "content",
    [
        'Code,Share,Note\n007,"1,5",NA\nÖrm,2,\n',
        "Code;Share;Note\n007;1,5;NA\nÖrm;2;\n",
        "\ufeffsep=;\r\nCode;Share;Note\r\n007;1,5;NA\r\nÖrm;2;\r\n",
        "Code\tShare\tNote\r007\t1,5\tNA\rÖrm\t2",
        '\n,,\nCode, Share, Note,\n\n007, "1,5", NA,\n,,,\nÖrm, 2\n\n',
        ";Code;Share;Note\n;007;1,5;NA\n;Örm;2;\n",
        "Shares, by code;;\n;;\nCode;Share;Note\n007;1,5;NA\nÖrm;2;\n;;\nSource: a survey;;\n",
        "Exported by;Ops\n\nCode;Share;Note\n007;1,5;NA\nÖrm;2;\nSource: a survey",
    ],
)
def test_a_table_as_people_save_it(content):
    (table,) = convert(write("t.csv", content))
    assert (table.header, table.rows) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ("Town,2022,,2023,\n,In,Out,In,Out", ["Town", "2022 In", "2022 Out", "2023 In", "2023 Out"]),
        ("Town,A,B,C,D\n,(mm),%,-,", ["Town", "A (mm)", "B (%)", "C", "D"]),
    ],
)
def test_a_header_of_two_rows(top, header):
    (table,) = convert(write("t.csv", f"{top}\nOrm,1,2,3,4\n"))
    assert (table.header, table.rows) == (header, [["Orm", "1", "2", "3", "4"]])


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ("Team,Played,\nOrm,Ten,good\nVell,5,bad", ["Team", "Played", ""]),
        ("Region,\nNorth,2020\nSouth,1999", ["Region", ""]),
        ("Station,Orm\nUnit,mm\n\nMonth,Rain\nJune,5\nJuly,6", ["Month", "Rain"]),
        ("Month,Rain\n\nJune,-\nJuly,6", ["Month", "Rain"]),
    ],
)
def test_which_line_is_the_header(content, header):
    (table,) = convert(write("t.csv", content))
    assert (table.header, len(table.rows)) == (header, 2)


def test_a_chart_with_a_title_above_its_header_in_a_published_layout():
    write("in/data/1.csv", "Bus trips,\n\nYear,Trips,\n2020,4,\n")
    write("in/captions/1.txt", "Four.")
    write("in/captions_old/1.txt", "Four.")
    (chart,) = convert("in")
    assert (chart.title, chart.header, chart.rows) == ("Bus trips", ["Year", "Trips"], [["2020", "4"]])


def test_a_bad_file_of_records_stops_the_run_and_a_bad_table_does_not():
    write("in/good.csv", "a,b\n1,2\n")
    write("in/train_delays.csv", "Line,Delay\né,1\n".encode("cp1252"))
    write("in/old.xls", "")
    assert len(convert("in", "out.jsonl", skip_bad=True)) == 1
    assert [reject["place"] for reject in read_lines("out.rejected.jsonl")] == ["old.xls", "train_delays.csv"]
    write("in/batch.csv", "input,summary\né,1\n".encode("cp1252"))
    with pytest.raises(TabletruthError, match=r"batch\.csv"):
        convert("in", skip_bad=True)


def test_a_sheet_of_records_is_never_passed_over():
    book = Workbook()
    for name, text_column in (("train", "summary"), ("test", "text")):
        sheet = book.create_sheet(name)
        sheet.append(["input", text_column])
        sheet.append(["Views | 44", "Some."])
    book.save("t.xlsx")
    with pytest.raises(TabletruthError, match="sheet 'test'"):
        convert("t.xlsx")


def test_titles_texts_and_splits_of_a_folder():
    write("in/ferry_trips.csv", "Year,Trips\n2020,4\n")
    write("in/ferry_trips.txt", "Four trips.\r\n")
    write("in/test/b.tsv", "Bus trips\n\nYear\t2020\nTrips\t9\n\nSource: the city\n")
    write("in/c.csv", "Year,\n2020,4\n2021,5\n")
    write("in/c.title.txt", "Tram trips\n")
    write("in/.hidden.csv", "a,b\n")
    assert [(each.id, each.title, each.header, each.summary, each.split, each.context) for each in convert("in")] == [
        ("c", "Tram trips", ["Year", ""], "", None, {}),
        ("ferry_trips", "ferry trips", ["Year", "Trips"], "Four trips.", None, {}),
        ("test/b", "Bus trips", ["Year", "2020"], "", "test", {"notes": "Source: the city"}),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Month,Rain\nJune,187\nJuly,1,203\n", "line 3 has 3 cells"),
        ("Month,Rain\nJune,1,187\nJuly,1,203\n", "line 2 has 3 cells"),
        ('Month,Rain\n"June,187\nJuly,5\n', "line 2 is badly quoted"),
        ("Month,Rain\né,1\n".encode("cp1252"), "--encoding"),
        ("", "is empty"),
    ],
)
def test_a_bad_table_is_named_and_spares_the_others(content, cause):
    write("in/bad.csv", content)
    write("in/good.csv", "a,b\n1,2\n")
    with pytest.raises(TabletruthError, match=cause):
        convert("in/bad.csv")
    assert [each.id for each in convert("in", "out.jsonl", skip_bad=True)] == ["good"]
    (reject,) = read_lines("out.rejected.jsonl")
    assert reject["place"] == "bad.csv"
    assert cause in reject["message"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.1589, "0.0%", "15.9%"),
        (1203.5, "#,##0.00", "1,203.50"),
        (2.5, "0", "3"),
        (7, "000", "007"),
        (-1200, '"$"#,##0', "-$1,200"),
        (5, "#,##0.0# [$€-407]", "5.0 €"),
        (datetime.datetime(2024, 2, 7), "d-mmm-yy", "2024-02-07"),
        ("007", "@", "007"),
        ("a_x000D_\nb", "@", "a\r\nb"),
        (12345678, '0.0,,"M"', "12.3M"),
        (15.9, '0.0"%"', "15.9%"),
        (1200, '"Rs." #,##0', "Rs. 1,200"),
        (-1200, "#,##0_);[Red]\\(#,##0\\)", "(1,200)"),
        (-5, "0;[Red]0", "-5"),
        (1234.5, "0.00E+00", "1234.5"),
        (datetime.timedelta(hours=27, minutes=5), "[h]:mm", "27:05"),
    ],
)
def test_workbook_cells_read_as_shown(value, number_format, shown):
    book = Workbook()
    book.active.append(["Name", "Value"])
    book.active.append(["a", value])
    book.active["B2"].number_format = number_format
    book.save("t.xlsx")
    assert convert("t.xlsx")[0].rows == [["a", shown]]


def test_workbook_sheets_and_their_texts():
    book = Workbook()
    book.active.append(["Read me first"])
    for name in ("North", "South"):
        sheet = book.create_sheet(name)
        for row in (["Area", "Town", "Sales"], [name, "Orm", 1], [None, "Vell", 2]):
            sheet.append(row)
        sheet.merge_cells("A2:A3")
    book.save("t.xlsx")
    write("t.South.txt", "Southern sales.")
    assert [(each.id, each.rows[1][0], each.summary) for each in convert("t.xlsx")] == [
        ("t.North", "North", ""),
        ("t.South", "South", "Southern sales."),
    ]
    write("t.txt", "Which sheet?")
    with pytest.raises(TabletruthError, match="could describe any sheet"):
        convert("t.xlsx")


def test_a_formula_without_a_result_is_not_read_as_empty():
    book = Workbook()
    book.active.append(["a", "b"])
    book.active.append([1, "=A2*2"])
    book.save("t.xlsx")
    with pytest.raises(TabletruthError, match="B2 is a formula"):
        convert("t.xlsx")
