import errno
from pathlib import Path

import pytest

from inkreel import files
from inkreel.errors import DiskFull, InvalidInput
from inkreel.providers.registry import narrator_for
from inkreel.settings import load_settings


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(tmp_path):
    files.write_text(path := tmp_path / "chapter.txt", "earlier")
    with pytest.raises(DiskFull, match=r"chapter\.txt"), files.replacing(path) as draft:
        draft.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text("utf-8") == "earlier" and list(tmp_path.iterdir()) == [path]


def test_a_killed_writers_draft_is_swept_up(tmp_path):
    (tmp_path / ".take [1].99999999-abcdef.part.wav").touch()
    files.write_bytes(path := tmp_path / "take [1].wav", b"whole")
    assert list(tmp_path.iterdir()) == [path]


def test_a_rename_waits_for_a_scanner_to_let_go(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(), PermissionError()]

    def held_twice(self, target):
        if refusals:
            raise refusals.pop()
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", held_twice)
    files.write_bytes(tmp_path / "video.mp4", b"new")
    assert (tmp_path / "video.mp4").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("title", "slug"),
    [("Ilka’s 100%: <Žluť>", "ilkas-100-zlut"), ("CON", "con-1"), ("../..", "untitled")],
)
def test_a_slug_is_a_safe_name_everywhere(title, slug):
    assert files.slugify(title) == slug


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_as_windows_saves_them(tmp_path, encoding, monkeypatch):
    lines = "INKREEL_RENDERER=moviepy\r\nLOCAL_STUDIO=False\r\nINKREEL_PAINTER=a\r\nOTHER=1\r\n"
    (tmp_path / ".env").write_bytes(lines.encode(encoding))
    monkeypatch.setenv("INKREEL_PAINTER", "matte")
    settings = load_settings(tmp_path)
    assert (settings.renderer, settings.local_studio, settings.painter) == (
        "moviepy",
        False,
        "matte",
    )


def test_a_bad_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_FRAME_SIZE", "1281x720")
    with pytest.raises(InvalidInput, match=r"INKREEL_FRAME_SIZE.*even"):
        load_settings(tmp_path)
    with pytest.raises(InvalidInput, match=r"INKREEL_NARRATOR.*piper"):
        narrator_for("parrot")
