"""The public functions that scrape, list and check a source."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tabletruth.builders.ids import with_unique_ids
from tabletruth.builders.inputs import Linearize, LinearizeSettings
from tabletruth.builders.output.record_files import check_writable, rejects_beside, write_records, write_rejects
from tabletruth.core.errors import OutputError, ScrapeError
from tabletruth.core.files import PathLike
from tabletruth.core.memory import rare_collections
from tabletruth.core.progress import log
from tabletruth.core.record import Record, Reject
from tabletruth.core.text import counted
from tabletruth.notes import reasons_note
from tabletruth.scrapers.crawl import Crawl, Found
from tabletruth.scrapers.registry import load_source, source_names
from tabletruth.scrapers.settings import ScrapeSettings
from tabletruth.scrapers.source import Entry

Targets = str | int | Sequence[str | int]


@rare_collections()
def scrape(
    source: str,
    targets: Targets = (),
    output: PathLike | None = None,
    *,
    failures: list[Reject] | None = None,
    **options: Any,
) -> list[Record]:
    """Collects a source's tables. A target that fails is added to `failures`, and to a file beside `output`."""
    settings = _settings(source, targets, options)
    crawl, path = Crawl([settings]), Path(output).expanduser() if output else None
    if path:
        is_among = settings.from_file and path.resolve().is_relative_to(Path(settings.from_file).expanduser().resolve())
        if is_among and path.suffix.lower() == ".json":
            raise OutputError(f"{output}: would be among the saved pages; write it somewhere else")
        check_writable(path)
    found, failed = with_unique_ids(tables_found(crawl.run()[0], settings))
    if failures is not None:
        failures += failed
    if not found:
        raise ScrapeError(_failures_line(failed))
    records = list(Linearize(LinearizeSettings())(found))
    if path:
        write_records(records, path)
        log.info(f"Wrote {counted(len(records), 'table')} to {path}.")
        listed = rejects_beside(path)
        if failed:
            write_rejects(failed, listed)
        elif listed.is_file() and b'"step":"scrape"' in listed.read_bytes()[:100]:  # an earlier run's, now made good
            listed.unlink()
    if failed:
        log.warning(_failures_line(failed) + (f"; all are in {listed}." if path else "."))
    return records


def tables_found(found: list[Found], settings: ScrapeSettings) -> list[Record | Reject]:
    """Never empty: a scrape that brings nothing has failed."""
    items = [item for item in found if not isinstance(item, Entry)]
    cause = "is a listing, which --list shows" if found else f"has no {' or '.join(settings.tables) or 'such'} table"
    place = Path(settings.from_file).name if settings.from_file else ", ".join(settings.targets)
    return items or [Reject("scrape", "no_table", cause, place=place)]


def sources() -> list[dict[str, Any]]:
    """Each source's name, kinds of table, forms of target and terms."""
    return [
        {"name": name, "domain": each.domain, "tables": list(each.kinds), "targets": dict(each.targets)}
        | each.terms._asdict()
        for name in source_names()
        for each in [load_source(name)]
    ]


def list_targets(source: str, targets: Targets = (), **options: Any) -> dict[str, str]:
    """The targets in a source's listing, each with its name."""
    settings = _settings(source, targets or (() if options.get("from_file") else "all"), options)
    (found,) = Crawl([settings], only_lists=True).run()
    listed = {item.target: item.name for item in found if isinstance(item, Entry)}
    if failed := [item for item in found if isinstance(item, Reject)]:
        raise ScrapeError(_failures_line(failed))
    if not listed:
        raise ScrapeError(f"{settings.from_file or ', '.join(settings.targets)}: is no listing")
    return listed


def check_source(source: str, targets: Targets = (), **options: Any) -> str:
    """Makes one request, besides that for robots.txt, and says what it brought. Raises if that was nothing."""
    given = {key: value for key, value in options.items() if value is not None}
    quick = {"timeout": 10, "retries": 0, **given, "refresh": True}
    (job,) = Crawl([_settings(source, targets or load_source(source).check, quick)]).jobs
    return job.check()


def source_lines(described: list[dict[str, Any]]) -> list[str]:
    shares = {True: "may be redistributed", False: "may not be redistributed", None: "redistribution unknown"}
    lines = []
    for each in described:
        terms = f"licence {each['licence'] or 'unknown'}, {shares[each['redistributable']]}"
        lines.append(f"{each['name']}: {', '.join(each['tables'])} ({terms})")
        lines += (f"  {target:<24} {meaning}" for target, meaning in each["targets"].items())
    return lines


def _settings(source: str, targets: Targets, options: dict[str, Any]) -> ScrapeSettings:
    return ScrapeSettings.parse({**options, "scrape": source, "targets": targets})


def _failures_line(failed: Sequence[Reject]) -> str:
    first = f"{failed[0].place}: {failed[0].message}"
    return first if len(failed) == 1 else f"{len(failed):,} failed ({reasons_note(failed)}), such as {first}"
