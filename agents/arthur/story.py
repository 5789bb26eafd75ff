"""The parts of a story, as Arthur is told them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    title: str
    beats: tuple[str, ...] = ()
    viewpoint: str = ""
    locations: tuple[str, ...] = ()
    items: tuple[str, ...] = ()


@dataclass(frozen=True)
class Figure:
    """A character, place or thing."""

    name: str
    kind: str
    description: str = ""
    look: str = ""
    voice: str = ""

    def __str__(self) -> str:
        parts = {"": self.description, "Looks: ": self.look, "Speaks: ": self.voice}
        return " ".join([f"{self.name}:", *(label + text for label, text in parts.items() if text)])


@dataclass(frozen=True)
class Thread:
    name: str
    standing: str
    is_resolved: bool = False

    def __str__(self) -> str:
        return f"{self.name}{' (resolved)' * self.is_resolved}: {self.standing}"


@dataclass(frozen=True)
class Condition:
    """Where a character is, and in what state. An empty field is not known."""

    name: str
    location: str = ""
    items: str = ""
    clothing: str = ""
    wounds: str = ""

    def then(self, later: "Condition") -> "Condition":
        """Each field lasts until the text changes it."""
        changed = {field: text for field, text in vars(later).items() if text and field != "name"}
        return Condition(**vars(self) | changed)

    def __str__(self) -> str:
        known = (
            f"{field}: {text}" for field, text in vars(self).items() if field != "name" and text
        )
        return f"{self.name}. {'; '.join(known)}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def lines_of(texts: Iterable[str]) -> tuple[str, ...]:
    """Tidy a list, leaving out what is empty or doubled."""
    return tuple(dict.fromkeys(one_line(text) for text in texts if has_words(text)))


def bulleted(entries: Iterable[object]) -> str:
    return "\n".join(f"- {entry}" for entry in entries)


def numbered(entries: Iterable[object]) -> str:
    return "\n".join(f"{number}. {entry}" for number, entry in enumerate(entries, 1))


def tagged(**sections: object) -> str:
    """Put each section that is not empty in an XML tag of its name."""
    return "\n\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in sections.items() if text)
