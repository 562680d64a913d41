"""Real Flink writes files through generic tables, and real Spark reads them through the converted ones."""

import json
import os
import re

from engines import accepted_cases, flink, run_statements

TEXT = "a,\"b\" 'c' \\N 订单"
# A column's type, then for two rows Flink's expression and what a reader must see. A third row is all NULL.
COLUMNS = {
    "tiny": ("TINYINT", ("CAST(-128 AS TINYINT)", -128), ("CAST(1 AS TINYINT)", 1)),
    "big": ("BIGINT", ("9007199254740993", 9007199254740993), ("-1", -1)),
    "ratio": ("DOUBLE", ("1e-7", 1e-7), ("2.5e0", 2.5)),
    "flag": ("BOOLEAN", ("TRUE", True), ("FALSE", False)),
    "price": ("DECIMAL(10, 2)", ("100", "100.00"), ("-0.05", "-0.05")),
    "exact_sum": ("DECIMAL(38, 18)", ("CAST('12345678901234567890.123456789012345678' AS DECIMAL(38, 18))",
                                      "12345678901234567890.123456789012345678"), ("1", "1.000000000000000000")),
    "due": ("DATE", ("DATE '2024-02-29'", "2024-02-29"), ("DATE '1901-01-01'", "1901-01-01")),
    "placed": ("TIMESTAMP(6)", ("TIMESTAMP '2024-02-29 10:00:00.123456'", "2024-02-29 10:00:00.123456"),
               ("TIMESTAMP '1999-12-31 00:00:00'", "1999-12-31 00:00:00.000000")),
    "note": ("STRING", ("'" + TEXT.replace("'", "''") + "'", TEXT), ("''", "")),
    "lines": ("STRING", ("'one' || CHR(10) || 'two' || CHR(9)", "one\ntwo\t"), ("' '", " ")),
    "code": ("VARCHAR(3)", ("CAST('abcdef' AS STRING)", "abc"), ("'a'", "a")),
    "padded": ("CHAR(3)", ("'a'", "a  "), ("'abc'", "abc")),
    "blob_": ("BYTES", ("x'00ff'", "AP8="), ("x'41'", "QQ==")),
    "MixedCase": ("INT", ("1", 1), ("2", 2)),
    "tags": ("MAP<STRING, INT>", ("MAP['K', 1, 'n', CAST(NULL AS INT)]", {"K": 1, "n": None}), ("MAP['', 2]", {"": 2})),
    "items": ("ARRAY<ROW<sku STRING, sizes ARRAY<INT>>>",
              ("ARRAY[ROW('a', ARRAY[1, CAST(NULL AS INT)])]", [{"sku": "a", "sizes": [1, None]}]),
              ("ARRAY[ROW(CAST(NULL AS STRING), ARRAY[2])]", [{"sku": None, "sizes": [2]}])),
    "Region": ("STRING", ("'a/b 10:30 50% x+y'", "a/b 10:30 50% x+y"), ("'north'", "north")),
    "shard": ("INT", ("-1", -1), ("7", 7)),
}
# A format's options, and the columns that it is refused with or cannot hold.
FORMATS = {
    "parquet": ("", []),
    "json": (", 'partition.default-name' = 'none'", ["blob_"]),
    "orc": ("", ["MixedCase"]),
    "avro": ("", ["MixedCase", "placed"]),
    "csv": (", 'csv.disable-quote-character' = 'true', 'csv.null-literal' = 'NUL', 'csv.field-delimiter' = '\\t'",
            ["lines", "blob_", "tags", "items"]),
}
# Not UTC, in which a shifted timestamp would go unseen.
ENVIRONMENT = os.environ | {"TZ": "Asia/Shanghai"}


def columns_of(format):
    return [name for name in COLUMNS if name not in FORMATS[format][1]]


def create(format, folder):
    columns = ", ".join(f"`{name}` {COLUMNS[name][0]}" for name in columns_of(format))
    return (f"CREATE TABLE in_{format} ({columns}, seen AS PROCTIME()) PARTITIONED BY (`Region`, shard) WITH "
            f"('connector' = 'filesystem', 'path' = '{folder / format}', 'format' = '{format}'{FORMATS[format][0]})")


def inserts(format):
    rows = [", ".join(COLUMNS[name][row][0] for name in columns_of(format)) for row in (1, 2)]
    rows.append(", ".join(f"CAST(NULL AS {COLUMNS[name][0]})" for name in columns_of(format)))
    return [f"INSERT INTO in_{format} SELECT {row};" for row in rows]


def select(format):
    fields = ", ".join(f"CAST({name} AS STRING) AS {name}" if "DECIMAL" in COLUMNS[name][0] else f"`{name.lower()}`"
                       for name in columns_of(format))
    options = "map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'ignoreNullFields', 'false')"
    return f"SELECT to_json(struct({fields}), {options}) FROM in_{format}_hive"


def test_spark_reads_the_rows_that_flink_wrote(peers, hivelink, tmp_path, database_name):
    # Spark's own Hive client, which is 2.3, cannot talk to 4.0.
    server = peers.metastore("3.1")
    use = [f"CREATE DATABASE {database_name}", f"USE {database_name}"]
    tables = use + [create(format, tmp_path) for format in FORMATS]
    job = " ".join(insert for format in FORMATS for insert in inserts(format))
    # Before Hive's jar, which holds older copies of both libraries.
    formats_first = {"CLASSPATH": peers.run("classpath", "parquet,avro").strip()}
    flink(peers, server, [*tables, f"EXECUTE STATEMENT SET BEGIN {job} END"], env=ENVIRONMENT | formats_first)

    converted = hivelink("convert", "-", "--widen", "--suffix", "_hive", stdin=";\n".join(tables)).stdout
    hivelink("apply", "-", "--metastore", server.uri, stdin=converted)
    for format in FORMATS:
        hivelink("partitions", "sync", f"{database_name}.in_{format}_hive", "--metastore", server.uri)

    # Spark has readers of its own for these two; the second time it uses Hive's.
    queries = [*map(select, FORMATS), "SET spark.sql.hive.convertMetastoreParquet=false",
               "SET spark.sql.hive.convertMetastoreOrc=false", select("parquet"), select("orc")]
    results = run_statements(peers, "spark,json-serde", "SparkSql.java", [use[1], *queries], server.uri, tmp_path,
                             env=ENVIRONMENT, cwd=tmp_path)[1:]
    readings = zip([*FORMATS, "parquet", "orc"], results[:len(FORMATS)] + results[-2:])
    for number, (format, rows) in enumerate(readings):
        expected = [{name.lower(): COLUMNS[name][row][1] for name in columns_of(format)} for row in (1, 2)]
        expected.append({name.lower(): None for name in columns_of(format)})
        if number >= len(FORMATS) or format not in ("parquet", "orc"):
            # So Spark shows the NULL partition of any table that it reads through a serde.
            expected[-1]["region"] = "__HIVE_DEFAULT_PARTITION__"
        assert sorted(map(json.loads, rows), key=lambda row: row["shard"] or 99) == expected, format
    hivelink("sql", "--metastore", server.uri, "-e", f"DROP DATABASE {database_name} CASCADE")


AWKWARD = r"""
CREATE DATABASE shop COMMENT 'it''s; \' WITH ('a''b' = 'c\');
CREATE TABLE shop.`select` (`a``b` INT NOT NULL COMMENT 'x''; \', `from` ROW<`end` ARRAY<DATE>>, dt STRING,
  CONSTRAINT `k` PRIMARY KEY (`a``b`) NOT ENFORCED) COMMENT '订单' PARTITIONED BY (dt) WITH ('connector' = 'kafka');
CREATE TABLE shop.files (n INT) WITH ('connector' = 'filesystem', 'path' = 's3a://b/it''s', 'format' = 'csv',
  'csv.field-delimiter' = '\u0001');
CREATE TABLE shop.events (n INT) WITH ('connector' = 'filesystem', 'path' = '/data', 'format' = 'json');
CREATE VIEW shop.v AS SELECT n FROM shop.files;
SET 'table.sql-dialect' = 'hive';
CREATE TABLE shop.buckets (a INT, b STRING) CLUSTERED BY (a) SORTED BY (b DESC) INTO 4 BUCKETS SKEWED BY (b) ON ('x')
  STORED AS ORC;
"""


def test_hive_parses_what_convert_prints(peers, hivelink, tmp_path):
    printed = [hivelink("convert", "-", stdin=AWKWARD).stdout]
    printed += [hivelink("convert", "-", "--widen", stdin="\n;\n".join(case), status=None).stdout
                for case in accepted_cases()]
    statements = sorted({part for text in printed for part in re.split(r";\n(?:\n|\Z)", text) if part})
    assert len(statements) > 50
    run_statements(peers, "hive-3.1", "HiveParser.java", statements, tmp_path)
    # NOT NULL came with Hive 3.
    older = [text for text in statements if "NOT NULL" not in text]
    run_statements(peers, "hive-2.3", "HiveParser.java", older, tmp_path)
