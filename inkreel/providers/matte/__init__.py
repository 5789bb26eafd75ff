"""The `matte` painter, which draws landscapes and interiors by code."""

from inkreel.providers.matte.painter import MattePainter

__all__ = ["MattePainter"]
