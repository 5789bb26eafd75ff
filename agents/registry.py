"""The agents' classes, by name and by type. The caller builds the instance."""

from agents.arthur.agent import Arthur
from agents.base import Agent, AgentType
from agents.dash import Dash
from agents.teo import Teo
from agents.vega import Vega
from inkreel.errors import Conflict, NotFound

_SINGLETON_TYPES = (AgentType.ASSISTANT, AgentType.LIBRARIAN)


class Registry:
    def __init__(self, *agents: type[Agent]) -> None:
        self._by_name: dict[str, type[Agent]] = {}
        for agent in agents:
            self.register(agent)

    def register(self, agent: type[Agent]) -> None:
        if agent.name in self._by_name:
            raise Conflict(f"There is an agent called {agent.name} already.")
        if agent.type in _SINGLETON_TYPES and (holders := self.of_type(agent.type)):
            raise Conflict(f"There can be only one {agent.type}, and {holders[0].name} is it.")
        self._by_name[agent.name] = agent

    def of_type(self, kind: AgentType) -> list[type[Agent]]:
        return [agent for agent in self._by_name.values() if agent.type is kind]

    def find(self, name: str) -> type[Agent]:
        if agent := self._by_name.get(name.strip().lower()):
            return agent
        raise NotFound(f"There is no agent called {name!r}. Ask {', '.join(self._by_name)}.")


REGISTRY = Registry(Arthur, Teo, Vega, Dash)
