"""Fixtures for every Python test: the hivelink command and real servers. See docs/testing-peers.md."""

import os
import subprocess
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
HIVE_VERSIONS = ("2.3", "3.1", "4.0")
# Variables of the developer's shell that would point hivelink at a metastore or change whom it acts as.
AMBIENT_PREFIXES = ("HIVE_", "HADOOP_", "METASTORE_", "HMS_", "KRB5")


def run(command, stdin="", status=0, timeout=600, **options):
    """Fails the test unless the exit status is `status`; None accepts any."""
    done = subprocess.run([str(part) for part in command], input=stdin, capture_output=True, encoding="utf-8",
                          timeout=timeout, **options)
    assert status in (None, done.returncode), f"{command} ended with {done.returncode}:\n{done.stdout}\n{done.stderr}"
    return done


class Peers:
    """tools/peers/peers. A server is a namespace of the facts that the launcher prints."""

    def __init__(self):
        self.private = []

    def run(self, *arguments, **options):
        return run([ROOT / "tools/peers/peers", *arguments], **options).stdout

    def shared(self, kind, name, *options):
        """Outlives this process, so that other test programs find it running."""
        lines = self.run("start", kind, name, *options).splitlines()
        return SimpleNamespace(**dict(line.split("=", 1) for line in lines))

    def metastore(self, version):
        return self.shared("metastore", f"hive-{version}", "--hive", version)

    def start(self, kind, *options):
        """A server of the caller's own, removed when the fixture ends."""
        server = self.shared(kind, f"{kind}-{uuid.uuid4().hex[:8]}", *options)
        self.private.append(server.name)
        return server

    def java(self, stack, main, *arguments, **options):
        return self.run("java", stack, main, *arguments, **options)


def launcher():
    peers = Peers()
    yield peers
    for name in reversed(peers.private):
        peers.run("stop", "--remove", name)


peers = pytest.fixture(launcher, name="peers", scope="module")


@pytest.fixture(scope="module", params=HIVE_VERSIONS)
def metastore(request, peers):
    """Runs the test on the shared server of each version: .version, .uri, .conf_dir, .warehouse."""
    return peers.metastore(request.param)


@pytest.fixture
def database_name():
    return f"test_{uuid.uuid4().hex[:12]}"


class Hivelink:
    """Runs the command in a folder of its own, with a clean environment."""

    def __init__(self, folder):
        self.binary = Path(os.environ.get("HIVELINK_BINARY", ROOT / "build/hivelink")).resolve()
        self.folder = folder
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith(AMBIENT_PREFIXES)}
        self.environment |= {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "STATE")}

    def __call__(self, *arguments, env=None, cwd=None, **options):
        return run([self.binary, *arguments], env=self.environment | (env or {}), cwd=cwd or self.folder, **options)


@pytest.fixture
def hivelink(tmp_path):
    """hivelink("sql", "-e", "...", stdin="", status=0, env={}) returns the finished process."""
    return Hivelink(tmp_path)


@pytest.fixture(scope="module")
def module_hivelink(tmp_path_factory):
    """The same, for fixtures that a module shares."""
    return Hivelink(tmp_path_factory.mktemp("hivelink"))
