"""hivelink, real Flink and real Hive read each other's objects, on every metastore version.

Each writer runs the same scripts in a database of its own. One JVM for each version does all the Java work.
"""

import re

import pytest
from exchange import HERE, Exchange

WRITERS = ("hivelink", "flink", "hivelink_dialect", "flink_dialect", "hive", "flink_then_hivelink",
           "hivelink_then_flink")
EXAMPLE_WRITERS = ("hivelink_example", "flink_example")
VIEW_ROWS = {
    "projected": ["[11, N1]", "[12, N2]", "[13, N3]", "[14, N4]", "[15, N5]"],
    "filtered": ["[2, 4, n2]", "[4, 8, n4]"],
    "joined": ["[4, n2]"],
    "grouped": ["[0, 2, 12]", "[1, 3, 18]"],
}


def named(kind, *names):
    return [f"{kind} {name}" for name in names]


CHANGED = named("table", "events", "new_name", "facts")
CONSTRAINED = named("table", "keyed", "required_only")
OBJECTS = [
    "database",
    *named("table", "every_type", "clicks", "generic_parts", "liked", "hive_types", "measured", "parts", "numbers",
           "landed", *VIEW_ROWS),
    *CHANGED,
    *named("function", "shout", "in_scala", "in_python", "from_jar", "replaced", "with_resources"),
    *named("partition parts", "eu|1", "10:30 50% x+y=z|3", "Upper|-4", "north/east|23"),
]
DIALECT_OBJECTS = [
    *named("table", "plain", "delimited", "with_serde", "as_orc", "as_parquet", "as_sequencefile", "as_rcfile",
           "reshaped"),
    *named("partition as_orc", "2024-01-01|1", "2024-01-02|2"),
]

# Books that servers and engines keep for themselves.
BOOKKEEPING = re.compile(r"(option|property)\.(transient_lastDdlTime|numFiles|numFilesErasureCoded|totalSize|numRows"
                         r"|rawDataSize|COLUMN_STATS_ACCURATE|last_modified_(by|time)|bucketing_version)")


def without(facts, *keys):
    return {key: value for key, value in facts.items() if key not in keys and not BOOKKEEPING.fullmatch(key)}


def has_not_null(server):
    return server.version != "2.3"


def example_for(exchange, writer):
    text = (HERE.parent.parent / "examples/orders.sql").read_text(encoding="utf-8")
    return re.sub(r"\bshop\b", exchange.database(writer), text)


def create_database(exchange, writer):
    return f"CREATE DATABASE {exchange.database(writer)} COMMENT 'For tests' WITH ('Owner.Team' = 'data')"


def write_with_hivelink(exchange, scripts):
    exchange.sql(None, *(create_database(exchange, writer) for writer in WRITERS if writer != "flink"))
    exchange.sql("hivelink", *exchange.statements("hivelink", *scripts))
    exchange.library("write", "hivelink")
    exchange.sql("hivelink_dialect", "SET 'table.sql-dialect' = 'hive'",
                 *exchange.statements("hivelink_dialect", "hive_dialect"))
    exchange.sql("hivelink_then_flink", *exchange.statements("hivelink_then_flink", "before_changes"))
    exchange.hivelink("sql", "--hive-conf-dir", exchange.server.conf_dir, "-f", "-",
                      stdin=example_for(exchange, "hivelink_example"))


