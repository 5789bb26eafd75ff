"""Which office is whose."""

from agents.registry import REGISTRY
from models.workspace import Workspace
from operations.agent_tools.arthur import ArthursOffice
from operations.agent_tools.base import Office
from operations.agent_tools.dash import DashsOffice
from operations.agent_tools.teo import TeosOffice
from operations.agent_tools.vega import VegasOffice
from operations.runs.runner import Runner

_OFFICES = {"arthur": ArthursOffice, "teo": TeosOffice, "vega": VegasOffice, "dash": DashsOffice}


def office_of(
    workspace: Workspace, agent: str, runner: Runner | None = None, open_book: str | None = None
) -> Office:
    return _OFFICES[REGISTRY.find(agent).name](workspace, runner, open_book)
