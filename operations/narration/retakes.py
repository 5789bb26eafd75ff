"""Having flagged sentences narrated again, as often as the limit and the spending caps allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from inkreel.errors import ProviderError
from inkreel.narration.proof.findings import Proof
from inkreel.narration.script import StoredPatches
from inkreel.narration.synthesis import SpeechLine, speak_line
from inkreel.providers.registry import narrator_for
from operations.runs.context import RunContext


@dataclass
class Retakes:
    ctx: RunContext
    refusal: str = ""
    """Why the narrator has stopped. It is then asked no more."""

    def due(self, proof: Proof, lines: Sequence[SpeechLine]) -> set[int]:
        """Return the flagged sentences that have not used up their retakes."""
        flagged = {number for flag in proof.flags for number in range(flag.first, flag.last + 1)}
        limit = self.ctx.workspace.settings.proof_retakes
        return flagged & {n for line in lines if line.retakes < limit for n in line.sentences}

    def speak(
        self,
        wanted: StoredPatches,
        narrator: str,
        lines_with: Callable[[StoredPatches], list[SpeechLine]],
    ) -> StoredPatches:
        """Return the patches that were spoken. `lines_with` plans the scene with some more."""
        voice = narrator_for(narrator, self.ctx.provider_context)
        spoken: StoredPatches = []
        try:
            for patch in [] if self.refusal else wanted:
                for line in lines_with([*spoken, patch]):
                    speak_line(line, voice, self.ctx.workspace.assets)
                spoken.append(patch)
        except ProviderError as error:
            self.refusal = f"Flagged passages could not be narrated again. {error}"
        return spoken
