"""A parsed page: its embedded JSON, its links, and what it says of itself."""

import re
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tabletruth.core.errors import ChangedError
from tabletruth.core.limits import MAX_NESTING, check_size
from tabletruth.core.text import fold
from tabletruth.scrapers.markup.tables import PageTable, read_table
from tabletruth.scrapers.markup.text import make_plain, shown_text

_OPENING, _CLOSING, _END = (re.compile(tag, re.IGNORECASE) for tag in (r"<table\b", r"</table\b", r"</(?:body|html)\b"))
_HEADINGS = """:is(h1, h2, h3, h4, h5, h6):not(
    :is(table, nav, aside, footer, dialog, [hidden], [style*="display:none"], [style*="display: none"]) *)"""


class Page:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tree = LexborHTMLParser(text)
        self.title = self.first_text("title")
        self._next_data = self.first_text("script#__NEXT_DATA__")
        self._links = {
            relation: link.attributes.get("href") or ""
            for link in self._tree.css("link[rel=canonical], link[rel=license]")
            for relation in [str(link.attributes["rel"]).lower()]
        }

    @property
    def canonical_url(self) -> str:
        url = self._links.get("canonical", "")
        return url if re.fullmatch(r"https?://[\w.:-]+(/\S*)?", url) else ""

    @property
    def licence_url(self) -> str:
        return self._links.get("license", "")

    @property
    def has_next_data(self) -> bool:
        return bool(self._next_data)

    def next_data(self) -> str:
        if not self._next_data:
            raise ChangedError(f"expected JSON, or a page with __NEXT_DATA__, and found the page '{self.title}'")
        return self._next_data

    def first_text(self, selector: str) -> str:
        node = self._tree.css_first(selector)
        return fold(node.text()) if node else ""

    def select(self, selector: str) -> list[LexborNode]:
        return self._tree.css(selector)

    def links(self, pattern: str, within: str = "") -> list[tuple[re.Match[str], str]]:
        """Each link whose address has the pattern, with its text."""
        found = ((re.search(pattern, node.attributes["href"] or ""), node) for node in self.select(f"{within} a[href]"))
        return [(match, fold(node.text())) for match, node in found if match]

    def tables(self, selector: str = "table") -> list[PageTable]:
        """The data tables, each with the heading that it stands under."""
        tables, heading = [], None
        for node in self._shown.css(f"{_HEADINGS}, {selector}"):
            if node.tag != "table":
                heading = node
            elif table := read_table(node):
                tables.append(table._replace(heading=shown_text(heading) if heading else ""))
        if "\ufffd" in self._text and any("\ufffd" in cell for each in tables for row in each.lines for cell in row):
            raise ChangedError("a table is not in the page's encoding; name that with --encoding, such as cp1252")
        return tables

    @property
    def main_heading(self) -> str:
        """A site's name may stand in an `h1` too, so it counts only if the title starts with it."""
        headings = (shown_text(node) for node in self._shown.css("h1"))
        return next((text for text in headings if text and (self.title or text).startswith(text)), self.title)

    @cached_property
    def _shown(self) -> LexborHTMLParser:
        # A parser closes what is open, so half a table would pass for a whole one.
        if not (_END.search(self._text[-2000:]) or _END.search(self._text)) and len(_OPENING.findall(self._text)) > len(
            _CLOSING.findall(self._text)
        ):
            raise ChangedError("the page is cut off inside a table")
        if len(tables := self._tree.css("table")) > MAX_NESTING:
            for table in tables:
                check_size(_tables_around(table), MAX_NESTING, "the page", "tables in one another", "save just one")
        make_plain(self._tree)
        return self._tree


def _tables_around(node: LexborNode | None) -> int:
    count = 0
    while node is not None:
        count += node.tag == "table"
        node = node.parent
    return count
