"""What real Flink stores for each statement in tests/conformance must be what `convert --to json` prints."""

import json
from pathlib import Path

import pytest

FILES = sorted((Path(__file__).parent.parent / "conformance").glob("*.jsonl"))
CASES = [json.loads(line) for file in FILES for line in file.read_bytes().splitlines()]


def comparable(table):
    fields = {key: table[key] for key in ("type", "input_format", "output_format", "serde", "serde_parameters")}
    fields["parameters"] = {
        key: value
        for key, value in table["parameters"].items()
        if key != "transient_lastDdlTime" and (value or not key.endswith("comment"))
    }
    for key in ("columns", "partition_keys"):
        fields[key] = [(column["name"], column["type"], column.get("comment") or "") for column in table[key]]
    return fields


def script(case):
    return "\n;\n".join([*case.get("setup", []), case["sql"]])


def stored(hivelink, text):
    return {
        table["name"]: comparable(table)
        for table in json.loads(hivelink("convert", "--to", "json", "-", stdin=text).stdout)
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_agrees_with_flink(case, module_hivelink):
    if "error" in case:
        done = module_hivelink("convert", "--to", "json", "-", stdin=script(case), status=1)
        assert done.stdout == "" and ": error: " in done.stderr and done.stderr.startswith("<stdin>:")
        return
    expected = {name: comparable(table) for name, table in case["tables"].items()}
    assert stored(module_hivelink, script(case)) == expected
    printed = module_hivelink("convert", "--to", "flink", "-", stdin=script(case)).stdout
    assert stored(module_hivelink, printed) == expected
