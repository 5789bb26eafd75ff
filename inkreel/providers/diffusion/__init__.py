"""Pictures from a diffusion model on the author's own GPU."""

from inkreel.providers.diffusion.painter import DiffusersPainter

__all__ = ["DiffusersPainter"]
