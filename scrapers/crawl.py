"""The engine: each host has a worker, and listings are followed to their tables."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from queue import SimpleQueue
from urllib.parse import urlsplit

from tabletruth.core.addresses import check_link, is_url, public_url
from tabletruth.core.errors import GoneError, ScrapeError, SettingsError
from tabletruth.core.progress import log, progress
from tabletruth.core.record import Record, Reject
from tabletruth.scrapers.job import Answer, Job, explained, where_kept
from tabletruth.scrapers.saved import read_saved
from tabletruth.scrapers.settings import ScrapeSettings
from tabletruth.scrapers.source import EVERY, Entry, Request
from tabletruth.scrapers.web.hosts import Hosts

_MOST_WORKERS = 32
Found = Record | Entry | Reject


@dataclass(slots=True)
class _Task:
    job: Job
    request: Request
    target: str
    followed: set[str]  # the entries that this target's listing has given so far
    results: "list[Found | _Task]" = field(default_factory=list)

    def found(self) -> Iterator[Found]:
        """In the order of the targets and their listings, whichever reply came first."""
        stack = self.results[::-1]
        while stack:
            if isinstance(item := stack.pop(), _Task):
                stack += item.results[::-1]
            else:
                yield item


class Crawl:
    def __init__(self, scrapes: Sequence[ScrapeSettings], only_lists: bool = False) -> None:
        """With `only_lists`, entries are handed back in place of being followed."""
        self._hosts, self._only_lists = Hosts(), only_lists
        self.jobs = [Job(settings, self._hosts) for settings in scrapes]
        self._queues: dict[int, SimpleQueue[_Task | None]] = {}
        self._workers: dict[str, int] = {}
        self._done: SimpleQueue[tuple[_Task, Answer | Exception]] = SimpleQueue()
        self._asked: set[tuple[Job, str]] = set()

    def run(self) -> list[list[Found]]:
        """For each scrape, its records, with a Reject in the place of each target that failed."""
        saved = {job: list(read_saved(job.source, job.settings)) for job in self.jobs if job.settings.from_file}
        roots = {job: _Task(job, Request(""), "", set()) for job in self.jobs}
        try:
            for job, root in roots.items():
                for target, requests in job.starts.items():
                    for request in requests:
                        self._ask(root, request, target, set())
            with progress("Scraping", "requests", len(self._asked)) as bar:
                done = 0
                while done < len(self._asked):
                    self._take(*self._done.get())
                    done, bar.total = done + 1, len(self._asked)
                    bar.update()
        finally:
            self._hosts.stop.set()
            for queue in self._queues.values():
                queue.put(None)
            for job in {job for job, _ in self._asked}:
                job.client.close()
        return [_without_repeats(saved[job] if job in saved else list(roots[job].found())) for job in self.jobs]

    def _ask(self, parent: _Task, request: Request, target: str, followed: set[str]) -> None:
        if (key := (parent.job, repr(request))) in self._asked:
            return
        self._asked.add(key)
        task = _Task(parent.job, request, target, followed)
        parent.results.append(task)
        host = urlsplit(parent.job.client.address(request.url)).netloc.lower()
        worker = self._workers.setdefault(host, len(self._workers) % _MOST_WORKERS)
        if worker not in self._queues:
            self._queues[worker] = SimpleQueue()
            # A daemon, so that Ctrl-C need not wait for a silent site.
            threading.Thread(target=self._work, args=(self._queues[worker],), daemon=True).start()
        self._queues[worker].put(task)

    def _work(self, queue: "SimpleQueue[_Task | None]") -> None:
        while (task := queue.get()) and not self._hosts.stop.is_set():
            try:
                self._done.put((task, task.job.answer(task.request)))
            except Exception as error:  # the main thread deals with it
                self._done.put((task, error))

    def _take(self, task: _Task, answer: Answer | Exception) -> None:
        try:
            if isinstance(answer, Exception):
                raise answer
            task.results += (item for item in answer if isinstance(item, Record))
            wants_more = self._follow(task, [item for item in answer if isinstance(item, Entry)])
            for request in (item for item in answer if isinstance(item, Request)):
                if wants_more or not request.page:
                    check_link(task.request.url, request.url)
                    self._ask(task, request, task.target, task.followed)
        except ScrapeError as error:
            task.results.append(_failure(task, error))
        except ValueError as error:
            task.results.append(_failure(task, ScrapeError(f"the site points to no valid address ({error})")))

    def _follow(self, task: _Task, entries: list[Entry]) -> bool:
        """Returns whether the listing's next page is of use."""
        pattern, limit = task.request.follow or (EVERY if self._only_lists else ""), task.job.settings.limit
        chosen = _matching(entries, pattern) if pattern else []
        before = len(task.followed)
        for entry in chosen:
            if entry.target in task.followed or len(task.followed) == limit:
                continue
            task.followed.add(entry.target)
            if self._only_lists:
                task.results.append(entry)
                continue
            try:
                for request in [entry.request] if entry.request else task.job.requests(entry.target):
                    check_link(task.request.url, request.url)
                    self._ask(task, request, entry.target, set())
            except (ScrapeError, SettingsError) as error:
                task.results.append(Reject("scrape", ScrapeError.reason, str(error), place=entry.target))
        # A site that ignores the page's number would go on for ever.
        return before < len(task.followed) != limit


def _matching(entries: list[Entry], pattern: str) -> list[Entry]:
    wanted = pattern.casefold()
    names = [(entry, (entry.target.casefold(), entry.name.casefold())) for entry in entries]
    chosen = [entry for entry, own in names if wanted == own[0]]
    chosen = chosen or [
        entry for entry, own in names if any(name == wanted or fnmatchcase(name, wanted) for name in own)
    ]
    if chosen or pattern == EVERY:
        return chosen
    close = get_close_matches(wanted, [name for _, own in names for name in own], n=1)
    raise GoneError(f"the listing has no '{pattern}'; " + (f"did you mean '{close[0]}'?" if close else "see --list"))


def _failure(task: _Task, error: ScrapeError) -> Reject:
    url = public_url(task.request.url)
    place = url if is_url(task.target) else f"{task.target} ({url})"
    if kept := where_kept(error):
        log.warning(f"{place}: {error}{kept}")
    return Reject("scrape", error.reason, explained(error), place=place)


def _without_repeats(items: list[Found]) -> list[Found]:
    """Two matches of one team both bring its last five."""
    seen: dict[str, list[list[list[str]]]] = {}
    unique = []
    for item in items:
        if isinstance(item, Record):
            if item.rows in seen.setdefault(item.id, []):
                continue
            seen[item.id].append(item.rows)
        unique.append(item)
    return unique
