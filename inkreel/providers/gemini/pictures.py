"""Gemini as painter."""

from __future__ import annotations

import io
import math
from typing import TYPE_CHECKING

from inkreel.prose.tokens import most_tokens
from inkreel.providers.gemini.service import Blocked, Gemini
from inkreel.providers.retrying import Passing, with_retries
from inkreel.providers.roles import Usage

if TYPE_CHECKING:
    from PIL.Image import Image

    from inkreel.providers.roles import PictureBrief

_SHAPES = ((16, 9), (9, 16), (1, 1), (4, 3), (3, 4), (3, 2), (2, 3), (21, 9))
_MOST_OUTPUT_TOKENS = 4096


class GeminiPainter(Gemini):
    def paint(self, brief: PictureBrief) -> Image:
        try:
            return with_retries(lambda: self._request(brief), self._hookup)
        except Blocked as error:
            raise Blocked(
                f"{error} Reword the picture's description: {brief.description}"
            ) from None

    def credit(self) -> str:
        return f"Google {self._model}"

    def _request(self, brief: PictureBrief) -> Image:
        from PIL import Image

        shape = min(_SHAPES, key=lambda s: abs(math.log(s[0] * brief.height / s[1] / brief.width)))
        parts, ending = self._generate(
            brief.prompt,
            Usage(most_tokens(brief.prompt), _MOST_OUTPUT_TOKENS, pictures=1),
            response_modalities=["IMAGE"],
            image_config={"aspect_ratio": "{}:{}".format(*shape), "image_size": "1K"},
            seed=brief.seed % 2**31,
        )
        pictures = [p.inline_data.data for p in parts if p.inline_data and p.inline_data.data]
        if not pictures:
            raise Passing(f"Gemini sent no picture ({ending or 'no reason given'}).")
        try:
            return Image.open(io.BytesIO(pictures[-1])).convert("RGB")
        except OSError:
            raise Passing("Gemini's picture cannot be read.") from None
