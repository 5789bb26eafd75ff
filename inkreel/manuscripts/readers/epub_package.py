"""An EPUB's package: its facts, its pages in reading order, and its table of contents."""

from dataclasses import dataclass, field
from typing import NamedTuple

from inkreel.errors import ManuscriptError, UnreadableText
from inkreel.files import decode_text
from inkreel.manuscripts.draft import ParsedFile
from inkreel.manuscripts.lines import clean
from inkreel.manuscripts.readers.archive import (
    Archive,
    Element,
    attribute,
    damaged,
    named,
    tag,
    text_of,
)
from inkreel.manuscripts.readers.html import parse_page
from inkreel.manuscripts.readers.html_semantics import types_of
from inkreel.manuscripts.readers.stylesheet import Stylesheet, embedded_sheets, linked_sheets

GENERATOR = "Inkreel"
_LARGEST_COVER = 20 * 1024 * 1024
_LICENCE_FILES = ("META-INF/rights.xml", "META-INF/sinf.xml", "META-INF/license.lcpl", "rights.xml")
_UNKNOWN = ("unknown", "neznámý", "neznámé", "untitled", "[no data]", "[title here]")


class SpineItem(NamedTuple):
    member: str
    linear: bool


class TocEntry(NamedTuple):
    label: str
    member: str
    anchor: str
    depth: int


