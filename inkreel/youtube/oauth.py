"""Asking the owner's consent in a browser, on this machine or on another.

Google sends the browser back to a loopback port. From another machine that page does not load,
and the owner pastes its address instead.
"""

import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import requests
from google_auth_oauthlib.flow import Flow
from oauthlib.oauth2 import OAuth2Error

from inkreel.errors import InvalidInput, ProviderError
from inkreel.providers.clients.network import is_local_network
from inkreel.youtube.credentials import SCOPE, Grant, OAuthClient, token_address

LISTENING_SECONDS = 600
_NOT_ALLOWED = "Access to YouTube was not allowed. Sign in again, and allow it."


class Consent:
    def __init__(self, client: OAuthClient, server: str | None) -> None:
        self._client, self._server = client, server
        if server and server.startswith("http://"):  # the settings allow that only on loopback
            os.environ["OAUTHLIB_INSECURE_TRANSPORT"] = "1"
        self._returned, self._has_returned = "", threading.Event()
        self._listener = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        config = {
            "client_id": client.id,
            "client_secret": client.secret,
            "auth_uri": f"{server or 'https://accounts.google.com'}/o/oauth2/auth",
            "token_uri": token_address(server),
        }
        self._flow = Flow.from_client_config(
            {"installed": config},
            [SCOPE],
            redirect_uri=f"http://127.0.0.1:{self._listener.server_port}/",
            autogenerate_code_verifier=True,
        )
        self._flow.oauth2session.trust_env = not (server and is_local_network(server))
        # Google gives a refresh token only with `consent`, and offers the channels with the other.
        self.address, self._state = self._flow.authorization_url(prompt="consent select_account")
        threading.Thread(target=self._listener.serve_forever, args=[0.1], daemon=True).start()
        self._timer = threading.Timer(LISTENING_SECONDS, self.close)
        self._timer.daemon = True
        self._timer.start()

    def returned(self, seconds: float = 0) -> str:
        """Return the address that a browser on this machine has come back to, if one has."""
        self._has_returned.wait(seconds)
        return self._returned

    def grant(self, returned: str) -> Grant:
        answer = _query_of(returned)
        if answer.get("state") != self._state:
            raise InvalidInput(
                "That is not the address that this sign-in ended at. Copy all of it from the "
                "browser's address bar: it begins with http://127.0.0.1."
            )
        if "code" not in answer:
            raise InvalidInput(_NOT_ALLOWED)
        try:
            tokens = self._flow.fetch_token(code=answer["code"], timeout=60)
        except OAuth2Error as error:
            message = f"Google refused the sign-in ({error.error}). Begin it again."
            raise ProviderError(message) from None
        except requests.RequestException:
            raise ProviderError("Google could not be reached to finish the sign-in.") from None
        except Warning as changed:  # oauthlib raises this if other scopes came than were asked for
            if SCOPE not in getattr(changed, "new_scope", ()):
                raise InvalidInput(_NOT_ALLOWED) from None
            tokens = vars(changed)["token"]
        if not tokens.get("refresh_token"):
            raise ProviderError("Google gave no lasting sign-in. Begin it again.")
        return Grant(self._client, tokens["refresh_token"], self._server)

    def close(self) -> None:
        self._timer.cancel()
        self._listener.shutdown()
        self._listener.server_close()

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        consent = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if _query_of(self.path).get("state") != consent._state:
                    self.send_error(404)
                    return
                with suppress(OSError):
                    self.send_response(200)
                    self.send_header("Content-Type", "text/plain; charset=utf-8")
                    self.end_headers()
                    self.wfile.write(b"Inkreel has your answer. You can close this page.")
                consent._returned = self.path
                consent._has_returned.set()

            def log_message(self, *_: object) -> None:
                """Log nothing, as the address holds the authorisation code."""

        return Handler


def _query_of(address: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(urlsplit(address.strip()).query))
    except ValueError:
        return {}
