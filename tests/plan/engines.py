"""Statements in real Flink, Spark and Hive's parser, and the conformance cases that Flink accepts."""

import json
import os
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run_statements(peers, stack, program, statements, *arguments, **options):
    """Each statement's rows. Fails the test if any statement fails."""
    output = peers.java(stack, HERE / program, *arguments, stdin=json.dumps(statements), timeout=1200, **options)
    results = json.loads(output)
    failures = [f"{result['error']}\n{text}" for text, result in zip(statements, results) if "error" in result]
    assert not failures, f"{len(failures)} failed:\n" + "\n".join(failures[:8])
    return [result["rows"] for result in results]


def flink(peers, metastore, statements, **options):
    return run_statements(peers, "flink-3.1,orc", "FlinkSql.java", statements, metastore.conf_dir, **options)


def accepted_cases():
    """Each case's statements. HIVELINK_MORE_CASES names further files of cases, with colons between them."""
    files = sorted((HERE.parent / "conformance").glob("*.jsonl"))
    files += map(Path, filter(None, os.environ.get("HIVELINK_MORE_CASES", "").split(":")))
    cases = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    return [[*case.get("setup", []), case["sql"]] for case in cases if "tables" in case and "differs" not in case]
