"""The writer's prompt: its blocks, their order, and each block's share of the token budget."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.arthur.guides import Guide, fit_guides
from agents.arthur.story import CharacterState, EntityProfile, Plan, Thread
from agents.formatting import bulleted, numbered, tagged
from inkreel.text.languages import language_name
from inkreel.text.tokens import ending_of, estimate_tokens, first_that_fit, opening_of

_USUAL_TOKENS = 20_000
# These limits are for a budget of the usual size. The craft guides get what is left.
_MAX_BLOCK_TOKENS = {
    "threads": 700,
    "previous_ending": 1000,
    "scene_state": 600,
    "characters": 1400,
    "lore": 700,
    "facts": 1200,
    "established": 700,
    "style_examples": 900,
    "canon": 1400,
    "world": 1500,
    "banned_phrases": 600,
}
_TREATMENT_TOKENS = 600

_INSTRUCTIONS = """\
You are Arthur, a novelist. You write in {language}, as someone born to it, following the craft \
guides; where they differ, the later one wins. What you are told of the story so far is true: keep \
to it, and do not retell it. The style examples show the book's voice; reuse none of their \
sentences. The book concept is secret: let it shape events, reveal only what the beats reveal, and \
never quote it.

Answer with the prose alone, with no title, note or comment. Put a blank line between paragraphs, \
*asterisks* around italics, and * * * on a line of its own for a scene break."""

_DEEP_VIEWPOINT = """\
Stay inside {who}'s senses from the first line to the last. Give only what {who} can see, hear, \
touch, smell, taste and think at that moment. Play every event as a scene, moment by moment, with \
no summary. Put no filter word between the reader and the thing{words}.
These show the method, in whatever language you write:
- Filtered: She noticed that the stove was cold. Direct: The stove was cold under her palm.
- Filtered: He felt afraid of the dog. Direct: The dog's chain was longer than it looked.
- Summary: They argued for an hour. Scene: each line of it, and what their hands do meanwhile."""


@dataclass(frozen=True)
class PromptInputs:
    """All that may go into a chapter's prompt, each list with its most needed entry first."""

    book: str
    language: str
    number: int
    plan: Plan
    words: int
    is_last: bool = False
    handoff: str = ""
    threads: Sequence[Thread] = ()
    previous_text: str = ""
    time_of_day: str = ""
    conditions: Sequence[CharacterState] = ()
    characters: Sequence[EntityProfile] = ()
    lore: Sequence[EntityProfile] = ()
    facts: Sequence[str] = ()
    established: Sequence[str] = ()
    style_examples: Sequence[str] = ()
    guides: Sequence[Guide] = ()
    canon: Sequence[str] = ()
    concept: str = ""
    world: Sequence[str] = ()
    filter_words: Sequence[str] = ()
    phrases: Sequence[str] = ()
    treatment: str = ""
    tokens: int = _USUAL_TOKENS

    @property
    def voices(self) -> list[str]:
        return [character.voice for character in self.characters if character.voice]


@dataclass(frozen=True)
class PromptBlock:
    name: str
    text: str
    is_shortened: bool = False

    @property
    def tokens(self) -> int:
        return estimate_tokens(f"{tagged(**{self.name: self.text})}\n\n")


@dataclass(frozen=True)
class WriterPrompt:
    instructions: str
    blocks: list[PromptBlock]

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.instructions) + sum(block.tokens for block in self.blocks)

    def text(self, *names: str, masked: bool = False) -> str:
        """Return the named blocks, or all. `masked` hides the secret concept."""
        texts = {b.name: b.text for b in self.blocks if b.name in names or not names}
        if masked and "book_concept" in texts:
            texts["book_concept"] = "[sealed]"
        return tagged(**texts)


def build_prompt(inputs: PromptInputs) -> WriterPrompt:
    scale = min(inputs.tokens / _USUAL_TOKENS, 1)
    budget = {name: round(tokens * scale) for name, tokens in _MAX_BLOCK_TOKENS.items()}

    def fit(name: str, entries: Sequence[object], form: str = "{}", gap: str = "\n") -> PromptBlock:
        """Return a block of the leading entries that fit its budget."""
        whole = list(map(str, entries))
        tag_tokens = estimate_tokens(form) * len(whole) if "<" in form else 0
        kept = first_that_fit(whole, max(budget[name] - tag_tokens, budget[name] // 2))
        return PromptBlock(name, gap.join(map(form.format, kept)), kept != whole)

    time = [f"Time of day: {inputs.time_of_day}"] if inputs.time_of_day else []
    banned = fit("banned_phrases", inputs.phrases, gap="; ").text
    treatment = opening_of(inputs.treatment, round(_TREATMENT_TOKENS * max(scale, 0.5)))
    before = [
        PromptBlock("handoff", inputs.handoff),
        fit("threads", inputs.threads, "- {}"),
        PromptBlock("previous_ending", ending_of(inputs.previous_text, budget["previous_ending"])),
        fit("scene_state", [*time, *inputs.conditions], "- {}"),
        fit("characters", inputs.characters, "- {}"),
        fit("lore", inputs.lore, "- {}"),
        fit("facts", inputs.facts, "<fact>{}</fact>"),
        fit("established", inputs.established, "- {}"),
        fit("style_examples", inputs.style_examples, "<example>{}</example>"),
    ]
    after = [
        fit("canon", inputs.canon, gap="\n\n"),
        PromptBlock("book_concept", inputs.concept),
        fit("world", inputs.world, gap="\n\n"),
        PromptBlock("deep_viewpoint", _deep_viewpoint(inputs)),
        PromptBlock("banned_phrases", f"Never write (… is any words): {banned}" if banned else ""),
        PromptBlock("beats", _beats(inputs.plan)),
        PromptBlock("treatment", treatment),
        PromptBlock("task", _task(inputs)),
    ]
    instructions = _INSTRUCTIONS.format(language=language_name(inputs.language))
    spare = inputs.tokens - WriterPrompt(instructions, [*before, *after]).tokens
    craft = PromptBlock("craft", *fit_guides(inputs.guides, spare - 10))
    return WriterPrompt(instructions, [block for block in (*before, craft, *after) if block.text])


def _deep_viewpoint(inputs: PromptInputs) -> str:
    words = ", ".join(inputs.filter_words[:16])
    who = inputs.plan.viewpoint or "the viewpoint character"
    return _DEEP_VIEWPOINT.format(who=who, words=f", such as: {words}" if words else "")


def _beats(plan: Plan) -> str:
    tags = {"Locations": plan.locations, "Key items": plan.items}
    listed = bulleted(f"{label}: {', '.join(names)}" for label, names in tags.items() if names)
    return "\n".join(filter(None, [numbered(plan.beats), listed]))


def _task(inputs: PromptInputs) -> str:
    plan, language = inputs.plan, language_name(inputs.language)
    last = " It is the book's last." if inputs.is_last else ""
    beats = " Every beat must happen on the page, in order." if plan.beats else ""
    return (
        f"Write chapter {inputs.number} of “{inputs.book}”, called “{plan.title}”.{last}{beats} "
        f"Its length is about {inputs.words:,} words, in {language}."
    )
