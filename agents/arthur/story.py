"""The parts of a story as they appear in prompts: plans, entities, threads and states."""

from dataclasses import dataclass, replace

from agents.formatting import one_line, unique_lines


@dataclass(frozen=True)
class Plan:
    title: str
    beats: tuple[str, ...] = ()
    viewpoint: str = ""
    locations: tuple[str, ...] = ()
    items: tuple[str, ...] = ()

    def tidied(self) -> "Plan":
        """Return it with each text on one line, and no empty or repeated entry."""
        beats, locations, items = map(unique_lines, (self.beats, self.locations, self.items))
        return Plan(one_line(self.title), beats, one_line(self.viewpoint), locations, items)


@dataclass(frozen=True)
class EntityProfile:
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
        return f"{self.name}{' (resolved)' if self.is_resolved else ''}: {self.standing}"


@dataclass(frozen=True)
class CharacterState:
    """Where a character is, and in what state. An empty field is not known."""

    name: str
    location: str = ""
    items: str = ""
    clothing: str = ""
    wounds: str = ""

    def updated_by(self, later: "CharacterState") -> "CharacterState":
        """Return this state with the fields that `later` knows. The others last."""
        return replace(self, **later._known())

    def _known(self) -> dict[str, str]:
        return {field: text for field, text in vars(self).items() if text and field != "name"}

    def __str__(self) -> str:
        known = "; ".join(f"{field}: {text}" for field, text in self._known().items())
        return f"{self.name}. {known}"
