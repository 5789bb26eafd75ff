"""What a sign-in leaves: the right to act for one channel."""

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
            described = json.loads(content)
            if "web" in described:
                raise InvalidInput(
                    "That OAuth client is for a web application. Make one of the type Desktop app."
                )
            values = described["installed"]["client_id"], described["installed"]["client_secret"]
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
    """What answered in Google's place, if anything did. A token goes only to who gave it."""


def token_address(server: str | None) -> str:
    return f"{server or 'https://oauth2.googleapis.com'}/token"
