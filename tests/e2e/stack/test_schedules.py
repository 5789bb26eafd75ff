"""A schedule on the real stack."""

from datetime import UTC, datetime, timedelta

import pytest

from models.tables import Round
from tests.support.shop_kit import Shop
from tests.support.stack import Stack, until

pytestmark = pytest.mark.stack


def test_a_schedule_fires_and_its_news_is_in_the_briefing_once(tmp_path):
    workspace = Shop(tmp_path / "home").stocked().workspace
    with workspace.db.write() as session:
        session.add(Round(name="backup", begun_at=datetime.now(UTC) - timedelta(days=3)))
    with Stack(workspace.home, "--no-gpu-worker", INKREEL_TIME_ZONE="Europe/Prague") as stack:
        found = {one["name"]: one for one in stack.api("POST", "deployments/filter", {})}
        timing = {
            name: (one["schedule"]["cron"], one["schedule"]["timezone"])
            for name, deployment in found.items()
            for one in deployment["schedules"]
            if one["active"]
        }
        crons = {
            "dash": "*/10 * * * *",
            "arthur": "0 * * * *",
            "vega": "0 8 * * *",
            "backup": "0 3 * * *",
        }
        assert timing == {name: (cron, "Europe/Prague") for name, cron in crons.items()}
        arthur = found["arthur"]
        # Only the wait is shortened: Prefect's scheduler and worker do the rest.
        sooner = {"schedule": {"cron": "* * * * *", "timezone": "Europe/Prague"}}
        stack.api("POST", f"deployments/{arthur['id']}/schedules", [sooner])
        for hours in (3, 2):
            slept_through = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
            state = {"type": "SCHEDULED", "state_details": {"scheduled_time": slept_through}}
            stack.api("POST", f"deployments/{arthur['id']}/create_flow_run", {"state": state})

        def ended(**match):
            runs = (r for r in stack.flow_runs("make-round") if r["deployment_id"] == arthur["id"])
            return [
                r for r in runs if r["state_type"] == "COMPLETED" and match.items() <= r.items()
            ]

        until(lambda: ended(auto_scheduled=True, state_name="Completed"), "the scheduled round")
        assert len(ended(auto_scheduled=False, state_name="Skipped")) == 2
        told = stack.ask("briefing")
        assert [news["agent"] for news in told["notifications"]] == ["arthur"] * 3
        assert told["message"].count("chapter 3") == 1
        assert stack.ask("observe", "arthur")["notifications"] == []
        assert stack.ask("briefing")["notifications"] == []
        until(lambda: list(workspace.home.glob("backups/*")), "the backup that was missed")
