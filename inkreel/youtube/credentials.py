"""The OAuth client, and the grant that a sign-in gives for one channel."""

import json
from dataclasses import dataclass, field

from inkreel.errors import InvalidInput, ProviderError

SCOPE = "https://www.googleapis.com/auth/youtube.force-ssl"
"""The one scope that covers videos, thumbnails, captions and playlists."""


class SignInExpired(ProviderError):
    """Google no longer honours a grant."""


@dataclass(frozen=True)
class OAuthClient:
    """The owner's own app in the Google Cloud console."""

    id: str
    secret: str = field(repr=False)

    @classmethod
    def parse(cls, content: bytes) -> "OAuthClient":
        """Read the file that the console gives. The addresses in it are not used."""
        try:
            config = json.loads(content)
            if "web" in config:
                raise InvalidInput(
                    "That OAuth client is for a web application. Make one of the type Desktop app."
                )
            values = config["installed"]["client_id"], config["installed"]["client_secret"]
        except (ValueError, KeyError, TypeError):
            values = None, None
        if not all(isinstance(value, str) and value for value in values):
            raise InvalidInput(
                "That is not an OAuth client's file. In the Google Cloud console, make a client "
                "of the type Desktop app, and download its JSON."
            )
        return cls(*values)


@dataclass(frozen=True)
class Grant:
    client: OAuthClient
    refresh_token: str = field(repr=False)
    server: str | None
    """The server that stood in for Google, if any. A token is sent only to its issuer."""


def token_address(server: str | None) -> str:
    return f"{server or 'https://oauth2.googleapis.com'}/token"
