import pytest
from helpers import record

from tabletruth.core.linearize import linearize, prefix_text, unprefixed_input
from tabletruth.core.unlinearize import recover

TWO = record(title="Ferry trips", header=["Year", "Trips"], rows=[["2020", "4.5"], ["2021", "6"]])
THREE = record(title="Use", header=["App", "Old", "New"], rows=[["Pin Pad", "3%", "4%"], ["Zed", "-", "1%"]])


@pytest.mark.parametrize(
    ("table", "style", "expected"),
    [
        (TWO, "pairs", "Ferry trips x-y labels Year - Trips, x-y values 2020 4.5 , 2021 6"),
        (THREE, "pairs", "Use labels App - Old - New values Pin Pad 3% 4% , Zed - 1%"),
        (
            TWO,
            "obeid-title",
            "Ferry trips Year | 2020 | x | line chart Trips | 4.5 | y | line chart "
            "Year | 2021 | x | line chart Trips | 6 | y | line chart",
        ),
        (
            THREE,
            "obeid",
            "App | Pin Pad | 0 | bar chart Old | 3% | 1 | bar chart New | 4% | 2 | bar chart "
            "App | Zed | 0 | bar chart Old | - | 1 | bar chart New | 1% | 2 | bar chart",
        ),
        (TWO, "kantharaj", "Ferry trips 4.5 | 6 | 2020 | 2021"),
        (THREE, "kantharaj", "Use 3% | - | 4% | 1% | Pin Pad | Zed"),
        (TWO, "kantharaj-labels", "Ferry trips Trips | 4.5 | 6 | Year | 2020 | 2021"),
        (
            TWO,
            "ta2ts",
            "[TABLE] <row> Year <sep> Trips </row> <row> 2020 <sep> 4.5 </row> <row> 2021 <sep> 6 </row>",
        ),
        (TWO, "autochart", "Ferry trips  line_chart Year-Trips x-y values 2020 4.5 , 2021 6"),
        (THREE, "autochart", "Use  bar_chart App-(Old,New) x-y1-y2 values Pin Pad 3% 4% , Zed - 1%"),
        (TWO, "markdown", "Ferry trips\n\n| Year | Trips |\n| --- | --- |\n| 2020 | 4.5 |\n| 2021 | 6 |"),
    ],
)
def test_styles(table, style, expected):
    assert linearize(table, style) == expected


@pytest.mark.parametrize("table", [TWO, THREE])
@pytest.mark.parametrize("style", ["pairs", "obeid", "obeid-title", "ta2ts", "autochart", "markdown"])
def test_tables_come_back(table, style):
    found = recover(linearize(table, style))
    assert (found.header, found.rows) == (table.header, table.rows)
    assert found.title == ("" if style in {"obeid", "ta2ts"} else table.title)


@pytest.mark.parametrize(
    "text",
    [
        "T x-y labels Age - 18 - 24, x-y values A 1 , B 2",
        "T x-y labels A - B, x-y values North 5 million , South 6 million",
        "T x-y labels A - B, x-y values 2019 1 200 , 2020 1 300",
        "T x-y labels Day - Cases, x-y values Aug 31 , 2020 996 , Aug 30 , 2020 900",
        "T x-y labels A - B, x-y values Bread , rolls 5 , Milk 6",
        "T\n  labels A - B - C values Top 10  5 , Rest 1 2",
        "T  bar_chart Age-group-Share x-y values A 1 , B 2",
        "T  bar_chart Year-Trade(Bread, rolls,Milk) x-y1-y2 values 2000 1 2",
        "Ferry trips 4.5 | 6 | 2020 | 2021",
    ],
)
def test_an_ambiguous_string_gives_no_table(text):
    assert recover(text).rows == []


def test_autochart_keeps_its_y_label_in_every_style():
    text = "Trade of Orm  bar_chart Year-Trade(%)(Exports,Imports) x-y1-y2 values 2000 0.5 3.5 , 2001 0.6 3.2"
    found = recover(text)
    table = record(title=found.title, header=found.header, rows=found.rows, chart_type="bar")
    table.context = {"y_label": found.y_label}
    assert linearize(table, "autochart") == text
    assert linearize(table).startswith("Trade of Orm (Trade(%)) labels Year - Exports - Imports values")


def test_markdown_cells_stay_in_their_columns():
    table = record(rows=[["a|b", "two\nlines"]])
    assert recover(linearize(table, "markdown")).rows == [["a|b", "two lines"]]


@pytest.mark.parametrize(
    ("prefix", "context", "expected"),
    [
        ("none", {}, ""),
        ("c2t", {}, "C2T: "),
        ("plain", {}, "Summarize the table: "),
        ("contextual", {}, "Summarize the table about Rainfall in Velmora (mm): "),
        (
            "contextual",
            {"DistrictName": "ORM", "StateName": "East Vell", "ForecastRange": "2024-01-01 to 2024-01-06"},
            "Summarize the table about Orm district of East Vell state, "
            "during the time range 01-Jan-2024 to 06-Jan-2024: ",
        ),
        ("contextual", {"company": "Brask", "type": "cash-flow"}, "Summarize the table about the cash flow of Brask: "),
    ],
)
def test_prefixes_go_on_and_come_off(prefix, context, expected):
    assert prefix_text(record(context=context), prefix) == expected
    assert unprefixed_input(record(context=context, input=f"{expected}a: b")) == "a: b"
