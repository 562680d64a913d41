"""Starts a metastore on PostgreSQL and lets the contenders take turns at each job."""

import contextlib
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from launcher.files import run

from .jobs import QUICK, ROWS, Job, Jobs, Sizes
from .programs import Programs, Sample, Worker, java_command
from .proxy import Proxy

PEERS = Path(__file__).resolve().parents[2] / "peers/peers"
DELAY_MS = 20


@dataclass
class Row:
    job: Job
    delayed: bool = False
    samples: dict[str, list[Sample]] = field(default_factory=dict)
    calls: dict[str, int] = field(default_factory=dict)

    def seconds(self, contender: str) -> float:
        return statistics.median(sample.seconds for sample in self.samples[contender])

    def peak_kib(self, contender: str) -> int:
        return max(sample.peak_kib for sample in self.samples[contender])


@contextlib.contextmanager
def peer(kind: str, *options: str) -> Iterator[dict[str, str]]:
    name = f"bench-{kind}-{os.getpid()}"
    try:
        yield dict(line.split("=", 1) for line in run([PEERS, "start", kind, name, *options]).splitlines())
    finally:
        run([PEERS, "stop", "--remove", name])


def warm_up(job: Job, counter: Proxy) -> Row:
    """Warms both JVMs and the server, and counts each contender's calls."""
    row = Row(job)
    for name, contender in job.contenders.items():
        for _ in range(job.warm_ups.get(name, 1)):
            before = counter.calls
            sample = contender(counter.port)
        row.calls[name] = round((counter.calls - before) / sample.share)
        row.samples[name] = [sample] if job.large else []
    return row


def idle_seconds() -> float:
    return float(Path("/proc/uptime").read_text().split()[1])


def wait_for_quiet() -> None:
    """A JVM goes on compiling and collecting after its turn, which would slow the next contender."""
    pause = 0.1
    for _ in range(20):
        before = idle_seconds()
        time.sleep(pause)
        if idle_seconds() - before > pause * ((os.cpu_count() or 1) - 0.25):
            return


def take_turns(row: Row, port: int, runs: int, before_turn: Callable[[], None]) -> Row:
    """Every other round runs backwards, so that no contender always follows the same one."""
    names = list(row.job.contenders)
    for turn in range(runs):
        for name in names[::-1] if turn % 2 else names:
            before_turn()
            row.samples.setdefault(name, []).append(row.job.contenders[name](port))
    return row


def compare(programs: Programs, version: str, keys: list[str], sizes: Sizes, runs: int, delayed_runs: int,
            flink_seconds: float) -> list[Row]:
    flink_command = java_command("flink-2.3" if version == "2.3" else "flink-3.1", "FlinkWorker.java")
    limit_command = java_command(f"hive-{version}", "LimitWorker.java")
    before_turn = (lambda: None) if sizes == QUICK else wait_for_quiet
    rows = []
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(peer("postgres"))["name"]
        server = stack.enter_context(peer("metastore", "--hive", version, "--postgres", postgres, "--jit", "full"))
        flink, limit = (stack.enter_context(contextlib.closing(Worker(command, programs.scratch / log)))
                        for command, log in (([*flink_command, str(flink_seconds)], "flink.log"),
                                             (limit_command, "limit.log")))
        port = int(server["port"])
        counter, delay = Proxy(port, 0), Proxy(port, DELAY_MS / 1000)
        jobs = Jobs(programs, port, sizes, flink, limit, flink_command)
        for key in keys:
            print(f"running {key}", file=sys.stderr)
            job = ROWS[key](jobs)
            # PostgreSQL would otherwise change its query plans in the middle of a row.
            run([PEERS, "sql", postgres, "--database", server["name"]], "ANALYZE;")
            rows.append(take_turns(warm_up(job, counter), port, 0 if job.large else runs, before_turn))
            if job.server_bound and delayed_runs:
                rows.append(take_turns(Row(job, delayed=True), delay.port, delayed_runs, before_turn))
    return rows
