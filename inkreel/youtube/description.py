"""The text under a video on YouTube, within YouTube's rules."""

import re
from collections.abc import Sequence

from inkreel.text.dashes import with_dashes
from inkreel.youtube.listing import MAX_DESCRIPTION_BYTES

_MIN_MARKS, _MIN_MARK_SECONDS = 3, 10
_LABELS = {
    "en": {"by": "by {}", "scenes": "Scenes", "credits": "Credits"},
    "cs": {"by": "Autor: {}", "scenes": "Scény", "credits": "Použité zdroje"},
}
_CREDIT_ROLES = {
    "en": {"narration": "Synthetic voice", "pictures": "Pictures", "music": "Music"},
    "cs": {"narration": "Syntetický hlas", "pictures": "Obrazy", "music": "Hudba"},
}
_OWN_WORK = {"en": "supplied by the author", "cs": "z autorovy sbírky"}


def credit_line(role: str, credit: str, language: str) -> str:
    """Word one credit. An empty `credit` stands for the author's own material."""
    language = language if language in _LABELS else "en"
    return f"{_CREDIT_ROLES[language][role]}: {credit or _OWN_WORK[language]}"


def describe(
    *,
    book: str,
    title: str,
    author: str,
    language: str,
    scenes: Sequence[tuple[float, str]],
    seconds: float,
    credits: Sequence[str],
) -> str:
    """Return a video's description. `scenes` holds each scene's start and title."""
    labels = _LABELS.get(language, _LABELS["en"])
    book, title = with_dashes(book, language), with_dashes(title, language)
    scenes = [(start, with_dashes(name, language)) for start, name in scenes]
    heading = [_sanitise(title if title == book else f"{book} – {title}", 300)]
    heading += [_sanitise(labels["by"].format(author), 150)] if author else []
    footer = [labels["credits"], *(_sanitise(credit, 200) for credit in credits[:10])]
    min_seconds = _MIN_MARK_SECONDS
    while True:
        chosen = _marks(scenes, seconds, min_seconds)
        marks = [f"{timestamp(at)} {_sanitise(name, 70)}" for at, name in chosen]
        blocks = [heading, [labels["scenes"], *marks] if marks else [], footer]
        text = "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
        if len(text.encode()) <= MAX_DESCRIPTION_BYTES or not marks:
            return text
        min_seconds *= 2


def _marks(
    scenes: Sequence[tuple[float, str]], seconds: float, min_seconds: int
) -> list[tuple[int, str]]:
    """Keep the marks that YouTube accepts: from 0:00, ten seconds apart, and three or none."""
    marks: list[tuple[int, str]] = []
    for start, title in scenes:
        at = int(start)
        if not marks or min(at - marks[-1][0], seconds - at) >= min_seconds:
            marks.append((at, title))
    return marks if len(marks) >= _MIN_MARKS else []


def timestamp(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"


def _sanitise(text: str, max_characters: int) -> str:
    """YouTube refuses angle brackets, and takes a title such as `3:10 to Yuma` for a mark."""
    text = " ".join(text.split()).replace("<", "‹").replace(">", "›")
    text = re.sub(r"(?<=\d):(?=\d\d)", "∶", text)
    return text if len(text) <= max_characters else text[: max_characters - 1] + "…"
