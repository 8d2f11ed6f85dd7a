from dataclasses import replace
from functools import partial

import pytest
import torch
from helpers import record

import tabletruth
from tabletruth import convert
from tabletruth.cleaning.cleaner import CleanSettings
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.premises import Premises
from tabletruth.core.models import Checkpoint

clean = partial(tabletruth.clean, method="paper")

GOOD, BAD = "July had more rain than June.", "It never rains in Velmora."
MIXED = record(summary=f"{GOOD}\n{BAD}  Rainfall in June was 187 mm.")
LONG = record(header=["Town", "Shops"], rows=[[f"Town {number}", str(number * 7)] for number in range(400)])


@pytest.fixture(scope="module")
def tokenizer():
    return Checkpoint(CleanSettings(method="paper")).tokenizer


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch that reaches the model."""
    sizes, forward = [], NliModel._forward
    monkeypatch.setattr(NliModel, "_forward", lambda self, inputs: sizes.append(len(inputs)) or forward(self, inputs))
    return sizes


@pytest.mark.models
class TestWithBart:
    def test_scores_are_the_zero_shot_pipelines(self):
        from transformers import pipeline

        (result,) = clean([MIXED], dtype="float32")
        classify = pipeline("zero-shot-classification", model="facebook/bart-large-mnli", device="cpu")
        for verdict in result.verdicts:
            expected = classify(convert([MIXED])[0].input, [verdict.text], multi_label=True)["scores"][0]
            assert verdict.score == pytest.approx(expected, abs=1e-3)
            assert MIXED.summary[verdict.start : verdict.end] == verdict.text
        assert [verdict.reason for verdict in result.verdicts] == ["entailed", "not_entailed", "entailed"]
        assert (result.summary, result.references) == (f"{GOOD}  Rainfall in June was 187 mm.", [MIXED.summary])

    def test_scores_match_the_papers_on_real_charts(self, shared):
        for result in clean(convert(shared / "labelled" / "c2t.jsonl")[::40], dtype="float32"):
            assert [each.score for each in result.verdicts] == pytest.approx(result.extra["paper_scores"], abs=0.01)

    def test_only_new_sentences_reach_the_model(self, batches):
        clean([MIXED, replace(MIXED, id="same")])
        assert batches == [3]
        (emptied,) = clean([MIXED], threshold=1)
        assert (emptied.summary, len(emptied.verdicts), batches) == ("", 3, [3])
        clean([record(summary=f"{GOOD} June was drier.")])
        assert batches == [3, 1]

    def test_an_interrupted_run_resumes(self, batches, monkeypatch):
        forward = NliModel._forward

        def interrupted(self, inputs):
            if len(batches) == 2:
                raise KeyboardInterrupt
            return forward(self, inputs)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(NliModel, "_forward", interrupted)
            clean([MIXED], batch_tokens=1)
        clean([MIXED], batch_tokens=1)
        assert batches == [1, 1, 1]

    def test_the_batch_is_halved_when_memory_runs_out(self, batches, monkeypatch):
        forward = NliModel._forward

        def small_memory(self, inputs):
            if len(inputs) > 2:
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return forward(self, inputs)

        monkeypatch.setattr(NliModel, "_forward", small_memory)
        (result,) = clean([record(summary=" ".join(f"June had {number} mm." for number in range(1, 9)))])
        assert (len(result.verdicts), batches) == (8, [2, 2, 2, 2])

    def test_a_string_is_judged_as_its_table_is_and_special_tokens_stay_text(self):
        table = record(title="Rain </s> <s> in Velmora", header=["Month", "Rain - mm"])
        string = replace(table, id="string", header=[], rows=[], input=convert([table], prefix="c2t")[0].input)
        first, second, _ = clean([table, string, record(id="plain")])
        assert (second.rows, second.verdicts) == ([], first.verdicts)

    def test_a_long_table_is_windowed_and_a_looping_sentence_is_too_long(self):
        rows = [[f"Town {number}", "closed"] for number in range(280)] + [["Velmora", "open"]]
        summary = "Velmora is open. It is " + "very " * 1100 + "open."
        (result,) = clean([record(title="Markets", header=["Town", "Market"], rows=rows, summary=summary)])
        assert [verdict.reason for verdict in result.verdicts] == ["entailed", "too_long"]
        assert "2 windows" in result.verdicts[0].message

    @pytest.mark.parametrize("style", [None, "pairs", "ta2ts", "autochart"])
    def test_windows_fit_and_repeat_the_head_over_whole_rows(self, tokenizer, style):
        table = replace(convert([LONG], linearize=style)[0], header=[], rows=[]) if style else LONG
        windows = Premises(table, tokenizer).within(200)
        assert all(len(tokenizer.tokenize(window)) <= 200 for window in windows)
        assert all(window.startswith(LONG.title) and "Shops" in window for window in windows)
        plain = [f"{window.replace(' <sep>', '')} " for window in windows]
        assert all(sum(f" {town} {shops} " in window for window in plain) == 1 for town, shops in LONG.rows)

    @pytest.mark.parametrize(
        "table",
        [
            record(rows=[["a", "word " * 900], ["b", "é漢🙂" * 300]]),
            record(header=[f"Column {number}" for number in range(300)], rows=[["1"] * 300]),
        ],
    )
    def test_nothing_is_cut_even_where_a_row_or_the_header_is_too_long(self, tokenizer, table):
        premises = Premises(table, tokenizer)
        windows = premises.within(200)
        assert all(len(tokenizer.tokenize(window)) <= 200 for window in windows)
        for piece in ("word", "漢", "🙂", "Column"):
            assert "".join(windows).count(piece) == premises.whole.count(piece)
