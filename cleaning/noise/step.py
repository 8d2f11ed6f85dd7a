"""The noise step: which records get noise, and of which kinds."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from operator import itemgetter
from random import Random
from typing import Any

from tabletruth.cleaning.noise.edits import edited
from tabletruth.cleaning.noise.gpt2 import Gpt2Noise
from tabletruth.cleaning.noise.settings import NoiseSettings
from tabletruth.core.hashing import digest, fraction
from tabletruth.core.progress import progress
from tabletruth.core.record import Record, with_coauthor
from tabletruth.core.spool import Spool
from tabletruth.core.windows import windows
from tabletruth.core.workers import Advance, mapped, results_of

# The decoder's slots empty at the end of each window.
_PROMPTED_AT_ONCE = 8000


class AddNoise:
    def __init__(self, settings: NoiseSettings) -> None:
        self.settings = settings
        self._gpt2 = Gpt2Noise(settings) if "gpt2" in settings.kind else None
        self.signature = self._gpt2.signature if self._gpt2 else {}
        self.wants_gpu = self._gpt2 is not None and settings.device != "cpu"

    def __call__(self, records: Sequence[Record]) -> tuple[Iterator[Record], dict[str, Any]]:
        """All the records, and the figures of their noise.

        They are tried in a seeded order until the share is reached, so a smaller share is part of a larger.
        """
        settings = self.settings
        draws = {
            index: fraction("noise order", settings.seed, record.title, record.summary)
            for index, record in enumerate(records)
            if record.has_text and settings.touches(record)
        }
        order = sorted(draws, key=draws.__getitem__)
        wanted = max(round(settings.share * len(order)), min(len(order), 1))
        noisy: Spool[Record] = Spool()
        places: dict[int, int] = {}
        kinds: Counter[str] = Counter()
        tried = 0
        with progress("Adding noise", "records", wanted) as bar:
            while (lacking := wanted - len(noisy)) and tried < len(order):
                # As many as should be enough, by the share that took noise so far.
                turn = order[tried : tried + ceil(lacking * (tried + 1) / (len(noisy) + 1))]
                bar.total = tried = tried + len(turn)
                results = results_of(self, map(records.__getitem__, turn), bar.update)
                for index, result in zip(turn, results, strict=True):
                    if result and len(noisy) < wanted:
                        places[index] = len(noisy)
                        noisy.append(result[0])
                        kinds.update(result[1])
        counts = {"eligible": len(order), "chosen": wanted, "noised": len(noisy)}
        shares = {"share_asked": settings.share, "share_achieved": round(len(noisy) / (len(order) or 1), 4)}
        merged = (noisy[places[index]] if index in places else records[index] for index in range(len(records)))
        return merged, counts | shares | {"changes": dict(sorted(kinds.items()))}

    def results(self, records: Iterable[Record], advance: Advance) -> Iterator[tuple[Record, Counter[str]] | None]:
        """Each noisy record with the kinds of its new changes; None where no noise found a place."""
        all_edits = mapped(partial(_edits, self.settings), records)
        for window in windows(all_edits, _PROMPTED_AT_ONCE if self._gpt2 else 100, itemgetter(0)):
            noisy = [new or old for old, (new, _) in window]
            insertions = [left if self._gpt2 else 0 for _, (_, left) in window]
            advance(insertions.count(0))
            if self._gpt2:
                noisy = self._gpt2(noisy, insertions, partial(advance, 1))
            yield from (None if new is old else _signed(old, new) for (old, _), new in zip(window, noisy, strict=True))

    def twin(self) -> Callable[[], "AddNoise"]:
        return partial(AddNoise, self.settings.model_copy(update={"revision": self.signature.get("revision")}))


def _edits(settings: NoiseSettings, records: list[Record]) -> list[tuple[Record | None, int]]:
    """Each record if it was edited, and the number of changes that are left for GPT-2."""
    # Seeded by content, so that no other record and no order can change what a record gets.
    randoms = [Random(digest("kinds", settings.seed, each.title, each.summary)) for each in records]
    # For each change, the kinds in the order in which they are tried.
    plans = [[random.sample(settings.kind, len(settings.kind)) for _ in range(settings.changes)] for random in randoms]
    results = zip(records, edited(records, plans, randoms), strict=True)
    return [(None if new is old else new, left) for old, (new, left) in results]


def _signed(old: Record, new: Record) -> tuple[Record, Counter[str]]:
    before, after = (Counter(each.kind for each in record.noise) for record in (old, new))
    for kind in sorted(after.keys() - before.keys()):
        new = replace(new, author=with_coauthor(new.author, kind))
    return new, after - before
