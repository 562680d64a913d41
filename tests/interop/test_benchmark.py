"""The benchmark runs to its end and prints every row. Its figures are not judged here."""

import subprocess

from exchange import HERE


def benchmark(hivelink, *arguments):
    command = [HERE.parent.parent / "tools/bench/run", "--quick", "--build", hivelink.binary.parent, *arguments]
    output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True, timeout=600).stdout
    return [line.strip("| ").split(" | ") for line in output.splitlines() if line.startswith("|")]


def test_comparison_runs_every_job_and_counts_calls(hivelink):
    rows = benchmark(hivelink)
    assert sum(row[0].endswith("20 ms round trip") for row in rows) == 5
    assert rows[-2][0] == "`plan` 200 unchanged tables"
    assert rows[-1][0] == "List 1,000 partitions with their locations"
    _, calls = (row for row in rows if row[0] == "Export 20 tables")
    # The limit: four set_ugi, one listing and four batches. Flink needs a call or more for each table.
    assert int(calls[4]) == 9
    assert int(calls[1]) < 20 <= int(calls[3])


def test_scaling_covers_commands_and_catalog_calls(hivelink):
    labels = {row[0] for row in benchmark(hivelink, "--scaling")}
    assert {"`check`", "`export`", "`partitions sync`", "`config`", "`get_tables`", "`set_column_statistics`"} <= labels
