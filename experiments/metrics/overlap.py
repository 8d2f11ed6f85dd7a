"""BLEU, ROUGE and METEOR, from their standard packages."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any

import numpy as np
from sacrebleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from tabletruth.core.memory import remembered
from tabletruth.core.record import Record
from tabletruth.core.text import fold
from tabletruth.experiments.metrics.measure import Counts, Measure, Output, each_scored, mean

_TOKENIZER = Tokenizer13a()
_BLEU = BLEU(force=True)
TOKENS = "tok:13a|case:lower"


def tokens(text: str) -> list[str]:
    return str(_TOKENIZER(fold(text).lower())).split()


def bleu(outputs: Sequence[Output]) -> list[Measure]:
    metric, counts = BLEU(), np.array(each_scored(_bleu_counts, outputs), dtype=float)
    sizes = {len(record.references) for _, record in outputs}
    metric.num_refs = sizes.pop() if len(sizes) == 1 else -1  # its own code for a number that varies

    def value(total: Counts) -> float:
        sums = [round(each) for each in total.tolist()]
        return BLEU.compute_bleu(sums[:4], sums[4:8], sums[8], sums[9], smooth_method="exp").score

    return [Measure("bleu4", f"sacrebleu|{metric.get_signature()}", counts, value)]


def rouge(outputs: Sequence[Output]) -> list[Measure]:
    signature = f"rouge-score|f1|stem:no|refs:best|version:{version('rouge-score')}"
    by_kind = zip(*each_scored(_rouge_scores, outputs), strict=True)
    return [mean(name, signature, scores) for name, scores in zip(("rouge2", "rouge_l"), by_kind, strict=True)]


def meteor(outputs: Sequence[Output]) -> list[Measure]:
    wordnet = _wordnet()
    scores = each_scored(partial(_meteor_score, wordnet is not None), outputs)
    used = f"wordnet-{wordnet.get_version()}" if wordnet else "no"
    return [mean("meteor", f"nltk|{TOKENS}|stem:porter|synonyms:{used}|refs:best|version:{version('nltk')}", scores)]


def _bleu_counts(record: Record) -> list[int]:
    score = _BLEU.corpus_score([record.summary], [[each] for each in record.references])
    return [*score.counts, *score.totals, score.sys_len, score.ref_len]


def _rouge_scores(record: Record) -> tuple[float, float]:
    scores = _rouge_scorer().score_multi(record.references, record.summary)
    return scores["rouge2"].fmeasure, scores["rougeL"].fmeasure


@cache
def _rouge_scorer() -> Any:
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer

    # Without a tokenizer it logs a line, which gives the root logger a handler and doubles all our messages.
    return RougeScorer(["rouge2", "rougeL"], tokenizer=DefaultTokenizer())


def _meteor_score(has_wordnet: bool, record: Record) -> float:
    return float(_meteor_scorer(has_wordnet)(list(map(tokens, record.references)), tokens(record.summary)))


@cache
def _meteor_scorer(has_wordnet: bool) -> Any:
    from nltk.stem import PorterStemmer
    from nltk.translate.meteor_score import meteor_score

    # NLTK looks each word up anew in every text.
    stemmer = SimpleNamespace(stem=remembered(PorterStemmer().stem))
    synonyms = SimpleNamespace(synsets=remembered(_wordnet().synsets) if has_wordnet else lambda word: [])
    return partial(meteor_score, stemmer=stemmer, wordnet=synonyms)


def _wordnet() -> Any:
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        return None
    return wordnet
