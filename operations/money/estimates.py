"""What paid work will cost, worked out before it begins and without calling anybody."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from sqlmodel import select

from inkreel.prose.markup import plain
from inkreel.prose.tokens import estimate_tokens
from inkreel.providers.fitting import Role
from inkreel.providers.network import is_nearby
from inkreel.providers.registry import Place, narrator_for, place_of, split, with_model
from inkreel.providers.roles import Usage
from models.books import chapters_of, find_book, find_chapter, version_of
from models.tables import Episode, StudioProject
from models.workspace import Workspace
from operations.episodes.state import EpisodeState, load_state
from operations.money.metering import Cap, caps_in_force, cost_of, dollars
from operations.system.language_models import known_choice
from operations.system.providers import chosen_providers

_THINKING_TOKENS = 1000
_INSTRUCTION_TOKENS = 700
_TOKENS_A_BRIEF = 160
_PASSAGE_OVERLAP = 2.2  # passages overlap by half, and style examples repeat some


@dataclass(frozen=True)
class Item:
    what: str
    model: str
    dollars: float | None
    """None if the model's price is unknown."""


@dataclass(frozen=True)
class Estimate:
    items: tuple[Item, ...] = ()
    """Only what is not free."""
    caps: tuple[Cap, ...] = ()
    """Those that the items would be booked against."""

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.items + other.items, self.caps or other.caps)

    @property
    def total(self) -> float:
        """Without the items whose price is unknown."""
        return sum(item.dollars or 0 for item in self.items)

    @property
    def sentence(self) -> str:
        """Empty if all is free."""
        costs: dict[str, float] = {}
        for item in (item for item in self.items if item.dollars is not None):
            costs[item.what] = costs.get(item.what, 0) + (item.dollars or 0)
        parts = ", ".join(f"{what} {dollars(cost)}" for what, cost in costs.items())
        said = [f"Estimated cost: {dollars(self.total)} ({parts})."] if costs else []
        unpriced = dict.fromkeys(item.model for item in self.items if item.dollars is None)
        said += [f"The cost of {model} is unknown, as it has no price." for model in unpriced]
        return " ".join(said + self._cap_warnings(has_unpriced=bool(unpriced)))

    def _cap_warnings(self, *, has_unpriced: bool) -> list[str]:
        said = []
        if has_unpriced and self.caps:
            cap = min(self.caps, key=lambda cap: cap.is_default)
            verdict = "does not count" if cap.is_default else "refuses"
            said.append(f"The {cap.in_words} {verdict} such calls.")
        for cap in self.caps:
            if self.total > (left := max(cap.dollars - cap.spent, 0)):
                said.append(f"The {cap.in_words} will stop the work: {dollars(left)} is left.")
        return said


def estimate_of(workspace: Workspace, what: str, role: str, setting: str, usage: Usage) -> Estimate:
    """`role` is a provider's, or one of the language models'."""
    is_language = role in tuple(Role)
    if place_of("llm" if is_language else role, setting) is not Place.SERVICE or usage == Usage():
        return Estimate()
    settings = workspace.settings
    provider, model = split(
        known_choice(workspace, Role(role), setting).setting
        if is_language
        else with_model(role, setting)
    )
    address = (role == "embedder" and settings.embedder_url) or settings.openai_url
    is_free = provider == "openai" and is_nearby(address)
    cost = cost_of(workspace.catalogue, model, usage, is_free=is_free)
    if cost == 0:
        return Estimate()
    with workspace.db.read() as session:
        return Estimate((Item(what, model, cost),), tuple(caps_in_force(session, settings)))


def question_usage(input_tokens: int, output_tokens: int, calls: int = 1) -> Usage:
    """Add what every call to a language model takes besides its material and its answer."""
    return Usage(
        input_tokens + calls * _INSTRUCTION_TOKENS, output_tokens + calls * _THINKING_TOKENS
    )


