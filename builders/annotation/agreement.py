"""Annotators mark each other's texts, and Ta2TS's measure joins those marks with BERTScore."""

from collections.abc import Mapping
from itertools import permutations
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

from tabletruth.builders.annotation.task import Returned, answers
from tabletruth.builders.annotation.workbook import mark_in, table_text, write_workbook
from tabletruth.core.errors import InputError, OutputError
from tabletruth.core.hashing import digest
from tabletruth.core.record import Record
from tabletruth.core.similarity import BertScore
from tabletruth.core.text import aligned

_GUIDELINES = (
    "Each row of the sheet Marks has a table, and a text that someone else wrote about it.",
    "Mark the text from 1 (worst) to 10 (best), for whether its facts are right and its judgements fit the numbers.",
    "You may sort and filter the rows. Leave the column key as it is, and return the file as .xlsx.",
)


def export_marks(folder: Path, records: Mapping[str, Record]) -> dict[str, int]:
    """Writes NAME.marks.xlsx for each annotator, and returns how many texts each has to mark."""
    returned = Returned(folder)
    rows = {
        rater: sorted(
            [key, records[table].title, table_text(records[table]), returned.texts[author][table], ""]
            for key, (author, table) in _to_mark(returned, rater).items()
        )
        for rater in returned.texts
    }
    if not any(rows.values()):
        raise InputError(f"{folder}: no text of the overlap has come back, so there is nothing to mark")
    if marked := [rater for rater, own in _marks(folder, returned).items() if own]:
        raise OutputError(f"{folder}: {marked[0]} has given marks already; move those workbooks out first")
    for rater, own in rows.items():
        header, choices = ["key", "title", "table", "text", "mark"], {"mark": list(map(str, range(1, 11)))}
        write_workbook(folder / f"{rater}.marks.xlsx", rater, _GUIDELINES, "Marks", [header, *own], choices)
    return {rater: len(own) for rater, own in rows.items()}


def agreement(folder: Path, bert_score: BertScore) -> dict[str, Any]:
    """For each ordered pair. The mark is what the rater gave the author; without marks there is no agreement."""
    from sacrebleu import BLEU

    returned = Returned(folder)
    marks, bleu = _marks(folder, returned), BLEU(max_ngram_order=2)
    pairs: list[dict[str, Any]] = []
    for rater, author in permutations(returned.texts, 2):
        own, theirs = returned.texts[rater], returned.texts[author]
        if not (tables := [table for table in returned.plan.overlap if table in own and table in theirs]):
            continue
        texts, references = [theirs[table] for table in tables], [own[table] for table in tables]
        keys = [key for key, (writer, _) in _to_mark(returned, rater).items() if writer == author]
        given = [_mark(rater, key, marks[rater][key]) for key in keys if key in marks[rater]]
        similarity = 10 * fmean(bert_score.f1(texts, references))
        mark = fmean(given) if given else None
        counts = {"texts": len(tables), "marks": len(given), "missing_marks": len(keys) - len(given)}
        scores = {"mark": mark, "bertscore": similarity, "bleu2": bleu.corpus_score(texts, [references]).score}
        joined = mark and harmonic_mean([mark, max(similarity, 0)])
        pairs.append({"rater": rater, "author": author, **counts, **scores, "agreement": joined})
    if not pairs:
        raise InputError(f"{folder}: no table of the overlap has come back from two annotators")
    scored = [pair["agreement"] for pair in pairs if pair["agreement"] is not None]
    signatures = {"bertscore": bert_score.signature, "bleu2": f"sacrebleu|order:2|{bleu.get_signature()}"}
    return {"agreement": fmean(scored) if scored else None, "pairs": pairs, "signatures": signatures}


def agreement_lines(result: Mapping[str, Any]) -> list[str]:
    def shown(value: Any) -> str:
        return "n/a" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)

    columns = ("rater", "author", "texts", "marks", "mark", "bertscore", "agreement", "bleu2")
    rows = [list(columns), *([shown(pair[name]) for name in columns] for pair in result["pairs"])]
    signatures = [f"{name}: {signature}" for name, signature in result["signatures"].items()]
    return [*aligned(rows), "", f"mean agreement: {shown(result['agreement'])}", *signatures]


def _marks(folder: Path, returned: Returned) -> dict[str, dict[str, str]]:
    return answers(folder, returned.plan.assigned, returned.plan.tables, "key", "mark")


def _to_mark(returned: Returned, rater: str) -> dict[str, tuple[str, str]]:
    """The author and table of each text, under a key that names neither, and that changes with the text."""
    return {
        "k" + digest(rater, author, table, own[table])[:10]: (author, table)
        for author, own in returned.texts.items()
        for table in returned.plan.overlap
        if author != rater and table in own
    }


def _mark(rater: str, key: str, text: str) -> float:
    if (mark := mark_in(text, 10)) is None:
        raise InputError(f"{rater}'s mark for {key} is '{text}'; it should be a number from 1 to 10")
    return mark
