"""Reads or scrapes each input of a recipe, and says for the manifest what it was."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from tabletruth.builders.readers import check_exists, described
from tabletruth.builders.readers.reading import Item, Reading
from tabletruth.builders.synthetic import synthetic_charts
from tabletruth.containers import is_path, items_in
from tabletruth.core.errors import InputError
from tabletruth.core.hashing import digest
from tabletruth.core.record import Reject, parted
from tabletruth.recipe import InputSettings


class Inputs:
    def __init__(self, settings: Sequence[InputSettings], given: list[Any]) -> None:
        """`given` is the caller's own data for each input, if any."""
        self._settings, self._given = settings, given or [each.path for each in settings]
        self._readings = [Reading(each) for each in settings]
        for index, each in enumerate(settings):
            if each.synthetic and isinstance(self._given[index], str) and not self._given[index]:
                self._given[index] = synthetic_charts(each.synthetic, each.synthetic_seed)
        self._scraped: dict[int, dict[str, Any]] = {}

    def items(self) -> Iterator[Item]:
        read: dict[int, Iterator[Item]] = {}
        for index, (data, reading) in enumerate(zip(self._given, self._readings, strict=True)):
            if not self._settings[index].scrape:
                if is_path(data):
                    check_exists(reading)  # a wrong path should not cost the reading of the others
                read[index] = iter(items_in(data, reading))
        if scrapes := {index: each for index, each in enumerate(self._settings) if each.scrape}:
            from tabletruth.scrapers.crawl import Crawl
            from tabletruth.scraping import tables_found

            # Nor should a file of the wrong kind cost a crawl. Without one, only one file is open at a time.
            read = {index: chain(list(islice(stream, 1)), stream) for index, stream in read.items()}
            for (index, settings), found in zip(scrapes.items(), Crawl(list(scrapes.values())).run(), strict=True):
                tables = described(tables_found(found, settings), self._readings[index])
                items = [replace(each, step="read") if isinstance(each, Reject) else each for each in tables]
                read[index], self._scraped[index] = chain(items), _of_scrape(settings.scrape, items)
        all_items = chain.from_iterable(read[index] for index in sorted(read))
        if (first := next(all_items, None)) is None:
            raise InputError("the input holds no records")
        return chain([first], all_items)

    def described(self, public: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """`public` has each input's settings without local paths."""
        return [
            self._scraped.get(index)
            or {"path": each["path"], "formats": sorted(reading.layouts), "sha256": reading.sha256}
            for index, (each, reading) in enumerate(zip(public, self._readings, strict=True))
        ]


def _of_scrape(source: str | None, items: list[Item]) -> dict[str, Any]:
    records, failed = parted(items)
    return {"scrape": source, "failed": len(failed), "sha256": digest(*((each.id, each.rows) for each in records))}
