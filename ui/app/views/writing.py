"""Arthur's bookstore: his series, and the books that he could adopt."""

from functools import partial

from models.tables import RunKind
from operations.books.books import delete_series, list_books, list_series
from ui.app.components import actions, layout, runs, session, text
from ui.app.components.books.details import cover
from ui.app.components.chat import chat_view
from ui.app.components.runs import show_runs
from ui.app.components.writing.commission import commission_form


def shelves() -> None:
    books, every = list_books(workspace, archived=True), list_series(workspace)
    if not every:
        text.empty_state("No series yet", "Give Arthur a premise, and he designs a series from it.")
    for series in every:
        own = [shelved for shelved in books if shelved.series.id == series.id]
        if own and all(shelved.book.archived for shelved in own):
            continue
        last = own[-1].book if own else None
        with layout.row():
            text.heading(series.title, text.excerpt(series.premise, 160))
            form = partial(commission_form, series, last)
            sequel = partial(
                actions.open_dialog, f"The next book of “{series.title}”", form, "medium"
            )
            if last is None or last.is_arthurs:
                actions.button("Commission the next book", sequel, key=f"sequel-{series.id}")
            if last is None:
                said = ["Its sealed concepts, craft notes and documents are deleted for good."]
                delete = partial(delete_series, workspace, series.slug)
                ask = partial(actions.confirm, "Delete this series?", said, "Delete", delete)
                actions.button("Delete", ask, key=f"delete-{series.id}", type="tertiary")
        for shelved in (shelved for shelved in own if not shelved.book.archived):
            book = shelved.book
            with layout.row_card(f"book-{book.id}", is_link=True):
                cover(book, 52)
                with layout.stacked():
                    layout.link("desk", book.title, book=book.slug)
                    locked = (
                        f"{shelved.locked} of {text.counted(shelved.chapters, 'chapter')} locked"
                    )
                    text.note(f"Book {book.position}", locked, text.counted(shelved.words, "word"))
                    text.note(book.blurb, short=True)
                if not book.is_arthurs:
                    text.tag("Not adopted")


runs.rerun_on_progress()
workspace = session.workspace()
with layout.header("Bookstore", "Arthur designs a series, and writes it under your eye."):
    new = partial(actions.open_dialog, "A new series", commission_form, "medium")
    actions.button("Commission a series", new, icon="add", type="primary")
view = layout.choose_view(["Series", "Chat"])
show_runs(None, (RunKind.COMMISSION,))
if view == "Chat":
    chat_view("arthur")
else:
    shelves()
