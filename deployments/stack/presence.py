"""Whether this workspace's stack is up, and where. Commands ask this, so it loads no Prefect."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from inkreel import files
from inkreel.processes import is_alive
from models.tables import Run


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
        return is_alive(self.process_id, seen_at=self.started_at, argument="up")

    def run_page(self, run: Run) -> str | None:
        """Return the address of the run's page in Prefect, if it has one."""
        if not (run.on_stack and run.flow_run_id):
            return None
        return f"{self.prefect_address}/v2/runs/flow-run/{run.flow_run_id}"


def recorded_stack(home: Path) -> LiveStack | None:
    """Return the stack that was last started, alive or not, unless it was shut down properly."""
    try:
        return LiveStack(**json.loads(_file(home).read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return None


def live_stack(home: Path) -> LiveStack | None:
    stack = recorded_stack(home)
    return stack if stack and stack.is_alive else None


def record_stack(home: Path, stack: LiveStack | None) -> None:
    """Write the file by which commands find the stack, or with None, delete it."""
    if stack:
        files.write_text(_file(home), json.dumps(asdict(stack)))
    else:
        files.delete(_file(home))


def _file(home: Path) -> Path:
    return home / "prefect" / "stack.json"
