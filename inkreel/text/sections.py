"""A Markdown document as sections under second-level headings."""

import re
from collections.abc import Mapping

_HEADING = re.compile(r"^```(?s:.*?)^```|^#{1,2}[^\S\n]+(\S.*?)[ \t]*$", re.MULTILINE)


def split_sections(markdown: str) -> dict[str, str]:
    """Return each heading's text. Sections with one heading are joined, so that none is lost."""
    parts, start = ["Notes"], 0
    for found in (found for found in _HEADING.finditer(markdown) if found[1]):
        parts, start = [*parts, markdown[start : found.start()], found[1]], found.end()
    parts.append(markdown[start:])
    sections: dict[str, str] = {}
    for heading, text in zip(parts[::2], parts[1::2], strict=True):
        if text.strip():
            heading = " ".join(heading.split())
            sections[heading] = f"{sections.get(heading, '')}\n\n{text.strip()}".strip()
    return sections


def join_sections(sections: Mapping[str, str]) -> str:
    return "".join(f"## {heading}\n\n{text}\n\n" for heading, text in sections.items())[:-1]


def as_one_section(text: str) -> str:
    """Return the text with the headings that would split it lowered to the third level."""
    text = re.sub(r"\r\n?", "\n", text)
    return _HEADING.sub(lambda found: f"### {found[1]}" if found[1] else found[0], text).strip()
