"""export."""

import json
import re

import pytest

CATALOG = """
CREATE DATABASE shop COMMENT 'Sales' WITH ('token' = 't0');
USE shop;
CREATE FUNCTION f AS 'example.F' USING JAR 'file:/f.jar';
CREATE TABLE `a/b` (id INT PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'jdbc', 'password' = 'p1');
CREATE TABLE a_b (id INT COMMENT 'from https://me:p4@example.com/')
  WITH ('connector' = 'jdbc', 'password' = 'p2', 'url' = 'jdbc:mysql://me:p3@example.com/d');
CREATE VIEW z AS SELECT id FROM a_b;
CREATE VIEW y AS SELECT id FROM z;
SET 'table.sql-dialect' = 'hive';
CREATE TABLE buckets (a INT) CLUSTERED BY (a) INTO 4 BUCKETS TBLPROPERTIES ('numRows' = '5');
"""
SECRETS = {"SHOP_TOKEN": "t0", "SHOP_A_B_PASSWORD_DDB70596": "p1", "SHOP_A_B_PASSWORD_E629CAA6": "p2",
           "SHOP_A_B_URL": "jdbc:mysql://me:p3@example.com/d"}


def test_the_output_runs_and_holds_no_secret(hivelink):
    hivelink("sql", "-e", CATALOG)
    exported = hivelink("export", "SHOP")
    assert not any(secret in exported.stdout + exported.stderr for secret in ("t0", "p1", "p2", "p3", "p4"))
    assert all(f"  {name}  (" in exported.stderr for name in SECRETS)
    assert "numRows" not in exported.stdout and "CONSTRAINT" not in exported.stdout
    hivelink("plan", "-", "--prune", "--check", stdin=exported.stdout, env=SECRETS)

    hivelink("sql", "-f", "-", "--metastore", "sqlite:copy.db", stdin=exported.stdout, env=SECRETS)
    assert hivelink("export", "shop", "--metastore", "sqlite:copy.db").stdout == exported.stdout
    assert "'p1'" in hivelink("export", "--show-secrets").stdout


def test_a_variable_is_not_handed_on_to_another_object(hivelink):
    hivelink("sql", "-e", CATALOG + "DROP TABLE `a/b`")
    assert "SHOP_A_B_PASSWORD is not set" in hivelink("plan", "-", stdin=hivelink("export").stdout, env=SECRETS,
                                                      status=1).stderr


def test_a_stored_variable_is_not_filled_in_twice(hivelink):
    hivelink("sql", "-e", "CREATE TABLE t (a INT) WITH ('topic' = '${env:A}')", env={"A": "${env:B}"})
    hivelink("plan", "-", "--check", stdin=hivelink("export").stdout, env={"DEFAULT_T_TOPIC": "${env:B}"})


def test_a_folder_follows_the_catalog_and_keeps_the_users_files(hivelink, tmp_path):
    def files():
        return sorted(str(file.relative_to(tmp_path / "out")) for file in (tmp_path / "out").rglob("*.sql"))

    hivelink("sql", "-e", CATALOG + f"CREATE TABLE {'n' * 256} (a INT)")
    listed = json.loads(hivelink("export", "-o", "out", "--json").stdout)["objects"]
    assert files() == sorted(item["file"] for item in listed) and "shop/tables/a%2Fb.sql" in files()
    hivelink("plan", "out", "--prune", "--check", env=SECRETS)

    (tmp_path / "out/shop/tables/mine.sql").write_text("CREATE TABLE shop.mine (a INT);")
    (tmp_path / "out/shop/views/y.sql").write_text("-- edited")
    hivelink("sql", "-e", "USE shop; DROP VIEW y; DROP VIEW z; DROP FUNCTION f")
    before = files()
    hivelink("export", "default", "-o", "out")
    assert files() == before
    assert "y.sql was edited and is kept" in hivelink("export", "shop", "-o", "out").stderr
    assert set(before) - set(files()) == {"shop/views/z.sql", "shop/functions/f.sql"}


def test_a_folder_is_not_emptied_or_overwritten_by_mistake(hivelink, tmp_path):
    hivelink("sql", "-e", "CREATE TABLE t (a INT)")
    hivelink("export", "-o", "out")
    assert "no embedded store" in hivelink("export", "-o", "out", "--metastore", "sqlite:typo.db", status=1).stderr
    assert (tmp_path / "out/default/tables/t.sql").exists()

    mine = tmp_path / "out/default/tables/u.sql"
    mine.write_text("CREATE TABLE u (a INT); -- mine")
    hivelink("apply", "out")
    assert "kept as u.sql.orig" in hivelink("export", "-o", "out").stderr
    assert mine.with_suffix(".sql.orig").read_text().endswith("mine")
    hivelink("plan", "out", "--prune", "--check")


