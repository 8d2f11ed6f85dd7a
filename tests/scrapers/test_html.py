"""Tables as a browser shows them."""

import codecs
from email.message import EmailMessage

import pytest
from helpers import write
from invented_sites import RAIN_PAGE, html_table, page

import tabletruth
from tabletruth import TabletruthError


def read(markup, **options):
    return tabletruth.scrape("html", from_file=write("page.html", markup), **options)


def lines(markup):
    (record,) = read(page(markup))
    return [" | ".join(row) for row in (record.header, *record.rows)]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("1,5", "1,5"),
        ("007", "007"),
        ("NA", "NA"),
        ("12<sup>3</sup>", "12³"),
        ("1<sup>st</sup> in CO<sub>2</sub>", "1st in CO₂"),
        ('12<sup class="reference"><a href="#n">[3]</a></sup>', "12"),
        ('12<sup><a href="#note-3">3</a></sup>', "12"),
        ('12<a href="#note-3"><sup>3</sup></a>', "12"),
        ("12<sup>a, b</sup><sup>†</sup>", "12"),
        ('<span style="visibility: hidden">0</span>89:34', "89:34"),
        ('<span style="DISPLAY:none">7001</span>5<span hidden>x</span><span class="sr-only">up</span>', "5"),
        ('<span class="key">9</span>5<span class="wide">%</span>', "5%"),
        ('<span style="border:none">5</span><style>td{color:red}</style><!-- 6 -->', "5"),
        ('<span class="frac">6<span class="sr-only">+</span><span>1</span>⁄<span>2</span></span>', "6 1⁄2"),
        ('12<a href="#fn1">1</a><del>20</del><svg><title>up</title></svg>', "12"),
        ('<span class="d-none d-md-inline">Redwick</span><span class="d-md-none">RED</span>', "Redwick"),
        ('<span class="hidden">007</span><h4>7</h4><h5>2</h5>', "7; 2"),
        ('<span class="key on">9</span> 2<sup>n</sup>', "9 2^n"),
        ("<select><option>1<option selected>2<option>3</select>", "2"),
        ("1<br>200", "1; 200"),
        ("New<br>Velmora", "New Velmora"),
        ("<ul><li>Ashby</li><li>Brill</li></ul>", "Ashby; Brill"),
        ("1&nbsp;200&#8203;", "1 200"),
        ('<img alt="Yes" src="tick.png">', "Yes"),
        ("&lt;b&gt;=1+1", "<b>=1+1"),
        ("<table><tr><td>3</td><td>4</td></tr></table>", "3; 4"),
    ],
)
def test_a_cell_is_what_a_reader_sees(markup, text):
    style = "<style>.key{display:none} .key.on{display:inline}"
    style += " @media (max-width: 9em){.a{color:red} .wide{display:none}}</style>"
    assert lines(style + html_table([["Town", "Value"], ["Ashby", markup]]))[1] == f"Ashby | {text}"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<tr><th>A<th>B<th>C<tr><td colspan="2;">1<td>2<tr><td>3<td>4<td>5', ["A | B | C", "1 | 1 | 2", "3 | 4 | 5"]),
        ("<thead><tr><th rowspan=2>A<th>B</thead><tr><td>1<td>2", ["A | B", "1 | 2"]),
        (
            "<tr><th rowspan=2>Town<th colspan=2>Pupils<tr><th>2023<th>2024<tr><th>Ashby<td>1<td>2",
            ["Town | Pupils 2023 | Pupils 2024", "Ashby | 1 | 2"],
        ),
        ("<tr><th>A<th>B<tr><td rowspan=0>x<td>1<tr><td>2", ["A | B", "x | 1", "x | 2"]),
        ("<tr><th>A<th>B<tr><th colspan=9999>North<tr><td>x<td>1", ["A | B", "North | ", "x | 1"]),
        ("<thead><tr><th>A<th>B<tfoot><tr><td>Total<td>3<tbody><tr><td>x<td>3", ["A | B", "x | 3", "Total | 3"]),
        ("<tr><th>A<th>B<tr><th>Total<th>3<tr><td>x<td>3", ["A | B", "Total | 3", "x | 3"]),
        ("<tr><th>A<th>B<tr><td>x<td>1<tr><th>A<th>B<tr><td>y<td>2", ["A | B", "x | 1", "y | 2"]),
        ("<tr><th colspan=2>Team<th>Pts<tr><td><img><td>x<td>1", ["Team | Pts", "x | 1"]),
        ("<tr><th>A<th hidden>K<th>B<tr><td>x<td hidden>9<td>1<tr hidden><td>y<td>2", ["A | B", "x | 1"]),
        ('<tr><th>A<th>B<th>C<tr><td>x<td style="visibility:hidden">9<td>1', ["A | B | C", "x |  | 1"]),
        ('<tr><th class="sr-only">A<th>B<tr><td>1<td class="reference">x', ["A | B", "1 | x"]),
        ("<thead><tr><th>A<th>FY<tr><th><th>2023</thead><tr><td>x<td>1", ["A | FY 2023", "x | 1"]),
        ("<tr><th rowspan=2>A<th colspan=2>B<tr><td>C<td>D<tr><td>x<td>1<td>2", ["A | B C | B D", "x | 1 | 2"]),
        (
            "<tr><td>x<td>2-1<td>y<tr><td>y<td>0-0<td>x",
            ["Column 1 | Column 2 | Column 3", "x | 2-1 | y", "y | 0-0 | x"],
        ),
        ("<tr><td><td>2023<td>2024<tr><td>x<td>1<td>2", [" | 2023 | 2024", "x | 1 | 2"]),
        ("<tr><th>Founded<td>1901<tr><th>Seat<td>Ashby", ["Field | Value", "Founded | 1901", "Seat | Ashby"]),
        ("<tr><td>x<td>1<td>2<tr><td>y<td>3", ["Column 1 | Column 2 | Column 3", "x | 1 | 2", "y | 3 | "]),
    ],
)
def test_the_grid_is_laid_out_as_in_a_browser(markup, expected):
    assert lines(f"<table>{markup}</table>") == expected