def estimate_embedding(workspace: Workspace, texts: Iterable[str], *, whole: bool) -> Estimate:
    """With `whole`, the texts are chapters that have yet to be cut into passages."""
    if place_of("embedder", embedder := workspace.settings.embedder) is not Place.SERVICE:
        return Estimate()
    tokens = round(sum(map(estimate_tokens, texts)) * (_PASSAGE_OVERLAP if whole else 1))
    return estimate_of(workspace, "embedding", "embedder", embedder, Usage(tokens))


def estimate_speech(workspace: Workspace, narrator: str, text: str) -> Estimate:
    if place_of("narrator", narrator) is not Place.SERVICE:
        return Estimate()
    usage = narrator_for(narrator).usual_usage(plain(text))
    return estimate_of(workspace, "narration", "narrator", narrator, usage)


def estimate_episode(state: EpisodeState) -> Estimate:
    """Estimate all that the episode still lacks."""
    episode, providers = state.episode, state.episode.providers
    if episode.needs_cuts and not any(s.recording for s in state.scenes):
        count = (episode.least_scenes + episode.most_scenes) // 2
        return _from_the_start(state.workspace, providers, state.version.text, count)
    workspace, needs_music = state.workspace, not state.takes
    if episode.needs_cuts:
        texts = [s.scene.text for s in state.scenes]
        return _parts(workspace, providers, texts, texts, len(texts), needs_music)
    from operations.episodes.outstanding import Outstanding

    work = Outstanding(state)
    to_read = [scene.text for scene in work.scenes if scene.needs_brief]
    is_paid = place_of("narrator", providers["narrator"]) is Place.SERVICE
    unspoken = work.narration if is_paid else []
    texts = [line.utterance.text for one in unspoken for line in one.lines]
    return _parts(workspace, providers, to_read, texts, len(work.pictures), needs_music)


def estimate_chapters(
    workspace: Workspace, slug: str, numbers: Collection[int] | None = None
) -> Estimate:
    """Estimate those chapters' episodes, begun or not. By default, all that are locked."""
    total = Estimate()
    with workspace.db.read() as session:
        book = find_book(session, slug)
        project = session.exec(select(StudioProject).filter_by(book_id=book.id)).first()
        providers = chosen_providers(workspace, project.providers if project else {})
        chapters = [find_chapter(session, book, number) for number in numbers or ()]
        for chapter in chapters or [c for c in chapters_of(session, book) if c.locked_version]:
            begun = session.exec(select(Episode.id).filter_by(chapter_id=chapter.id)).first()
            if begun:
                total += estimate_episode(load_state(workspace, session, begun))
            else:
                text = version_of(session, chapter, chapter.locked_version).text
                total += _from_the_start(workspace, providers, text, 10)
    return total


def _from_the_start(
    workspace: Workspace, providers: Mapping[str, str], text: str, scenes: int
) -> Estimate:
    return _parts(workspace, providers, [text, *[""] * (scenes - 1)], [text], scenes, True)


def _parts(
    workspace: Workspace,
    providers: Mapping[str, str],
    to_read: list[str],
    to_speak: list[str],
    pictures: int,
    needs_music: bool,
) -> Estimate:
    total = Estimate()
    if (logic := providers.get(Role.LOGIC)) and (calls := bool(to_read) + needs_music):
        tokens = sum(map(estimate_tokens, to_read)), _TOKENS_A_BRIEF * len(to_read)
        total += estimate_of(workspace, "briefs", Role.LOGIC, logic, question_usage(*tokens, calls))
    is_prompted = place_of("painter", providers["painter"]) is not Place.EMBEDDED
    if (artist := providers.get(Role.ARTIST)) and to_read and is_prompted:
        total += estimate_of(workspace, "briefs", Role.ARTIST, artist, question_usage(1500, 400))
    total += estimate_speech(workspace, providers["narrator"], "\n\n".join(to_speak))
    usage = Usage(pictures=pictures)
    return total + estimate_of(workspace, "pictures", "painter", providers["painter"], usage)