def test_a_star_follows_a_column_added_to_the_files(hivelink):
    hivelink("sql", "-e", """CREATE TABLE t (a INT); CREATE VIEW star AS SELECT * FROM t;
                             CREATE TABLE u (a INT); CREATE VIEW named (x, y) AS SELECT *, a FROM u""")
    edited = hivelink("export").stdout.replace("`a` INT", "`a` INT, b INT", 1)
    hivelink("apply", "-", stdin=edited)
    columns = hivelink("sql", "--json", "-e", "DESCRIBE star; DESCRIBE named").stdout.splitlines()
    assert [[row["name"] for row in json.loads(view)] for view in columns] == [["a", "b"], ["x", "y"]]


def test_a_view_of_a_lost_table_is_reported_and_spared(hivelink):
    hivelink("sql", "-e", "CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a FROM t; DROP TABLE t")
    exported = hivelink("export")
    assert "view `default`.`v` is written as a comment only" in exported.stderr
    hivelink("plan", "-", "--prune", "--check", stdin=exported.stdout)


def test_another_catalog_name_is_pointed_out(hivelink):
    hivelink("sql", "--catalog-name", "lake", "-e", "CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a FROM t")
    assert "--catalog-name" in hivelink("export").stderr
    assert hivelink("export", "--catalog-name", "lake").stderr == ""


def test_bad_arguments_are_refused(hivelink, tmp_path):
    assert "`nowhere` does not exist" in hivelink("export", "nowhere", "-o", "out", status=1).stderr
    assert not (tmp_path / "out").exists()
    (tmp_path / "file").touch()
    assert "cannot write" in hivelink("export", "-o", "file", status=1).stderr


def test_only_locations_that_the_metastore_chose_are_left_out(hivelink, metastore, database_name, tmp_path):
    where = ("--metastore", metastore.uri)
    other = f"{database_name}_other"
    hivelink("sql", *where, "-e", f"""SET 'table.sql-dialect' = 'hive';
        CREATE DATABASE {database_name}; CREATE TABLE {database_name}.chosen (a INT);
        CREATE TABLE {database_name}.own (a INT) LOCATION 'file:{tmp_path}/{database_name}.db/own';
        CREATE DATABASE {other} LOCATION 'file:{tmp_path}/{other}.db'""")
    exported = hivelink("export", database_name, other, *where).stdout
    assert re.findall("'file:(.*)'", exported) == [f"{tmp_path}/{other}.db", f"{tmp_path}/{database_name}.db/own"]
    hivelink("plan", "-", "--check", *where, stdin=exported)
    hivelink("sql", *where, "-e", f"DROP DATABASE {database_name} CASCADE; DROP DATABASE {other}")


def test_a_view_keeps_its_properties_and_column_comments(hivelink):
    hivelink("sql", "--from", "hive", "-e", """CREATE TABLE t (a int);
        CREATE VIEW tagged TBLPROPERTIES ('team' = 'data') AS SELECT * FROM t;
        CREATE VIEW noted (b COMMENT 'about b') AS SELECT * FROM t""")
    script = hivelink("export").stdout
    assert "'team' = 'data'" in script and "COMMENT 'about b'" in script and "keep" not in script
    hivelink("apply", "-", "--metastore", "sqlite:copy.db", stdin=script)
    assert hivelink("export", "--metastore", "sqlite:copy.db").stdout == script


@pytest.mark.parametrize("literal", [r"'(\d+)'", "'it''s'", r"'a\'", "'订单'", r"U&'a\000D\000A\\b'", "'\"%_'"])
def test_a_view_with_properties_keeps_its_strings(hivelink, literal):
    hivelink("sql", "-e", f"""CREATE TABLE t (s STRING); CREATE VIEW v AS SELECT s FROM t WHERE s <> {literal};
                              SET 'table.sql-dialect' = 'hive'; ALTER VIEW v SET TBLPROPERTIES ('team' = 'data')""")
    hivelink("apply", "-", "--metastore", "sqlite:copy.db", stdin=hivelink("export").stdout)
    show = ["sql", "-e", "SHOW CREATE VIEW v"]
    assert hivelink(*show, "--metastore", "sqlite:copy.db").stdout == hivelink(*show).stdout
