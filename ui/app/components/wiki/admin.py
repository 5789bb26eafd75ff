"""The owner's side of the wiki: notes for Vega, history, and what visitors do."""

from datetime import timedelta
from functools import partial

from inkreel.assets import key_of
from models.tables import EntrySource
from models.tables.columns import now
from operations.books.books import list_books
from operations.publishing.questions import questions_asked, reads_since
from operations.wiki import edits
from operations.wiki.pages import PageEntry, page_history
from ui.app.components import actions, layout, session, text
from ui.app.components.forms import Form

_PAGE_SIZE = 20
_MONTH = timedelta(days=30)


def note_button(series: str, title: str = "") -> None:
    form = partial(_note_form, series, title)
    actions.dialog_button(
        "Add a note", "A note for Vega", form, "medium", icon="edit_note", type="primary"
    )


def entry_menu(entry: PageEntry) -> None:
    workspace, choices = session.workspace(), dict[str, actions.Action]()
    if entry.is_private:
        text.tag("Private", "waiting")
    if not entry.is_private or entry.chapter:
        label = "Show to visitors" if entry.is_private else "Hide from visitors"
        choices[label] = partial(edits.hide_entry, workspace, entry.id, hidden=not entry.is_private)
    if entry.source is EntrySource.NOTE:
        form = partial(_reword, entry)
        choices["Reword"] = partial(actions.open_dialog, "Reword", form, "medium")
        choices["Remove"] = partial(edits.remove_note, workspace, entry.id)
    if choices:
        actions.menu("Change", choices, key=f"entry-menu-{entry.id}")


def history_view(series: str, page: str) -> None:
    entries = page_history(session.workspace(), series, page).entries
    with layout.listing():
        for entry in layout.paginate(entries, _PAGE_SIZE, "part"):
            with layout.row_card(f"history-{entry.id}"):
                with layout.stacked():
                    text.line(entry.text)
                    source = "Your note" if entry.source is EntrySource.NOTE else "From the canon"
                    removed = (
                        f"removed {text.local_time(entry.retired_at)}" if entry.retired_at else ""
                    )
                    added = f"added {text.local_time(entry.added_at)}"
                    text.note(source, "private" if entry.is_private else "", added, removed)
                if entry.retired_at and entry.source is EntrySource.NOTE:
                    back = partial(edits.bring_back_note, session.workspace(), entry.id)
                    actions.button("Bring back", back, key=f"back-{entry.id}", type="tertiary")


def visitors_view() -> None:
    workspace = session.workspace()
    reads, questions = reads_since(workspace, (now() - _MONTH).date()), questions_asked(workspace)
    if not (reads or questions):
        text.empty("No visitors yet", "What they read and ask comes here, with nothing of who.")
    if questions:
        text.heading("Asked")
        rows = [
            (text.local_time(q.created_at), q.text, q.reached, "Yes" if q.is_answered else "No")
            for q, _ in layout.paginate(questions, _PAGE_SIZE, "part")
        ]
        text.table(("When", "Question", "Read as far as", "Answered"), rows)
    if reads:
        text.heading("Read in the last 30 days")
        text.table(("Book", "Chapter", "Opened"), [(r.book, r.chapter, r.reads) for r in reads])


def _note_form(series: str, title: str) -> None:
    workspace, fields = session.workspace(), Form("new-note", key_of(series, title)[:12])
    title = fields.text_input("Page", "page", title)
    hint = "Names of other pages become links, as does [[Title]]."
    note = fields.text_area("Note", "text", help=hint)
    audiences: dict[tuple[str | None, int | None], str] = {
        (None, None): "Only me",
        (None, edits.FROM_THE_START): "Every visitor",
    }
    for listed in (s for s in list_books(workspace) if s.series.slug == series):
        for number in range(1, listed.chapters + 1):
            audiences[listed.book.slug, number] = (
                f"Readers of {listed.book.title}, chapter {number}"
            )
    book, chapter = layout.select("Who may see it", audiences)

    def save() -> None:
        page = edits.add_note(workspace, series, title, note, book=book, chapter=chapter)
        actions.go_to("wiki", series=series, title=page.slug)

    fields.dialog_footer("Hand it to Vega", fields.then_clear(save))


def _reword(entry: PageEntry) -> None:
    fields = Form("note", entry.id)
    note = fields.text_area("Note", "text", entry.text)
    save = partial(edits.reword_note, session.workspace(), entry.id, note)
    fields.dialog_footer("Save", fields.then_clear(save))
