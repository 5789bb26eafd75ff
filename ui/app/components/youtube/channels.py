"""Signing in to the owner's YouTube channels."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from inkreel.youtube.listing import Channel
from operations.youtube import accounts
from ui.app.components import actions, layout, session, text

if TYPE_CHECKING:
    from inkreel.youtube.oauth import Consent

_USES = {Channel.MAIN: "Episodes and shorts", Channel.AMBIENT: "Soundtracks"}


def channels_view() -> None:
    workspace = session.workspace()
    with layout.listing():
        for channel in Channel:
            channel_row(channel, can_sign_out=True)
    text.warnings(accounts.sign_in_warnings(workspace))
    settings = workspace.settings
    text.note(f"Weekly slots: {settings.youtube_slots}, in {settings.zone.key}")


def channel_row(channel: Channel, *, can_sign_out: bool = False) -> None:
    workspace = session.workspace()
    account = accounts.account_of(workspace, channel)
    with layout.row_card(f"channel-{channel}"):
        role = f"{channel.capitalize()} YouTube channel"
        text.name(account.title if account else role, role if account else "", _USES[channel])
        if account and not account.is_expired:
            text.tag("Signed in", "good")
        else:
            if account:
                text.tag("Sign-in expired", "failed")
            else:
                text.tag("Signed out")
            form, key = partial(_client_form, channel), f"sign-in-{channel}"
            actions.dialog_button("Sign in", f"Sign in: {role}", form, icon="login", key=key)
        if account and can_sign_out:
            leave = partial(accounts.sign_out_of, workspace, channel)
            actions.button("Sign out", leave, key=f"sign-out-{channel}", type="tertiary")


def _client_form(channel: Channel) -> None:
    def begin() -> None:
        content = file.getvalue() if file else None
        consent = accounts.begin_sign_in(session.workspace(), channel, content)
        actions.open_dialog("Allow it at Google", partial(_consent_form, channel, consent))

    text.line("Inkreel signs in through an OAuth client of your own, of the type Desktop app.")
    file = st.file_uploader("Its JSON file, from the Google Cloud console", type="json")
    if accounts.has_oauth_client(session.workspace()):
        text.note("With no file, the client that you gave before is used.")
    actions.dialog_footer("Go on", begin)


def _consent_form(channel: Channel, consent: Consent) -> None:
    def finish() -> None:
        returned = pasted or consent.returned()
        account = accounts.finish_sign_in(session.workspace(), channel, consent, returned)
        actions.toast(f"The {channel} channel is “{account.title}”.")

    text.line(f"Choose your {channel} channel there, allow access, and come back.")
    st.link_button("Open Google", consent.address, icon=":material/open_in_new:")
    pasted = st.text_input(
        "If Google's last page does not load, paste its address", type="password"
    )
    actions.dialog_footer("Finish", finish)
