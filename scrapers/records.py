"""Runs a source's parser, and makes records of its tables."""

import re
from collections.abc import Collection

from tabletruth.core import record
from tabletruth.core.addresses import public_url
from tabletruth.core.errors import ChangedError, RefusedError, ScrapeError, TabletruthError, first_line
from tabletruth.core.limits import LimitError, check_record
from tabletruth.scrapers.source import Entry, Request, Response, Source, Table
from tabletruth.scrapers.web.challenges import is_challenge


def parsed(source: Source, response: Response, kinds: Collection[str] = ()) -> list[record.Record | Entry | Request]:
    """All that a response holds or, if any of it is amiss, none. `kinds` are the tables wanted, if not all."""
    if is_challenge(response):
        raise RefusedError("the site answered with a challenge page")
    try:
        found = list(source.parse(response))
        wanted = (item for item in found if not isinstance(item, Table) or not kinds or item.kind in kinds)
        items = [_record(source, item, response) if isinstance(item, Table) else item for item in wanted]
    except ScrapeError:
        raise
    except LimitError as error:
        raise ScrapeError(str(error)) from error
    except TabletruthError as error:
        raise ChangedError(str(error)) from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else first_line(error)
        raise ChangedError(f"expected the usual shape of {source.name}'s data, but {problem}") from error
    if not found and not response.request.page:
        raise ChangedError(f"expected a table or a listing of {source.name}, and found none")
    return items


def _record(source: Source, table: Table, response: Response) -> record.Record:
    url = response.url or (response.page.canonical_url if response.is_markup else "")
    time = response.time.strftime("%Y-%m-%dT%H:%M:%SZ") if response.time else None
    parts = (re.sub(r"[^\w./-]+", "-", part.casefold()).strip("-") for part in (table.entity, table.kind, table.period))
    made = record.Record(
        id="/".join([source.name, *filter(None, parts)]),
        title=table.title,
        header=table.header,
        rows=table.rows,
        domain=source.domain,
        context={key: value for key, value in table.context.items() if value},
        source=record.Source(source.name, public_url(url) or None, time, *(table.terms or source.terms)),
    )
    check_record(made)
    return made
