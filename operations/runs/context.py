"""A run from the inside: what its steps use to tell where they stand and what they made."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC

from filelock import FileLock, Timeout
from sqlmodel import Session

from inkreel.errors import Busy, InkreelError, QuotaSpent
from inkreel.machine import return_freed_memory
from inkreel.native_libraries import explain_load_failures
from inkreel.providers.context import Call, ProviderContext
from models.tables import Run, RunState
from models.tables.columns import now
from models.workspace import Workspace
from operations.providers.metering import Purpose, metered
from operations.runs.queue import (
    CANCELLED,
    describe_run,
    find_run,
    get_run,
    unfinished_runs,
    update_run,
)

_SECONDS_BETWEEN_REPORTS = 0.25


class InputsChanged(Exception):
    """The author changed something while a step worked on it. The flow starts from the top."""


class Cancelled(Exception):
    """The author has cancelled the run."""


class Parked(Exception):
    """The run has met a spent quota or a lasting overload, and goes on later."""


@dataclass
class RunContext:
    workspace: Workspace
    run: Run
    """As it was when the job began."""
    observer: Callable[[str, float], None] | None = None
    """Told each step's name and the share of it that is done."""
    chapter: int | None = None
    """The one that its calls are booked to, in a run that has no episode."""
    _step: str = field(default="", repr=False)
    _reported_at: float = field(default=0, repr=False)

    @property
    def episode_id(self) -> int:
        assert self.run.episode_id is not None
        return self.run.episode_id

    @property
    def book_id(self) -> int:
        assert self.run.book_id is not None
        return self.run.book_id

    @property
    def purpose(self) -> Purpose:
        return Purpose(self._step, self.run.book_id, self.run.episode_id, self.chapter)

    @property
    def provider_context(self) -> ProviderContext:
        """For the providers of the present step."""

        def meter(call: Call) -> AbstractContextManager[None]:
            self.pause(0)  # a cancelled run pays for nothing more
            return metered(self.workspace, self.purpose, call, self.warn)

        return ProviderContext(
            self.workspace.settings,
            meter,
            warn=self.warn,
            pause=self.pause,
            catalogue=self.workspace.catalogue,
            voices_folder=self.workspace.voices_folder,
            # Not through `update`, which would leave the reason on a run that is cancelled.
            report_wait=lambda reason: update_run(self.workspace, self.run.id, error=reason),
        )

    @contextmanager
    def running(self, flow_run_id: str) -> Iterator[None]:
        """Hold the run's episode, and record a failure or cancellation."""
        try:
            with self._holding_episode(), explain_load_failures():
                self._begin(flow_run_id)
                yield
        except Cancelled:
            update_run(self.workspace, self.run.id, state=RunState.CANCELLED)
            raise
        except QuotaSpent as spent:
            # Without the stack it is left for the stack too, in case that is started.
            left = {"on_stack": True, "flow_run_id": None, "process_id": None}
            self.update(
                state=RunState.PARKED,
                resume_at=spent.resets_at.astimezone(UTC),
                error=str(spent),
                **({} if self.run.on_stack else left),
            )
            raise Parked(str(spent)) from None
        except Exception as error:
            reason = str(error) if isinstance(error, InkreelError) else repr(error)
            reason = self.workspace.settings.without_secrets(reason)
            with suppress(InkreelError, Cancelled):  # a full disk must not hide the first error
                self.update(state=RunState.FAILED, error=reason)
            raise

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        started = time.monotonic()
        self.update(step=name, done=0, total=0)
        self._step = name
        self._observe(0)
        yield
        return_freed_memory()

        def finish(run: Run) -> None:
            spent = run.seconds.get(name, 0) + time.monotonic() - started
            run.seconds = {**run.seconds, name: round(spent, 3)}
            run.done = run.total = run.total or 1

        self._change(finish)
        self._observe(1)

    def progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._reported_at >= _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self.update(done=done, total=total)
            self._observe(done / max(total, 1))

    def count(self, session: Session, what: str, number: int = 1) -> None:
        """Count what was generated, in the transaction that records it."""
        run = find_run(session, self.run.id)
        run.made = {**run.made, what: run.made.get(what, 0) + number}

    def note(self, message: str) -> None:
        self._change(lambda run: setattr(run, "notes", _with(run.notes, message)))

    def warn(self, message: str) -> None:
        self._change(lambda run: setattr(run, "warnings", _with(run.warnings, message)))

    def pause(self, seconds: float) -> None:
        """Sleep, unless the run is cancelled."""
        end = time.monotonic() + seconds
        while get_run(self.workspace, self.run.id).state not in CANCELLED:
            if (left := end - time.monotonic()) <= 0:
                return
            time.sleep(min(left, 1))
        raise Cancelled

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """Wait for a lock that runs share."""
        lock = FileLock(self.workspace.folder("locks") / f"{name}.lock")
        while not lock.is_locked:
            self.pause(0)
            with suppress(Timeout):
                lock.acquire(timeout=1)
        try:
            yield
        finally:
            lock.release()

    def update(self, **fields: object) -> None:
        self._change(lambda run: run.sqlmodel_update(fields))

    def _observe(self, share: float) -> None:
        if self.observer:
            self.observer(self._step, share)

    def _begin(self, flow_run_id: str) -> None:
        with self.workspace.db.write() as session:
            run = find_run(session, self.run.id)
            if run.state in CANCELLED:  # a worker may start a run that was cancelled meanwhile
                raise Cancelled
            run.state, run.question, run.error = RunState.RUNNING, None, None
            run.resume_at = None
            run.flow_run_id, run.process_id, run.updated_at = flow_run_id, os.getpid(), now()

    def _change(self, change: Callable[[Run], object]) -> None:
        with self.workspace.db.write() as session:
            run = find_run(session, self.run.id)
            if run.state in CANCELLED:
                raise Cancelled
            change(run)
            run.updated_at = now()

    @contextmanager
    def _holding_episode(self) -> Iterator[None]:
        if self.run.episode_id is None:
            yield
            return
        lock = FileLock(self.workspace.folder("locks") / f"episode-{self.episode_id}.lock")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            with self.workspace.db.read() as session:
                runs = unfinished_runs(session, episode_id=self.episode_id)
            raise busy_with([run for run in runs if run.id != self.run.id]) from None
        try:
            yield
        finally:
            lock.release()


def busy_with(runs: list[Run]) -> Busy:
    which = f" ({describe_run(runs[0])})" if runs else ""
    return Busy(f"Another run is already producing this episode{which}. Wait for it to end.")


def _with(messages: list[str], message: str) -> list[str]:
    return messages if message in messages else [*messages, message]
