"""The little of CSS that import needs: emphasis, centring, size, and what is hidden."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import tinycss2
from tinycss2.ast import Node

from inkreel.manuscripts.readers.xml_tree import Element, find_all, tag

Style = dict[str, str]

_PROPERTIES = ("font-style", "font-weight", "font-size", "text-align", "display", "float")
_NAMED_SIZES = {"large": 1.2, "larger": 1.2, "x-large": 1.5, "xx-large": 2.0}
_PER_EM = {"em": 1, "rem": 1, "%": 100, "pt": 12, "px": 16}
_SCREEN_MEDIA = ("", "all", "screen", "only screen")
_UNREAD_TOKENS = ("function", "() block", "[] block", "{} block", "error")
_MAX_CHARACTERS = 2_000_000
"""Of one sheet. tinycss2 takes about a second for a million."""
_SIMPLE_SELECTOR = re.compile(r"\w*(?:[.#][\w-]+)*")  # p, .thought, p.first#opening
_SELECTOR_PART = re.compile(r"[.#]?[\w-]+")


class _Rule(NamedTuple):
    parts: frozenset[str]
    """What an element must have: `p`, `.thought`, `#opening`."""
    specificity: tuple[int, int, int]
    style: Style


class Stylesheet:
    """Knows rules for a tag, classes and an id. A rule that depends on context is passed over."""

    def __init__(self, sheets: Iterable[str] = ()) -> None:
        self._rules = [rule for sheet in sheets for rule in _rules_of(sheet)]
        self._rules.sort(key=lambda rule: rule.specificity)
        self._used_parts = {part for rule in self._rules for part in rule.parts}
        self._cache: dict[frozenset[str], Style] = {}

    def style_of(self, element: Element) -> Style:
        """Return what the rules and its own `style` declare for an element; nothing inherited."""
        own = [tag(element).lower(), f"#{element.get('id', '')}"]
        own += [f".{name}" for name in element.get("class", "").split()]
        parts = frozenset(self._used_parts.intersection(own))
        if parts not in self._cache:
            styles = (rule.style for rule in self._rules if rule.parts <= parts)
            self._cache[parts] = {key: value for style in styles for key, value in style.items()}
        return self._cache[parts] | _inline_style(element.get("style", ""))


def embedded_sheets(root: Element) -> list[str]:
    styles = find_all(root, "style")
    return [style.text or "" for style in styles if _is_for_screen(style.get("media", ""))]


def linked_sheets(root: Element) -> list[str]:
    """Return the paths of the sheets that a page links to or imports."""
    paths = [
        link.get("href", "")
        for link in find_all(root, "link")
        if link.get("rel", "").lower().split() == ["stylesheet"]
        and _is_for_screen(link.get("media", ""))
    ]
    for sheet in embedded_sheets(root):
        paths += _imports_of(sheet)
    return paths


@lru_cache(maxsize=16)
def _imports_of(sheet: str) -> list[str]:
    paths = []
    for rule in _parse(sheet):
        if rule.type == "at-rule" and rule.lower_at_keyword == "import":
            tokens = [token for token in rule.prelude if token.type != "whitespace"]
            if tokens and _is_for_screen(_text_of(tokens[1:])):
                source = tokens[0].arguments if tokens[0].type == "function" else tokens[:1]
                paths += [token.value for token in source if token.type in ("string", "url")]
    return paths


@lru_cache(maxsize=16)
def _rules_of(sheet: str) -> list[_Rule]:
    rules = []
    for rule in _screen_rules(_parse(sheet)):
        style = _declarations(rule.content)
        for selector in map(str.strip, _text_of(rule.prelude).split(",")):
            if style and selector and _SIMPLE_SELECTOR.fullmatch(selector):
                parts = [p if p[0] in ".#" else p.lower() for p in _SELECTOR_PART.findall(selector)]
                specificity = (selector.count("#"), selector.count("."), len(parts))
                rules.append(_Rule(frozenset(parts), specificity, style))
    return rules


def _parse(sheet: str) -> list[Node]:
    return tinycss2.parse_stylesheet(_tokens(sheet), skip_whitespace=True)


def _tokens(css: str) -> list[Node]:
    try:
        return tinycss2.parse_component_value_list(css[:_MAX_CHARACTERS], skip_comments=True)
    except ValueError:  # a number with more digits than Python will read
        return []


def _screen_rules(rules: list[Node]) -> Iterator[Node]:
    """Yield the rules that hold on any screen: none for print, one device or one width."""
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        is_media = rule.type == "at-rule" and rule.lower_at_keyword == "media"
        if is_media and _is_for_screen(_text_of(rule.prelude)):
            inner = tinycss2.parse_rule_list(rule.content or [])
            yield from (each for each in inner if each.type == "qualified-rule")


def _is_for_screen(media: str) -> bool:
    return any(query.strip() in _SCREEN_MEDIA for query in media.lower().split(","))


@lru_cache(maxsize=1024)
def _inline_style(attribute: str) -> Style:
    return _declarations(_tokens(attribute))


def _declarations(tokens: list[Node]) -> Style:
    return {
        node.lower_name: _text_of(node.value).lower()
        for node in tinycss2.parse_declaration_list(tokens)
        if node.type == "declaration" and node.lower_name in _PROPERTIES
    }


def _text_of(tokens: list[Node]) -> str:
    """Write tokens out. Brackets, which may nest without end, come out as `()`."""
    return "".join("()" if t.type in _UNREAD_TOKENS else t.serialize() for t in tokens).strip()


def font_size(size: float, declared: str) -> float:
    """Return the size in ems of text that declares `font-size` within text of `size`."""
    found = re.fullmatch(r"([0-9]{0,4}\.?[0-9]{1,8})(em|rem|%|pt|px)", declared)
    if not found:
        return _NAMED_SIZES.get(declared, size)
    return round(float(found[1]) / _PER_EM[found[2]] * (size if found[2] in ("em", "%") else 1), 2)
