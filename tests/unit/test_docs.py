"""The links and source paths in the docs lead somewhere."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
# media/ is left out, since a workspace has a folder of that name too.
SOURCE_PATH = re.compile(
    r'(?<![\w./:"-])'
    r"(?:agents|benchmarks|deployments|docs|flows|inkreel|models|operations|tasks|tests|ui|\.ci)"
    r"/(?:[\w./*-]*[\w/*])?"
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def tokens(page):
    for block in MarkdownIt().enable("table").parse(page.read_text("utf-8")):
        yield block
        yield from block.children or ()


def relative_links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """Return the anchors that GitHub makes of the page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def linked_file(page, link):
    path = link.partition("#")[0]
    return (page.parent / path).resolve() if path else page


def leads_somewhere(page, link):
    file, anchor = linked_file(page, link), link.partition("#")[2]
    return file.exists() and (not anchor or anchor in anchors(file))


@each_page
def test_every_link_and_anchor_exists(page):
    assert [link for link in relative_links(page) if not leads_somewhere(page, link)] == []


@each_page
def test_every_source_path_exists(page):
    code = [token.content for token in tokens(page) if token.type in ("code_inline", "fence")]
    paths = SOURCE_PATH.findall("\n".join(code))
    assert [path for path in paths if not any(ROOT.glob(path.rstrip("/")))] == []


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    linked = {linked_file(readme, link) for link in relative_links(readme)}
    assert [page for page in others if page.resolve() not in linked] == []
