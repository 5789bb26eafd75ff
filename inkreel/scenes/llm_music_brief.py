"""A language model's brief for an episode's soundtrack, from the moods of all its scenes."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from inkreel.errors import InvalidInput
from inkreel.providers.llm.structured_output import InvalidAnswer, ask, text_field
from inkreel.providers.protocols import LanguageModel, MusicBrief, Prompt
from inkreel.scenes.music_brief import check_music_brief, loop_seconds

_USUAL_TEMPERATURE = 0.8
_TONICS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_INSTRUCTIONS = """\
You brief a music generator. One instrumental loop will play under the whole of a narrated \
chapter, so it must suit all its moods, above all the longest, and leave room for the voice: even \
dynamics, no vocals, no drums, no sudden entries. Name genre, instruments and texture, in English, \
as comma-separated tags. Name no artist and no existing piece."""


class _Score(BaseModel):
    prompt: str = text_field("At most 30 words", 300)
    bpm: int = Field(json_schema_extra={"minimum": 40, "maximum": 130})
    tonic: str = Field(json_schema_extra={"enum": list(_TONICS)})
    mode: str = Field(json_schema_extra={"enum": ["major", "minor"]})

    def as_brief(self) -> MusicBrief:
        key, seconds = f"{self.tonic} {self.mode}", loop_seconds(max(self.bpm, 1))
        brief = MusicBrief(self.prompt, self.bpm, key, seconds, _USUAL_TEMPERATURE)
        try:
            return check_music_brief(brief)
        except InvalidInput as error:
            raise InvalidAnswer(str(error)) from None


def ask_music_brief(
    model: LanguageModel, moods: Sequence[str], weights: Sequence[float]
) -> MusicBrief:
    scenes = "\n".join(
        f"- {weight / (sum(weights) or 1):.0%} of the time: {mood}"
        for mood, weight in zip(moods, weights, strict=True)
    )
    prompt = Prompt(_INSTRUCTIONS, f"The scenes, in order:\n{scenes}", max_tokens=300)
    return ask(model, prompt, _Score, _Score.as_brief).as_brief()
