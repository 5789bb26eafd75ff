"""Each agent's tools, by the agent's name."""

from agents.registry import REGISTRY
from models.workspace import Workspace
from operations.agent_tools.arthur import ArthurTools
from operations.agent_tools.base import AgentTools
from operations.agent_tools.dash import DashTools
from operations.agent_tools.teo import TeoTools
from operations.agent_tools.vega import VegaTools
from operations.runs.runner import Runner

_TOOLS = {"arthur": ArthurTools, "teo": TeoTools, "vega": VegaTools, "dash": DashTools}


def tools_for(
    workspace: Workspace, agent: str, runner: Runner | None = None, open_book: str | None = None
) -> AgentTools:
    return _TOOLS[REGISTRY.find(agent).name](workspace, runner, open_book)
