from pathlib import Path

from ui.references import references

DOCS = Path(__file__).parents[3] / "docs"


def test_the_generated_references_are_current():
    for name, page in references().items():
        assert (DOCS / name).read_text("utf-8") == page, f"{name} is stale. Run `make docs`."
