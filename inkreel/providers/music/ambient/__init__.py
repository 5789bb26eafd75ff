"""The embedded composer: pads, a drone and a few struck notes, synthesised as one loop."""

from inkreel.providers.protocols import Audio, MusicBrief
from inkreel.scenes.music_brief import check_music_brief


class AmbientComposer:
    name = "ambient"

    def compose(self, brief: MusicBrief) -> Audio:
        """Return stereo at 48 kHz, whose end runs on into its beginning."""
        from inkreel.providers.music.ambient.score import write_score
        from inkreel.providers.music.ambient.synthesiser import synthesise

        return synthesise(write_score(check_music_brief(brief)))

    def credit(self) -> str:
        return "Inkreel ambient"
