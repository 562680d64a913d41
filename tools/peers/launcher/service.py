"""A named background server: its folder, its port and its recorded process."""

import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .files import Failure, locked, run, state_root

START_SECONDS = 300
STOP_SECONDS = 20


@dataclass
class Recipe:
    """How to run a server whose folder is prepared."""

    command: list[str]
    port: int
    facts: dict[str, str]  # What a client needs to know.
    environment: dict[str, str] = field(default_factory=dict)
    account: dict[str, Any] = field(default_factory=dict)  # Arguments of Popen that choose another user.
    probe: list[str] = field(default_factory=list)  # Succeeds once the server is ready, if an open port is not enough.
    stop_signal: int = signal.SIGTERM
    request: dict[str, Any] = field(default_factory=dict)


def free_port() -> int:
    """Below the ephemeral range, so that no outgoing connection takes it while its server restarts."""
    taken = {service.recipe().port for service in Service.all()}
    while True:
        port = random.randrange(20000, 32000)
        with socket.socket() as trial, suppress(OSError):
            trial.bind(("127.0.0.1", port))
            if port not in taken:
                return port


def birth_of(pid: int) -> str | None:
    """The start time of a live process, which tells it from a later one with the same id."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    state, threads, started = fields[0], fields[17], fields[19]
    return None if state == "Z" and threads == "1" else started


class Service:
    def __init__(self, name: str) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name):
            raise Failure(f"'{name}' is not a name: use letters, digits, '.', '_' and '-'")
        self.name = name
        self.folder = state_root() / name
        self.log = self.folder / "log"
        self._recipe = self.folder / "recipe.json"
        self._process = self.folder / "process"

    @staticmethod
    def all() -> list["Service"]:
        return [Service(path.parent.name) for path in sorted(state_root().glob("*/recipe.json"))]

    def recipe(self) -> Recipe:
        try:
            return Recipe(**json.loads(self._recipe.read_text()))
        except FileNotFoundError:
            raise Failure(f"there is no server named {self.name} in {self.folder.parent}") from None

    def facts(self) -> dict[str, str]:
        recipe = self.recipe()
        return {"name": self.name, "dir": str(self.folder), "log": str(self.log), "host": "127.0.0.1",
                "port": str(recipe.port), "pid": str(self.pid() or ""), **recipe.facts}

    def pid(self) -> int | None:
        with suppress(FileNotFoundError, ValueError):
            pid, birth = self._process.read_text().split()
            if birth_of(int(pid)) == birth:
                return int(pid)
        return None

    def start(self, request: dict[str, Any], prepare: Callable[[Path], Recipe]) -> None:
        """Prepares the folder on first use and returns once the server is ready."""
        with locked(self.folder):
            if not self._recipe.exists():
                self._prepare(request, prepare)
            elif self.recipe().request != request:
                raise Failure(f"{self.name} exists with other options; first run: peers stop --remove {self.name}")
            self._launch()

    def restart(self) -> None:
        with locked(self.folder):
            self._end(self.recipe().stop_signal)
            self._launch()

    def stop(self) -> None:
        with locked(self.folder):
            self._end(self.recipe().stop_signal)

    def kill(self) -> None:
        with locked(self.folder):
            self.recipe()
            self._end(signal.SIGKILL)

    def remove(self) -> None:
        with locked(self.folder):
            self._end(self.recipe().stop_signal)
            shutil.rmtree(self.folder)

    def _prepare(self, request: dict[str, Any], prepare: Callable[[Path], Recipe]) -> None:
        if self.folder.exists():
            raise Failure(f"{self.folder} is in the way and is not a server's folder; remove it")
        self.folder.mkdir()
        try:
            recipe = prepare(self.folder)
        except BaseException:
            shutil.rmtree(self.folder)
            raise
        recipe.request = request
        draft = self._recipe.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(recipe), indent=1))
        draft.rename(self._recipe)

    def _launch(self) -> None:
        recipe = self.recipe()
        if not self.pid():
            with self.log.open("a") as log:
                process = subprocess.Popen(recipe.command, cwd=self.folder, env=os.environ | recipe.environment,
                                           stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True,
                                           **recipe.account)
            self._process.write_text(f"{process.pid} {birth_of(process.pid)}")
        deadline = time.monotonic() + START_SECONDS
        while not (self.pid() and is_ready(recipe)):
            if not self.pid() or time.monotonic() > deadline:
                self._end(signal.SIGKILL)
                raise Failure(f"{self.name} did not start; {self.log} ends:\n"
                              + self.log.read_text(errors="replace")[-4000:])
            time.sleep(0.05)

    def _end(self, first_signal: int) -> None:
        for number in (first_signal, signal.SIGKILL):
            if pid := self.pid():
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
            deadline = time.monotonic() + STOP_SECONDS
            while self.pid() and time.monotonic() < deadline:
                time.sleep(0.02)


def is_ready(recipe: Recipe) -> bool:
    try:
        socket.create_connection(("127.0.0.1", recipe.port), timeout=5).close()
        if recipe.probe:
            run(recipe.probe)
    except (OSError, Failure):
        return False
    return True
