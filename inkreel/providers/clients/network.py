"""Helpers that the clients of all services share: addresses, waits and error messages."""

import ipaddress
import re
import socket
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

_CLOUD_TAG = re.compile(r"[:-]cloud(:latest)?$", re.IGNORECASE)  # glm-5:cloud, gpt-oss:120b-cloud


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_local_network(address: str) -> bool:
    """Say whether an address is of this machine or its own network, which no proxy can reach."""
    host = urlsplit(address).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".internal", ".localhost"))


def is_this_machine(address: str) -> bool:
    """Say whether an address leads here, by loopback or by one of this machine's own addresses."""
    host = urlsplit(address).hostname or ""
    if is_loopback(host) or host in ("0.0.0.0", "::"):
        return True
    if not is_local_network(address):
        return False
    import psutil

    own_addresses = {
        entry.address for entries in psutil.net_if_addrs().values() for entry in entries
    }
    try:
        resolved = {str(socket_address[0]) for *_, socket_address in socket.getaddrinfo(host, None)}
    except OSError:
        return False
    return any(is_loopback(number) or number in own_addresses for number in resolved)


def is_cloud_model(model: str) -> bool:
    """Say whether the name is of a model that Ollama runs on its maker's servers."""
    return bool(_CLOUD_TAG.search(model))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds in a `Retry-After` header, which may also hold a date."""
    header = headers.get("retry-after", "")
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    with suppress(ValueError, TypeError):
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    return None


def next_quota_day(margin_minutes: int) -> datetime:
    """Return when Google's daily quotas renew: California's midnight, and a margin for clocks."""
    zone = ZoneInfo("America/Los_Angeles")
    tomorrow = datetime.now(zone).date() + timedelta(days=1)
    return datetime.combine(tomorrow, time(0, margin_minutes), zone)


def shorten_message(message: object) -> str:
    """Return a server's words as one short sentence."""
    text = " ".join(str(message or "it gave no reason").split())
    return f"{text[:300]}…" if len(text) > 300 else f"{text.rstrip('.')}."
