"""Chooses the examples for the page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nsmallest
from itertools import chain, zip_longest
from typing import Any
from zlib import crc32

from tabletruth.reporting.contents import Contents, Key

MOST_EXAMPLES = 600
_OF_EACH_KIND = 12


def sampled(contents: Contents, verdicts: Mapping[str, list[Any]], named: Iterable[str]) -> list[Key]:
    """The `named` ids, some of every reason, split and domain, and then others by chance; in the build's order."""
    if len(contents.ids) <= MOST_EXAMPLES:
        return list(contents.ids)
    draw = {key: crc32(str(key).encode()) for key in contents.ids}.__getitem__
    firsts = [nsmallest(_OF_EACH_KIND, dict.fromkeys(keys), draw) for keys in _strata(contents, verdicts)]
    # In turns, so that each kind has one example before any has two.
    turns = (key for turn in zip_longest(*firsts) for key in turn if key is not None)
    # No more rejects, or a small sample of a large corpus would show little else.
    others = nsmallest(MOST_EXAMPLES, (key for key in contents.ids if isinstance(key, str)), draw)
    chosen = set(list(dict.fromkeys(chain(named, turns, others)))[:MOST_EXAMPLES])
    return [key for key in contents.ids if key in chosen]


def _strata(contents: Contents, verdicts: Mapping[str, list[Any]]) -> Iterable[list[Key]]:
    """The keys of each kind of example. Domains are last, since there may be more of them than examples."""
    rejects, emptied, table = contents.rejects, contents.emptied, contents.tables[contents.fullest]
    ids = table["id"].to_pylist()
    noises = [contents.nested(name, "noise", ["kind"]) for name in contents.tables]
    facets: list[tuple[Iterable[Key], Iterable[object]]] = [
        (range(len(rejects)), ((each.step, each.reason) for each in rejects)),
        (emptied, (each.reason for each in emptied.values())),
        (verdicts["id"], verdicts["reason"]),
        (verdicts["id"], verdicts["repair"]),
        *((noise["id"], noise["kind"]) for noise in noises),
        (ids, table["split"].to_pylist()),
        (ids, table["domain"].to_pylist()),
    ]
    for keys, values in facets:
        strata: dict[object, list[Key]] = defaultdict(list)
        for key, value in zip(keys, values, strict=True):
            if value:
                strata[value].append(key)
        yield from strata.values()
