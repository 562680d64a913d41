"""Real Flink creates every accepted conformance case; export, plan and apply must neither see nor make a difference."""

import json
import re
from types import SimpleNamespace

import pytest
from engines import accepted_cases, flink

# What hivelink does not take from a script, or takes only in another spelling.
FLINK_ONLY = [
    "CREATE DATABASE flink_only",
    "USE flink_only",
    "CREATE FUNCTION twice AS 'example.Twice'",
    "CREATE TABLE t (n INT, doubled AS twice(n) + 1) WITH ('connector' = 'datagen')",
    "CREATE VIEW a_reader AS SELECT n FROM t",
    "CREATE VIEW a_a_reader AS SELECT n FROM a_reader",
    "CREATE VIEW united AS SELECT n FROM t UNION ALL SELECT n FROM t",
]


@pytest.fixture(scope="module")
def world(peers, module_hivelink):
    # Flink gives every unnamed key on a column one name, which only Hive 4 allows twice.
    source = peers.start("metastore", "--hive", "4.0")
    scripts = module_hivelink.folder / "original"
    scripts.mkdir()
    statements = []
    for number, case in enumerate(accepted_cases()):
        steps = [f"CREATE DATABASE c{number}", f"USE c{number}", *case]
        (scripts / f"{number}.sql").write_text("\n;\n".join(steps), encoding="utf-8", newline="")
        statements += steps
    flink(peers, source, statements + FLINK_ONLY)

    def hivelink(command, server, *arguments, **options):
        return module_hivelink(command, "--metastore", server.uri, *arguments, **options)

    exported = json.loads(hivelink("export", source, "-o", "exported", "--json").stdout)
    shown = json.loads(hivelink("export", source, "--json", "--show-secrets").stdout)["objects"]
    sql = {(item["database"], item["name"]): item["sql"] for item in shown if item["type"] != "function"}
    secrets = {}
    for item in exported["variables"]:
        value = re.search(f"'{re.escape(item['key'])}' = '((?:[^']|'')*)'", sql[item["database"], item["name"]])
        secrets[item["variable"]] = value[1].replace("''", "'")
    return SimpleNamespace(source=source, hivelink=hivelink, objects=exported["objects"], secrets=secrets)


def test_only_the_view_that_hivelink_cannot_create_is_a_comment(world):
    assert [item["name"] for item in world.objects if not item["runnable"]] == ["united"]


def test_the_export_plans_no_change_and_prunes_nothing(world):
    plan = world.hivelink("plan", world.source, "exported", "--prune", "--check", env=world.secrets)
    assert plan.stdout == f"No changes; {len(world.objects) - 1} unchanged.\n"


def test_the_original_statements_plan_no_change(world):
    assert world.hivelink("plan", world.source, "original", "--check").stdout.startswith("No changes")


def test_flink_reads_the_applied_export_as_the_same_tables(world, peers):
    copy = peers.start("metastore", "--hive", "4.0")
    world.hivelink("apply", copy, "exported", env=world.secrets)
    world.hivelink("plan", copy, "exported", "--check", env=world.secrets)

    tables = [item for item in world.objects if item["runnable"] and item["type"] in ("table", "view")]
    questions = [f"{question} `{{}}`.`{item['database']}`.`{item['name']}`"
                 for item in tables if item["database"] != "flink_only"
                 for question in ("DESCRIBE", f"SHOW CREATE {item['type']}")]
    answers = flink(peers, world.source, [
        f"CREATE CATALOG twin WITH ('type' = 'hive', 'hive-conf-dir' = '{copy.conf_dir}')",
        *(question.format(catalog) for question in questions for catalog in ("hive", "twin")),
        "DESCRIBE twin.flink_only.t"])

    def comparable(rows):
        """Flink prints options in the order of a hash map."""
        lines = [line.removesuffix(",") for line in "\n".join(rows).replace("`twin`.", "`hive`.").splitlines()]
        options = {line for line in lines if line.startswith("  '")}
        return ([line for line in lines if line not in options],
                {line for line in options if not line.startswith(("  'transient_lastDdlTime'", "  'is_generic'"))})

    assert len(questions) > 500
    pairs = zip(questions, map(comparable, answers[1:-1:2]), map(comparable, answers[2:-1:2]))
    assert [pair for pair in pairs if pair[1] != pair[2]] == []
    assert "doubled, INT" in answers[-1][1]
