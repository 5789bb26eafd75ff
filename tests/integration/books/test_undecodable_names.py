"""Files, folders and arguments whose bytes are not UTF-8."""

import os
import sys

import pytest

from inkreel.errors import InvalidInput
from models.workspace import Workspace
from operations.episodes.own_pictures import add_picture
from tests.support.media import blotches
from tests.support.stack import Stack
from ui.calls import as_user_errors

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")

NAME = b"p\xf8\xedliv".decode("utf-8", "surrogateescape")


@pytest.mark.parametrize("source", [f"{NAME}.txt", f"{NAME}/one.txt"])
def test_a_manuscript_with_such_a_name_is_imported(tmp_path, source):
    (path := tmp_path / source).parent.mkdir(exist_ok=True)
    path.write_text("The tide came in, and it was the end of the day.", "utf-8")
    inkreel = Stack(tmp_path / "home")
    inkreel.ask("import", tmp_path / source.partition("/")[0], "--book", "tide")
    assert "Imported p\ufffd\ufffdliv" in inkreel.run("book", "history", "tide").stdout


def test_so_is_a_picture(tmp_path):
    blotches(tmp_path / "plain.png")
    path = (tmp_path / "plain.png").rename(tmp_path / f"{NAME}.png")
    assert add_picture(Workspace(tmp_path / "home"), path).id


@pytest.mark.parametrize("arguments", [["book", "show", NAME], ["search", f"{NAME} tide"]])
def test_such_words_are_refused_in_one_message(tmp_path, arguments):
    ran = Stack(tmp_path / "home").run(*arguments)
    assert ran.returncode == 1 and "is not UTF-8 text" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_a_library_that_cannot_take_the_name_gives_one_message(tmp_path):
    with pytest.raises(InvalidInput, match="not UTF-8"), as_user_errors():
        os.fspath(tmp_path / NAME).encode("utf-8")
