"""A scheduled round. It is not retried: the next tick is its retry."""

from datetime import datetime

from prefect import task
from prefect.cache_policies import NO_CACHE

from models.workspace import Workspace
from operations.agent_tools.rounds import serve_tick


@task(cache_policy=NO_CACHE, persist_result=False)
def serve_round(workspace: Workspace, name: str, due_at: datetime) -> bool:
    return serve_tick(workspace, name, due_at)
