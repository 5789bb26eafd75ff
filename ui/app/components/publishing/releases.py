"""Which of a book's chapters visitors can read."""

from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta
from functools import partial

import streamlit as st

from inkreel.text.quantities import counted
from models.queries.books import ChapterRef
from models.tables import Book
from operations.books.chapters import ListedChapter, get_chapter
from operations.publishing import releases as publishing
from operations.publishing.releases import Release
from ui.app.components import actions, layout, session, text
from ui.app.components.forms import Form

_PAGE_SIZE = 15


def publishing_view(book: Book, chapters: Sequence[ListedChapter]) -> None:
    releases = publishing.releases(session.workspace(), book.slug)
    rows = list(zip(chapters, releases, strict=False))
    with layout.row():
        text.note(
            "The book is archived, so visitors see none of it."
            if book.archived
            else "Visitors read the text that was locked when you published it, and no other."
        )
        waiting = [
            _locked_ref(listed)
            for listed, release in rows
            if not release.due_at and release.locked_version not in (None, release.version)
        ]
        if waiting and not book.archived:
            note = [f"Anyone can then read {counted(len(waiting), 'more chapter')}."]
            publish = partial(publishing.publish_chapters, session.workspace(), book.slug, waiting)
            ask = partial(actions.confirm, "Publish all that is locked?", note, "Publish", publish)
            actions.button("Publish all", ask, icon="storefront")
    shown = layout.paginate(rows, _PAGE_SIZE)
    with layout.listing():
        for listed, release in shown:
            with layout.row_card(f"release-{release.chapter}"):
                text.name(listed.working.title, f"Chapter {release.chapter}", release.video_url)
                has_text = release.locked_version or release.version or release.due_at
                text.tag(release.in_words if has_text else "Not locked", _tone(release))
                key = f"release-{listed.chapter.id}-{release.chapter}"
                actions.menu("Change", _choices(book.slug, listed, release), key=key)


def _locked_ref(listed: ListedChapter) -> ChapterRef:
    return ChapterRef(listed.chapter.id, locked_version=listed.chapter.locked_version)


def _tone(release: Release) -> text.Tone:
    if release.is_archived:
        return "quiet"
    if release.due_at or release.version not in (None, release.locked_version):
        return "waiting"
    return "good" if release.version else "quiet"


def _choices(slug: str, listed: ListedChapter, release: Release) -> dict[str, actions.Action]:
    workspace, ref = session.workspace(), ChapterRef(listed.chapter.id)
    withdraw = partial(publishing.withdraw_chapters, workspace, slug, [ref])
    choices = dict[str, actions.Action]()
    if release.locked_version not in (None, release.version) and not release.is_archived:
        publish = partial(publishing.publish_chapters, workspace, slug, [_locked_ref(listed)])
        choices["Publish now"] = publish
        form = partial(_schedule_form, publish, release)
        choices["Schedule"] = partial(actions.open_dialog, "Publish it later", form)
    if release.due_at:
        choices["Drop the schedule"] = partial(withdraw, only_schedule=True)
    if release.version:
        choices["Withdraw"] = withdraw
    link = partial(_link_form, slug, ref)
    choices["Link its episode"] = partial(actions.open_dialog, "Its episode on YouTube", link)
    return choices


def _schedule_form(publish: Callable[[datetime], None], release: Release) -> None:
    zone = session.workspace().settings.zone
    default = datetime.combine(datetime.now(zone).date() + timedelta(days=1), time(18), zone)
    day = st.date_input("Day", (release.due_at or default).date())
    hour = st.time_input(text.literal(f"Time, in {zone.key}"), (release.due_at or default).time())
    actions.dialog_footer("Schedule", partial(publish, datetime.combine(day, hour, zone)))


def _link_form(slug: str, ref: ChapterRef) -> None:
    number = get_chapter(session.workspace(), slug, ref).number
    release = next(r for r in publishing.releases(session.workspace(), slug) if r.chapter == number)
    fields = Form("link", ref.id)
    address = fields.text_input("Address", "address", release.video_url)
    save = partial(publishing.set_video_link, session.workspace(), slug, ref, address)
    fields.dialog_footer("Save", fields.then_clear(save))
