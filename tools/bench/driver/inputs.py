"""The DDL and partition names that the benchmarks feed in."""

import random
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


def varied_tables(count: int) -> str:
    """Kafka tables as people write them: of any width, with comments, nested types, metadata, keys and functions."""
    pick = random.Random(1)
    words = "user order item price created status region device session country payload source score code".split()

    def name() -> str:
        return "_".join(pick.sample(words, pick.randint(1, 3)))

    def any_type() -> str:
        if pick.random() < 0.9:
            return pick.choice(("STRING", "STRING", "TIMESTAMP_LTZ(3)", *TYPES))
        return pick.choice(("MAP<STRING, {}>", "ROW<`id` BIGINT, `value` {}>")).format(any_type())

    def table(number: int) -> str:
        names = dict.fromkeys(name() for _ in range(pick.randint(5, 30)))
        parts = [f"`{column}` {any_type()}" + pick.choice(("", f" COMMENT 'The {column}'")) for column in names]
        time = pick.choice(("TO_TIMESTAMP(FROM_UNIXTIME(ms / 1000))", "TO_TIMESTAMP_LTZ(ms, 3)"))
        parts += ["ms BIGINT NOT NULL", "sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL", f"ts AS {time}",
                  f"WATERMARK FOR ts AS ts - INTERVAL '{pick.randint(1, 59)}' SECOND"]
        if pick.random() < 0.5:
            parts.append("PRIMARY KEY (ms) NOT ENFORCED")
        body = ",\n  ".join(parts)
        return (f"CREATE TABLE {name()}_{number} (\n  {body}\n) WITH ('connector' = 'kafka', 'topic' = '{name()}', "
                "'properties.bootstrap.servers' = 'localhost:9092', 'format' = 'json')")

    return script(map(table, range(count)))


def table_names(first: int, count: int) -> list[str]:
    return [f"t{number:06}" for number in range(first, first + count)]


def kafka_tables(database: str, names: Iterable[str]) -> str:
    return script(kafka_table(f"{database}.{name}") for name in names)


def partitioned_table(name: str, location: str) -> str:
    return script([HIVE_DIALECT, f"CREATE EXTERNAL TABLE {name} (id BIGINT, kind STRING, amount DECIMAL(12, 2)) "
                                 f"PARTITIONED BY (dt STRING, hr INT) STORED AS ORC LOCATION 'file:{location}'"])


def partition_names(count: int) -> list[str]:
    return [f"dt=d{number // 24:05}/hr={number % 24}" for number in range(count)]
