import pytest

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
