import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletruth.core.errors import RecordError
from tabletruth.core.grid import SpanningCell as Cell
from tabletruth.core.grid import lay_out, row_text, stacked_header


def test_spans_cover_what_a_browser_covers():
    grid = lay_out(
        [
            [Cell("Team", row_span=2), Cell("Goals", column_span=2)],
            [Cell("For"), Cell("Against")],
            [Cell("Group A", column_span=3)],
            [Cell("Orm"), Cell("3", row_span=9), Cell("1")],
            [Cell("Vell")],
        ]
    )
    assert stacked_header(grid[:2]) == ["Team", "Goals For", "Goals Against"]
    assert [row_text(row) for row in grid[2:]] == [["Group A", "", ""], ["Orm", "3", "1"], ["Vell", "3", ""]]


def test_spans_are_capped():
    assert len(lay_out([[Cell("a", column_span=10**9)]])[0]) == 1000
    with pytest.raises(RecordError, match="cells"):
        lay_out([[Cell("a", column_span=1000)] * 2] * 1000)
    with pytest.raises(RecordError, match="cells"):  # each of these lies on top of those from above
        lay_out([[Cell("a", column_span=200 - top), Cell("b", column_span=800, row_span=200)] for top in range(200)])


@settings(max_examples=60)
@given(st.lists(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=4), max_size=5))
def test_cells_start_in_their_row_in_order_and_stay_within_their_spans(spans):
    rows = [[Cell("", False, *span) for span in row] for row in spans]
    grid = lay_out(rows)
    assert len(grid) == len(rows) and len(set(map(len, grid))) <= 1
    for top, row in enumerate(rows):
        lefts = [grid[top].index(cell) for cell in row]
        assert lefts == sorted(lefts)
        for cell, left in zip(row, lefts, strict=True):
            held = {(y, x) for y, line in enumerate(grid) for x, each in enumerate(line) if each is cell}
            down = range(top, min(top + max(cell.row_span, 1), len(rows)))
            spanned = {(y, x) for y in down for x in range(left, left + max(cell.column_span, 1))}
            assert held <= spanned and all(grid[y][x] for y, x in spanned)
