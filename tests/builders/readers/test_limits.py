import gzip
import json
import zipfile

import pytest
from helpers import RAIN, read_lines, write, write_lines
from openpyxl import Workbook

from tabletruth import TabletruthError, convert
from tabletruth.core import limits

DEEP = json.loads("[" * 300 + "]" * 300)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"header": ["a"] * 2000, "rows": [["1"]] * 2000}, "more than 1,000,000 cells"),
        ({"header": [], "rows": [{str(at): 1} for at in range(2000)]}, "more than 1,000,000 cells"),
        ({"rows": [["a" * 100_001, "1"]]}, "a cell has more than 100,000"),
        ({"title": "a" * 10_001}, "its title has more than 10,000"),
        ({"summary": "a" * 300_000}, "its summary has more than 100,000"),
        ({"notes": DEEP}, "nested too deeply"),
        ({"rows": [["\ud800", "1"]]}, "surrogate"),
        ({"source": {"url": "\ud800"}}, "surrogate"),
    ],
)
def test_a_record_over_a_limit_is_set_aside_from_a_file_and_from_memory(change, cause):
    rows = [RAIN | change, RAIN]
    for data in (write_lines("a.jsonl", rows), rows):
        assert len(convert(data, "out.jsonl", skip_bad=True)) == 1
        (reject,) = read_lines("out.rejected.jsonl")
        assert cause in reject["message"] and len(reject["raw"]) < limits.MAX_REFUSED_TEXT + 20


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "a,b\nCELL,1"},
        {"data/1.csv": "a,b\nCELL,1", "titles/1.txt": "T"},
        {"testData.txt": "a|CELL|x|bar_chart b|1|y|bar_chart", "testOriginalSummary.txt": "S."},
        {"a.xml": "<table><header>a|b</header><row>CELL|1</row></table>"},
    ],
)
def test_each_layout_has_the_limits(files):
    for name, text in files.items():
        write(f"in/{name}", text.replace("CELL", "c" * 100_001))
    with pytest.raises(TabletruthError, match="a cell has more than"):
        convert("in")


def test_deep_xml_is_refused():
    with pytest.raises(TabletruthError, match="table 0: is nested too deeply"):
        convert(write("a.xml", f"<table><header>a|b</header><row>{'<i>' * 5000}{'</i>' * 5000}</row></table>"))


def test_a_long_line_costs_only_its_own_record(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE", 300)
    long = RAIN | {"title": "a" * 1000}
    write_lines("a.jsonl", [RAIN, long, RAIN, {}])
    assert len(convert("a.jsonl", "out.jsonl", skip_bad=True)) == 2
    first, second = read_lines("out.rejected.jsonl")
    assert "more than 300 characters" in first["message"] and second["place"] == "a.jsonl, line 4"
    assert len(convert(write("a.json", json.dumps([RAIN] * 50)))) == 50  # a document may be one long line


def test_unpacking_is_bounded(monkeypatch):
    limits.check_unpacking(500_000_000, 100_000)
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 10_000)
    with pytest.raises(TabletruthError, match=r"a\.jsonl\.gz: unpacks to over 100 times"):
        convert(write("a.jsonl.gz", gzip.compress(b" " * 1_000_000)))
    monkeypatch.setattr(limits, "MAX_WHOLE_FILE", 1000)
    Workbook().save("a.xlsx")
    for path in (write("a.json", json.dumps([RAIN] * 20, indent=1)), "a.xlsx"):
        with pytest.raises(TabletruthError, match="more than 1,000 bytes"):
            convert(path)


def workbook(old, new):
    book = Workbook()
    for row in (["a", "b"], ["x", 1]):
        book.active.append(row)
    book.save("clean.xlsx")
    with zipfile.ZipFile("clean.xlsx") as clean, zipfile.ZipFile("a.xlsx", "w") as changed:
        for name in clean.namelist():
            changed.writestr(name, clean.read(name).decode().replace(old, new))
    return "a.xlsx"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</sheetData>", '</sheetData><mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>', "merged cells"),
        ("</sheetData>", '<row r="99999"><c r="XFD99999"><v>1</v></c></row></sheetData>', "10,000,000 cells"),
        ("<worksheet", '<!DOCTYPE w [<!ENTITY a "b">]><worksheet', "XML entities"),
    ],
)
def test_a_small_workbook_that_stands_for_a_huge_one_is_refused(old, new, cause):
    with pytest.raises(TabletruthError, match=cause):
        convert(workbook(old, new))


def test_a_format_in_the_last_cell_of_a_sheet_costs_nothing():
    path = workbook("</sheetData>", '<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>')
    assert convert(path)[0].rows == [["x", "1"]]