@dataclass(frozen=True)
class Package:
    archive: Archive
    path: str
    root: Element
    _stylesheets: dict[tuple[str, ...], Stylesheet] = field(default_factory=dict)

    @classmethod
    def of(cls, archive: Archive) -> "Package":
        container = archive.find("META-INF/container.xml")
        roots = named(archive.xml(container, mend=True), "rootfile") if container else []
        paths = [archive.find(root.get("full-path", "")) for root in roots]
        paths += [member for member in archive.members if member.lower().endswith(".opf")]
        if not (path := next(filter(None, paths), None)):
            raise damaged(archive.name, "its package file (.opf) is missing")
        return cls(archive, path, archive.xml(path, mend=True))

    def facts(self) -> ParsedFile:
        meta = named(self.root, "meta")
        values = {
            entry.get("name") or entry.get("property"): entry.get("content") or text_of(entry)
            for entry in reversed(meta)
        }
        roles = {m.get("refines", "")[1:]: text_of(m) for m in meta if m.get("property") == "role"}
        authors = [
            text_of(creator)
            for creator in named(self.root, "creator")
            if (attribute(creator, "role") or "aut") == "aut"
            if roles.get(creator.get("id"), "aut") == "aut" or len(named(self.root, "creator")) == 1
        ]
        verbatim = any(m.get("name") == "generator" and m.get("content") == GENERATOR for m in meta)
        title, language = (
            "".join(map(text_of, named(self.root, k)[:1])) for k in ("title", "language")
        )
        return ParsedFile(
            title="" if title.lower() in _UNKNOWN and not verbatim else clean(title),
            author=clean(", ".join(name for name in authors if name.lower() not in _UNKNOWN)),
            series=clean(values.get("calibre:series") or self._series(meta)),
            language=language,
            cover=self._cover(values.get("cover")),
            verbatim=verbatim,
        )

    def pages(self) -> list[SpineItem]:
        items = {item.get("id"): item for item in named(self.root, "item")}
        pages: dict[str, SpineItem] = {}
        for reference in named(self.root, "itemref"):
            item = items.get(reference.get("idref"))
            if item is None:
                cause = f"its reading order names “{reference.get('idref')}”, which is missing"
                raise damaged(self.archive.name, cause)
            if item.get("media-type", "").startswith("image/"):
                continue
            if member := self.member(item):
                pages.setdefault(member, SpineItem(member, reference.get("linear") != "no"))
            else:
                raise damaged(self.archive.name, f"the chapter file {item.get('href')} is missing")
        self._refuse_drm(set(pages))
        self.archive.check_size(list(pages))
        return list(pages.values())

    def member(self, item: Element) -> str | None:
        href = item.get("href", "")
        find = self.archive.find
        return find(href, self.path) or find(href.partition("#")[0], self.path)

    def members_of_type(self, media_type: str) -> list[str]:
        items = (item for item in named(self.root, "item") if item.get("media-type") == media_type)
        return list(filter(None, map(self.member, items)))

    def navigation_page(self) -> str | None:
        items = (i for i in named(self.root, "item") if "nav" in i.get("properties", "").split())
        return next(map(self.member, items), None)

    def guide(self) -> dict[str | None, str]:
        """Return what EPUB 2 says that whole pages are: `cover`, `toc`, `copyright-page`."""
        references = named(self.root, "reference")
        return {
            self.member(r): r.get("type", "") for r in references if "#" not in r.get("href", "")
        }

    def entries(self) -> list[TocEntry]:
        """Return the table of contents, from the navigation page or else from `toc.ncx`."""
        found: list[TocEntry] = []
        if page := self.navigation_page():
            lists = named(self.read_page(page), "nav")
            for nav in [nav for nav in lists if "toc" in types_of(nav)][:1] or lists[:1]:
                for link in named(nav, "a"):
                    depth = sum(tag(parent) == "li" for parent in link.iterancestors())
                    found += self._entry(text_of(link), link.get("href", ""), page, depth)
        for ncx in [] if found else self.members_of_type("application/x-dtbncx+xml")[:1]:
            for point in named(self.archive.xml(ncx, mend=True), "navPoint"):
                own = {tag(child): child for child in point}
                if "content" in own and "navLabel" in own:
                    depth = 1 + sum(tag(parent) == "navPoint" for parent in point.iterancestors())
                    found += self._entry(
                        text_of(own["navLabel"]), own["content"].get("src", ""), ncx, depth
                    )
        return found

    def read_page(self, member: str) -> Element:
        try:
            text = decode_text(self.archive.read(member), member)
        except UnreadableText as error:
            if any(map(self.archive.find, _LICENCE_FILES)):
                raise _locked(self.archive.name) from error
            raise damaged(self.archive.name, f"{member} is not text") from error
        return parse_page(text, self.archive.name)

    def stylesheet(self, page: str, root: Element) -> Stylesheet:
        """Return the rules for a page. Pages with the same sheets share one parsing of them."""
        found = (self.archive.find(path, page) for path in linked_sheets(root))
        members, embedded = list(filter(None, found)), embedded_sheets(root)
        key = tuple(members + embedded)
        if key not in self._stylesheets:
            linked = [self._read_sheet(member) for member in members]
            self._stylesheets[key] = Stylesheet(linked + embedded)
        return self._stylesheets[key]

    def _read_sheet(self, member: str) -> str:
        try:
            return decode_text(self.archive.read(member), member)
        except UnreadableText:  # the story can be read without its styles
            return ""

    def _entry(self, label: str, link: str, beside: str, depth: int) -> list[TocEntry]:
        path, _, anchor = link.partition("#")
        member = (
            self.archive.find(path, beside) or self.archive.find(path, self.path)
            if path
            else beside
        )
        return [TocEntry(clean(label), member, anchor, max(depth, 1))] if member else []

    def _series(self, meta: list[Element]) -> str:
        sets = {m.get("refines", "")[1:] for m in meta if text_of(m) == "set"}
        collections = (m for m in meta if m.get("property") == "belongs-to-collection")
        return next((text_of(m) for m in collections if m.get("id") not in sets), "")

    def _cover(self, identifier: str | None) -> bytes | None:
        for item in named(self.root, "item"):
            is_cover = (
                "cover-image" in item.get("properties", "") or item.get("id", "") == identifier
            )
            member = self.member(item) if is_cover else None
            if member and self.archive.size(member) <= _LARGEST_COVER:
                content = self.archive.read(member)
                if content.startswith((b"\xff\xd8\xff", b"\x89PNG")):
                    return content
        return None

    def _refuse_drm(self, pages: set[str]) -> None:
        """Scrambled fonts are listed as encrypted too, and are no hindrance."""
        listing = self.archive.find("META-INF/encryption.xml")
        references = (
            named(self.archive.xml(listing, mend=True), "CipherReference") if listing else []
        )
        if pages & {self.archive.find(entry.get("URI", ""), self.path) for entry in references}:
            raise _locked(self.archive.name)


def _locked(name: str) -> ManuscriptError:
    return ManuscriptError(
        f"{name} is locked with DRM, so its text cannot be read. "
        "Import the manuscript that it was made from, or a copy sold without DRM."
    )
