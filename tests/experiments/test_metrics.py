"""Each metric against values that were worked out apart from its code."""

import math
from statistics import geometric_mean

import pytest
import sacrebleu
import tiny_models
import torch
from helpers import RAIN
from pytest import approx
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

import tabletruth
from tabletruth import TabletruthError
from tabletruth.cleaning.cleaner import CleanSettings
from tabletruth.core import models, similarity
from tabletruth.core.similarity import BertScore, BertScoreSettings
from tabletruth.experiments.metrics import overlap

TABLE = {"title": "Rain", "header": ["Month", "Total"], "rows": [["June", "187"], ["Late July", "5"]]}
REFERENCE, TEXT = "June had 187 mm of rain", "June had 187 mm in July"


def values(rows, metrics, **options):
    scores = tabletruth.score(rows, metrics=metrics, resamples=100, device="cpu", **options)["systems"]["system"]
    return {name: own["value"] for name, own in scores.items()}


def row(text, *references):
    return TABLE | {"prediction": text, "references": list(references or [REFERENCE])}


def parent_of(precisions, recalls, table_recall):
    precision, recall = geometric_mean(precisions), math.sqrt(geometric_mean(recalls) * table_recall)
    f1 = 2 * precision * recall / (precision + recall)
    return approx({"parent": 100 * f1, "parent_precision": 100 * precision, "parent_recall": 100 * recall})


def test_parent_credits_the_table_and_asks_only_for_what_it_holds():
    # An n-gram that the reference lacks earns its share of table words: "in july" 1/2, "187 mm in july" 2/4.
    precisions = [(4 + 0 + 1) / 6, (3 + 0 + 1 / 2) / 5, (2 + 1 / 3 + 1 / 3) / 4, (1 + 1 / 4 + 2 / 4) / 3]
    # The reference's n-grams weigh as much: of june, 187 and rain the text has two.
    recalls = [2 / 3, (3 / 2) / (4 / 2), (3 / 3) / (5 / 3), (2 / 4) / (5 / 4)]
    expected = parent_of(precisions, recalls, (1 + 1 + 1 / 2) / 7)  # june, 187 and half of "late july"
    assert values([row(TEXT)], "parent") == expected
    assert values([row(TEXT, "The month was a dry one in total", REFERENCE)], "parent") == expected


def test_parent_smooths_the_higher_orders_and_clips_repeats():
    tiny = 1e-5
    assert values([row("June 187")], "parent") == parent_of([1, 1, tiny, tiny], [2 / 3, tiny, tiny, tiny], 2 / 7)
    # The second "had" is neither in the reference nor in the table, and no word of the table is said.
    assert values([row("had had")], "parent") == parent_of([1 / 2, tiny, tiny, tiny], [tiny], tiny)
    assert values([row("Snow fell"), row("")], "parent")["parent"] == 0
    # An entry's words count in their own order only, and a reference without table words asks for nothing.
    assert values([row("July late", "Wet")], "parent") == parent_of([1, 1, tiny, tiny], [1], (1 / 2) / 7)


@pytest.mark.parametrize("varies", [False, True])
def test_bleu_is_sacrebleus_corpus_score(varies):
    texts = [TEXT, "Rain fell , mostly in June .", "", "It was dry"]
    first = [REFERENCE, "Rain fell, mostly in July.", "Nothing was said.", "It was a very dry month in the hills."]
    second = ["It had 187 mm in July", None, None, "It was dry."] if varies else [None] * 4
    rows = [row(text, *filter(None, own)) for text, *own in zip(texts, first, second, strict=True)]
    metric = sacrebleu.BLEU()
    expected = metric.corpus_score(texts, [first, second][: 1 + varies])
    result = tabletruth.score(rows, metrics="bleu", resamples=100)
    assert result["systems"]["system"]["bleu4"]["value"] == approx(expected.score) and 0 < expected.score < 100
    assert result["signatures"]["bleu4"] == f"sacrebleu|{metric.get_signature()}"


def test_rouge_is_the_mean_f1_against_the_best_reference():
    rows = [row(TEXT, "Snow fell", REFERENCE), row("June rain")]  # the second: P = 2/2, R = 2/6 and no bigram
    assert values(rows, "rouge") == approx({"rouge2": 100 * (3 / 5 + 0) / 2, "rouge_l": 100 * (4 / 6 + 1 / 2) / 2})


@pytest.mark.parametrize(
    ("text", "reference", "precision", "recall", "chunks_a_match"),
    [
        (TEXT, REFERENCE, 4 / 6, 4 / 6, 1 / 4),
        ("Rains in June", "In June it rained", 3 / 3, 3 / 4, 2 / 3),
    ],
)
def test_meteor_stems_and_says_that_it_had_no_synonyms(monkeypatch, text, reference, precision, recall, chunks_a_match):
    monkeypatch.setattr(overlap, "_wordnet", lambda: None)
    result = tabletruth.score([row(text, reference)], metrics="meteor")
    expected = 10 * precision * recall / (9 * precision + recall) * (1 - chunks_a_match**3 / 2)
    assert result["systems"]["system"]["meteor"]["value"] == approx(100 * expected)
    assert "synonyms:no" in result["signatures"]["meteor"]


def test_length_and_repetition():
    rows = [row("It rained in June. It rained in June."), row("Dry, at 1,203.")]
    assert values(rows, "length,repetition") == {"words": 5.5, "sentences": 1.5, "repeated_4grams": 100 * 1 / 5}
    assert values([row("Dry.")], "repetition") == {"repeated_4grams": None}


