"""Where the story stands after some chapters: their readings, laid one over another."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from agents.arthur.story import Condition, Thread
from inkreel.text.keywords import keywords, query_keywords
from models.queries.entities import Cast
from models.queries.plans import WrittenChapter

_SHARE_OF_A_NAME = 0.6


@dataclass
class StoryState:
    cast: Cast
    time_of_day: str = ""
    threads: dict[str, Thread] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    """Both with the most recently touched last."""
    _names: dict[str, str] = field(default_factory=dict)

    def take_in(self, chapters: Iterable[WrittenChapter]) -> "StoryState":
        for reading in (told.reading for told in chapters if told.reading):
            for thread in (Thread(**stored) for stored in reading.threads):
                key = " ".join(query_keywords(thread.name, self.cast.language)) or thread.name
                self.threads.pop(key, None)
                self.threads[key] = thread
            self.move_on(reading.time_of_day or "", [Condition(**c) for c in reading.conditions])
        return self

    def move_on(self, time_of_day: str, conditions: Iterable[Condition]) -> None:
        self.time_of_day = time_of_day or self.time_of_day
        for condition in conditions:
            name = self.proper_name(condition.name)
            self.conditions[name] = self.conditions.pop(name, Condition(name)).then(condition)

    def proper_name(self, name: str) -> str:
        if name not in self._names:
            entity = self.cast.called(name)
            self._names[name] = entity.name if entity else name
        return self._names[name]

    def threads_for(self, text: str) -> list[Thread]:
        """Return those that the text mentions, resolved or not, then open ones, newest first."""
        words, newest = set(keywords(text, self.cast.language)), list(self.threads.items())[::-1]
        mentioned = [
            thread
            for key, thread in newest
            if len(words.intersection(key.split())) >= _SHARE_OF_A_NAME * len(set(key.split()))
        ]
        return [*mentioned, *(t for _, t in newest if not t.is_resolved and t not in mentioned)]

    def conditions_of(self, names: Iterable[str]) -> list[Condition]:
        known = (self.conditions.get(self.proper_name(name)) for name in names)
        return list(dict.fromkeys(c for c in known if c and c != Condition(c.name)))
