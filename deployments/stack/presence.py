"""Whether this workspace's stack is up, and where. Commands ask this, so it loads no Prefect."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from inkreel import files


@dataclass(frozen=True)
class LiveStack:
    process_id: int
    started_at: float
    token: str
    """In the environment of every process of this stack, so that strays can be found."""
    app_address: str
    prefect_address: str

    @property
    def is_alive(self) -> bool:
        try:
            process = psutil.Process(self.process_id)
            # An id can pass to another program; a start time moves when the clock is set.
            is_ours = abs(process.create_time() - self.started_at) < 5 or "up" in process.cmdline()
            return is_ours and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def run_page(self, flow_run_id: str) -> str:
        return f"{self.prefect_address}/v2/runs/flow-run/{flow_run_id}"


def last_presence(home: Path) -> LiveStack | None:
    """Return the stack that was last started and not ended in order, alive or not."""
    try:
        return LiveStack(**json.loads(_file(home).read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return None


def live_stack(home: Path) -> LiveStack | None:
    presence = last_presence(home)
    return presence if presence and presence.is_alive else None


def announce(home: Path, presence: LiveStack | None) -> None:
    if presence:
        files.write_text(_file(home), json.dumps(asdict(presence)))
    else:
        files.delete(_file(home))


def _file(home: Path) -> Path:
    return home / "prefect" / "stack.json"
