"""The labelled sentences that the cleaner is fitted on, and the part of them that is held out."""

import csv
from dataclasses import replace
from pathlib import Path

import tabletruth
from tabletruth.cleaning.accuracy import table_group
from tabletruth.core.hashing import digest
from tabletruth.core.identity import table_key

OWN_LABELS = Path(__file__).parent / "labels"
_OWN_SETS = ("plain", "other_fields")
_FILES = "c2t.jsonl ta2ts.jsonl chocolate.jsonl.xz infotabs.jsonl.xz quintd.jsonl.xz tabfact.jsonl.xz".split()
_LABELS = {label[0].upper(): label for label in ("supported", "judgement", "minor", "extrinsic", "intrinsic")}

Sets = dict[str, list[tabletruth.Record]]


def given_sets(labelled: Path) -> tuple[Sets, Sets]:
    """The sets to fit on and the held-out ones, parted by table."""
    fitting: Sets = {name: tabletruth.convert(OWN_LABELS / f"{name}.jsonl") for name in _OWN_SETS}
    held_out: Sets = {name: tabletruth.convert(OWN_LABELS / f"{name}_held_out.jsonl") for name in _OWN_SETS}
    for file in _FILES:
        name = file.partition(".")[0]
        for record in tabletruth.convert(labelled / file):
            third = int(digest(table_group(record))[:8], 16) % 3
            # These two have many more labels in `labels/`, so two thirds can be spared.
            is_held_out = third > 0 if name in ("c2t", "ta2ts") else third == 0
            (held_out if is_held_out else fitting).setdefault(name, []).append(record)
    return fitting, held_out


def free_records(labelled: Path, corpora: list[Path]) -> list[tabletruth.Record]:
    free = set((labelled / "free-to-fit.txt").read_text().split())
    return [record for corpus in corpora for record in tabletruth.convert(corpus) if record.id in free]


def with_model_labels(fitting: Sets, held_out: Sets, free: list[tabletruth.Record]) -> Sets:
    """Adds the model-labelled records to their sets, but none whose table is held out. Ta2TS is parted by genre."""
    by_id = {record.id: record for record in free}
    reserved = {table_key(record) for records in held_out.values() for record in records}
    sets: Sets = {}
    for name, records in fitting.items():
        for record in records:
            sets.setdefault(record.domain or name if name == "ta2ts" else name, []).append(record)
    with (OWN_LABELS / "model_labelled.tsv").open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            record = by_id[row["id"]]
            marks = [mark.replace(":", "-").split("-") for mark in row["sentences"].split()]
            sentences = [record.summary[int(start) : int(end)] for start, end, _ in marks]
            if table_key(record) not in reserved:
                labelled = replace(record, sentences=sentences, labels=[_LABELS[letter] for *_, letter in marks])
                sets[record.id.split("/")[1] if record.id.startswith("ta2ts") else "c2t"].append(labelled)
    return sets
