"""The reference renderer: MoviePy used in its plain way, a resized picture in a composite."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from moviepy import CompositeVideoClip, ImageClip
from PIL import Image

from inkreel.video.camera import View, view_at
from inkreel.video.render import encoder_options
from inkreel.video.render.overlays import Overlays
from inkreel.video.timeline import Shot, VideoFormat


def render_with_moviepy(
    shot: Shot, video: VideoFormat, path: Path, threads: int, tick: Callable[[], None]
) -> None:
    size, overlays = (video.width, video.height), Overlays(shot, video)

    def view(seconds: float) -> View:
        return view_at(shot, round(seconds * video.fps), video.fps)

    def corner(seconds: float) -> tuple[int, int]:
        zoom, centre_x, _ = view(seconds)
        return round(size[0] * (0.5 - centre_x * zoom)), round(size[1] * (0.5 - 0.5 * zoom))

    def finish_frame(frame_at: Callable[[float], Any], seconds: float) -> Any:
        tick()
        frame, light = frame_at(seconds), view(seconds).brightness
        for overlay in overlays.at(round(seconds * video.fps)):
            lettered = Image.fromarray(frame)
            lettered.paste(overlay.image.convert("RGB"), (overlay.left, overlay.top), overlay.image)
            frame = np.asarray(lettered)
        return frame if light == 1 else (frame * light).astype(np.uint8)

    with Image.open(shot.picture) as image:
        still = ImageClip(np.asarray(image.convert("RGB").resize(size)))
    moving = still.resized(lambda seconds: view(seconds).zoom).with_position(corner)
    # MoviePy rounds the frame count down; half a frame more keeps the last one.
    clip = CompositeVideoClip([moving], size, bg_color=(0, 0, 0))
    clip.with_duration((shot.frames + 0.5) / video.fps).transform(finish_frame).write_videofile(
        str(path),
        fps=video.fps,
        codec="libx264",
        preset=video.preset,
        threads=threads,
        audio=False,
        logger=None,
        ffmpeg_params=["-vf", "scale=out_color_matrix=bt709", *encoder_options(video)],
    )
