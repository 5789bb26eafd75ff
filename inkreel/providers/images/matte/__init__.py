"""The `matte` painter, which draws landscapes and interiors by code."""

from inkreel.providers.images.matte.painter import MattePainter

__all__ = ["MattePainter"]
