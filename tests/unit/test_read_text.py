"""Bytes to text, whichever editor saved them."""

import random

import pytest

from inkreel.errors import InvalidInput, UnreadableText
from inkreel.files import decode_text, read_text
from inkreel.settings import load_settings

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CZECH = "Převozník čekal u břehu až do tmy, ale žádný kůň už nepřišel. Šťastný nebyl.\n"
ENGLISH = "“It’s late,” said the ferryman’s fiancée — and the café on the far bank had shut.\n"
PLAIN = "The ferry lay at the near bank all that day, and nobody came to cross.\n"


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1250", "iso-8859-2", "cp852"])
@pytest.mark.parametrize(
    "text", [CZECH, CZECH * 300, "1\n00:00:01,000 --> 00:00:02,000\nPřišel pozdě.\n"], ids=len
)
def test_czech_is_read_from_a_caption_to_a_chapter(text, encoding):
    assert decode_text(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252", "mac-roman"])
def test_english_keeps_its_quotation_marks(encoding):
    assert decode_text((ENGLISH * 3).encode(encoding), "a.txt") == ENGLISH * 3


@pytest.mark.parametrize(
    ("end", "encoding"),
    [(CZECH, "utf-8"), (CZECH, "cp1250"), (CZECH, "cp852"), (ENGLISH, "cp1252")],
)
def test_accents_may_come_after_a_megabyte_without_any(end, encoding):
    content = (PLAIN * 16_000 + end * 40).encode(encoding)
    assert decode_text(content, "a.txt").endswith(PLAIN + end * 40)


def test_a_page_that_misnames_its_encoding_is_read_as_what_it_is():
    page = f'<?xml version="1.0" encoding="windows-1250"?><p>{CZECH}</p>'
    assert decode_text(page.encode("utf-8"), "a.xhtml") == page
    page = page.replace("windows-1250", "utf-8")
    assert decode_text(page.encode("cp1250"), "a.xhtml") == page


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_empty_text(content):
    assert decode_text(content, "a.txt") == ""


def test_every_line_end_becomes_a_newline():
    assert decode_text(b"one\r\ntwo\rthree\r\r\nfour\n", "a.txt") == "one\ntwo\nthree\nfour\n"


@pytest.mark.parametrize(
    "content",
    [random.Random(1).randbytes(2000), bytes(500), CZECH.encode("utf-16")[:-1]],
    ids=["noise", "zeros", "cut short"],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, content):
    (tmp_path / "notes.md").write_bytes(content)
    with pytest.raises(UnreadableText, match=r"notes\.md.*damaged"):
        read_text(tmp_path / "notes.md")


def test_a_guess_that_turns_letters_into_control_codes_is_refused():
    with pytest.raises(UnreadableText, match="lose letters"):
        decode_text("A café.\n".encode("mac-roman"), "a.txt")


def test_a_named_encoding_is_obeyed_or_refused():
    assert decode_text("Паром".encode("koi8-r"), "a.txt", "koi8-r") == "Паром"
    with pytest.raises(UnreadableText, match="encoding utf-8"):
        decode_text(CZECH.encode("cp1250"), "a.txt", "utf-8")
    with pytest.raises(InvalidInput, match="no known encoding"):
        decode_text(b"one", "a.txt", "runes")


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1250"])
def test_one_czech_line_of_settings_is_read(tmp_path, encoding):
    (tmp_path / ".env").write_bytes("INKREEL_STORE=D:/Jiří/Příběhy\r\n".encode(encoding))
    assert load_settings(tmp_path).store == "D:/Jiří/Příběhy"
