"""The embedded composer: pads, a drone and a few struck notes, synthesised as one loop."""

from inkreel.providers.roles import Audio, MusicBrief
from inkreel.studio.music_brief import check_music_brief


class AmbientComposer:
    name = "ambient"

    def compose(self, brief: MusicBrief) -> Audio:
        """Return stereo at 48 kHz, whose end runs on into its beginning."""
        from inkreel.providers.ambient.score import write_score
        from inkreel.providers.ambient.sound import perform

        return perform(write_score(check_music_brief(brief)))

    def credit(self) -> str:
        return "Inkreel ambient"
