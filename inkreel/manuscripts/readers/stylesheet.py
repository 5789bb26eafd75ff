"""The little of CSS that import needs: emphasis, centring, size, and what is hidden."""

import re
from collections.abc import Iterable

from inkreel.manuscripts.readers.archive import Element, named, tag

Style = dict[str, str]

_SIMPLE = re.compile(r"([A-Za-z][\w]*)?((?:\.[\w-]+)*)")
_WANTED = ("font-style", "font-weight", "font-size", "text-align", "display", "float")
_NAMED_SIZES = {"large": 1.2, "larger": 1.2, "x-large": 1.5, "xx-large": 2.0}
_PER_EM = {"em": 1, "rem": 1, "%": 100, "pt": 12, "px": 16}


class Stylesheet:
    """Knows rules for a tag, classes or both. Any rule that depends on context is passed over."""

    def __init__(self, sheets: Iterable[str] = ()) -> None:
        css = "\n".join(sheets)
        self._rules: dict[str, list[tuple[tuple[int, bool, int], str, set[str], Style]]] = {}
        self._known: dict[tuple[str, str], Style] = {}
        css = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|@(?:import|charset|namespace)[^;{}]*;", "", css)
        css = re.sub(r"@media[^{}]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}", "", css)
        for order, rule in enumerate(css.split("}")):
            selectors, _, body = rule.partition("{")
            style = declarations(body)
            for selector in selectors.split(",") if style else ():
                if (simple := _SIMPLE.fullmatch(selector.strip())) and simple[0]:
                    name, classes = (simple[1] or "").lower(), simple[2].split(".")[1:]
                    entry = ((len(classes), bool(name), order), name, set(classes), style)
                    self._rules.setdefault(f".{classes[0]}" if classes else name, []).append(entry)

    def style_of(self, element: Element) -> Style:
        ruled = self._ruled(tag(element).lower(), element.get("class", ""))
        return ruled | declarations(element.get("style", ""))

    def _ruled(self, name: str, classes: str) -> Style:
        if (name, classes) not in self._known:
            own = set(classes.split())
            rules = [r for key in (name, *(f".{c}" for c in own)) for r in self._rules.get(key, ())]
            style: Style = {}
            for _, wanted_name, wanted_classes, declared in sorted(rules, key=lambda r: r[0]):
                if wanted_name in ("", name) and wanted_classes <= own:
                    style |= declared
            self._known[name, classes] = style
        return self._known[name, classes]


def embedded_sheets(root: Element) -> list[str]:
    return [style.text or "" for style in named(root, "style")]


def linked_sheets(root: Element) -> list[str]:
    links = (link for link in named(root, "link") if "stylesheet" in link.get("rel", "").lower())
    imports = re.findall(r"@import\s+(?:url\()?[\"']?([^\"');]+)", "".join(embedded_sheets(root)))
    return [link.get("href", "") for link in links] + imports


def declarations(text: str) -> Style:
    pairs = (part.partition(":") for part in text.lower().replace("!important", "").split(";"))
    return {key.strip(): value.strip() for key, _, value in pairs if key.strip() in _WANTED}


def is_bold(weight: str) -> bool:
    return weight in ("bold", "bolder", "600", "700", "800", "900")


def scaled(size: float, declared: str) -> float:
    """Return the size in ems of text that declares `font-size` within text of `size`."""
    found = re.fullmatch(r"([0-9]{0,4}\.?[0-9]{1,8})(em|rem|%|pt|px)", declared)
    if not found:
        return _NAMED_SIZES.get(declared, size)
    return round(float(found[1]) / _PER_EM[found[2]] * (size if found[2] in ("em", "%") else 1), 2)
