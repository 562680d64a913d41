"""Runs and measures the contenders' programs."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from launcher import java
from launcher.files import Failure

JAVA_SOURCES = Path(__file__).resolve().parent.parent / "java"


@dataclass
class Sample:
    seconds: float
    peak_kib: int
    # How many tables or partitions the program says that it handled.
    items: int = 0
    # The part of the job that was really run; `seconds` is for all of it.
    share: float = 1.0
    output: str = ""


class Programs:
    """The programs of a build folder, run in a scratch folder."""

    def __init__(self, build: Path, scratch: Path) -> None:
        self.build, self.scratch = build.resolve(), scratch
        for name in ("hivelink", "bench_library", "bench_measure"):
            if not (self.build / name).is_file():
                raise Failure(f"{self.build / name} is missing; build with -DHIVELINK_BUILD_TESTS=ON, or give --build")

    def build_type(self) -> str:
        found = re.search(r"^CMAKE_BUILD_TYPE:\w+=(.*)", (self.build / "CMakeCache.txt").read_text(), re.MULTILINE)
        return found[1] if found else "unknown"

    def write(self, name: str, text: str) -> str:
        (self.scratch / name).write_text(text, encoding="utf-8")
        return str(self.scratch / name)

    def measure(self, *command: str, keep_output: bool = True) -> Sample:
        """From before the process starts until it has ended. Its output goes to files, so no reader competes."""
        report, errors = self.scratch / "report", self.scratch / "stderr"
        output = self.scratch / "stdout" if keep_output else Path(os.devnull)
        with output.open("wb") as stdout, errors.open("wb") as stderr:
            status = subprocess.call([self.build / "bench_measure", report, *command], cwd=self.scratch,
                                     stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        if status != 0:
            words = " ".join(word[:200] for word in command)
            raise Failure(f"{words} ended with {status}:\n{errors.read_text(errors='replace')[-2000:]}")
        seconds, peak = report.read_text().split()
        return Sample(float(seconds), int(peak), output=output.read_text(encoding="utf-8"))

    def hivelink(self, *arguments: str, keep_output: bool = True) -> Sample:
        return self.measure(str(self.build / "hivelink"), *arguments, keep_output=keep_output)

    def library(self, *arguments: str) -> Sample:
        return self.measure(str(self.build / "bench_library"), *arguments)


def java_command(stack: str, source: str) -> list[str]:
    return java.program_command(stack, str(JAVA_SOURCES / source), "full", [])


class Worker:
    """A JVM that stays warm between jobs. Its peak memory is that of its whole life so far."""

    def __init__(self, command: list[str], log: Path) -> None:
        self.log = log
        with log.open("wb") as errors:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors,
                                            text=True, cwd=log.parent)

    def run(self, job: str, port: int, *arguments: str) -> Sample:
        assert self.process.stdin and self.process.stdout
        print(job, port, *arguments, sep="\t", file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise Failure(f"the Java job '{job}' failed:\n{self.log.read_text()[-4000:]}")
        seconds, items, share = answer.split()
        peak = Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        return Sample(float(seconds), int(peak), int(items), float(share))

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
