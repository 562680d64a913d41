"""The arguments of tools/bench/run."""

import argparse
import math
import shlex
import signal
import sys
import tempfile
from pathlib import Path

from launcher.files import Failure
from launcher.java import HIVE_VERSIONS

from . import comparison, jobs, report, scaling
from .programs import Programs


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench/run", description="Times hivelink beside Flink on a real metastore, and prints Markdown.")
    parser.add_argument("--hive", choices=HIVE_VERSIONS, default="4.0", help="the server's version (default: 4.0)")
    parser.add_argument("--scaling", action="store_true",
                        help="instead, time every command and call on the embedded store at two sizes")
    parser.add_argument("--rows", type=lambda text: text.split(","), metavar="A,B",
                        help=f"some of {', '.join(jobs.ROWS)}; with --scaling, of {', '.join(scaling.SHAPES)}")
    parser.add_argument("--runs", type=positive, help="timed runs for each median (default: 5)")
    parser.add_argument("--delayed-runs", type=int, default=1, metavar="RUNS",
                        help=f"timed runs with the {comparison.DELAY_MS} ms round trip (default: 1)")
    parser.add_argument("--flink-seconds", type=float, metavar="SECONDS",
                        help="extrapolate Flink's time after this long; 0 runs every job to its end (default: 2)")
    parser.add_argument("--quick", action="store_true", help="small inputs and one run: tests the benchmark itself")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[3] / "build", metavar="DIR",
                        help="the build folder (default: build)")
    args = parser.parse_args()
    known = list(scaling.SHAPES) if args.scaling else list(jobs.ROWS)
    if unknown := [row for row in args.rows or [] if row not in known]:
        parser.error(f"no row '{unknown[0]}'; choose from {', '.join(known)}")
    args.rows = [row for row in known if row in (args.rows or known)]
    args.runs = args.runs or (1 if args.quick else 5)
    if args.flink_seconds is None:
        args.flink_seconds = 0.2 if args.quick else 2
    return args


def benchmark(args: argparse.Namespace, programs: Programs) -> str:
    if args.scaling:
        subject = "Embedded store"
        tables = scaling.measure(programs, args.rows, args.runs, divisor=50 if args.quick else 1)
    else:
        subject = f"Hive {args.hive} on PostgreSQL"
        tables = report.comparison(comparison.compare(
            programs, args.hive, args.rows, jobs.QUICK if args.quick else jobs.FULL, args.runs, args.delayed_runs,
            args.flink_seconds or math.inf))
    command = shlex.join(["tools/bench/run", *sys.argv[1:]])
    return f"`{command}`: {subject}, {programs.build_type()} build.\n{report.machine()}.\n\n{tables}"


def main() -> int:
    args = arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped then too.
    try:
        with tempfile.TemporaryDirectory(prefix="hivelink-bench-") as scratch:
            print(benchmark(args, Programs(args.build, Path(scratch))), end="")
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
