"""Captions as a track of an MP4, which a player can switch on and off."""

from pathlib import Path

from inkreel import ffmpeg
from inkreel.files import replacing, temporary_folder

# An MP4 names a language in three letters, by ISO 639-2.
_CODES = {
    "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "en": "eng", "es": "spa", "fi": "fin",
    "fr": "fra", "hu": "hun", "it": "ita", "nb": "nob", "nl": "nld", "no": "nor", "pl": "pol",
    "pt": "por", "ro": "ron", "ru": "rus", "sk": "slk", "sl": "slv", "sv": "swe", "tr": "tur",
    "uk": "ukr",
}  # fmt: skip


def add_caption_track(video: Path, srt: str, language: str, path: Path) -> None:
    """Write the video with captions to `path`. Picture and sound are copied, not encoded."""
    with temporary_folder() as scratch, replacing(path) as draft:
        captions = Path(scratch, "captions.srt")
        captions.write_bytes(srt.encode())
        arguments = ["-i", video.absolute(), "-f", "srt", "-i", captions, "-map", 0, "-map", 1]
        arguments += ["-c", "copy", "-c:s", "mov_text", "-movflags", "+faststart"]
        arguments += ["-metadata:s:s", f"language={_CODES.get(language, 'und')}"]
        ffmpeg.run(*arguments, draft.absolute())
