"""A real `inkreel up` on free ports, and the real command line beside it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from inkreel.processes import kill_all

COMMAND = [sys.executable, "-P", "-c", "from ui.cli.main import main; main()"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(look, what, seconds=300):
    """Return the first true result of `look`."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return found


class Stack:
    def __init__(self, home: Path, *arguments, **variables):
        self.home, self.arguments = home, arguments
        self.port, self.prefect_port = free_port(), free_port()
        self.app = f"http://127.0.0.1:{self.port}"
        self.prefect = f"http://127.0.0.1:{self.prefect_port}"
        self.log = home.with_name(f"{home.name}-up.log")
        self.environment = {
            **{name: value for name, value in os.environ.items() if "PREFECT" not in name},
            "INKREEL_HOME": str(home),
            "INKREEL_FRAME_SIZE": "320x180",
            **variables,
        }
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        ports = ["--port", str(self.port), "--prefect-port", str(self.prefect_port)]
        with self.log.open("wb") as log:
            self.process = psutil.Popen(
                [*COMMAND, "up", *ports, *self.arguments],
                env=self.environment,
                stdout=log,
                stderr=log,
                cwd=self.home.parent,
            )
        try:
            until(self._is_ready, "the stack")
        except BaseException:
            self.kill()
            raise
        return self

    def processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def kill(self):
        """End everything at one stroke, as a power cut would."""
        if self.process and self.process.poll() is None:
            processes = self.processes()
            for process in processes:  # so that none sees another die
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            kill_all(processes)
            self.process.wait()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def run(self, *arguments):
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    def ask(self, *arguments):
        """Run a command that must succeed, and return its JSON."""
        ran = self.run(*arguments, "--json")
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)

    def api(self, method, path, body=None):
        password = self.environment.get("INKREEL_PREFECT_AUTH")
        auth = tuple(password.split(":", 1)) if password else None
        for _ in range(20):  # Prefect's SQLite answers 503 when it is busy
            reply = httpx.request(
                method, f"{self.prefect}/api/{path}", json=body, auth=auth, timeout=60
            )
            if reply.status_code != 503:
                break
            time.sleep(0.5)
        return reply.raise_for_status().json()

    def flow_runs(self, flow):
        return self.api("POST", "flow_runs/filter", {"flows": {"name": {"any_": [flow]}}})

    def _is_ready(self):
        said = self.log.read_text("utf-8")
        assert self.process.poll() is None, said
        return "Ctrl-C" in said
