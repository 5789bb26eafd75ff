"""An EPUB's package: its metadata, its pages in reading order, and its table of contents."""

from dataclasses import dataclass, field
from typing import NamedTuple

from inkreel.errors import ManuscriptError, UnreadableText
from inkreel.files import decode_text
from inkreel.manuscripts.lines import clean
from inkreel.manuscripts.parsed_file import ParsedFile
from inkreel.manuscripts.readers.archive import Archive, damaged_error
from inkreel.manuscripts.readers.html import parse_page
from inkreel.manuscripts.readers.html_semantics import types_of
from inkreel.manuscripts.readers.stylesheet import Stylesheet, embedded_sheets, linked_sheets
from inkreel.manuscripts.readers.xml_tree import Element, attribute, find_all, tag, text_of

GENERATOR = "Inkreel"
_MAX_COVER_BYTES = 20 * 1024 * 1024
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
        roots = find_all(archive.xml(container, repair=True), "rootfile") if container else []
        paths = [archive.find(root.get("full-path", "")) for root in roots]
        paths += [member for member in archive.members if member.lower().endswith(".opf")]
        if not (path := next(filter(None, paths), None)):
            raise damaged_error(archive.name, "its package file (.opf) is missing")
        return cls(archive, path, archive.xml(path, repair=True))

    def metadata(self) -> ParsedFile:
        meta = find_all(self.root, "meta")
        values = {
            entry.get("name") or entry.get("property"): entry.get("content") or text_of(entry)
            for entry in reversed(meta)
        }
        roles = {m.get("refines", "")[1:]: text_of(m) for m in meta if m.get("property") == "role"}
        creators = find_all(self.root, "creator")
        authors = [
            text_of(creator)
            for creator in creators
            if (attribute(creator, "role") or "aut") == "aut"
            if roles.get(creator.get("id"), "aut") == "aut" or len(creators) == 1
        ]
        verbatim = any(m.get("name") == "generator" and m.get("content") == GENERATOR for m in meta)
        title = next(map(text_of, find_all(self.root, "title")), "")
        return ParsedFile(
            title="" if title.lower() in _UNKNOWN and not verbatim else clean(title),
            author=clean(", ".join(name for name in authors if name.lower() not in _UNKNOWN)),
            series=clean(values.get("calibre:series") or self._series(meta)),
            language=next(map(text_of, find_all(self.root, "language")), ""),
            cover=self._cover(values.get("cover")),
            verbatim=verbatim,
        )

    def pages(self) -> list[SpineItem]:
        items = {item.get("id"): item for item in find_all(self.root, "item")}
        pages: dict[str, SpineItem] = {}
        for reference in find_all(self.root, "itemref"):
            item = items.get(reference.get("idref"))
            if item is None:
                cause = f"its reading order names “{reference.get('idref')}”, which is missing"
                raise damaged_error(self.archive.name, cause)
            if item.get("media-type", "").startswith("image/"):
                continue
            if member := self.member(item):
                pages.setdefault(member, SpineItem(member, reference.get("linear") != "no"))
            else:
                raise damaged_error(
                    self.archive.name, f"the chapter file {item.get('href')} is missing"
                )
        self._refuse_drm(set(pages))
        self.archive.check_size(list(pages))
        return list(pages.values())

    def member(self, item: Element) -> str | None:
        href = item.get("href", "")
        find = self.archive.find
        return find(href, self.path) or find(href.partition("#")[0], self.path)

    def members_of_type(self, media_type: str) -> list[str]:
        items = (i for i in find_all(self.root, "item") if i.get("media-type") == media_type)
        return list(filter(None, map(self.member, items)))

    def navigation_page(self) -> str | None:
        items = (i for i in find_all(self.root, "item") if "nav" in i.get("properties", "").split())
        return next(map(self.member, items), None)

    def guide(self) -> dict[str | None, str]:
        """Return what EPUB 2 says that whole pages are: `cover`, `toc`, `copyright-page`."""
        references = find_all(self.root, "reference")
        whole_pages = [r for r in references if "#" not in r.get("href", "")]
        return {self.member(r): r.get("type", "") for r in whole_pages}

    def entries(self) -> list[TocEntry]:
        """Return the table of contents, from the navigation page or else from `toc.ncx`."""
        found: list[TocEntry] = []
        if page := self.navigation_page():
            lists = find_all(self.read_page(page), "nav")
            for nav in [nav for nav in lists if "toc" in types_of(nav)][:1] or lists[:1]:
                for link in find_all(nav, "a"):
                    depth = sum(tag(parent) == "li" for parent in link.iterancestors())
                    found += self._entry(text_of(link), link.get("href", ""), page, depth)
        for ncx in [] if found else self.members_of_type("application/x-dtbncx+xml")[:1]:
            for point in find_all(self.archive.xml(ncx, repair=True), "navPoint"):
                own = {tag(child): child for child in point}
                if "content" in own and "navLabel" in own:
                    depth = 1 + sum(tag(parent) == "navPoint" for parent in point.iterancestors())
                    source = own["content"].get("src", "")
                    found += self._entry(text_of(own["navLabel"]), source, ncx, depth)
        return found

    def read_page(self, member: str) -> Element:
        try:
            text = decode_text(self.archive.read(member), member)
        except UnreadableText as error:
            if any(map(self.archive.find, _LICENCE_FILES)):
                raise _drm_error(self.archive.name) from error
            raise damaged_error(self.archive.name, f"{member} is not text") from error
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
        find = self.archive.find
        member = (find(path, beside) or find(path, self.path)) if path else beside
        return [TocEntry(clean(label), member, anchor, max(depth, 1))] if member else []

    def _series(self, meta: list[Element]) -> str:
        sets = {m.get("refines", "")[1:] for m in meta if text_of(m) == "set"}
        collections = (m for m in meta if m.get("property") == "belongs-to-collection")
        return next((text_of(m) for m in collections if m.get("id") not in sets), "")

    def _cover(self, identifier: str | None) -> bytes | None:
        for item in find_all(self.root, "item"):
            has_id = item.get("id", "") == identifier
            is_cover = has_id or "cover-image" in item.get("properties", "")
            member = self.member(item) if is_cover else None
            if member and self.archive.size(member) <= _MAX_COVER_BYTES:
                content = self.archive.read(member)
                if content.startswith((b"\xff\xd8\xff", b"\x89PNG")):
                    return content
        return None

    def _refuse_drm(self, pages: set[str]) -> None:
        """Raise if a page is encrypted. Scrambled fonts are listed too, and are no hindrance."""
        listing = self.archive.find("META-INF/encryption.xml")
        if not listing:
            return
        references = find_all(self.archive.xml(listing, repair=True), "CipherReference")
        if pages & {self.archive.find(entry.get("URI", ""), self.path) for entry in references}:
            raise _drm_error(self.archive.name)


def _drm_error(name: str) -> ManuscriptError:
    return ManuscriptError(
        f"{name} is locked with DRM, so its text cannot be read. "
        "Import the manuscript that it was made from, or a copy sold without DRM."
    )
