"""The app's rows in the audit log. An action leaves one if it changes something, or fails.

A row is named after the operation that the action called, since a button's label may hold
anything, and an upload has none.
"""

import inspect
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

import streamlit as st

from inkreel.change_tracking import tracking_changes
from inkreel.errors import InkreelError
from operations.access.audit_log import OpenEntry, actor_of, recorded
from ui.app.components import session


@contextmanager
def audited() -> Iterator[None]:
    try:
        workspace = session.workspace()
    except InkreelError:  # the action will meet this too, and show it
        workspace = None
    if workspace is None:
        yield
        return
    with recorded(workspace, actor_of(workspace), "app", "action") as entry:
        entry.is_wanted = False
        address = {"page": st.session_state.get("last-page") or "home", **st.query_params}
        if chapter := session.number_in_address("chapter", 0):
            address["chapter"] = chapter
        entry.take_arguments({k: address.get(k) for k in ("page", "book", "series", "chapter")})

        def on_change() -> None:
            if not entry.is_wanted:
                frames = [frame for frame, _ in traceback.walk_stack(inspect.currentframe())]
                _name_entry(entry, reversed(frames))
                entry.is_wanted = True

        try:
            with tracking_changes(on_change):
                yield
        except Exception as error:
            _name_entry(entry, (frame for frame, _ in traceback.walk_tb(error.__traceback__)))
            entry.is_wanted = True
            raise
        finally:
            if "app" in entry.faces_within and not entry.is_written:
                entry.is_wanted = False  # the operation has a row of its own


def _name_entry(entry: OpenEntry, outermost_first: Iterable[FrameType]) -> None:
    for frame in outermost_first:
        if frame.f_globals.get("__name__", "").startswith("operations."):
            name, call = frame.f_code.co_name, inspect.getargvalues(frame)
            entry.what = name.replace("_", " ").strip()
            arguments = {key: call.locals.get(key) for key in call.args}
            entry.take_arguments({k: v for k, v in arguments.items() if _is_worth_logging(k, v)})
            return


def _is_worth_logging(name: str, value: object) -> bool:
    is_in_the_address = name in ("slug", "number")
    return value is not False and not name.endswith("_id") and not is_in_the_address
