"""`publish` and `youtube`."""

import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.youtube.listing import Channel, Privacy, VideoKind
from ui.cli.common import columns, inform, open_workspace, show, warn
from ui.cli.options import AsJson, BookSlug, ChapterNumber

youtube_app = typer.Typer(help="Sign in to YouTube, and see what is there.")

WhichChannel = Annotated[Channel, typer.Option(help="Soundtracks go to the ambient one.")]


def publish(
    book: BookSlug,
    chapter: ChapterNumber,
    short: Annotated[
        int | None, typer.Option(metavar="SCENE", help="Upload that scene's short instead.")
    ] = None,
    sentence: Annotated[
        int | None, typer.Option(metavar="N", help="The scene's sentence that a short starts with.")
    ] = None,
    soundtrack: Annotated[
        bool, typer.Option("--soundtrack", help="Upload the soundtrack, to the ambient channel.")
    ] = False,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="The soundtrack's length; usually 60.")
    ] = None,
    privacy: Annotated[Privacy | None, typer.Option(help="A new video is private.")] = None,
    slot: Annotated[
        bool, typer.Option("--slot", help="Make it public at the next free weekly slot.")
    ] = False,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Make it public then: 2030-01-31 18:00.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Instead of Inkreel's.")] = None,
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Instead of Inkreel's.")
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Instead of Inkreel's. Repeat it.")
    ] = None,
    playlist: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="Instead of the book's. An empty one means none."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Make a new video if the last is gone or out of date.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go up.")] = False,
    as_json: AsJson = False,
) -> None:
    """Upload an approved episode to YouTube. For a chapter's text, see `bookstore publish`.

    Run again, it goes on with the same video or changes it, and never uploads it twice.
    """
    from operations.episodes.status import episode_id_of
    from operations.publishing.releases import parse_time
    from operations.youtube.records import list_uploads
    from operations.youtube.requests import UploadRequest, preview_upload, start_upload
    from ui.cli.progress import watched_runner

    if soundtrack and short is not None:
        raise InvalidInput("Give --short or --soundtrack, not both.")
    kind = VideoKind.EPISODE if short is None else VideoKind.SHORT
    request = UploadRequest(
        VideoKind.SOUNDTRACK if soundtrack else kind,
        scene=short,
        sentence=sentence,
        minutes=minutes,
        title=title,
        description=description,
        tags=tag or None,
        playlist=playlist,
        privacy=privacy,
        at=None if at is None else parse_time(at),
        slot=slot,
        again=again,
    )
    workspace = open_workspace()
    episode_id = episode_id_of(workspace, book, chapter)
    if dry_run:
        listed = preview_upload(workspace, episode_id, request)
        listing = listed.upload.listing
        rows = [
            ("Channel", request.material.channel),
            ("Video", listed.upload.url or "a new one"),
            ("Visibility", listed.visibility),
            ("Playlist", listed.upload.playlist or "none"),
            ("Tags", ", ".join(listing["tags"])),
            ("Title", listing["title"]),
        ]
        return show(listed.as_json(), as_json, *columns(rows), "", listing["description"])
    with watched_runner(workspace) as runner:
        queued = start_upload(workspace, runner, episode_id, request)
        run = runner.follow(queued.run_id)
    warnings = run.warnings if run else []
    warn(warnings)
    (listed,) = list_uploads(workspace, id=queued.upload_id)
    line = f"{'On YouTube' if run else 'On YouTube already'}: {listed.upload.url}"
    return show(listed.as_json() | {"warnings": warnings}, as_json, line, f"{listed.in_words}.")


@youtube_app.command()
def sign_in(
    channel: WhichChannel = Channel.MAIN,
    client: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your OAuth client's JSON. It is needed only once."),
    ] = None,
    paste: Annotated[
        bool,
        typer.Option(
            "--paste", help="For a browser elsewhere: read its last address from standard input."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Let Inkreel upload to one of your channels."""
    import webbrowser

    from inkreel.youtube.oauth import LISTENING_SECONDS
    from operations.youtube import accounts

    workspace, client_file = open_workspace(), client.read_bytes() if client else None
    with closing(accounts.begin_sign_in(workspace, channel, client_file)) as consent:
        inform(f"Open this address, and choose your {channel} channel:\n{consent.address}")
        if paste:
            inform("The last page will not load. Paste its address here.")
            returned = sys.stdin.readline()
        else:
            if sys.stdin.isatty():
                webbrowser.open(consent.address)
            # In short waits, since Windows lets Ctrl-C through only between them.
            waits = (consent.returned(1) for _ in range(LISTENING_SECONDS))
            if not (returned := next(filter(None, waits), "")):
                raise InvalidInput("No browser came back. For one elsewhere, give --paste.")
        account = accounts.finish_sign_in(workspace, channel, consent, returned)
    warn(accounts.sign_in_warnings(workspace))
    show(account, as_json, f"The {channel} channel is “{account.title}”.")


@youtube_app.command()
def sign_out(channel: WhichChannel = Channel.MAIN, as_json: AsJson = False) -> None:
    """Forget a channel's sign-in."""
    from operations.youtube.accounts import sign_out_of

    sign_out_of(open_workspace(), channel)
    show({"channel": channel}, as_json, f"Signed out of the {channel} channel.")


@youtube_app.command()
def status(
    book: Annotated[str | None, typer.Argument(metavar="[BOOK]", help="Only its videos.")] = None,
    refresh: Annotated[
        bool,
        typer.Option("--refresh", help="Ask YouTube first, and correct the bookstore's links."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the channels and the uploads."""
    from operations.youtube.accounts import account_of
    from operations.youtube.records import list_uploads
    from operations.youtube.video_status import poll_videos

    workspace = open_workspace()
    warnings = poll_videos(workspace) if refresh else []
    warn(warnings)
    accounts = {channel: account_of(workspace, channel) for channel in Channel}
    uploads = list_uploads(workspace, book)
    channels = []
    for channel, account in accounts.items():
        title = account.title if account else "signed out"
        expired = " (expired)" if account and account.is_expired else ""
        channels.append((f"{channel.capitalize()} channel", title + expired))
    rows = [
        (u.book, f"Chapter {u.chapter}", u.what, u.upload.url or "", u.in_words) for u in uploads
    ]
    result = {
        "channels": [asdict(account) for account in accounts.values() if account],
        "uploads": [listed.as_json() for listed in uploads],
        "warnings": warnings,
    }
    show(result, as_json, *columns(channels), *columns(rows))
