import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletruth.core.facts import TableFacts
from tabletruth.core.matches import find_matches
from tabletruth.core.numbers import cell_number, column_numbers, label_scale, uses_decimal_comma
from tabletruth.core.periods import Period, find_periods, label_period
from tabletruth.core.timeline import find_timeline
from tabletruth.core.tokens import stem, tokenise


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "1,203": 1203,
        "8,89,569": 889569,
        "1.234,5": 1234.5,
        "1 200 000": 1200000,
        "1'200.5": 1200.5,
        "1,5": 1.5,
        "(1,200)": -1200,
        "−4.5%": -4.5,
        "-$3": -3,
        "$3.1bn": 3.1e9,
        "₹2.4 crore": 2.4e7,
        "12 mm": 12,
        "5 m": 5,
        "1.5e3": 1500,
        "7.2*": 7.2,
        "007": 7,
        "2 - 1": None,
        "18-24 years": None,
        "n/a": None,
        "Q1": None,
    }.items(),
)
def test_the_value_of_a_cell(cell, value):
    number = cell_number(cell)
    assert (number and number.value * number.scale) == (value and pytest.approx(value))


@given(st.lists(st.sampled_from(["", "1", "-2.50", "3%", "4.1%", "1,200", "n/a", "5\n6"]), max_size=4), st.booleans())
def test_a_column_is_read_as_its_cells_are(cells, decimal_comma):
    assert column_numbers(cells, decimal_comma) == [cell_number(cell, decimal_comma) for cell in cells]


def test_a_table_settles_whether_its_points_group_or_part():
    assert uses_decimal_comma(["1.234", "12,5"]) and cell_number("1.234", True).value == 1234
    assert not uses_decimal_comma(["1.234", "1,250"]) and not uses_decimal_comma(["12,5", "0.25"])


@pytest.mark.parametrize(
    ("label", "scale"),
    {"Sales ( in 1,000s )": 1e3, "Revenue ($m)": 1e6, "₹ lakh": 1e5, "Deaths per 1,000": 1, "per million": 1}.items(),
)
def test_the_scale_of_a_label(label, scale):
    assert label_scale(label) == scale


@pytest.mark.parametrize(
    ("label", "period"),
    {
        "2014*": Period(2014, last_year=2014),
        "2013/14": Period(2013, last_year=2014),
        "96/97": Period(1996, last_year=1997),
        "FY19": Period(2019, last_year=2019),
        "Q2 '15": Period(2015, 4, 0, 2015, 6),
        "2020 H2": Period(2020, 7, 0, 2020, 12),
        "Nov '20": Period(2020, 11, 0, 2020, 11),
        "2024-03": Period(2024, 3, 0, 2024, 3),
        "17 Feb, 2024": Period(2024, 2, 17, 2024, 2),
        "28/02/2020": Period(2020, 2, 28, 2020, 2),
        "Apr 8": Period(0, 4, 8, 0, 4),
        "55-64": None,
    }.items(),
)
def test_the_period_of_a_label(label, period):
    assert label_period(label)[0] == period


def test_periods_in_a_sentence():
    found = find_periods(tokenise("It may rise 5% in the third quarter of 2019 , as in May ."))
    assert [each.period for each in found] == [Period(2019, 7, 0, 2019, 9), Period(0, 5, 0, 0, 5)]


@pytest.mark.parametrize(
    ("labels", "order"),
    [
        (["2021", "2019", "2020"], [1, 2, 0]),
        (["Nov", "Dec", "Jan"], [0, 1, 2]),
        (["Jan 20", "Dec 19", "Nov 19", "Oct 19"], [3, 2, 1, 0]),
        (["Week 10", "Week 9"], [1, 0]),
        (["Avatar (2009)", "Heat (1995)", "Up (2010)"], None),
        (["Norway", "Marseille"], None),
    ],
)
def test_the_order_in_time(labels, order):
    timeline = find_timeline(tuple(labels))
    assert (timeline and timeline.order) == order


def test_series_run_with_time_and_know_their_units():
    across = TableFacts("In millions", ["Item", "2021", "2020"], [["Sales", "5", "4"], ["Margin", "2%", "-"]])
    assert [(each.name, each.scale, [point.value for point in each.points]) for each in across.series] == [
        ("Sales", 1e6, [4, 5]),
        ("Margin", 1, [2]),
    ]
    sheet = TableFacts("", ["Item", "Value"], [["Height", "12 m"], ["Weight", "40 kg"]])
    assert not sheet.series[0].is_uniform


def test_a_result_letter_turns_a_score_to_the_teams_own_side():
    facts = TableFacts("", ["Opponent", "Result", "Score"], [["Brill", "L", "3-1"], ["Corran", "W", "2-0"]])
    assert [(match.goals, match.outcome("")) for match in find_matches(facts)] == [((1, 3), "loss"), ((2, 0), "win")]


def test_tokens_keep_signs_and_tell_them_from_dashes():
    assert tokenise("-$5.2 in 2019 -2020, 60%-70%") == [
        "-$5.2",
        "in",
        "2019",
        "-",
        "2020",
        ",",
        "60",
        "%",
        "-",
        "70",
        "%",
    ]
    assert [stem(each) for each in tokenise("22Â°C in the United States")] == ["22", "degre", "celsius", "", "", "usa"]
