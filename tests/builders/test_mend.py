from helpers import record

from tabletruth import Noise
from tabletruth.builders.mend import Mend, MendSettings

BROKEN, WHOLE = "It hit 22Â°C.  “Mild”, at 5°C.", "It hit 22°C.  “Mild”, at 5°C."


def mended(table, **settings):
    return Mend(MendSettings(**settings))(table)


def test_only_the_encoding_of_the_text_is_mended():
    result = mended(record(title="Â°C", summary=BROKEN, references=[BROKEN], sentences=BROKEN.split("  ")))
    assert (result.title, result.summary, result.references) == ("Â°C", WHOLE, [WHOLE])
    assert result.sentences == WHOLE.split("  ")


def test_titles_and_cells_on_request():
    result = mended(
        record(title="In Â°C", rows=[["a", "5Â°C"]], summary=BROKEN, input="In Â°C"), fields=["title", "cells"]
    )
    assert result.input == "In °C"
    assert (result.title, result.rows, result.summary) == ("In °C", [["a", "5°C"]], BROKEN)


def test_text_with_offsets_into_it_is_left():
    assert mended(record(summary=BROKEN, noise=[Noise("gpt2", 0, 2, "It")])).summary == BROKEN


def test_summaries_can_be_cut_to_their_first_sentences():
    result = mended(record(summary="One . Two . Three .", references=["One . Two . Three ."]), max_sentences=2)
    assert [result.summary] == result.references == ["One . Two ."]
