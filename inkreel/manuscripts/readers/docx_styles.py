"""What a Word document's styles and numbering make of a paragraph or run."""

import re
from collections import Counter

from roman import toRoman

from inkreel.manuscripts.lines import fold
from inkreel.manuscripts.readers.xml_tree import Element, attribute, tag

Properties = dict[str, str]

_HEADING = re.compile(
    r"(?:heading|nadpis|uberschrift|berschrift|titre|titulo|titolo|nagłowek|kop|rubrik|overskrift"
    r"|otsikko|cimsor|заголовок) ?([1-9])"
)
_CHAPTER_STYLE = re.compile(
    r"(?:\w+ )?(?:chapter|chap) ?(?:title|heading|head|number|name)|chapter|kapitola"
    r"|(?:nazev|nadpis|cislo) kapitoly"
)
_MAX_ROMAN = 4999
_BODY_OUTLINE = 9


def properties_of(element: Element | None) -> Properties:
    """Flatten a `pPr` or `rPr`. Formatting from before a tracked change is not read."""
    found: Properties = {}
    for child in element if element is not None else ():
        name = tag(child)
        if name == "numPr":
            found |= properties_of(child)
        elif name == "framePr":
            found["dropCap"] = attribute(child, "dropCap")
        elif name == "pBdr":
            drawn = (tag(side) for side in child if attribute(side, "val") not in ("nil", "none"))
            found[name] = " ".join(drawn)
        elif name == "sectPr":
            found[name] = properties_of(child).get("type", "nextPage")
        elif name:
            found[name] = attribute(child, "val") or "1"
    return found


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off", "none", "")


def parse_int(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,6}", text) else default


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._own: dict[str, Properties] = {}
        self._resolved: dict[str, Properties] = {}
        self._default = ""
        self._base: Properties = {}
        if root is None:
            return
        self._base = properties_of(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        for style in root.iterfind("{*}style"):
            name = attribute(style, "styleId")
            own = properties_of(style)
            own |= properties_of(style.find("{*}pPr")) | properties_of(style.find("{*}rPr"))
            self._own[name] = own
            is_default = attribute(style, "default") in ("1", "true")
            if is_default and attribute(style, "type") == "paragraph":
                self._default = name

    def of_paragraph(self, name: str | None) -> Properties:
        return self._base | self.resolve(name or self._default)

    def resolve(self, name: str) -> Properties:
        """Return a style with all that it inherits. `level` is its rank as a heading, if any."""
        if name not in self._resolved:
            chain = [name]
            while (parent := self._own.get(chain[-1], {}).get("basedOn")) and parent not in chain:
                chain.append(parent)
            resolved: Properties = {}
            for link in reversed(chain):
                own = self._own.get(link, {})
                resolved |= own | {"name": fold(own.get("name", link))}
                if heading := _HEADING.fullmatch(resolved["name"]):
                    resolved["level"] = heading[1]
                elif "outlineLvl" in own:
                    resolved["level"] = str(level_of_outline(own["outlineLvl"]))
                elif _CHAPTER_STYLE.fullmatch(resolved["name"]):
                    resolved.setdefault("level", "2")
            self._resolved[name] = resolved
        return self._resolved[name]


def level_of_outline(value: str) -> int:
    outline = parse_int(value, _BODY_OUTLINE)
    return outline + 1 if outline < _BODY_OUTLINE else 0


class Numbering:
    """Counts automatic numbers, which the text itself does not hold: `Chapter 3`, or a dash."""

    def __init__(self, root: Element | None) -> None:
        self._levels: dict[tuple[str, int], Properties] = {}
        self._counts: Counter[tuple[str, int]] = Counter()
        if root is None:
            return
        shapes = {attribute(s, "abstractNumId"): s for s in root.iterfind("{*}abstractNum")}
        for instance in root.iterfind("{*}num"):
            shape = shapes.get(properties_of(instance).get("abstractNumId", ""))
            for level in shape.iterfind("{*}lvl") if shape is not None else ():
                key = (attribute(instance, "numId"), parse_int(attribute(level, "ilvl")))
                self._levels[key] = properties_of(level)

    def next_label(self, paragraph: Properties) -> str:
        series, depth = paragraph.get("numId", ""), parse_int(paragraph.get("ilvl"))
        level = self._levels.get((series, depth))
        if not level or level.get("numFmt") == "none":
            return ""
        pattern = level.get("lvlText", "")
        if level.get("numFmt") == "bullet":
            return pattern if pattern in ("-", "–", "—") else ""
        self._counts[series, depth] += 1
        if level.get("lvlRestart") != "0":
            for deeper in range(depth + 1, _BODY_OUTLINE):
                if self._levels.get((series, deeper), {}).get("lvlRestart") != "0":
                    self._counts[series, deeper] = 0
        return re.sub("%([1-9])", lambda found: self._number(series, int(found[1]) - 1), pattern)

    def _number(self, series: str, depth: int) -> str:
        level = self._levels.get((series, depth), {})
        value = parse_int(level.get("start"), 1) + max(self._counts[series, depth], 1) - 1
        notation = level.get("numFmt", "")
        if notation.endswith("Letter"):
            written = chr(ord("A") + (value - 1) % 26)
        elif notation.endswith("Roman") and 0 < value <= _MAX_ROMAN:
            written = toRoman(value)
        else:
            return str(value)
        return written.lower() if notation.startswith("lower") else written
