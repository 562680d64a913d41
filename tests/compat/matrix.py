"""Rewrites the matrix in docs/compatibility.md from runs of `hivelink compat` on real metastores."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/compatibility.md"
HEADING = "## Matrix\n"
VERSIONS = ("2.3", "3.1", "4.0")

Results = list[dict[str, str]]


def code(text: str) -> str:
    return f"`{text}`"


def matrix(results: dict[str, Results]) -> str:
    """`results` holds those of `hivelink compat --json` for each version."""
    differing = ["| Group | Probe | " + " | ".join(results) + " |", "| --- | --- |" + " --- |" * len(results)]
    kept: dict[str, list[str]] = {}
    for row in zip(*results.values(), strict=True):
        group, name, verdicts = row[0]["group"], code(row[0]["name"]), [result["verdict"] for result in row]
        if set(verdicts) == {"kept"}:
            kept.setdefault(group, []).append(name)
        else:
            cells = [verdict if verdict == "kept" else f"**{verdict}**" for verdict in verdicts]
            differing.append(f"| {group} | {name} | {' | '.join(cells)} |")
    same = ["| Group | Kept by all three |", "| --- | --- |"]
    same += [f"| {group} | {', '.join(names)} |" for group, names in kept.items()]
    return "\n".join([HEADING, *differing, "", *same, ""])


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def probe(version: str) -> Results:
    facts = output_of(ROOT / "tools/peers/peers", "start", "metastore", f"hive-{version}", "--hive", version)
    uri = dict(line.split("=", 1) for line in facts.splitlines())["uri"]
    results: Results = json.loads(output_of(ROOT / "build/hivelink", "compat", "--metastore", uri, "--json"))["results"]
    return results


if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").split(HEADING)[0]
    PAGE.write_text(introduction + matrix({version: probe(version) for version in VERSIONS}), encoding="utf-8")
