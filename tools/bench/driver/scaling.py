"""Times every command and catalog call on the embedded store, at a usual size and at ten times that."""

import shutil
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from . import inputs, report
from .programs import Programs, Sample

Steps = Iterator[tuple[str, Sample]]
# Past this, ten times the input has cost more than noise and a logarithm explain.
NOT_LINEAR = 15
# Shorter times are mostly noise.
MEASURABLE_SECONDS = 0.02


class Store:
    """An empty embedded store, and the commands that work on it."""

    def __init__(self, programs: Programs) -> None:
        self.programs = programs
        self.folder = programs.scratch / "store"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    def run(self, *arguments: str) -> Sample:
        return self.programs.hivelink(*arguments, "--metastore", f"sqlite:{self.folder / 'metastore.db'}")

    def sql(self, *statements: str) -> Sample:
        return self.run("sql", "-f", self.programs.write("statements.sql", inputs.script(statements)))

    def life_cycle(self, statements: list[str], changed: list[str]) -> Steps:
        """Every command that takes scripts or gives them."""
        path = self.programs.write("scaling.sql", inputs.script(statements))
        yield "`check`", self.programs.hivelink("check", path)
        for form in ("hive", "flink", "json"):
            yield f"`convert --to {form}`", self.programs.hivelink("convert", "--to", form, path)
        yield "`plan`, all new", self.run("plan", path)
        yield "`sql -f`", self.run("sql", "-f", path)
        yield "`plan`, unchanged", self.run("plan", "--check", path)
        yield "`export`", self.run("export", "-o", str(self.folder / "export"))
        yield "`apply`, all changed", self.run("apply", self.programs.write("scaling.sql", inputs.script(changed)))

    def catalog_calls(self, shape: str, size: int) -> Steps:
        """They share one process, so only the last has a peak memory: that of all."""
        sample = self.programs.library("calls", shape, str(size), str(self.folder / "calls.db"))
        for line in sample.output.splitlines():
            label, seconds = line.split("\t")
            yield label, Sample(float(seconds), 0)
        yield "these library calls together", sample


def tables(bodies: list[str], connector: str, owner: str = "a") -> list[str]:
    return [f"CREATE TABLE t{i} ({body}) WITH ('connector' = '{connector}', 'owner' = '{owner}')"
            for i, body in enumerate(bodies)]


def altered_tables(store: Store, bodies: list[str], connector: str) -> Steps:
    yield from store.life_cycle(tables(bodies, connector),
                                tables([f"{body}, added INT" for body in bodies], connector, owner="b"))


def wide(connector: str) -> Callable[[Store, int], Steps]:
    def steps(store: Store, size: int) -> Steps:
        yield from altered_tables(store, [inputs.columns(size)] * 5, connector)
        yield "`DESCRIBE`, `SHOW CREATE TABLE`", store.sql("DESCRIBE t0", "SHOW CREATE TABLE t0")
        yield "`CREATE TABLE LIKE`", store.sql("CREATE TABLE copied LIKE t0")
        yield "`CREATE VIEW`", store.sql(
            f"CREATE VIEW v AS SELECT {', '.join(f'column_{i}' for i in range(size))} FROM t0")
        yield "`ALTER TABLE ADD`, as many again", store.sql(
            f"ALTER TABLE t1 ADD ({', '.join(f'more_{i} INT' for i in range(size))})")
    return steps


