"""From a brief to a finished picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from inkreel.errors import InvalidInput

if TYPE_CHECKING:
    from PIL.Image import Image

    from inkreel.providers.protocols import PictureBrief

_LONGEST_SIDE = 8192


class MattePainter:
    """Paints layered, flat-coloured scenery. The same brief always gives the same picture."""

    name = "matte"

    def paint(self, brief: PictureBrief) -> Image:
        if not (1 <= brief.width <= _LONGEST_SIDE and 1 <= brief.height <= _LONGEST_SIDE):
            raise InvalidInput(
                f"A picture cannot be {brief.width}×{brief.height} pixels. "
                f"Choose a width and a height from 1 to {_LONGEST_SIDE}."
            )
        # Imported here, so that naming this painter does not load OpenCV.
        from inkreel.providers.images.matte.compose import compose

        return compose(brief)

    def credit(self) -> str:
        return "Inkreel matte"
