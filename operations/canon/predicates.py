"""The author's own entries in the table of predicates."""

from inkreel import files
from inkreel.canon.predicates import predicates_with
from models.workspace import Workspace

_STARTER = """\
# Your own entries, which win over Inkreel's. The section gives a predicate's nature.
[fixed]
# wand_wood = { en = "wand, wood of wand", cs = "dřevo hůlky" }

[changing]
# hair_colour = {}

[many]
"""


def own_predicates(workspace: Workspace) -> str:
    file = workspace.predicates_file
    return files.read_text(file) if file.is_file() else _STARTER


def save_own_predicates(workspace: Workspace, text: str) -> None:
    predicates_with(text, "The table")
    files.write_text(workspace.predicates_file, text)
