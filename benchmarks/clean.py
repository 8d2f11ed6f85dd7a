"""`--method paper` beside the zero-shot pipeline, one summary a call: python benchmarks/clean.py CORPUS [RECORDS]"""

import sys

from timing import command_seconds, report, sample, seconds
from transformers import pipeline

import tabletruth
from tabletruth.core.sentences import split_sentences

if __name__ == "__main__":
    records = sample(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 60, seed=7)
    sentences = [[record.summary[start:end] for start, end in split_sentences(record.summary)] for record in records]
    count = sum(map(len, sentences))
    classify = pipeline("zero-shot-classification", model="facebook/bart-large-mnli", device="cpu")

    def with_pipeline() -> None:
        for record, own in zip(records, sentences, strict=True):
            classify(record.input, own, multi_label=True)

    rates = {
        "zero-shot pipeline": count / seconds(with_pipeline),
        "tabletruth.clean": count / seconds(lambda: tabletruth.clean(records, method="paper", device="cpu")),
        "tabletruth clean": count / command_seconds("clean", records, "--method", "paper", "--device", "cpu"),
    }
    report(rates, "sentences")