def computed(store: Store, size: int) -> Steps:
    expressions = ", ".join(f"n{i} BIGINT, e{i} AS COALESCE(n{i} * 2, {i})" for i in range(size // 2))
    yield from altered_tables(store, [expressions] * 5, "datagen")
    yield from store.catalog_calls("columns", size)


def deep(store: Store, size: int) -> Steps:
    nested = "INT"
    for level in range(size):
        nested = (f"ARRAY<{nested}>", f"ROW<a INT, b {nested}>", f"MAP<STRING, {nested}>")[level % 3]
    yield "`type`", store.programs.hivelink("type", nested)
    yield from altered_tables(store, [f"a {nested}, b {nested}"] * 200, "hive")


def long_script(store: Store, size: int) -> Steps:
    yield from altered_tables(store, [inputs.columns(10)] * size, "datagen")
    yield "`SHOW TABLES`", store.sql("SHOW TABLES")
    yield "`CREATE VIEW`, `CREATE FUNCTION` for each", store.sql(*(
        f"CREATE VIEW v{i} AS SELECT column_0 FROM t{i}; CREATE FUNCTION f{i} AS 'example.F'" for i in range(size)))
    kept = store.programs.write("kept.sql", inputs.kafka_table("kept"))
    yield "`apply --prune`, dropping all", store.run("apply", "--prune", "--allow-drop", kept)
    yield from store.catalog_calls("tables", size)


def databases(store: Store, size: int) -> Steps:
    def script(owner: str) -> list[str]:
        return [f"CREATE DATABASE d{i} WITH ('owner' = '{owner}'); USE d{i}; {tables(['a INT'], 'datagen', owner)[0]}"
                for i in range(size)]

    yield from store.life_cycle(script("a"), script("b"))
    yield "`DROP DATABASE CASCADE` for each", store.sql(*(f"DROP DATABASE d{i} CASCADE" for i in range(size)))
    yield from store.catalog_calls("databases", size)


def partitions(store: Store, size: int) -> Steps:
    names = inputs.partition_names(size)
    listed = store.programs.write("names", inputs.lines(names))
    store.sql(inputs.partitioned_table("p", str(store.folder / "p")).rstrip(";\n"))
    yield "`partitions add`", store.run("partitions", "add", "p", listed)
    yield "`partitions list --locations`", store.run("partitions", "list", "--locations", "p")
    yield "`partitions list --filter`", store.run("partitions", "list", "--filter", "hr < 12", "p")
    yield "`SHOW PARTITIONS`", store.sql("SHOW PARTITIONS p")
    yield "`partitions drop`", store.run("partitions", "drop", "p", listed)
    for name in names:
        (store.folder / "p" / name).mkdir(parents=True, exist_ok=True)
    yield "`partitions sync`", store.run("partitions", "sync", "p")
    yield from store.catalog_calls("partitions", size)


def settings(store: Store, size: int) -> Steps:
    entries = "".join(f"<property><name>key.{i}</name><value>${{hive.metastore.uris}}/{i}</value></property>"
                      for i in range(size))
    uri = "<property><name>hive.metastore.uris</name><value>thrift://127.0.0.1:9083</value></property>"
    (store.folder / "hive-site.xml").write_text(f"<configuration>{uri}{entries}</configuration>")
    yield "`config`", store.programs.hivelink("config", "--hive-conf-dir", str(store.folder))


@dataclass
class Shape:
    unit: str
    usual: int
    steps: Callable[[Store, int], Steps]


SHAPES = {
    "wide": Shape("Columns in each of 5 generic tables", 1_000, wide("datagen")),
    "wide-hive": Shape("Columns in each of 5 Hive tables", 1_000, wide("hive")),
    "computed": Shape("Columns, half of them computed", 1_000, computed),
    "deep": Shape("Levels of nesting in 400 columns", 6, deep),
    "long": Shape("Tables", 500, long_script),
    "databases": Shape("Databases", 200, databases),
    "partitions": Shape("Partitions", 5_000, partitions),
    "settings": Shape("Settings in hive-site.xml", 1_000, settings),
}


def medians(programs: Programs, shape: Shape, size: int, runs: int) -> dict[str, Sample]:
    samples: dict[str, list[Sample]] = {}
    for _ in range(runs):
        for label, sample in shape.steps(Store(programs), size):
            samples.setdefault(label, []).append(replace(sample, output=""))
    return {label: Sample(statistics.median(s.seconds for s in group), max(s.peak_kib for s in group))
            for label, group in samples.items()}


def cells(label: str, usual: Sample, large: Sample) -> list[str]:
    slower = large.seconds / usual.seconds
    row = [label, report.duration(usual.seconds), report.duration(large.seconds),
           report.marked(report.times(slower), slower < NOT_LINEAR or large.seconds < MEASURABLE_SECONDS)]
    if not usual.peak_kib:
        return [*row, "", ""]
    larger = large.peak_kib / usual.peak_kib
    return [*row, report.mebibytes(large.peak_kib), report.marked(report.times(larger), larger < NOT_LINEAR)]


def measure(programs: Programs, keys: list[str], runs: int, divisor: int) -> str:
    parts = []
    for key in keys:
        print(f"running {key}", file=sys.stderr)
        shape = SHAPES[key]
        size = max(2, shape.usual // divisor)
        usual, large = (medians(programs, shape, count, runs) for count in (size, size * 10))
        parts.append(report.table(
            [shape.unit, f"{size:,}", f"{size * 10:,}", "Time grew", "Peak memory", "Memory grew"],
            (cells(label, usual[label], large[label]) for label in usual)))
    return "\n".join(parts)
