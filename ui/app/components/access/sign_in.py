"""The links that sign in and out, where the app requires sign-in."""

import logging
import os
from typing import NoReturn

import streamlit as st

from inkreel.editions.shop_labels import ShopLabels, shop_labels_for
from inkreel.errors import InkreelError
from operations.publishing.shop import site_labels
from ui.app.components import actions, layout, session, text

_SIGN_IN = '<a class="{}" href="sign-in" target="_self">{}</a>'


def page_labels(language: str) -> ShopLabels:
    """Return a public page's labels, and note their language for the sign-in link under it."""
    st.session_state["page-language"] = language
    return shop_labels_for(language)


def owner_only_page() -> None:
    layout.header("For the owner only")
    st.html(_SIGN_IN.format("door", page_labels("en").sign_in))


def sign_in_or_out() -> None:
    language = st.session_state.pop("page-language", None)
    if session.is_visitor():
        labels = shop_labels_for(language) if language else site_labels(session.workspace())[1]
        st.html(_SIGN_IN.format("door quiet", labels.sign_in))
    elif session.requires_sign_in():
        with st.sidebar:
            actions.button("Sign out", session.end_sign_in, icon="logout", type="tertiary")


def show_broken_workspace(error: InkreelError) -> NoReturn:
    """Show the error and stop. Nobody can sign in then, so only a local visit gets the reason."""
    logging.getLogger("inkreel").error("%s", error)
    is_private = not (os.environ.get("INKREEL_SIGN_IN") or session.is_remote())
    text.error_box(str(error) if is_private else "The bookstore is closed just now.")
    st.stop()