def test_hallucination_is_counted_against_the_table_and_not_the_reference():
    texts = [
        "July had more rain than June. June had more rain than July.",
        "June had 187 mm of rain. The survey was conducted online among 2,000 adults in Ostravia.",
        "July had 1,203 mm of rain.",
        "",
    ]
    rows = [RAIN | {"prediction": text, "summary": text} for text in texts]
    assert values(rows, "hallucination", method="rules") == approx(
        {"ungrounded": 40, "intrinsic": 20, "extrinsic": 20, "ungrounded_per_text": 0.5, "hallucinating_texts": 200 / 3}
    )


def test_the_default_metrics_ask_for_no_model_but_the_cleaners(monkeypatch):
    asked, model, found = [], tiny_models.bert("nli", ["entailment", "neutral", "contradiction"]), models.model_file
    monkeypatch.setattr(models, "model_file", lambda name, file, revision: asked.append(name) or found(model, file))
    rows = [RAIN | {"prediction": "July had 1,203 mm of rain."}]
    assert {"ungrounded", "bleu4", "rouge2", "rouge_l", "meteor", "parent"} < values(rows, None).keys()
    assert asked == [CleanSettings().model]


def test_perplexity_is_that_of_the_models_own_loss_over_all_tokens():
    path = tiny_models.gpt2("lm", positions=24)
    model, tokenizer = AutoModelForCausalLM.from_pretrained(path), AutoTokenizer.from_pretrained(path)
    long = "June had 187 mm of rain and July 5."
    first, second = ([1, *tokenizer(text)["input_ids"]] for text in ("Dry.", long))
    windows = [torch.tensor([each]) for each in (first, second[:24], second[23:])]
    loss = sum(model(each, labels=each).loss.item() * (each.shape[1] - 1) for each in windows)
    rows = [row("Dry ."), row(long), row("")]
    assert values(rows, "perplexity", perplexity_model=path) == approx(
        {"perplexity": math.exp(loss / len(f"Dry.{long}"))}, rel=1e-4
    )


def logits(path, *pair):
    tokens = AutoTokenizer.from_pretrained(path)(*pair, return_tensors="pt")
    return AutoModelForSequenceClassification.from_pretrained(path)(**tokens).logits[0].detach()


def test_nubias_parts_read_the_reference_first_and_the_labels_from_the_model():
    nli, sts = tiny_models.bert("nli", ["contradiction", "entailment", "neutral"]), tiny_models.bert("sts")
    shares = [logits(nli, reference, TEXT).softmax(0).tolist() for reference in (REFERENCE, "Dry.")]
    contradiction, agreement, neutrality = max(shares, key=lambda each: each[1])
    alike = max(logits(sts, reference, TEXT).sigmoid().item() for reference in (REFERENCE, "Dry."))
    expected = {"nli_agreement": 50 * agreement, "nli_neutrality": 50 * neutrality + 50}
    expected |= {"nli_contradiction": 50 * contradiction, "semantic_similarity": 5 * alike / 2}
    rows = [row(TEXT, REFERENCE, "Dry."), row("")]
    assert values(rows, "nubia", nli_model=nli, similarity_model=sts) == approx(expected, abs=1e-3)


def test_bertscore_matches_tokens_greedily_and_holds_few_texts_at_once(monkeypatch, caplog):
    path = tiny_models.bert("encoder")
    model, tokenizer = AutoModel.from_pretrained(path), AutoTokenizer.from_pretrained(path)

    def vectors(text):
        return model(**tokenizer(f" {text}", return_tensors="pt"), output_hidden_states=True).hidden_states[1][0]

    def matched(own, other):
        return torch.stack([torch.cosine_similarity(each, other).max() for each in own[1:-1]]).mean().item()

    texts, references = [TEXT, "Dry.", "Wet in July", REFERENCE, "x"], [REFERENCE, "It was dry."] * 2 + ["Snow"]
    pairs = [(vectors(text), vectors(reference)) for text, reference in zip(texts, references, strict=True)]
    expected = [2 / (1 / matched(own, other) + 1 / matched(other, own)) for own, other in pairs]
    held, scored = [], BertScore._scored
    monkeypatch.setattr(similarity, "_PAIRS_AT_ONCE", 2)
    monkeypatch.setattr(BertScore, "_scored", lambda self, part, bar: held.append(len(part)) or scored(self, part, bar))
    scorer = BertScore(BertScoreSettings(model=path, layer=1, device="cpu"))
    assert scorer.f1(texts, references) == approx(expected, abs=1e-5) == scorer.f1(texts, references)
    assert held == [2, 2, 1]
    rows = [row(TEXT, "Dry.", TEXT), row("a" * 600, "a" * 700), row("")]
    assert values(rows, "bertscore", bertscore_model=path) == approx({"bertscore": 200 / 3})
    assert "first 512 tokens in 1 pair" in caplog.text


@pytest.mark.parametrize(
    ("metric", "make", "cause"),
    [
        ("perplexity", tiny_models.bert, "is not a causal language model"),
        ("bertscore", tiny_models.t5, "is not an encoder"),
        ("similarity", tiny_models.gpt2, "is not a cross-encoder"),
        ("nli", tiny_models.bert, "is not an NLI model"),
        ("bertscore", lambda name: "no/such/model", "is not a folder, and the Hub"),
    ],
)
def test_a_model_of_another_kind_is_refused(metric, make, cause):
    with pytest.raises(TabletruthError, match=cause):
        values([row(TEXT)], metric, **{f"{metric}_model": make("model")})