def java_steps(exchange, scripts):
    def step(action, writer, *arguments):
        return [action, exchange.database(writer), *arguments]

    def script(action, writer, *names):
        return step(action, writer, *exchange.statements(writer, *names))

    example = re.sub(r"(?m)^\s*--.*\n", "", example_for(exchange, "flink_example"))
    changes = exchange.sql_arguments("flink_then_hivelink", *exchange.statements("flink_then_hivelink", "changes"))
    return {
        "create": ["sql", "default", create_database(exchange, "flink")],
        "objects": script("sql", "flink", *scripts),
        "api objects": step("write", "flink"),
        "example": ["sql", "default", *filter(str.strip, example.split(";\n"))],
        "before hivelink's changes": script("sql", "flink_then_hivelink", "before_changes"),
        "hivelink's changes": ["command", "default", str(exchange.hivelink.binary), *changes],
        "Flink's changes": script("sql", "hivelink_then_flink", "changes"),
        "dialect": script("hive-sql", "flink_dialect", "hive_dialect"),
        "hive": script("hive", "hive", "hive_dialect", "hive_views"),
        "is_generic": step("is-generic", "hivelink_example", "orders", "daily_orders"),
        "job": step("sql", "hivelink", "INSERT INTO landed SELECT id, twice, shout(word) FROM numbers"),
        **{f"query {view}": step("sql", "hivelink", f"SELECT * FROM {view}") for view in VIEW_ROWS},
        **{f"describe {writer}": step("describe", writer) for writer in (*WRITERS, *EXAMPLE_WRITERS)},
    }


@pytest.fixture(scope="module")
def exchange(metastore, peers, module_hivelink):
    exchange = Exchange(metastore, peers, module_hivelink)
    scripts = ["objects", "before_changes", "changes", *(["constraints"] if has_not_null(metastore) else [])]
    write_with_hivelink(exchange, scripts)
    exchange.run_java(java_steps(exchange, scripts))
    return exchange


def as_flink_stores(facts):
    """Flink drops the comments of a Hive table's columns, which hivelink and Hive keep."""
    is_hive = facts.get("option.connector") == "hive"
    return without(facts, *(key for key in facts if is_hive and re.fullmatch(r"column\.\d+\.comment", key)))


def assert_same_for_flink(exchange, writer, reference, name):
    # A view's text may be spelled otherwise, and is tested by running it. The server recounts Flink's files.
    unlike = ("option.is_generic", "query.original", "query.expanded", "statistics")
    ours, flinks = (without(exchange.flink_reads(each)[name], *unlike) for each in (writer, reference))
    assert as_flink_stores(ours) == flinks


def assert_readers_agree(exchange, writer, name):
    # hivelink shows these two as the table's kind and as `external`.
    unlike = ("option.is_generic", "option.EXTERNAL")
    assert without(exchange.hivelink_reads(writer)[name]) == without(exchange.flink_reads(writer)[name], *unlike)


def test_every_java_step_succeeds(exchange):
    for step in exchange.java_results:
        exchange.java(step)
    assert exchange.java("hivelink's changes") == 0


@pytest.mark.parametrize("writer", ["hivelink", "flink"])
def test_both_readers_find_exactly_the_objects_written(exchange, writer):
    expected = {*OBJECTS, *(CONSTRAINED if has_not_null(exchange.server) else [])}
    assert set(exchange.flink_reads(writer)) == expected
    assert set(exchange.hivelink_reads(writer)) == expected


@pytest.mark.parametrize("name", OBJECTS)
def test_flink_reads_hivelinks_object_as_its_own(exchange, name):
    assert_same_for_flink(exchange, "hivelink", "flink", name)


@pytest.mark.parametrize("name", OBJECTS)
def test_hivelink_reads_flinks_object_as_flink_does(exchange, name):
    assert_readers_agree(exchange, "flink", name)


def test_keys_and_not_null_of_hive_tables(exchange):
    if not has_not_null(exchange.server):
        for statement in exchange.statements("hivelink", "constraints"):
            assert "NOT NULL" in exchange.sql("hivelink", statement, status=1).stderr
        return
    keyed = exchange.flink_reads("hivelink")["table keyed"]
    assert (keyed["primary_key.columns"], keyed["column.2.type"]) == ("b,a", "INT NOT NULL")
    for name in CONSTRAINED:
        assert_same_for_flink(exchange, "hivelink", "flink", name)
        assert_readers_agree(exchange, "flink", name)


