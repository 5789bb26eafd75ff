"""The schedules of the rounds (recurring jobs), and which of their ticks have been served."""

from datetime import datetime
from functools import cache
from typing import Any

from sqlmodel import Session, select

from inkreel.machine import BUNDLE
from inkreel.settings import Settings
from models.tables import Round
from models.tables.columns import now
from models.workspace import Workspace


@cache
def deployments() -> list[dict[str, Any]]:
    """Return the entries of `prefect.yaml`."""
    import yaml

    return yaml.safe_load((BUNDLE / "prefect.yaml").read_text("utf-8"))["deployments"]


def is_switched_on(name: str, settings: Settings) -> bool:
    """Two schedules run only when a setting asks for them."""
    return {"style": settings.weekly_style_review, "sync": bool(settings.sync_dir)}.get(name, True)


def missed_rounds(workspace: Workspace) -> list[str]:
    """Return the rounds whose latest tick has not been served. A new workspace has missed none."""
    from cronsim import CronSim

    missed = []
    clock = now().astimezone(workspace.settings.zone)
    with workspace.db.write() as session:
        for entry in deployments():
            name, is_round = entry["name"], entry["entrypoint"].endswith(":make_round")
            if not (is_round and is_switched_on(name, workspace.settings)):
                continue
            tick = max(next(CronSim(s["cron"], clock, reverse=True)) for s in entry["schedules"])
            last = _find_round(session, name)
            if last is None:
                mark_begun(session, name)
            elif last.begun_at < tick:
                missed.append(name)
    return missed


def claim_tick(workspace: Workspace, name: str, due_at: datetime) -> bool:
    """Say whether this tick is still to be served. Serving it serves all that were missed."""
    with workspace.db.write() as session:
        # A mark in the future is from a clock that was wrong, and must not stop the rounds.
        if (last := _find_round(session, name)) and due_at <= last.begun_at <= now():
            return False
        mark_begun(session, name)
    return True


def mark_begun(session: Session, name: str) -> None:
    row = _find_round(session, name) or Round(name=name, begun_at=now())
    row.begun_at = now()
    session.add(row)


def _find_round(session: Session, name: str) -> Round | None:
    return session.exec(select(Round).filter_by(name=name)).first()
