"""Orders for pictures and music: prompts in, files out, and no database, so any machine will do."""

from dataclasses import astuple, dataclass
from pathlib import Path

from inkreel.assets import Kind, key_of
from inkreel.providers.registry import composer_for, painter_for
from inkreel.providers.roles import MusicBrief, PictureBrief


@dataclass(frozen=True)
class Order:
    provider: str
    brief: PictureBrief | MusicBrief

    @property
    def kind(self) -> Kind:
        return Kind.PICTURE if isinstance(self.brief, PictureBrief) else Kind.MUSIC

    @property
    def key(self) -> str:
        return key_of(self.provider, astuple(self.brief))


def fulfil(order: Order, path: Path) -> None:
    if isinstance(brief := order.brief, PictureBrief):
        from inkreel.studio.pictures import write_picture

        write_picture(painter_for(order.provider).paint(brief), (brief.width, brief.height), path)
    else:
        from inkreel.studio.sound.takes import write_generated_take

        write_generated_take(composer_for(order.provider).compose(brief), path)
