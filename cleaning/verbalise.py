"""The part of a table that bears on a sentence, in a few plain sentences that an NLI model can read."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import written
from tabletruth.cleaning.reading.pointing import pointed_at, series_meant
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.cells import is_missing
from tabletruth.core.facts import Series, TableFacts
from tabletruth.core.text import fold
from tabletruth.core.tokens import label_stems

# In characters. A short premise is both faster and more accurate; rows of text need more room than numbers.
TITLE_ROOM, _ROOM_FOR_NUMBERS, _ROOM_FOR_TEXT = 200, 330, 700


def premise(sentence: Sentence) -> str:
    facts = sentence.facts
    title = fold(sentence.table.caption)[:TITLE_ROOM]
    if facts.is_mostly_text:
        parts, room = _rows(sentence), _ROOM_FOR_TEXT
        text = f"{title}." if title and len(facts.header) != 2 else ""
    else:
        parts, room = _numbers(sentence), _ROOM_FOR_NUMBERS
        text = f"The table shows {title or ' and '.join(facts.header)[:TITLE_ROOM]}."
    for index, part in enumerate(parts):
        if index and len(text) + len(part) > room:
            break
        text += f" {part[:room]}"
    return fold(text)


def _rows(sentence: Sentence) -> Iterator[str]:
    """Whole rows, those that share most words with the sentence first."""
    facts = sentence.facts
    said = {stem[:5] for stem in sentence.stem_set - sentence.table.caption_stems}
    shared = [len(said.intersection(stem[:5] for cell in row for stem in label_stems(cell))) for row in facts.rows]
    for row in sorted(range(len(shared)), key=lambda row: -shared[row]):
        cells = facts.rows[row]
        if len(cells) == 2:
            yield _fact(fold(facts.title)[:TITLE_ROOM], *cells)
        else:
            named = zip(facts.header, cells, strict=True)
            yield ", ".join(f"{name} is {cell}" if name else cell for name, cell in named if not is_missing(cell)) + "."


def _fact(title: str, name: str, value: str) -> str:
    """A model cannot count a list, so it is told how long one is."""
    items = value.split("; ")
    subject = f"{name} of {title}" if title else name
    if len(items) == 1:
        return f"The {subject} is {value}."
    return f"The {len(items)} {subject} are {', '.join(items[:-1])} and {items[-1]}."


def _numbers(sentence: Sentence) -> Iterator[str]:
    facts = sentence.facts
    points = pointed_at(sentence, 0)[:4]
    for point in points:
        link = "in" if point.series.timed else "for"
        yield f"{point.series.name} {link} {facts.key(point)} was {written(facts, point)}."
    said = sentence.stem_set
    meant = series_meant(sentence, 0) or facts.series
    for series in sorted(meant[:50], key=lambda each: -len(said.intersection(label_stems(each.name)))):
        yield from _outline(facts, series)


def _outline(facts: TableFacts, series: Series) -> Iterator[str]:
    points = facts.without_totals(series.points) or series.points
    low, high = (pick(points, key=lambda point: point.value) for pick in (min, max))
    first, last = points[0], points[-1]
    if series.timed and first is not last:
        verb = "rose" if last.value > first.value else "fell" if last.value < first.value else "stayed the same"
        start, end = (f"{written(facts, point)} in {facts.key(point)}" for point in (first, last))
        yield f"{series.name} {verb} from {start} to {end}."
    link = "in" if series.timed else "for"
    yield f"{series.name} was highest {link} {facts.key(high)} and lowest {link} {facts.key(low)}."
