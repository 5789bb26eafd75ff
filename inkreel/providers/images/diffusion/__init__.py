"""Pictures from a diffusion model on the author's own GPU."""

from inkreel.providers.images.diffusion.painter import DiffusersPainter

__all__ = ["DiffusersPainter"]
