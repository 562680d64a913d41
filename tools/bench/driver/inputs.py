"""The DDL and partition names that the benchmarks feed in."""

from collections.abc import Iterable

TYPES = ("BIGINT", "STRING", "DECIMAL(12, 2)", "INT", "BOOLEAN", "DOUBLE", "VARCHAR(64)", "DATE", "ARRAY<STRING>")
HIVE_DIALECT = "SET 'table.sql-dialect' = 'hive'"


def script(statements: Iterable[str]) -> str:
    return "".join(f"{statement};\n" for statement in statements)


def lines(items: Iterable[str]) -> str:
    return "".join(f"{item}\n" for item in items)


def columns(count: int) -> str:
    return ",\n  ".join(f"column_{i} {TYPES[i % len(TYPES)]}" for i in range(count))


def kafka_table(name: str) -> str:
    """Twenty columns, one of them computed, and a watermark."""
    return f"""CREATE TABLE IF NOT EXISTS {name} (
  {columns(18)},
  event_time TIMESTAMP(3),
  total AS column_2 * column_3,
  WATERMARK FOR event_time AS event_time - INTERVAL '5' SECOND
) WITH ('connector' = 'kafka', 'topic' = 'events', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset')"""


def table_names(first: int, count: int) -> list[str]:
    return [f"t{number:06}" for number in range(first, first + count)]


def kafka_tables(database: str, names: Iterable[str]) -> str:
    return script(kafka_table(f"{database}.{name}") for name in names)


def partitioned_table(name: str, location: str) -> str:
    return script([HIVE_DIALECT, f"CREATE EXTERNAL TABLE {name} (id BIGINT, kind STRING, amount DECIMAL(12, 2)) "
                                 f"PARTITIONED BY (dt STRING, hr INT) STORED AS ORC LOCATION 'file:{location}'"])


def partition_names(count: int) -> list[str]:
    return [f"dt=d{number // 24:05}/hr={number % 24}" for number in range(count)]
