"""Small invented stand-ins for the files, sites, models and people that the examples in the docs name."""

import shutil
from pathlib import Path

import invented_sites
import pandas as pd
import tiny_models
import torch
import transformers
from helpers import record, write, write_lines
from openpyxl import load_workbook

import tabletruth

_HEADER = ["Month", "Rain"]
_RECORDS = [
    record(
        id=f"r{number}",
        rows=[["June", str(100 + 7 * number)], ["July", "60"], ["August", str(20 + number)]],
        summary=f"June had {100 + 7 * number} mm of rain. July had {60 if number % 4 else 9000} mm of rain.",
    )
    for number in range(12)
]
_ANSWERS = {"summary": "June had the most rain.", "value_correctness": "yes", "outside_information": "no"}


def write_all():
    """Into the current folder."""
    _own_files()
    _corpora()
    _models()
    cheap = {"clean.method": "rules", "noise.kind": "number,entity,trend", "linearize.max_tokens": 0}
    tabletruth.build("demo", "out/demo", settings=cheap)
    tabletruth.build("mine.jsonl", "out/mine", settings=cheap | {"split.ratios": [50, 25, 25]})
    for name in ("last-week", "c2t-small", "ta2ts"):
        shutil.copytree("out/mine", f"out/{name}")


def _csv(each):
    return "".join(",".join(row) + "\n" for row in [each.header, *each.rows])


def _own_files():
    for name in ("mine.jsonl", "kept.jsonl"):
        write_lines(name, _RECORDS)
    for name in ("original.jsonl", "clean.jsonl"):
        write_lines(name, [each.to_dict() | {"prediction": "June had the most rain."} for each in _RECORDS])
    labelled = {"sentences": ["July had 60 mm.", "A storm closed the port."], "labels": ["supported", "extrinsic"]}
    write_lines("labelled.jsonl", [{"header": _HEADER, "rows": each.rows} | labelled for each in _RECORDS])
    for each in _RECORDS:
        for folder in ("tables", "my-tables", "new-tables"):
            write(f"{folder}/{each.id}.csv", _csv(each))
        write(f"my-tables/{each.id}.txt", each.summary)
    frame = pd.DataFrame({"grid": _csv(each), "caption": each.summary, "port": each.id} for each in _RECORDS)
    for name in ("mine.parquet", "captions.parquet"):
        frame.to_parquet(name)
    write("theirs.csv", "output,gold\nJune was wet.,June had the most rain.\nJuly was dry.,July had less rain.\n")
    write("saved-pages/rain.html", invented_sites.RAIN_PAGE)


def _corpora():
    for folder in ("Chart2Text/dataset", "Chart-to-text/statista_dataset/dataset"):
        for number, each in enumerate(_RECORDS):
            write(f"{folder}/data/{number}.csv", _csv(each))
            write(f"{folder}/titles/{number}.txt", each.title)
            write(f"{folder}/captions/{number}.txt", each.summary)

    tables = (
        f"<table><metadata><District>{each.id}</District></metadata><header>Month | Rain |</header>"
        + "".join(f"<row>{month} | {rain} |</row>" for month, rain in each.rows)
        + "</table>"
        for each in _RECORDS
    )
    write("ta2ts-dataset/weather/tables.xml", f"<document>{''.join(tables)}</document>")
    write("ta2ts-dataset/weather/refWeatherTab.txt", "\n".join(each.summary for each in _RECORDS))

    inputs = [each.input for each in tabletruth.convert(_RECORDS, linearize="autochart")]
    write("inputs.txt", "\n".join(inputs))
    lines = (f"{text}\t{each.summary}\n" for text, each in zip(inputs, _RECORDS, strict=True))
    write("Autochart/train_autochart.csv", "Data\tSummaries\n" + "".join(lines))

    cells = [
        [{"value": cell, "is_header": row is _HEADER, "column_span": 1, "row_span": 1} for cell in row]
        for row in [_HEADER, *_RECORDS[0].rows]
    ]
    totto = {"example_id": 1, "table": cells, "table_page_title": "Velmora", "highlighted_cells": [[2, 1]]}
    write_lines("totto_dev_data.jsonl", [totto | {"sentence_annotations": [{"final_sentence": "July had 60 mm."}]}])


def _models():
    """A folder with a model's name is taken in place of the Hub's model."""
    for name in ("google-t5/t5-small", "google-t5/t5-base"):
        tiny_models.t5(name)
    tiny_models.bert("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", ("entailment", "neutral", "contradiction"))
    for name in ("FacebookAI/roberta-large", "cross-encoder/stsb-roberta-base"):
        tiny_models.bert(name)
    for name in ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"):
        _parrot(name)


def _parrot(folder):
    """A GPT-2 that answers every prompt with one token, which is a whole sentence. Random text would be refused."""
    tiny_models.gpt2(folder, positions=4096)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.GPT2LMHeadModel.from_pretrained(folder)
    tokenizer.add_tokens(["Nobody has explained the reason.\n"])
    model.generation_config.eos_token_id = sentence = len(tokenizer) - 1
    with torch.no_grad():
        model.transformer.ln_f.weight.zero_()
        model.transformer.ln_f.bias.fill_(0.25)
        model.lm_head.weight[sentence] = 1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def pages():
    """The sites' pages and a chat endpoint, for one loopback site."""
    companies = {7: "AAPL", 8: "MSFT"}
    tickers = {
        str(at): {"cik_str": cik, "ticker": key, "title": key} for at, (cik, key) in enumerate(companies.items())
    }
    own = {
        "/v1/chat/completions*": {"choices": [{"message": {"content": "It rained."}, "finish_reason": "stop"}]},
        "/files/company_tickers.json": tickers,
        "/openfootball/football.json/master/*": invented_sites.season("Harbour League 2025"),
        "/citywx/responsive/api/fetchCity_static.php ID=43049": invented_sites.imd_city("43049", "Pellam"),
        **{f"/ipl/feeds/stats/{key}-groupstandings.js": invented_sites.ipl_feed(key) for key in ("107", "148")},
    }
    return {path: page for crawl in invented_sites.CRAWLS.values() for path, page in crawl.pages.items()} | own


def fill_workbooks():
    """Answers every open question, as the people do to whom `annotate` hands its workbooks."""
    for path in Path().glob("*/*.xlsx"):
        book = load_workbook(path)
        header, *rows = book.worksheets[-1].iter_rows()
        for number, row in enumerate(rows):
            for name, cell in zip(header[3:], row[3:], strict=True):
                cell.value = cell.value or _ANSWERS.get(name.value, 1 + number % 5)
        book.save(path)
