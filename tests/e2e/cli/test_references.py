from pathlib import Path

from inkreel.settings import Settings
from ui.references import references

DOCS = Path(__file__).parents[3] / "docs" / "reference"


def test_the_generated_references_are_current():
    for name, page in references().items():
        assert (DOCS / name).read_text("utf-8") == page, f"{name} is stale. Run `make docs`."


def test_every_setting_has_a_description():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []
