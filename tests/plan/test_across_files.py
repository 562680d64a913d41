"""What statements do to objects that other files, or other people, define."""

import json

import pytest

KAFKA = "WITH ('connector' = 'kafka')"


@pytest.fixture
def folder(tmp_path):
    def write(**files):
        path = tmp_path / "scripts"
        path.mkdir(exist_ok=True)
        for name, text in files.items():
            (path / f"{name}.sql").write_text(text)
        return path
    return write


@pytest.mark.parametrize("change, fault", [("ALTER TABLE t ADD c INT", "it has 2 columns, and its query now gives 3"),
                                           ("DROP TABLE t", "there is no table or view")])
def test_a_later_statement_breaks_a_view(hivelink, folder, change, fault):
    scripts = folder(a=f"CREATE TABLE t (a INT, b INT) {KAFKA}", b="CREATE VIEW v AS SELECT * FROM t", c=change)
    said = hivelink("check", scripts).stderr
    assert "b.sql:1" in said and f"leaves view `default`.`v` unreadable: {fault}" in said
    assert "0 warnings" in hivelink("check", folder(d="DROP VIEW v")).stderr


def test_two_files_define_one_table(hivelink, folder):
    def table(columns, connector="kafka"):
        return f"CREATE TABLE IF NOT EXISTS t ({columns}) WITH ('connector' = '{connector}')"

    for connector in "kafka", "hive":
        same = folder(a=table("a INT NOT NULL", connector), b=table("`a` INTEGER NOT NULL", connector))
        assert "0 warnings" in hivelink("check", same).stderr
    hive = "CREATE EXTERNAL TABLE IF NOT EXISTS t (a int) STORED AS {} LOCATION '{}' TBLPROPERTIES ('numRows' = '{}')"
    classes = ("INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' "
               "OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'")
    same = folder(a=hive.format("textfile", "file:/data", 1), b=hive.format(classes, "file:///data/", 2))
    assert "0 warnings" in hivelink("check", "--from", "hive", same).stderr
    said = hivelink("plan", folder(a=table("a INT"), b=table("a INT, b INT"))).stderr
    assert "b.sql:1:1: warning: `default`.`t` is defined differently at" in said and "a.sql:1," in said
    assert "a.sql:1 creates it too" in hivelink("check", folder(b="CREATE TABLE t (a INT)"), status=1).stderr
    assert "this drops `default`.`t`, which" in hivelink("plan", folder(b="DROP TABLE IF EXISTS t")).stderr


def test_a_change_breaks_a_view_that_the_files_do_not_define(hivelink):
    hivelink("sql", "-e", f"""CREATE TABLE t (a INT, b INT) {KAFKA}; CREATE VIEW star AS SELECT * FROM t;
                              CREATE VIEW counted AS SELECT COUNT(*) AS n, 2 * 3 AS six FROM t;
                              CREATE VIEW named AS SELECT b FROM t""")

    def broken(said):
        return [name for name in ("star", "counted", "named") if f"view `default`.`{name}` rests on" in said]

    def plan(script, *options):
        done = hivelink("plan", "--json", "-", *options, stdin=script)
        return broken(done.stderr), [c["risk"] for c in json.loads(done.stdout)["changes"] if c["name"] == "t"]

    wider = f"CREATE TABLE t (a INT, b INT, c INT) {KAFKA};"
    assert plan(wider) == (["star"], ["breaking"])
    assert plan(wider, "--prune") == plan(wider + "CREATE VIEW star AS SELECT * FROM t") == ([], ["safe"])
    assert plan(f"CREATE TABLE t (a INT) {KAFKA}") == (["star", "named"], ["destructive"])
    assert broken(hivelink("sql", "-e", "ALTER TABLE t SET ('topic' = 'x')").stderr) == []
    assert broken(hivelink("sql", "-e", "ALTER TABLE t RENAME b TO c").stderr) == ["named"]
    assert broken(hivelink("sql", "-e", "ALTER TABLE t RENAME TO u").stderr) == ["star", "counted", "named"]


def test_only_a_view_that_really_breaks_is_named(hivelink):
    hivelink("sql", "-e", f"""CREATE TABLE t (id INT, name STRING, r ROW<x INT, y INT>) {KAFKA};
                              CREATE TABLE u (id INT, name STRING) {KAFKA};
                              CREATE VIEW v AS SELECT t.r.x, u.name FROM t JOIN u ON t.id = u.id""")
    assert "rests on" not in hivelink("sql", "-e", "ALTER TABLE t DROP name").stderr
    assert "`v` rests on" in hivelink("sql", "-e", "ALTER TABLE t MODIFY r ROW<y INT>").stderr


def test_a_view_sees_the_files_table_and_not_the_stored_one(hivelink, folder):
    hivelink("sql", "-e", f"CREATE TABLE t (a INT) {KAFKA}; CREATE TABLE base (a INT) {KAFKA}")
    view = "CREATE VIEW v AS SELECT * FROM t;"
    hivelink("plan", "-", stdin=f"{view} CREATE TABLE t (a INT COMMENT 'new') {KAFKA}")
    refused = hivelink("plan", "-", stdin=f"{view} CREATE TABLE t (b INT) {KAFKA}", status=1)
    assert "move its statement up" in refused.stderr

    # Both files wait for the metastore.
    scripts = folder(a=view, b="CREATE TABLE t (b INT) LIKE base")
    hivelink("apply", scripts)
    hivelink("plan", "--check", scripts)
    assert [row["name"] for row in json.loads(hivelink("sql", "--json", "-e", "DESCRIBE v").stdout)] == ["a", "b"]


@pytest.mark.parametrize("script", [
    f"CREATE TEMPORARY TABLE x (s STRING) {KAFKA}; CREATE VIEW kept AS SELECT s FROM x",
    f"CREATE TEMPORARY FUNCTION x AS 'a.B'; CREATE TABLE kept (s STRING, c AS CAST(x(s) AS INT)) {KAFKA}"])
def test_a_stored_object_uses_a_temporary_one(hivelink, script):
    assert "`default`.`kept` uses `default`.`x`, which is temporary" in hivelink("check", "-", stdin=script).stderr


def test_views_over_a_kept_one(hivelink, folder):
    scripts = folder(a="CREATE VIEW top AS SELECT id FROM middle", b="CREATE VIEW middle AS SELECT id FROM dedup",
                     c="-- hivelink: keep view `default`.`dedup`\n")
    assert hivelink("check", scripts).stderr.count("which only the metastore has") == 2
    assert "create it in Flink first" in hivelink("plan", scripts / "b.sql", scripts / "c.sql", status=1).stderr


def test_a_table_of_another_catalog_is_unknown(hivelink):
    script = f"CREATE CATALOG pg WITH ('type' = 'jdbc'); CREATE TABLE t {KAFKA} LIKE pg.shop.users"
    assert "catalog `pg` is not connected to" in hivelink("check", "-", stdin=script, status=1).stderr


def test_the_risk_of_another_password_in_a_url(hivelink):
    table = "CREATE TABLE t (a INT) WITH ('connector' = 'mongodb', 'uri' = 'mongodb://app:{}')"
    hivelink("apply", "-", stdin=table.format("old@db"))
    risks = [json.loads(hivelink("plan", "--json", "-", stdin=table.format(rest)).stdout)["changes"][0]["risk"]
             for rest in ("new@db", "new@other", "@db")]
    assert risks == ["safe", "breaking", "destructive"]
