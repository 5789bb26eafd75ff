"""The stack's Prefect server: `python -m deployments.stack.prefect_server HOST PORT`."""

import sys
from typing import Any
from urllib.parse import urlsplit

from inkreel.providers.clients.network import is_loopback


class OwnPagesOnly:
    """Refuses requests from other sites' pages, which Prefect by itself would carry out.

    A browser names the asking page in Origin. A page whose own name has been pointed at this
    machine passes that test, and is caught by Host.
    """

    def __init__(self, app: Any, *, loopback_only: bool) -> None:
        self._app, self._loopback_only = app, loopback_only

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan" or self._allows(dict(scope["headers"])):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": []})
            await send({"type": "http.response.body", "body": b"Only this server's pages may ask."})

    def _allows(self, headers: dict[bytes, bytes]) -> bool:
        host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
        try:
            is_loopback_name = is_loopback(urlsplit(f"//{host}").hostname or "")
        except ValueError:
            return False
        is_own_page = not origin or origin.partition("://")[2] == host
        return is_own_page and (is_loopback_name or not self._loopback_only)


def main() -> None:
    import uvicorn
    from prefect.server.api.server import create_app

    host, port = sys.argv[1], int(sys.argv[2])
    app = OwnPagesOnly(create_app(final=True), loopback_only=is_loopback(host))
    uvicorn.run(app, host=host, port=port, log_level="warning", timeout_keep_alive=30)


if __name__ == "__main__":
    main()
