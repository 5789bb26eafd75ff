"""Formatting the text of prompts and replies: single lines, lists and XML tags."""

from collections.abc import Iterable


def one_line(text: str) -> str:
    return " ".join(text.split())


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def unique_lines(texts: Iterable[str]) -> tuple[str, ...]:
    """Return each text on one line, without the empty ones and the repeats."""
    return tuple(dict.fromkeys(one_line(text) for text in texts if has_words(text)))


def bulleted(entries: Iterable[object]) -> str:
    return "\n".join(f"- {entry}" for entry in entries)


def numbered(entries: Iterable[object]) -> str:
    return "\n".join(f"{number}. {entry}" for number, entry in enumerate(entries, 1))


def tagged(**sections: object) -> str:
    """Put each section that is not empty in an XML tag of its name."""
    return "\n\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in sections.items() if text)
