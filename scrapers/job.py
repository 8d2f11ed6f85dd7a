"""One source and its targets: what to ask for, and how each request is answered."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tabletruth.core.addresses import is_url, public_url
from tabletruth.core.errors import ChangedError, NotSavedError, RefusedError, ScrapeError, SettingsError
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.text import counted
from tabletruth.scrapers.records import parsed
from tabletruth.scrapers.registry import load_source
from tabletruth.scrapers.settings import ScrapeSettings
from tabletruth.scrapers.source import Entry, Request, Response
from tabletruth.scrapers.web.hosts import Hosts
from tabletruth.scrapers.web.store import ResponseStore

if TYPE_CHECKING:
    from tabletruth.scrapers.web.client import Client

Answer = list[Record | Entry | Request]


class Job:
    def __init__(self, settings: ScrapeSettings, hosts: Hosts) -> None:
        """Checks all that it can before the first request."""
        self.settings = settings
        self.source = source = load_source(settings.scrape or "")
        self._hosts = hosts
        self._store = ResponseStore(settings.responses, settings.base_url)
        if unknown := [kind for kind in settings.tables if kind not in source.kinds]:
            raise SettingsError(f"{source.name} has no '{unknown[0]}' tables; it has {', '.join(source.kinds)}")
        if not settings.targets and not settings.from_file:
            raise SettingsError(f"give {source.name} a target, such as {', '.join(source.targets)}; or --from-file")
        if source.needs_contact and "@" not in settings.contact and not (settings.from_file or settings.is_offline):
            raise SettingsError(
                f"{source.name} requires a name and an email address; "
                "give your name and email address with --contact, or in TABLETRUTH_CONTACT"
            )
        self.starts = {} if settings.from_file else {each: list(self.requests(each)) for each in settings.targets}

    @cached_property
    def client(self) -> "Client":
        from tabletruth.scrapers.web.client import Client  # saved pages need no HTTP library

        return Client(self.settings, self.source.delay, self._hosts)

    def requests(self, target: str) -> Iterator[Request]:
        if not is_url(target):
            wanted = self.settings.tables
            yield from (
                each for each in self.source.requests(target) if not (wanted and each.kind) or each.kind in wanted
            )
            return
        try:
            is_whole = bool(urlsplit(target).hostname) and urlsplit(target).port != 0
        except ValueError:
            is_whole = False
        if not is_whole:
            raise SettingsError(f"{target}: is not a whole URL")
        yield Request(target.partition("#")[0])

    def check(self) -> str:
        request = next((each for requests in self.starts.values() for each in requests), None)
        if request is None:
            raise SettingsError("--check asks the site, so it takes no --from-file and no --tables")
        try:
            answer = self.answer(request)
        except ScrapeError as error:
            raise type(error)(f"{public_url(request.url)}: {explained(error)}{where_kept(error)}") from error
        finally:
            self.client.close()
        tables = sum(isinstance(item, Record) for item in answer)
        url = next((item.source.url for item in answer if isinstance(item, Record)), public_url(request.url))
        brought = counted(tables, "table") if tables else counted(len(answer), "target")
        return f"{self.source.name} works: {brought} from {url}"

    def answer(self, request: Request) -> Answer:
        if not request.fallback:
            return self._answer(request)
        if self.settings.is_offline:  # the one that the last run ended up with
            saved = [(self._store.latest(each, self.settings.as_of), each) for each in (request, request.fallback)]
            times = [(response.time, each) for response, each in saved if response and response.time]
            return self._answer(max(times, key=lambda each: each[0])[1] if times else request)
        try:
            return self._answer(request)
        except ScrapeError as error:
            other = urlsplit(request.fallback.url).netloc
            log.info(f"{public_url(request.url)}: {error}; asking {other} in its place.")
            try:
                return self._answer(request.fallback)
            except ScrapeError as second:
                failure = type(error)(f"{error}; and at {other}, {second}")
                failure.kept = error.kept or second.kept
                raise failure from second

    def _answer(self, request: Request) -> Answer:
        settings = self.settings
        saved = None if settings.refresh else self._store.latest(request, settings.as_of)
        if saved and (settings.is_offline or self._is_fresh(saved)):
            return parsed(self.source, saved, settings.tables)
        if settings.is_offline:
            raise NotSavedError("no response to it is saved; run once without --offline")
        response = self.client.fetch(request)
        try:
            answer = parsed(self.source, response, settings.tables)
        except ChangedError as error:
            error.kept = self._store.keep(response)
            raise
        self._store.save(response)
        return answer

    def _is_fresh(self, response: Response) -> bool:
        assert response.time
        now, zone = datetime.now(UTC), self.source.day_zone(response)
        is_of_today = zone is None or now.astimezone(zone).date() == response.time.astimezone(zone).date()
        return is_of_today and timedelta() <= now - response.time < self.source.fresh_for


def explained(error: ScrapeError) -> str:
    if isinstance(error, RefusedError):
        return f"refused: {error}; save the page in a browser, and parse it with --from-file"
    return str(error)


def where_kept(error: ScrapeError) -> str:
    """For the terminal alone: a reject goes into a build, which must hold no local path."""
    return f"; the response is kept as {error.kept}" if error.kept else ""
