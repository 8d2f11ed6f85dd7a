import json

import pytest
from helpers import record, write

from tabletruth import TabletruthError, Verdict, clean
from tabletruth.cleaning.cleaner import CleanSettings, with_verdicts
from tabletruth.core.sentences import sentence_spans


def judged(table, keeps):
    spans = sentence_spans(table)
    verdicts = [
        Verdict(table.summary[slice(*span)], *span, keep, 0, "") for span, keep in zip(spans, keeps, strict=True)
    ]
    return with_verdicts(table, verdicts, is_whole=table.sentences is None)


@pytest.mark.parametrize(
    ("keeps", "summary"),
    [
        ((1, 1, 1), " One ,  two .\nThree.The end. "),
        ((1, 1, 0), "One ,  two .\nThree."),
        ((0, 1, 1), "Three.The end."),
        ((1, 0, 1), "One ,  two . The end."),
        ((0, 0, 0), ""),
    ],
)
def test_kept_sentences_keep_their_order_and_spelling(keeps, summary):
    assert judged(record(summary=" One ,  two .\nThree.The end. "), keeps).summary == summary


def test_given_sentences_and_labels_stay_in_step_and_unchecked_text_goes():
    table = record(summary="A. B. C. Rest.", sentences=["A.", "B.", "C."], labels=["a", "b", "c"])
    result = judged(table, (1, 0, 1))
    assert (result.summary, result.sentences, result.labels) == ("A. C.", ["A.", "C."], ["a", "c"])
    assert judged(table, (1, 1, 1)).summary == "A. B. C."


def test_a_model_without_nli_labels_is_refused():
    write("model/config.json", json.dumps({"id2label": {"0": "POSITIVE"}}))
    with pytest.raises(TabletruthError, match="not an NLI model"):
        clean([record()], model="model")


def test_text_outside_the_given_sentences_is_left_out_and_reported(caplog):
    table = record(summary="July had 1,203 mm. It hailed.", sentences=["July had 1,203 mm."])
    assert clean([table], method="rules")[0].summary == "July had 1,203 mm."
    assert "left out of 1 record" in caplog.text


def test_each_method_has_its_own_defaults():
    hybrid, paper = CleanSettings.parse({}), CleanSettings.parse({"method": "paper", "model": None})
    assert (hybrid.method, hybrid.threshold, paper.threshold) == ("hybrid", 0.5, 0.3)
    assert "DeBERTa" in hybrid.model and "bart" in paper.model
    assert CleanSettings.parse({"method": "paper", "threshold": 0.6}).threshold == 0.6
