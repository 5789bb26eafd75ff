"""A book's blurb, and its chapters with their plans."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from agents.arthur.story import Plan, numbered
from models.tables import Book
from operations.writing.commissioning import MOST_CHAPTERS, estimate_replan, start_replan
from operations.writing.plans import Planned, save_jacket, save_plan
from ui.app.parts import actions, layout, session, text
from ui.app.parts.arthur.working import at_a_cost
from ui.app.parts.book.chapters import STANDINGS

_ON_A_PAGE = 12


def plan_view(book: Book, chapters: Sequence[Planned]) -> None:
    with layout.row():
        text.prose(book.blurb or "It has no blurb yet.")
        form = partial(actions.open_dialog, "Blurb and length", partial(_jacket, book), "medium")
        actions.button("Edit", form, icon="edit", key="edit-jacket", type="tertiary")
    shown = layout.page_of(chapters, _ON_A_PAGE)
    with layout.listing():
        for planned in shown:
            with layout.row_card(f"plan-{planned.number}"):
                with layout.stacked():
                    label = f"{planned.number}. {planned.plan.title}"
                    layout.link("draft", label, book=book.slug, chapter=planned.number)
                    beats(planned)
                text.tag(*STANDINGS[planned.standing])
                actions.button(
                    "Edit", partial(edit_plan, planned), key=f"edit-plan-{planned.number}"
                )


def beats(planned: Planned) -> None:
    plan = planned.plan
    text.note(plan.viewpoint and f"Seen by {plan.viewpoint}", *plan.locations, *plan.items)
    if planned.reading and planned.reading.summary:
        text.line(planned.reading.summary)
    elif plan.beats:
        text.line(numbered(plan.beats))


def edit_plan(seen: Planned) -> None:
    def form() -> None:
        old = seen.plan
        with layout.row():
            title = st.text_input("Title", old.title)
            viewpoint = st.text_input("Viewpoint character", old.viewpoint)
        lines = st.text_area("Beats, one a line", "\n".join(old.beats), height=200).splitlines()
        with layout.row():
            places = st.text_area("Locations, one a line", "\n".join(old.locations)).splitlines()
            items = st.text_area("Key items, one a line", "\n".join(old.items)).splitlines()
        plan = Plan(title, tuple(lines), viewpoint, tuple(places), tuple(items))
        actions.dialog_buttons("Save", partial(save_plan, session.workspace(), seen, plan))

    actions.open_dialog(f"The plan of chapter {seen.number}", form, "medium")


def replan_form(book: Book, unwritten: int) -> None:
    workspace = session.workspace()
    text.line("Arthur reads what is written, and plans the rest from there.")
    count = st.number_input("Chapters still to come", 1, MOST_CHAPTERS, unwritten or 5)
    wishes = st.text_area("Your wishes, if any")

    def start() -> None:
        begin = partial(start_replan, workspace, session.runner(), book.slug, count, wishes)
        at_a_cost("Have Arthur plan?", estimate_replan(workspace, book.slug, count), begin)

    actions.dialog_buttons("Plan", start)


def _jacket(book: Book) -> None:
    blurb = st.text_area("Blurb", book.blurb, height=200)
    words = st.number_input("Words in a chapter", 100, 12_000, book.chapter_words, 100)
    save = partial(save_jacket, session.workspace(), book.slug, blurb=blurb, words=words)
    actions.dialog_buttons("Save", save)