def test_titles_come_from_headings_and_captions_and_layout_is_passed_over():
    data = "<table><caption>In mm</caption><tr><th>A<th>B<tr><td>x<td>1<tr><td colspan=2>As of May</table>"
    others = html_table([["A", "B"], ["Home", "News"]], 'class="navbox"')
    (record,) = read(
        page(f"<h1>Velmora</h1><h2>Rain</h2><table><tr><td>Menu<td>{data}</table>{others}", title="Velmora - Atlas")
    )
    assert (record.title, record.context["note"], record.source.licence) == ("Velmora: Rain: In mm", "As of May", None)


def test_a_page_gives_the_same_table_however_it_was_saved():
    markup = RAIN_PAGE.replace("June", "Juné")
    message = EmailMessage()
    message.set_content(markup, subtype="html", cte="quoted-printable")
    declared = markup.replace("<head>", '<head><meta charset="windows-1252">').encode("cp1252")
    found = [read(each) for each in (markup, codecs.BOM_UTF8 + markup.encode(), markup.encode("utf-16"), declared)]
    found += [read(markup.encode("cp1252"), encoding="cp1252")]
    found += [tabletruth.scrape("html", from_file=write("page.mhtml", message.as_bytes()))]
    assert all(each == found[0] for each in found) and found[0][0].rows[0][0] == "Juné"
    with pytest.raises(TabletruthError, match="--encoding"):
        read(markup.replace("<head>", '<head><meta charset="utf-8">').encode("cp1252"))


def test_spans_past_the_cap_are_refused():
    with pytest.raises(TabletruthError, match="more than 1,000,000 cells"):
        read(page("<table>" + "<tr><td colspan=1000>a<td colspan=1000>b" * 600 + "</table>"))


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<table><tr><th>A<th>B<tr><td>x<td>" * 150 + "</table>" * 150, "100 tables in one another"),
        (html_table([["A", "B"], ["x" * 100_001, "1"]]), "a cell has more than"),
    ],
    ids=["nesting", "cell"],
)
def test_a_page_over_a_limit_is_refused(markup, cause):
    with pytest.raises(TabletruthError, match=cause):
        read(page(markup))


def test_a_page_cut_off_in_its_second_table_is_refused():
    with pytest.raises(TabletruthError, match="cut off"):
        read(html_table([["A", "B"], ["x", "1"]]) + "<table><tr><th>A<th>B<tr><td>x<td>29")
