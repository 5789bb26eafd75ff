"""A manuscript that has been read and not yet stored, with the author's corrections to it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from inkreel.bookstore import rearranging
from inkreel.bookstore.manuscript import Manuscript
from inkreel.prose.markup import count_words
from operations.importing import Imported, import_manuscript
from ui.app.parts import actions, layout, session, text

_ON_A_PAGE = 15
_CHANGES: dict[str, tuple[str, text.Tone]] = {
    "new": ("New", "good"),
    "changed": ("Changed", "waiting"),
    "unchanged": ("Unchanged", "quiet"),
    "held": ("Waits beside the locked text", "waiting"),
}


@dataclass
class PendingImport:
    name: str
    language_was_given: bool
    steps: list[Manuscript]
    """As it was read, and after each correction."""

    @property
    def manuscript(self) -> Manuscript:
        return self.steps[-1]

    def correct(self, correction: Callable[..., Manuscript], *arguments: object) -> None:
        self.steps.append(correction(self.manuscript, *arguments))

    def store(self, *, book: str | None, series: str = "", dry_run: bool = False) -> Imported:
        return import_manuscript(
            session.workspace(),
            self.manuscript,
            name=self.name,
            book=book,
            series=series.strip() or None,
            set_its_language=self.language_was_given,
            dry_run=dry_run,
        )


def chapter_list(pending: PendingImport, foreseen: Imported) -> None:
    indices = layout.page_of(range(len(pending.manuscript.chapters)), _ON_A_PAGE)
    with layout.listing():
        for index in indices:
            _chapter(pending, index, None if foreseen.is_new else foreseen.changes[index])


def _chapter(pending: PendingImport, index: int, change: str | None) -> None:
    chapters = pending.manuscript.chapters
    chapter, choices = chapters[index], dict[str, actions.Action]()
    choices["Read"] = partial(
        actions.open_dialog, chapter.title, partial(text.prose, chapter.text), "medium"
    )
    choices["Rename"] = partial(actions.open_dialog, "Rename", partial(_rename, pending, index))
    if rearranging.places_to_split(chapter):
        split = partial(_split, pending, index)
        choices["Split"] = partial(actions.open_dialog, "Split the chapter", split, "medium")
    if index + 1 < len(chapters):
        merge = partial(_merge, pending, index)
        choices["Merge with the next"] = partial(actions.open_dialog, "Merge two chapters", merge)
    if len(chapters) > 1:
        choices["Drop"] = partial(pending.correct, rearranging.drop_chapter, index)
    with layout.row_card(f"import-{index + 1}"):
        with layout.stacked():
            words = text.counted(count_words(chapter.text), "word")
            text.name(chapter.title, f"Chapter {index + 1}", words, text.opening(chapter.text, 80))
        if change:
            text.tag(*_CHANGES[change])
        actions.menu("Change", choices, key=f"import-{len(pending.steps)}-{index}", size="medium")


def _rename(pending: PendingImport, index: int) -> None:
    old = pending.manuscript.chapters[index].title
    title = st.text_input(
        "Title", old, **session.Fields("rename", len(pending.steps), index).kept("title", old)
    )
    rename = partial(pending.correct, rearranging.rename_chapter, index, title)
    actions.dialog_buttons("Rename", rename)


def _split(pending: PendingImport, index: int) -> None:
    chapter = pending.manuscript.chapters[index]
    places = rearranging.places_to_split(chapter)
    chosen = st.selectbox(
        "The new chapter begins with",
        range(len(places)),
        format_func=lambda n: f"¶ {n + 2}  {text.opening(places[n].of(chapter.text), 80)}",
        filter_mode="contains",
    )
    is_heading = st.checkbox("That paragraph is its title")
    usual = f"{chapter.title}, continued"
    kept = session.Fields("split", len(pending.steps), index).kept("title", usual)
    title = None if is_heading else st.text_input("Its title", usual, **kept)
    split = partial(pending.correct, rearranging.split_chapter, index, places[chosen], title)
    actions.dialog_buttons("Split", split)


def _merge(pending: PendingImport, index: int) -> None:
    first, second = pending.manuscript.chapters[index : index + 2]
    text.line(f"“{second.title}” joins the end of “{first.title}”.")
    ways = ["stays, as a paragraph", "gives way to a scene break"]
    merge = partial(rearranging.merge_with_next, keep_title=st.radio("Its title", ways) == ways[0])
    actions.dialog_buttons("Merge", partial(pending.correct, merge, index))
