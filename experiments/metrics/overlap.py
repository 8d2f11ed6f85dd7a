"""BLEU, ROUGE and METEOR, from their standard packages."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any

import numpy as np
from sacrebleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from tabletruth.core.text import fold
from tabletruth.experiments.metrics.measure import Counts, Measure, Output, mean

_TOKENIZER = Tokenizer13a()
TOKENS = "tok:13a|case:lower"


def tokens(text: str) -> list[str]:
    return str(_TOKENIZER(fold(text).lower())).split()


def bleu(outputs: Sequence[Output]) -> list[Measure]:
    metric = BLEU(force=True)
    scores = [metric.corpus_score([text], [[each] for each in record.references]) for text, record in outputs]
    counts = np.array([[*each.counts, *each.totals, each.sys_len, each.ref_len] for each in scores], dtype=float)
    sizes = {len(record.references) for _, record in outputs}
    metric.num_refs = sizes.pop() if len(sizes) == 1 else -1  # its own code for a number that varies

    def value(total: Counts) -> float:
        sums = [round(each) for each in total.tolist()]
        return BLEU.compute_bleu(sums[:4], sums[4:8], sums[8], sums[9], smooth_method="exp").score

    return [Measure("bleu4", f"sacrebleu|{metric.get_signature()}", counts, value)]


def rouge(outputs: Sequence[Output]) -> list[Measure]:
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer

    # Without a tokenizer it logs a line, which gives the root logger a handler and doubles all our messages.
    scorer = RougeScorer(["rouge2", "rougeL"], tokenizer=DefaultTokenizer())
    scores = [scorer.score_multi(record.references, text) for text, record in outputs]
    signature = f"rouge-score|f1|stem:no|refs:best|version:{version('rouge-score')}"
    return [
        mean(name, signature, [each[key].fmeasure for each in scores])
        for name, key in (("rouge2", "rouge2"), ("rouge_l", "rougeL"))
    ]


def meteor(outputs: Sequence[Output]) -> list[Measure]:
    from nltk.stem import PorterStemmer
    from nltk.translate.meteor_score import meteor_score

    wordnet = _wordnet()
    # NLTK looks each word up anew in every text.
    stemmer = SimpleNamespace(stem=cache(PorterStemmer().stem))
    synonyms = SimpleNamespace(synsets=cache(wordnet.synsets) if wordnet else lambda word: [])
    scores = [
        meteor_score(list(map(tokens, record.references)), tokens(text), stemmer=stemmer, wordnet=synonyms)
        for text, record in outputs
    ]
    used = f"wordnet-{wordnet.get_version()}" if wordnet else "no"
    return [mean("meteor", f"nltk|{TOKENS}|stem:porter|synonyms:{used}|refs:best|version:{version('nltk')}", scores)]


def _wordnet() -> Any:
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        return None
    return wordnet
