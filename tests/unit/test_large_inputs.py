"""Work and memory stay in proportion, however large a picture or long a sentence is."""

import subprocess
import sys

import pytest
from PIL import Image

from inkreel.scenes.analysis.lexicon import Lexicon
from inkreel.scenes.segmentation import cut_scenes
from inkreel.text import markup
from inkreel.video.pictures import read_picture

SIDE = 8200
PEAK = """
import re, sys
from pathlib import Path
from inkreel.video.pictures import read_picture
read_picture(Path(sys.argv[1]))
print(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_huge_picture_is_held_in_memory_once(tmp_path):
    Image.new("RGBA", (SIDE, SIDE), (200, 0, 0, 128)).save(tmp_path / "a.png", compress_level=1)
    kilobytes = int(subprocess.check_output([sys.executable, "-c", PEAK, tmp_path / "a.png"]))
    assert kilobytes * 1024 < 2 * (4 * SIDE * SIDE)


def test_a_reduced_picture_is_whole_and_upright(tmp_path):
    tall, exif = Image.new("RGB", (31, 8201), "red"), Image.Exif()
    tall.paste("blue", (0, 8000, 31, 8201))
    exif[274] = 6
    tall.save(tmp_path / "tall.png", exif=exif)
    read = read_picture(tmp_path / "tall.png")
    assert read.size == (4101, 16)
    assert [read.getpixel((x, 15)) for x in (0, 4100)] == [(0, 0, 255), (255, 0, 0)]


@pytest.mark.parametrize("phrase", ["she had seen the forest and ", "She saw *the forest*. "])
def test_cutting_an_endless_sentence_or_paragraph_is_linear(phrase, monkeypatch):
    holds, characters, read = Lexicon.holds, markup._characters, []

    def counted_holds(lexicon, word_class, words):
        read.append(len(words))
        return holds(lexicon, word_class, words)

    def counted_characters(paragraph):
        read.append(len(paragraph))
        return characters(paragraph)

    def work(times):
        read.clear()
        cut_scenes((phrase * times).strip(), "en", 8, 12)
        return sum(read)

    monkeypatch.setattr(Lexicon, "holds", counted_holds)
    monkeypatch.setattr(markup, "_characters", counted_characters)
    assert work(400) < 2.2 * work(200)
