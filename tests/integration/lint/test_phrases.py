import pytest

from inkreel.errors import Conflict, InvalidInput
from models.workspace import Workspace
from operations.lint import phrases as style


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def write_own(workspace, language, content):
    path = style.own_file(workspace, language)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_reading_writes_nothing_and_puts_the_most_telling_first(workspace):
    assert style.phrases(workspace, "en")[:2] == ["a testament to", "a sense of"]
    assert style.phrases(workspace, "de") == style.reviews(workspace, "de") == []
    assert list(workspace.home.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1250"])
def test_the_owners_file_is_read_however_it_was_saved(workspace, encoding):
    text = "# moje\r\n- „žluťoučký kůň“\r\n\r\n2. šťastný  úsměv/smích # ne\r\n"
    text += "Povolit: bušilo srdce\r\n"
    write_own(workspace, "cs", text.encode(encoding))

    listed = style.phrases(workspace, "cs")

    assert listed[:3] == ["žluťoučký kůň", "šťastný úsměv", "šťastný smích"]
    assert "srdce jí bušilo" not in listed
    assert "hrobové ticho" in listed


def test_the_owners_choices_survive_an_upgrade(workspace, monkeypatch):
    write_own(workspace, "en", b"very unique\nallow: testament\nallow: his heart races")
    upgraded = ["a testament to", "heart raced", "brand new", "Very unique"]
    monkeypatch.setattr(style, "shipped_phrases", lambda language: upgraded)

    assert style.phrases(workspace, "en") == ["very unique", "brand new"]


def test_a_review_is_logged_and_never_overrules_the_owner(workspace):
    path = write_own(workspace, "en", b"very unique\nallow: a sense of")

    review = style.apply_review(
        workspace,
        "en",
        add=["“liquid  moonlight”", "a sense of wonder", "of the", "", "A testament to"],
        remove=["Very unique", "dust mote", "never listed"],
    )

    assert (review.added, review.removed) == (("liquid moonlight",), ("dust motes",))
    assert review.refused == ("a sense of wonder", "of the", "very unique")
    assert style.reviews(workspace, "en") == [review]
    listed = style.phrases(workspace, "en")
    assert listed[:3] == ["very unique", "liquid moonlight", "a testament to"]
    assert not {"dust motes", "a sense of"} & set(listed)
    assert path.read_bytes() == b"very unique\nallow: a sense of"


def test_a_later_review_or_the_owner_can_undo_a_review(workspace):
    style.apply_review(workspace, "en", ["liquid moonlight", "molten gold"], ["ozone", "etched"])
    style.apply_review(workspace, "en", ["ozone"], ["liquid moonlight"])
    write_own(workspace, "en", b"etched\nallow: molten gold")

    listed = style.phrases(workspace, "en")

    assert listed[:3] == ["etched", "ozone", "a testament to"]
    assert len(style.reviews(workspace, "en")) == 2


def test_a_stale_save_is_refused_and_a_good_one_keeps_the_earlier_file(workspace):
    opened = style.own_text(workspace, "en")
    style.save_own_text(workspace, "en", "first\r\n", opened)

    with pytest.raises(Conflict, match="not saved"):
        style.save_own_text(workspace, "en", "second\n", opened)
    style.save_own_text(workspace, "en", "third\n", style.own_text(workspace, "en"))

    assert style.own_text(workspace, "en") == "third\n"
    assert style.own_file(workspace, "en").with_suffix(".bak").read_bytes() == b"first\n"


def test_damaged_files_are_named_and_left_alone(workspace):
    log = write_own(workspace, "en", b"").with_name("reviews.json")
    log.write_bytes(b"[{")
    write_own(workspace, "cs", bytes(range(32)))

    with pytest.raises(InvalidInput, match=r"reviews\.json is damaged"):
        style.apply_review(workspace, "en", ["molten gold"], [])
    with pytest.raises(InvalidInput, match=r"own_phrases\.txt is not text"):
        style.phrases(workspace, "cs")
    with pytest.raises(InvalidInput, match="no language code"):
        style.own_text(workspace, "../x")
    assert log.read_bytes() == b"[{"
