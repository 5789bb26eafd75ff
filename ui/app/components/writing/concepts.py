"""A series' sealed concepts: adding an arc, and unsealing one on purpose."""

from functools import partial

import streamlit as st

from models.tables import Series
from operations.writing.commissions import estimate_arc, start_arc
from operations.writing.concepts import SealedConcept, list_concepts, unseal
from ui.app.components import actions, layout, session, text
from ui.app.components.forms import Form


def concepts_view(series: Series) -> None:
    with layout.row():
        text.note("Twists and endings are sealed, so that you can read the story unspoiled.")
        form = partial(_arc_form, series)
        actions.dialog_button("Add an arc", "An arc over several books", form, icon="add")
    with layout.listing():
        for index, sealed in enumerate(list_concepts(session.workspace(), series.slug)):
            with layout.row_card(f"concept-{index}"):
                name = "" if sealed.name == "series" else sealed.name
                text.name(f"The {sealed.kind} concept", name)
                ask = partial(_ask_to_unseal, series, sealed)
                actions.button("Unseal", ask, icon="lock_open", key=f"unseal-{index}")


def _ask_to_unseal(series: Series, sealed: SealedConcept) -> None:
    def body() -> None:
        text.document(unseal(session.workspace(), series.slug, sealed.name))

    warning = ["You will learn how it ends. The concept stays sealed afterwards."]
    show = partial(actions.open_dialog, "Unsealed", body, "large")
    actions.confirm("Spoil the story?", warning, "Unseal", show)


def _arc_form(series: Series) -> None:
    workspace, fields = session.workspace(), Form("arc", series.id)
    with layout.row():
        books = st.number_input("From book", 1, 98, 1), st.number_input("To book", 2, 99, 3)
    wishes = fields.text_area("Your wishes, if any", "wishes")

    def start() -> None:
        begin = partial(start_arc, workspace, session.runner(), series.slug, books, wishes=wishes)
        cost = estimate_arc(workspace, series.slug, books)
        actions.confirm_cost("Have Arthur design it?", cost, fields.then_clear(begin))

    fields.dialog_footer("Design it", start)
