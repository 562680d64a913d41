"""Where the launcher keeps things, and how several launchers share them."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HOME = Path(__file__).resolve().parent.parent


class Failure(Exception):
    """Something to report to the user without a traceback."""


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def state_root() -> Path:
    default = Path(tempfile.gettempdir()) / f"hivelink-peers-{os.getuid()}-{digest(str(HOME))}"
    root = Path(os.environ.get("HIVELINK_PEERS_DIR") or default).absolute()
    root.mkdir(parents=True, exist_ok=True)
    # The folder holds commands that we run, and its default name is predictable.
    if root.lstat().st_uid != os.getuid():
        raise Failure(f"{root} belongs to another user; set HIVELINK_PEERS_DIR to a folder of your own")
    return root.resolve()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with path.with_name(f".{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A folder of the user's cache that `make` fills once. An interrupted attempt leaves nothing."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hivelink-peers"
    root.mkdir(parents=True, exist_ok=True)
    folder = root / name
    with locked(folder):
        if not folder.exists():
            draft = root / f"{name}.draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            draft.rename(folder)
    return folder


def program(name: str, package: str, *folders: Path) -> str:
    """Debian keeps servers outside an ordinary user's PATH."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), *os.get_exec_path(), "/usr/sbin"]))
    if not found:
        raise Failure(f"{name} is not installed; install Debian's package {package}")
    return found


def run(command: Sequence[str | Path], stdin: str = "", **options: Any) -> str:
    """Returns the standard output; the rest is shown only if the command fails."""
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode != 0:
        raise Failure(f"{command[0]} ended with status {done.returncode}:\n{(done.stdout + done.stderr)[-4000:]}")
    return str(done.stdout)
