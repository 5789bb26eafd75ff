"""Parsing XML safely, and finding elements and attributes whatever their namespace."""

import html.entities
import re
from typing import TypeAlias

from lxml import etree

from inkreel.manuscripts import limits

Element: TypeAlias = etree._Element
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")


def parse_xml(content: bytes, name: str, *, recover: bool = False) -> Element | None:
    """Return the root, or None if the XML is faulty. No entity is expanded or fetched."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, recover=recover, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(re.sub(rb"&(\w+);", _numeric_entity, content.lstrip()), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error).lower():
            limits.check_nesting(name, limits.MAX_NESTING + 1)
        return None
    if root is not None:
        check_depth(root, name)
    return root


def check_depth(root: Element, name: str) -> None:
    if root.xpath(f"boolean({'/'.join('*' * limits.MAX_NESTING)})"):
        limits.check_nesting(name, limits.MAX_NESTING + 1)


def tag(element: Element) -> str:
    """Return an element's name without namespace or prefix; nothing for a comment or entity."""
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def find_all(root: Element, name: str) -> list[Element]:
    return [element for element in root.iter() if tag(element).lower() == name.lower()]


def attribute(element: Element, name: str) -> str:
    """Return an attribute's value, in whatever namespace it is."""
    values = (v for key, v in element.items() if key.rpartition("}")[2].rpartition(":")[2] == name)
    return str(next(values, ""))


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _numeric_entity(entity: re.Match[bytes]) -> bytes:
    """Spell an HTML entity such as `&nbsp;` so that XML knows it."""
    name = entity[1].decode()
    characters = "" if name in _XML_ENTITIES else html.entities.html5.get(f"{name};", "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]
