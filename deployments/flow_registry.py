"""The flow that carries out each kind of run, and its deployment in `prefect.yaml`."""

from importlib import import_module
from typing import Any, NamedTuple

from models.tables import RunKind


class _Carrier(NamedTuple):
    module: str
    function: str
    deployment: str


_CARRIERS = {
    RunKind.PRODUCE: _Carrier("episode", "produce_episode", "produce-episode/episodes"),
    RunKind.LOCK: _Carrier("memory", "lock_chapters", "lock-chapters/library"),
    RunKind.CHECKUP: _Carrier("scheduled", "check_system", "check-system/checkup"),
    RunKind.COMMISSION: _Carrier("writing", "commission", "commission/commission"),
    RunKind.WRITE: _Carrier("writing", "write_chapters", "write-chapters/write"),
    RunKind.REWRITE: _Carrier("writing", "rewrite_chapter", "rewrite-chapter/rewrite"),
    RunKind.WORLD: _Carrier("memory", "sum_up_book", "sum-up-book/world"),
    RunKind.STYLE: _Carrier("scheduled", "review_style", "review-style/style"),
    RunKind.CHECK: _Carrier("canon", "check_book", "check-book/check"),
    RunKind.UPLOAD: _Carrier("youtube", "upload_video", "upload-video/upload"),
    RunKind.AUDIOBOOK: _Carrier("audiobook", "make_audiobook", "make-audiobook/audiobook"),
}


def flow_of(kind: RunKind) -> Any:
    carrier = _CARRIERS[kind]
    return getattr(import_module(f"flows.{carrier.module}"), carrier.function)


def deployment_of(kind: RunKind) -> str:
    return _CARRIERS[kind].deployment
