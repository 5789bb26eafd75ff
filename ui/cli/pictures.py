"""`picture`: the library from which any scene can take one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.text.quantities import counted
from ui.cli.common import columns, confirm, open_workspace, show
from ui.cli.options import AsJson

if TYPE_CHECKING:
    from models.tables import Picture

picture_app = typer.Typer(help="List, add or remove the pictures that any scene can use.")


@picture_app.command("list")
def list_library(
    words: Annotated[str, typer.Argument(help="Words of its description.")] = "",
    own: Annotated[bool, typer.Option("--own", help="Only your own.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the library's pictures, the newest first."""
    from operations.episodes.gallery import list_pictures

    found = list_pictures(open_workspace(), words=words, own=own)
    rows = [(p.id, "yours" if p.original_key else p.painter, p.description) for p in found]
    show(list(map(_in_brief, found)), as_json, *columns(rows, if_empty="There is no such picture."))


@picture_app.command()
def add(
    files: Annotated[list[Path], typer.Argument(help="Your pictures.")], as_json: AsJson = False
) -> None:
    """Add pictures. One that cannot be read is named, and the others are added."""
    from operations.episodes.picture_library import add_pictures

    added = add_pictures(open_workspace(), [(path.name, path) for path in files])
    line = f"Added {counted(len(added.pictures), 'picture')}."
    show(list(map(_in_brief, added.pictures)), as_json, line)
    if added.refusals:
        raise InvalidInput(" ".join(added.refusals))


@picture_app.command()
def remove(
    picture: Annotated[int, typer.Argument(help="Its number in `picture list`.")],
    yes: Annotated[
        bool, typer.Option("--yes", help="Delete it unasked, and pay for what replaces it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a picture for good, once you have been told which scenes show it."""
    from operations.episodes.picture_library import remove_picture

    workspace = open_workspace()
    if not yes:
        consequences = " ".join(remove_picture(workspace, picture, preview=True))
        confirm(consequences, "Delete it?", "To agree, give --yes.")
    _, *stale = remove_picture(workspace, picture, pay_again=True)
    show({"removed": picture, "stale": stale}, as_json, "Deleted.", *stale)


def _in_brief(picture: "Picture") -> dict[str, object]:
    return {"id": picture.id, "description": picture.description, "own": bool(picture.original_key)}
