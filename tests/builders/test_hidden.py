import pytest
from helpers import record

from tabletruth.builders.hidden import HiddenEvidence
from tabletruth.builders.inputs import Linearize, LinearizeSettings


def hidden(table, **settings):
    settings = LinearizeSettings(**settings)
    return HiddenEvidence(settings)(list(Linearize(settings)([table])))


@pytest.mark.parametrize(
    ("style", "count"), [("pairs", 0), ("obeid", 1), ("obeid-title", 0), ("kantharaj", 1), ("ta2ts", 1)]
)
def test_what_a_style_leaves_out(style, count):
    table = record(summary="Velmora was wet. July was the wetter month. June had 187.")
    assert hidden(table, style=style) == {
        "sentences": 3,
        "hidden_by_style": count,
        "inputs_over_limit": 0,
        "hidden_by_length": 0,
    }


@pytest.mark.models
def test_what_a_length_limit_cuts_off():
    rows = [[str(year), str(year * 7)] for year in range(1900, 2000)]
    figures = hidden(record(rows=rows, summary="It was 13,300 in 1900. It was 13,993 in 1999."), max_tokens=100)
    assert (figures["inputs_over_limit"], figures["hidden_by_length"]) == (1, 1)
