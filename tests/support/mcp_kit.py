"""The official SDK's client, for tests that are not asynchronous."""

import json
import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.stack import COMMAND, until


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def reply(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        reply = self.reply(tool, **arguments)
        assert not reply.is_error, reply.content[0].text
        return json.loads(reply.content[0].text)

    def refusal(self, tool, **arguments):
        reply = self.reply(tool, **arguments)
        assert reply.is_error and "Traceback" not in reply.content[0].text
        return reply.content[0].text

    def follow(self, started):
        def ended():
            run = self("get_run", run_id=started["run_id"], wait=30)
            return not run["under_way"] and run

        return until(ended, "the run")


@contextmanager
def connected(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Assistant(portal, client)


def over_stdio(home, variables=None, **options):
    """Connect to a real `inkreel mcp`."""
    variables = {**os.environ, "INKREEL_HOME": str(home), **(variables or {})}
    arguments = [*COMMAND[1:], "mcp"]
    return connected(
        StdioServerParameters(command=COMMAND[0], args=arguments, env=variables), **options
    )
