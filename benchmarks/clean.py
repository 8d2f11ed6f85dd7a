"""The cleaners beside the zero-shot pipeline: python benchmarks/clean.py CORPUS RECORDS [METHOD...]

The pipeline, and `paper`, get only the first 20 records: they take over a second a sentence.
"""

import sys
from functools import partial

from timing import command_seconds, report, sample, seconds
from transformers import pipeline

import tabletruth
from tabletruth.core.sentences import split_sentences

SLOW_RECORDS = 20


def sentences_of(record: tabletruth.Record) -> list[str]:
    return [record.summary[start:end] for start, end in split_sentences(record.summary)]


def count(records: list[tabletruth.Record]) -> int:
    return sum(len(sentences_of(record)) for record in records)


if __name__ == "__main__":
    records = sample(sys.argv[1], int(sys.argv[2]), seed=7)
    few = records[:SLOW_RECORDS]
    classify = pipeline("zero-shot-classification", model="facebook/bart-large-mnli", device="cpu")
    one_summary_a_call = seconds(lambda: [classify(each.input, sentences_of(each), multi_label=True) for each in few])
    rates = {"zero-shot pipeline": count(few) / one_summary_a_call}
    for method in sys.argv[3:] or ["rules", "hybrid"]:
        own = few if method == "paper" else records
        in_python = seconds(partial(tabletruth.clean, own, method=method, device="cpu"))
        rates[f"tabletruth.clean, {method}"] = count(own) / in_python
        rates[f"tabletruth clean --method {method}"] = count(own) / command_seconds(
            "clean", own, "--method", method, "--device", "cpu"
        )
    report(rates, "sentences")
