"""Seeded random pairs of schemas: apply converges, also when it is killed on the way."""

import json
import random
import subprocess

import pytest

TYPES = ["INT", "BIGINT", "STRING", "VARCHAR(9)", "DECIMAL(9, 2)", "DATE", "ARRAY<INT>", "ROW<x INT, `Y` STRING>"]


def table(rng, name):
    """Any two Hive tables have the same partition keys and, by position, types that the server lets change."""
    hive = rng.random() < 0.5
    names = rng.sample("abcdef", rng.randint(1, 5))
    types = ["STRING", "VARCHAR(9)", "CHAR(3)"] if hive else TYPES
    lines = [f"{column} {rng.choice(types)}" + rng.choice(["", "", " COMMENT 'it''s'", " COMMENT '订单'"])
             for column in names]
    lines.append("id INT")
    options = {"connector": "hive" if hive else rng.choice(["kafka", "jdbc"])}
    options |= {key: str(rng.randint(1, 2)) for key in ("sink.parallelism", "lookup.x") if rng.random() < 0.5}
    if hive:
        options["hive.storage.file-format"] = rng.choice(["textfile", "orc", "parquet"])
        lines.insert(0, lines.pop())
    else:
        lines += rng.choice([[], ["next_id AS id + 1"], ["ts TIMESTAMP(3) METADATA", "WATERMARK FOR ts AS ts"]])
    if rng.random() < 0.4:
        lines.append(f"PRIMARY KEY ({rng.choice(['id', 'id, ' + names[0]])}) NOT ENFORCED")
    comment = rng.choice(["", "COMMENT 'one'", "COMMENT 'two'"])
    with_ = ", ".join(f"'{key}' = '{value}'" for key, value in options.items())
    return f"CREATE TABLE {name} ({', '.join(lines)}) {comment} WITH ({with_})"


def schema(rng, database):
    statements = [f"CREATE DATABASE {database} WITH ('k' = '{rng.randint(1, 2)}')", f"USE {database}"]
    made = []
    for name in sorted(rng.sample([f"t{number}" for number in range(14)], 10)):
        if made and rng.random() < 0.25:
            condition = rng.choice(["", "WHERE id > 1"])
            statements.append(f"CREATE VIEW {name} AS SELECT * FROM {rng.choice(made)} {condition}")
        else:
            statements.append(table(rng, name))
        made.append(name)
    statements += [f"CREATE FUNCTION {name} AS 'F{rng.randint(1, 2)}'" for name in rng.sample("fgh", 2)]
    return ";\n".join(statements)


def apply_and_check(hivelink, script, *where):
    hivelink("apply", "-", "--prune", "--allow-drop", *where, stdin=script)
    hivelink("plan", "-", "--prune", "--check", *where, stdin=script)


def state(hivelink, database, *where):
    """Read by export, so that it does not rest on plan's own comparison alone."""
    return hivelink("export", database, *where).stdout


def fresh_state(hivelink, script, database, name):
    where = ("--metastore", f"sqlite:{name}/fresh.db")
    hivelink("sql", "-f", "-", *where, stdin=script)
    return state(hivelink, database, *where)


@pytest.mark.parametrize("seed", range(10))
def test_the_second_plan_is_empty(hivelink, seed):
    rng = random.Random(seed)
    for step in range(4):
        script = schema(rng, "d")
        apply_and_check(hivelink, script)
        assert state(hivelink, "d") == fresh_state(hivelink, script, "d", step)


def test_a_killed_apply_can_be_run_again(hivelink, metastore, database_name, tmp_path):
    rng = random.Random(metastore.version)
    where = ("--metastore", metastore.uri)
    for step in range(5):
        script = schema(rng, database_name)
        (tmp_path / "schema.sql").write_text(script, encoding="utf-8")
        count = len(json.loads(hivelink("plan", "schema.sql", "--prune", "--json", *where).stdout)["changes"])
        command = [hivelink.binary, "apply", "schema.sql", "--prune", "--allow-drop", "--verbose", *where]
        with subprocess.Popen(command, cwd=tmp_path, env=hivelink.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True) as process:
            # Each change takes a call or more, which --verbose logs after the metastore's name.
            next(line for line in process.stderr if line.startswith("metastore:"))
            for _ in range(rng.randrange(count)):
                process.stderr.readline()
            process.kill()
        apply_and_check(hivelink, script, *where)
        assert state(hivelink, database_name, *where) == fresh_state(hivelink, script, database_name, step)
    hivelink("sql", *where, "-e", f"DROP DATABASE {database_name} CASCADE")
