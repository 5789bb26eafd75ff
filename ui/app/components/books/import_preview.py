"""A manuscript that has been read and not yet stored, with the author's corrections to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from inkreel.manuscripts.corrections import (
    Correction,
    CorrectionKind,
    correction_of,
    places_to_split,
)
from inkreel.manuscripts.manuscript import Manuscript, Skipped
from inkreel.text.markup import count_words
from inkreel.text.quantities import counted
from operations.books.importing import Imported, describe_skipped, import_manuscript
from ui.app.components import actions, layout, session, text

_PAGE_SIZE = 15
_MAX_SKIPPED_SHOWN = 6
_CHANGES: dict[str, tuple[str, text.Tone]] = {
    "new": ("New", "good"),
    "changed": ("Changed", "waiting"),
    "unchanged": ("Unchanged", "quiet"),
    "held": ("Waits beside the locked text", "waiting"),
}


@dataclass(frozen=True)
class Changes:
    title: str | None = None
    corrections: tuple[Correction, ...] = ()
    forget_earlier: bool = False


@dataclass
class PendingImport:
    name: str
    language_was_given: bool
    as_read: Manuscript
    steps: list[Changes] = field(default_factory=lambda: [Changes()])
    """The history for Undo: no changes at first, then all changes after each edit."""

    def change(self, **changes: Any) -> None:
        self.steps.append(replace(self.steps[-1], **changes))

    def correct(self, shown: Manuscript, kind: CorrectionKind, index: int, **details: Any) -> None:
        correction = correction_of(shown, kind, index, **details)
        self.change(corrections=(*self.steps[-1].corrections, correction))

    def store(self, *, book: str | None, series: str = "", dry_run: bool = False) -> Imported:
        changes = self.steps[-1]
        return import_manuscript(
            session.workspace(),
            self.as_read,
            name=self.name,
            book=book,
            series=series.strip() or None,
            set_its_language=self.language_was_given,
            dry_run=dry_run,
            title=changes.title,
            corrections=changes.corrections,
            forget_corrections=changes.forget_earlier,
        )


def left_out(skipped: Sequence[Skipped]) -> None:
    if not skipped:
        return
    with layout.card("left-out"):
        words = counted(sum(part.words for part in skipped), "word")
        text.name("Not in any chapter", counted(len(skipped), "part"), words)
        height = 220 if len(skipped) > _MAX_SKIPPED_SHOWN else "content"
        with st.container(height=height, border=False, gap="xsmall"):  # type: ignore[arg-type]
            for line in describe_skipped(skipped):
                text.line(line)


def chapter_list(pending: PendingImport, preview: Imported) -> None:
    indices = layout.paginate(range(len(preview.manuscript.chapters)), _PAGE_SIZE)
    with layout.listing():
        for index in indices:
            _chapter_row(pending, preview, index)


def _chapter_row(pending: PendingImport, preview: Imported, index: int) -> None:
    shown, chapters = preview.manuscript, preview.manuscript.chapters
    chapter, choices = chapters[index], dict[str, actions.Action]()
    read = partial(text.prose, chapter.text)
    choices["Read"] = partial(actions.open_dialog, chapter.title, read, "medium")
    rename = partial(_rename_form, pending, shown, index)
    choices["Rename"] = partial(actions.open_dialog, "Rename", rename)
    if places_to_split(chapter):
        split = partial(_split_form, pending, shown, index)
        choices["Split"] = partial(actions.open_dialog, "Split the chapter", split, "medium")
    if index + 1 < len(chapters):
        merge = partial(_merge_form, pending, shown, index)
        choices["Merge with the next"] = partial(actions.open_dialog, "Merge two chapters", merge)
    if len(chapters) > 1:
        choices["Drop"] = partial(pending.correct, shown, "drop", index)
    with layout.row_card(f"import-{index + 1}"):
        with layout.stacked():
            words = counted(count_words(chapter.text), "word")
            number = f"Chapter {preview.numbers[index]}"
            text.name(chapter.title, number, words, text.excerpt(chapter.text, 80))
        if not preview.is_new:
            text.tag(*_CHANGES[preview.changes[index]])
        actions.menu("Change", choices, key=f"import-{len(pending.steps)}-{index}", size="medium")


def _rename_form(pending: PendingImport, shown: Manuscript, index: int) -> None:
    old = shown.chapters[index].title
    args = session.Fields("rename", len(pending.steps), index).bind("title", old)
    title = st.text_input("Title", old, **args)
    rename = partial(pending.correct, shown, "rename", index, new_title=title)
    actions.dialog_footer("Rename", rename)


def _split_form(pending: PendingImport, shown: Manuscript, index: int) -> None:
    chapter = shown.chapters[index]
    places = places_to_split(chapter)
    chosen = st.selectbox(
        "The new chapter begins with",
        range(len(places)),
        format_func=lambda n: f"¶ {n + 2}  {text.excerpt(places[n].of(chapter.text), 80)}",
        filter_mode="contains",
    )
    is_heading = st.checkbox("That paragraph is its title")
    default = f"{chapter.title}, continued"
    args = session.Fields("split", len(pending.steps), index).bind("title", default)
    title = None if is_heading else st.text_input("Its title", default, **args)
    split = partial(pending.correct, shown, "split", index, new_title=title, paragraph_index=chosen)
    actions.dialog_footer("Split", split)


def _merge_form(pending: PendingImport, shown: Manuscript, index: int) -> None:
    first, second = shown.chapters[index : index + 2]
    text.line(f"“{second.title}” joins the end of “{first.title}”.")
    ways = ["stays, as a paragraph", "gives way to a scene break"]
    keep_title = st.radio("Its title", ways) == ways[0]
    merge = partial(pending.correct, shown, "merge", index + 1, keep_title=keep_title)
    actions.dialog_footer("Merge", merge)