def test_flink_reads_hivelinks_statistics(exchange):
    objects = exchange.flink_reads("hivelink")
    assert objects["table measured"]["statistics"] == "[5000000000, 3, 4096, 8192]"
    assert objects["table measured"]["statistics.price"] == "[3, 60, -129.75, 32768.5]"
    assert objects["partition parts north/east|23"]["statistics"] == "[11, 2, 300, 400]"


@pytest.mark.parametrize("writer", ["flink_then_hivelink", "hivelink_then_flink"])
def test_each_alters_the_others_tables(exchange, writer):
    assert set(exchange.flink_reads(writer)) == {"database", *CHANGED}
    for name in CHANGED:
        assert_same_for_flink(exchange, writer, "flink", name)
        assert_readers_agree(exchange, writer, name)


def test_flink_runs_a_job_between_hivelinks_tables(exchange):
    exchange.java("job")
    files = (exchange.folder / "hivelink/landed").glob("part-*")
    rows = sorted(line for file in files for line in file.read_text().splitlines())
    assert rows == [f'{n},{2 * n},"n{n}!"' for n in range(1, 6)]


@pytest.mark.parametrize("view", VIEW_ROWS)
def test_flink_queries_hivelinks_view(exchange, view):
    rows = []
    for change in exchange.java(f"query {view}"):  # Such as +I[1, a] or -U[1, a].
        (rows.append if change[0] == "+" else rows.remove)(change[2:])
    assert sorted(rows) == VIEW_ROWS[view]


def hive_record(facts):
    """Hive 3 respelled the key for collections. Hive takes two names for each of these output formats."""
    formats = {"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat": "text",
               "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat": "text",
               "org.apache.hadoop.mapred.SequenceFileOutputFormat": "sequence",
               "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat": "sequence"}
    return {key.replace("colelction", "collection"): formats.get(value, value)
            for key, value in without(facts, "option.is_generic").items()}


@pytest.mark.parametrize("name", DIALECT_OBJECTS)
def test_hive_dialect_stores_what_hive_stores(exchange, name):
    ours, hives = (hive_record(exchange.flink_reads(writer)[name]) for writer in ("hivelink_dialect", "hive"))
    assert ours == hives


@pytest.mark.parametrize("name", DIALECT_OBJECTS)
def test_hive_dialect_stores_what_flink_stores(exchange, name):
    ours, flinks = (hive_record(exchange.flink_reads(writer)[name]) for writer in ("hivelink_dialect", "flink_dialect"))
    # Unlike Hive, Flink copies the serde property field.delim to this one.
    unlike = "storage.serde.serialization.format"
    assert without(as_flink_stores(ours), unlike) == without(flinks, unlike)


@pytest.mark.parametrize("writer", ["hive", "flink_dialect"])
def test_hivelink_reads_hive_dialect_tables_as_flink_does(exchange, writer):
    for name in DIALECT_OBJECTS:
        assert_readers_agree(exchange, writer, name)


def test_hives_views_are_read_listed_shown_and_dropped(exchange):
    for name in named("table", "by_hive", "exploded"):
        assert_readers_agree(exchange, "hive", name)
    assert "by_hive" in exchange.sql("hive", "SHOW VIEWS").stdout
    assert "LATERAL VIEW explode" in exchange.sql("hive", "SHOW CREATE VIEW exploded").stdout
    exchange.sql("hive", "DROP VIEW by_hive")
    left = exchange.sql("hive", "SHOW VIEWS").stdout
    assert "exploded" in left and "by_hive" not in left


def test_the_example_is_shown_by_a_new_process_and_read_by_flink(exchange):
    shown = exchange.sql("hivelink_example", "SHOW CREATE TABLE orders", "SHOW CREATE TABLE daily_orders").stdout
    assert all(text in shown for text in ("WATERMARK FOR", "'kafka'", "PARTITIONED BY", "'hive'"))
    for name in named("table", "orders", "daily_orders"):
        assert_same_for_flink(exchange, "hivelink_example", "flink_example", name)
    assert exchange.java("is_generic") == ["true", "false"]
