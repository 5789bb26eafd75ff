"""`make` and `demo`: a manuscript in, a finished episode out."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.video.effects import Effect
from ui.cli.common import (
    AsJson,
    ChapterNumber,
    Encoding,
    Language,
    PayAgain,
    counted,
    inform,
    open_workspace,
    show,
    warn,
    with_cost_prompt,
)

if TYPE_CHECKING:
    from operations.episodes.produce import Choices


class RendererChoice(StrEnum):
    FAST = "fast"
    MOVIEPY = "moviepy"


Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the episode's files go.")]
Pictures = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your pictures, for the scenes in name order.")
]
NoPictures = Annotated[
    bool, typer.Option("--no-pictures", help="Take back the folder given with --pictures.")
]
Music = Annotated[Path | None, typer.Option(metavar="FILE", help="Your music, to be looped.")]
Scenes = Annotated[
    str | None, typer.Option(metavar="MIN-MAX", help="The least and most scenes; at first 8-12.")
]
EveryEffect = Annotated[Effect | None, typer.Option(help="One effect for every scene.")]
Size = Annotated[
    str | None, typer.Option(metavar="WxH", help="The frame size, or 1080p; at first 1280x720.")
]
BurnCaptions = Annotated[
    bool | None,
    typer.Option("--burn-captions/--no-burn-captions", help="Draw the captions into the picture."),
]
Renderer = Annotated[RendererChoice | None, typer.Option(help="moviepy is the slow reference.")]
NewProviders = Annotated[
    bool, typer.Option("--new-providers", help="Change the episode to today's providers.")
]
ForeignVoice = Annotated[
    bool, typer.Option("--foreign-voice", help="Allow a voice of another language than the book's.")
]
RevertEdits = Annotated[
    bool,
    typer.Option("--revert-edits", help="Use the generated description, thumbnail and captions."),
]
Voice = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The book's voice, or a Piper .onnx file; '' resets it."),
]
Style = Annotated[str | None, typer.Option(metavar="TEXT", help="The book's visual style.")]


def make(
    file: Annotated[Path, typer.Argument(help="The manuscript.")],
    out: Out,
    chapter: ChapterNumber = 1,
    pictures: Pictures = None,
    no_pictures: NoPictures = False,
    music: Music = None,
    scenes: Scenes = None,
    effect: EveryEffect = None,
    voice: Voice = None,
    style: Style = None,
    size: Size = None,
    burn_captions: BurnCaptions = None,
    renderer: Renderer = None,
    new_providers: NewProviders = False,
    book: Annotated[str | None, typer.Option(metavar="SLUG", help="The book to update.")] = None,
    language: Language = None,
    encoding: Encoding = None,
    foreign_voice: ForeignVoice = False,
    pay_again: PayAgain = False,
    revert_edits: RevertEdits = False,
    as_json: AsJson = False,
) -> None:
    """Turn one chapter into a video, approving every gate. Run again, it redoes what changed."""
    from inkreel.manuscripts.manuscript import Skipped
    from operations.books.importing import describe_skipped
    from operations.workflows.make import Made, make_episode
    from ui.cli.progress import watched_runner

    choices = choices_from(scenes, effect, pictures, music, size, renderer, new_providers)
    choices = replace(choices, burn_captions=burn_captions, revert_edits=revert_edits)
    workspace = open_workspace()

    def show_skipped(skipped: tuple[Skipped, ...]) -> None:
        for line in describe_skipped(skipped):
            if as_json:
                inform(line)
            else:
                show(None, False, line)

    def run(pay_again: bool) -> Made:
        asked = replace(choices, no_pictures=no_pictures, pay_again=pay_again)
        with watched_runner(workspace) as runner:
            return make_episode(
                workspace,
                runner,
                file,
                chapter,
                out,
                asked,
                book=book,
                language=language,
                encoding=encoding,
                voice=voice,
                foreign_voice=foreign_voice,
                visual_style=style,
                warn=warn,
                show_skipped=show_skipped,
            )

    result = with_cost_prompt(run, pay_again)
    nouns = {"narration": "recording", "pictures": "picture", "music": "take", "clips": "clip"}
    made = ", ".join(counted(n, nouns[what]) for what, n in result.made.items() if n)
    summary = f"Made {made}." if made else "Nothing had to be generated."
    book_line = f"Other commands know the book as {result.book}."
    show(result, as_json, summary, book_line, f"The episode is {result.video}")


def demo(out: Out, chapter: ChapterNumber = 1, size: Size = None, as_json: AsJson = False) -> None:
    """Make a video from the sample story."""
    from operations.workflows.make import SAMPLE_STORY

    make(SAMPLE_STORY, out, chapter, size=size, as_json=as_json)


def choices_from(
    scenes: str | None,
    effect: Effect | None,
    pictures: Path | None,
    music: Path | None,
    size: str | None,
    renderer: RendererChoice | None,
    new_providers: bool,
) -> "Choices":
    from inkreel.settings import parse_frame_size
    from operations.episodes.produce import Choices
    from operations.episodes.segment import SceneCounts

    return Choices(
        scenes=None if scenes is None else SceneCounts.parse(scenes),
        effect=effect,
        pictures=pictures,
        music=music,
        frame_size=None if size is None else parse_frame_size(size),
        renderer=renderer.value if renderer else None,
        new_providers=new_providers,
    )
