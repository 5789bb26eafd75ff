"""The `matte` painter, which draws landscapes and interiors by code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from inkreel.errors import InvalidInput

if TYPE_CHECKING:
    from PIL.Image import Image

    from inkreel.providers.protocols import PictureBrief

_MAX_SIDE = 8192


class MattePainter:
    """Paints layered, flat-coloured scenery. The same brief always gives the same picture."""

    name = "matte"

    def paint(self, brief: PictureBrief) -> Image:
        if not (1 <= brief.width <= _MAX_SIDE and 1 <= brief.height <= _MAX_SIDE):
            raise InvalidInput(
                f"A picture cannot be {brief.width}×{brief.height} pixels. "
                f"Choose a width and a height from 1 to {_MAX_SIDE}."
            )
        # Imported here, so that naming this painter does not load OpenCV.
        from inkreel.providers.images.matte.compose import compose

        return compose(brief)

    def credit(self) -> str:
        return "Inkreel matte"
