"""A table means the same however its numbers, dates and names are spelled."""

import unicodedata
from datetime import date
from decimal import Decimal

import pytest
from helpers import record, write
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletruth
from tabletruth.core.cells import is_number, is_zero
from tabletruth.core.facts import TableFacts
from tabletruth.core.numbers import cell_number
from tabletruth.core.timeline import find_timeline

DAYS = [date(2024, 1, 15), date(2024, 2, 3), date(2024, 3, 21)]


def kept(header, rows, sentences):
    records = [record(id=text, title="Profit", header=header, rows=rows, summary=text) for text in sentences]
    return [each.verdicts[0].keep for each in tabletruth.clean(records, method="rules")]


@settings(max_examples=120)
@given(
    cents=st.integers(0, 10**12),
    marks=st.sampled_from([",.", ".,", "\u202f,", "’.", "，．", "٬٫"]),
    digits=st.sampled_from(["0123456789", "０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩"]),
    form=st.sampled_from(["{}", "₩{}", "CAD {}", "{}\xa0€", "\u200e{}", "−{}", "({})", "$  ({})", "({})%", "{}-"]),
)
def test_a_number_keeps_its_value_in_any_spelling(cents, marks, digits, form):
    size = Decimal(cents) / 100
    cell = form.format(f"{size:,.2f}".translate(str.maketrans(",.0123456789", marks + digits)))
    assert cell_number(cell)[:2] == (-float(size) if set(form) & set("−(-") else float(size), 0.01)
    assert is_number(cell) and is_zero(cell) == (cents == 0)


@settings(max_examples=100)
@given(st.text("0123456789.,-−() $%e'²٣", max_size=12), st.booleans())
def test_any_cell_is_a_finite_number_or_none(cell, decimal_comma):
    number = cell_number(cell, decimal_comma)
    assert number is None or (abs(number.value) < float("inf") and number.step > 0)


@pytest.mark.parametrize(
    "form",
    """%Y/%m/%d %Y.%m.%d %Y%m%d %d-%m-%Y %m-%d-%y %d.%m.%y %d-%b-%y %d%b%Y %Y-%b-%d %Y年%m月%d日 %Y-%m-%dT00:00:00Z
    %Y/%m %m/%Y %m.%Y %YM%m %Y-%b %Y%m""".split(),
)
def test_a_date_in_any_spelling(form):
    timeline = find_timeline(tuple(day.strftime(form) for day in DAYS), "Date")
    assert [period[:3] for period in timeline.periods.values()] == [
        (day.year, day.month, day.day * ("%d" in form)) for day in DAYS
    ]
    assert timeline.is_bare


def test_figures_are_dates_only_where_the_table_says_so():
    assert find_timeline(("45306", "45325"), "Date").periods[1][:3] == (2024, 2, 3)
    assert find_timeline(("45306", "45325"), "Postcode") is find_timeline(("202401", "202402"), "Order") is None
    assert find_timeline(("2001/02", "2002/03"), "Date").periods[0] == (2001, 0, 0, 2002, 0)


def test_points_in_dates_and_names_do_not_hide_decimal_commas():
    facts = TableFacts(
        "", ["Day", "App", "Sales"], [["15.01.2024", "Orm 2.1", "15.300"], ["03.02.2024", "Vell", "9,5"]]
    )
    assert [point.value for point in facts.points] == [15300, 9.5]


def test_an_export_gets_the_verdicts_and_the_summary_of_the_clean_table():
    clean = [["2024-01-15", "€1,234.5"], ["2024-02-03", "-€1,200"], ["2024-03-21", "€15,300"]]
    (export,) = tabletruth.convert(
        write("a.csv", "Date;Profit\n15.01.24;1.234,5 €\n03.02.24;(1.200) €\n21.03.24;15.300 €")
    )
    sentences = [
        "Profit was 1,234.5 on 15 January 2024.",
        "Profit was lowest in February.",
        "Profit peaked in January.",
    ]
    assert kept(export.header, export.rows, sentences) == kept(export.header, clean, sentences) == [True, True, False]
    summary = tabletruth.describe([export])[0].summary
    assert all(part in summary for part in ("€15,300", "21 March 2024", "-€1,200"))


@pytest.mark.parametrize(
    ("cell", "said"), [(unicodedata.normalize("NFD", "Ülmör"), "Ülmör"), ("Łøßen", "Lossen"), ("Tar\xadnel", "Tarnel")]
)
def test_a_name_in_any_spelling(cell, said):
    rows = [[cell, "12"], ["Vell", "30"], ["Brask", "44"]]
    assert kept(["Town", "Profit"], rows, [f"{said} had the {end} profit." for end in ("lowest", "highest")]) == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("rows", "doubts"),
    [
        ("Orm;1.200\nVell;15", ["decimal point"]),
        ("01/02/2024;1\n01/03/2024;2", ["month first"]),
        ("01/02/2024;1.200\n13/02/2024;1,5", []),
    ],
)
def test_what_a_table_leaves_open_is_named_once(rows, doubts, monkeypatch):
    warnings = []
    monkeypatch.setattr("tabletruth.core.progress.log.warning", warnings.append)
    for name in "ab":
        write(f"in/{name}.csv", f"Key;Value\n{rows}")
    tabletruth.convert("in")
    assert len(warnings) == len(doubts) and all(map(str.__contains__, warnings, doubts))
