"""Making the pools, queues and deployments that the stack needs. Doing so again changes nothing."""

from datetime import timedelta
from typing import Any

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import WorkPoolCreate, WorkPoolUpdate
from prefect.client.schemas.objects import StateType
from prefect.events.actions import ChangeFlowRunState
from prefect.events.schemas.automations import AutomationCore, EventTrigger, Posture
from prefect.exceptions import ObjectNotFound
from prefect.flows import load_flow_from_entrypoint
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from inkreel.settings import Settings
from models.workspace import Workspace
from operations.runs.schedules import deployments, is_switched_on, missed_rounds

_MAX_SILENCE = timedelta(seconds=150)  # five heartbeats


def register(client: SyncPrefectClient, settings: Settings) -> None:
    _make_pool(client, "cpu", None)
    _make_pool(client, "gpu", settings.gpu_jobs_at_once)
    # Queues of their own, so that a book of episodes does not hold up a lock.
    _make_queue(client, "episodes", settings.episodes_at_once)
    _make_queue(client, "library", 1)
    _make_queue(client, "rounds", 1)
    for entry in deployments():
        timing: Any = {
            "timezone": settings.zone.key,
            "active": is_switched_on(entry["name"], settings),
        }
        deployment: Any = load_flow_from_entrypoint(entry["entrypoint"]).to_deployment(
            entry["name"],
            description=entry["description"],
            work_pool_name=entry["work_pool"]["name"],
            work_queue_name=entry["work_pool"].get("work_queue_name"),
            parameters=entry.get("parameters"),
            schedules=[Cron(one["cron"], **timing) for one in entry.get("schedules", ())],
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        deployment.apply()
    _watch_for_silent_gpu_jobs(client)


def catch_up(client: SyncPrefectClient, workspace: Workspace) -> None:
    """Start each round that fell due while the stack was down."""
    for name in missed_rounds(workspace):
        deployment = client.read_deployment_by_name(f"make-round/{name}")
        client.create_flow_run_from_deployment(deployment.id)


def _make_pool(client: SyncPrefectClient, name: str, limit: int | None) -> None:
    # Through the API: Prefect's command for this makes the server call GitHub.
    try:
        client.update_work_pool(name, WorkPoolUpdate(concurrency_limit=limit))
    except ObjectNotFound:
        template = ProcessWorker.get_default_base_job_template()
        client.create_work_pool(
            WorkPoolCreate(
                name=name, type="process", base_job_template=template, concurrency_limit=limit
            )
        )


def _make_queue(client: SyncPrefectClient, name: str, limit: int) -> None:
    try:
        queue = client.read_work_queue_by_name(name, work_pool_name="cpu")
        client.update_work_queue(queue.id, concurrency_limit=limit)
    except ObjectNotFound:
        client.create_work_queue(name, concurrency_limit=limit, work_pool_name="cpu")


def _watch_for_silent_gpu_jobs(client: SyncPrefectClient) -> None:
    """Have Prefect crash a job whose worker has vanished, or it would block the pool for ever."""
    name = "Inkreel: free the gpu pool of a silent job"
    if client.read_automations_by_name(name):
        return
    trigger = EventTrigger(
        match={"prefect.resource.id": "prefect.flow-run.*"},
        match_related={"prefect.resource.role": "flow", "prefect.resource.name": "generate-media"},
        after={"prefect.flow-run.heartbeat"},
        expect={"prefect.flow-run.*"},
        for_each={"prefect.resource.id"},
        posture=Posture.Proactive,
        within=_MAX_SILENCE,
    )
    crash = ChangeFlowRunState(
        name="Crashed", state=StateType.CRASHED, message="Its worker has fallen silent.", force=True
    )
    client.create_automation(AutomationCore(name=name, trigger=trigger, actions=[crash]))
