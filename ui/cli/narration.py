"""`sentences`, `redo`, `spoken` and `pronunciation`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.text.quantities import clock
from ui.cli.common import columns, inform, input_lines, open_workspace, show, with_cost_prompt
from ui.cli.episode_status import show_standing
from ui.cli.options import AsJson, BookSlug, ChapterNumber, Language, PayAgain, SceneNumber

pronunciation_app = typer.Typer(help="How the voice says a series' words.")

Written = Annotated[
    str, typer.Argument(metavar="WRITTEN", help="As in the text. A closing * means any ending.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only say what would go stale.")]


def sentences(
    book: BookSlug, chapter: ChapterNumber, scene: SceneNumber, as_json: AsJson = False
) -> None:
    """List a scene's sentences, with their numbers and when each is spoken."""
    from operations.episodes.sentences import list_sentences
    from operations.episodes.status import scene_ref_of

    workspace = open_workspace()
    found = list_sentences(workspace, scene_ref_of(workspace, book, chapter, scene))
    rows = [(s.number, "" if s.start is None else clock(s.start), s.text) for s in found]
    show(found, as_json, *columns(rows))


def redo(
    book: BookSlug,
    chapter: ChapterNumber,
    scene: Annotated[int | None, typer.Option(metavar="N", help="The scene's number.")] = None,
    sentence: Annotated[
        list[int] | None,
        typer.Option(metavar="K", help="Its number in `sentences`; repeat for more."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every sentence of the episode.")] = False,
    pay_again: PayAgain = False,
    as_json: AsJson = False,
) -> None:
    """Have sentences narrated again by the next `produce`. The rest keeps its sound."""
    from operations.episodes.sentences import redo_narration, redo_sentences
    from operations.episodes.status import episode_id_of, scene_ref_of

    workspace = open_workspace()
    if every and scene is None and not sentence:
        change = partial(redo_narration, workspace, episode_id_of(workspace, book, chapter))
    elif not every and scene is not None and sentence:
        ref = scene_ref_of(workspace, book, chapter, scene)
        change = partial(redo_sentences, workspace, ref, sentence)
    else:
        raise InvalidInput("Say what to redo: either --scene N with --sentence K, or --all.")
    impact = with_cost_prompt(change, pay_again)
    show_standing(workspace, book, chapter, as_json, *impact.sentences())


def show_spoken(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="Plain text, or - to read one text a line.")
    ],
    language: Language = None,
    book: Annotated[
        str | None, typer.Option(metavar="SLUG", help="Use its language and pronunciations.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what Piper would be given for a text, with numbers and abbreviations spelt out."""
    from operations.narration.pronunciations import spoken_texts

    texts = [line for lines in input_lines() for line in lines] if text == "-" else [text]
    result = spoken_texts(open_workspace(), texts, language=language, book=book)
    if language is None and book is None:
        inform(f"Read as {result.language}. --language changes that.")
    show(result.texts, as_json, *result.texts)


@pronunciation_app.command("list")
def list_entries(book: BookSlug, as_json: AsJson = False) -> None:
    """Show the pronunciations of a book's series."""
    from operations.narration.pronunciations import list_pronunciations

    entries = list_pronunciations(open_workspace(), book).items()
    result = [{"written": written, "spoken": spoken} for written, spoken in entries]
    show(result, as_json, *columns(list(entries), if_empty="The series has no pronunciations."))


@pronunciation_app.command("set")
def set_entry(
    book: BookSlug,
    written: Written,
    spoken: Annotated[str, typer.Argument(metavar="SPOKEN", help="Spelt as it should sound.")],
    dry_run: DryRun = False,
    pay_again: PayAgain = False,
    as_json: AsJson = False,
) -> None:
    """Respell a word for the voice, in all of a book's series. Captions keep the written form."""
    from operations.episodes.pronunciations import describe_impacts, set_pronunciation

    change = partial(set_pronunciation, open_workspace(), book, written, spoken, preview=dry_run)
    impacts = with_cost_prompt(change, pay_again)
    _show_stale(describe_impacts(impacts), dry_run, as_json)


@pronunciation_app.command("remove")
def remove_entry(
    book: BookSlug,
    written: Written,
    dry_run: DryRun = False,
    pay_again: PayAgain = False,
    as_json: AsJson = False,
) -> None:
    """Let the voice say a word in its own way again."""
    from operations.episodes.pronunciations import describe_impacts, remove_pronunciation

    change = partial(remove_pronunciation, open_workspace(), book, written, preview=dry_run)
    impacts = with_cost_prompt(change, pay_again)
    _show_stale(describe_impacts(impacts), dry_run, as_json)


@pronunciation_app.command()
def preview(
    book: BookSlug,
    written: Written,
    spoken: Annotated[
        str | None, typer.Argument(metavar="[SPOKEN]", help="A spelling to try; else the list's.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Copy the FLAC here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Have the book's voice read a sentence with the word in it. The list is not changed."""
    from inkreel import files
    from inkreel.assets import AssetKind
    from operations.editions.epub import refuse_to_replace, require_suffix
    from operations.episodes.previews import pronunciation_sample

    workspace = open_workspace()
    if out:
        refuse_to_replace(out, "word.flac", partial(workspace.assets.has_copy_of, AssetKind.SPEECH))
        require_suffix(out, ".flac")
    text, file = pronunciation_sample(workspace, book, written, spoken)
    if out:
        files.copy(file, out)
        file = out.absolute()
    show({"text": text, "file": file}, as_json, text, f"Listen to {file}")


def _show_stale(stale: list[str], dry_run: bool, as_json: bool) -> None:
    done = "Nothing was saved." if dry_run else "Saved."
    lines = stale or ["No narration goes stale."]
    show({"saved": not dry_run, "stale": stale}, as_json, *lines, done)
