"""The jobs of the comparison, as each contender does them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

from launcher.files import Failure

from . import inputs
from .programs import Programs, Sample, Worker

# Does the job once against the metastore at a port.
Contender = Callable[[int], Sample]


@dataclass(frozen=True)
class Sizes:
    statements: int
    tables: int
    partitions: int
    many_tables: int
    many_partitions: int


FULL = Sizes(statements=10_000, tables=500, partitions=5_000, many_tables=10_000, many_partitions=100_000)
QUICK = Sizes(statements=200, tables=20, partitions=100, many_tables=200, many_partitions=1_000)


@dataclass
class Job:
    title: str
    # By name: cli, library, flink, limit.
    contenders: dict[str, Contender]
    # How many times faster than Flink: directly, and through the delay.
    goals: list[float | None] = field(default_factory=list)
    # Held against the limit, and repeated through the delay.
    server_bound: bool = False
    # Run once, for its peak memory.
    large: bool = False
    # For contenders that need more than one. Flink's planner and the server's reads take a JVM seconds to compile.
    warm_ups: dict[str, int] = field(default_factory=dict)


def expect(count: int, sample: Sample, found: int | None = None) -> Sample:
    """A contender that did not do the whole job must not win."""
    if (actual := sample.items if found is None else found) != count:
        raise Failure(f"a contender handled {actual} items instead of {count}")
    return sample


class Jobs:
    """Each public method returns a job, and sets up what it needs on the server."""

    def __init__(self, programs: Programs, port: int, sizes: Sizes, flink: Worker, limit: Worker,
                 cold_flink: list[str]) -> None:
        self.programs, self.port, self.sizes = programs, port, sizes
        self.flink, self.limit, self.cold_flink = flink, limit, cold_flink
        self.serial = itertools.count()
        self.created_tables = 0
        self.sql(inputs.script(f"CREATE DATABASE {name}" for name in ("existing", "created", "by_flink", "lake")))

    def cli(self, port: int, *arguments: str) -> Sample:
        return self.programs.hivelink(*arguments, "--metastore", f"thrift://127.0.0.1:{port}")

    def library(self, job: str, port: int, *arguments: str) -> Sample:
        """Timed inside the program, from before it connects."""
        sample = self.programs.library(job, str(port), *arguments)
        seconds, items = sample.output.split()
        return Sample(float(seconds), sample.peak_kib, int(items))

    def sql(self, script: str) -> None:
        self.cli(self.port, "sql", "-e", script)

    def existing_tables(self) -> str:
        """Sees to it that the database `existing` has its tables, and returns their script."""
        names = inputs.table_names(0, self.sizes.tables)
        path = self.programs.write("existing.sql", inputs.kafka_tables("existing", names))
        self.cli(self.port, "apply", path)
        return path

    def directories(self, count: int) -> str:
        """Makes partitions' directories, and returns the file of their names."""
        names = inputs.partition_names(count)
        for name in names:
            (self.programs.scratch / "lake" / name).mkdir(parents=True, exist_ok=True)
        return self.programs.write(f"names-{count}", inputs.lines(names))

    def empty_table(self) -> str:
        table = f"lake.p{next(self.serial)}"
        self.sql(inputs.partitioned_table(table, str(self.programs.scratch / "lake")))
        return table

    def filled_table(self, count: int) -> str:
        table = self.empty_table()
        self.limit.run("add", self.port, table, self.directories(count))
        return table

    def cold(self) -> Job:
        self.existing_tables()
        (self.programs.scratch / "conf").mkdir()

        def with_site(command: list[str]) -> Contender:
            def run(port: int) -> Sample:
                self.programs.write("conf/hive-site.xml", "<configuration><property><name>hive.metastore.uris</name>"
                                    f"<value>thrift://127.0.0.1:{port}</value></property></configuration>")
                sample = self.programs.measure(*command)
                return expect(self.sizes.tables, sample, sample.output.count(" t0"))
            return run

        show = ["sql", "--hive-conf-dir", "conf", "-e", "SHOW TABLES FROM existing"]
        return Job("Cold process, one `SHOW TABLES`", {
            "cli": with_site([str(self.programs.build / "hivelink"), *show]),
            "library": with_site([str(self.programs.build / "bench_library"), "cold", "conf", "existing"]),
            "flink": with_site([*self.cold_flink, "cold", "conf", "existing"]),
            "limit": lambda port: self.limit.run("list", port, "existing"),
        }, [200], warm_ups={"limit": self.sizes.tables * 2})  # It is the client that is cold, not the server.

    def translate(self) -> Job:
        count = self.sizes.statements
        script = inputs.script(map(inputs.kafka_table, inputs.table_names(0, count)))
        return self.translation(f"Translate {count:,} statements of 20 columns", script, [100])

    def translate_varied(self) -> Job:
        count = self.sizes.statements
        return self.translation(f"Translate {count:,} varied statements", inputs.varied_tables(count), [])

    def translation(self, title: str, script: str, goals: list[float | None]) -> Job:
        count = self.sizes.statements
        path = self.programs.write("translate.sql", script)
        # Flink's records stay in memory, so the timed runs write none to a disk either.
        convert = ("convert", "--to", "json", path)
        checked = self.programs.hivelink(*convert)
        expect(count, checked, checked.output.count('"flink.topic"'))
        return Job(title, {
            "cli": lambda _: self.programs.hivelink(*convert, keep_output=False),
            "library": lambda port: expect(count, self.library("translate", port, path)),
            "flink": lambda port: expect(count, self.flink.run("translate", port, path)),
        }, goals, warm_ups={"flink": 5})

    def script(self) -> Job:
        path, count = self.existing_tables(), self.sizes.tables
        return Job(f"Script of {count:,} `CREATE TABLE IF NOT EXISTS` whose tables exist", {
            "cli": lambda port: self.cli(port, "sql", "-f", path),
            "library": lambda port: expect(count, self.library("script", port, path)),
            "flink": lambda port: expect(count, self.flink.run("script", port, path)),
            "limit": lambda port: expect(count, self.limit.run("list", port, "existing")),
        }, [20], warm_ups={"flink": 3})

    def apply(self) -> Job:
        path, count = self.existing_tables(), self.sizes.tables
        return Job(f"`apply` {count:,} unchanged tables", {
            "cli": lambda port: self.cli(port, "apply", path),
            "library": lambda port: expect(0, self.library("apply", port, path)),
            "flink": lambda port: expect(count, self.flink.run("script", port, path)),
            "limit": lambda port: expect(count, self.limit.run("tables", port, "existing")),
        }, [4], server_bound=True, warm_ups={"limit": 8})

    def export(self) -> Job:
        self.existing_tables()
        count = self.sizes.tables

        def command(port: int) -> Sample:
            sample = self.cli(port, "export", "existing")
            return expect(count, sample, sample.output.count("CREATE TABLE"))

        return Job(f"Export {count:,} tables", {
            "cli": command,
            "library": lambda port: expect(count, self.library("export", port, "existing")),
            "flink": lambda port: expect(count, self.flink.run("export", port, "existing")),
            "limit": lambda port: expect(count, self.limit.run("tables", port, "existing")),
        }, [2.7], server_bound=True, warm_ups={"limit": 3})

    def create(self) -> Job:
        self.existing_tables()
        count, model = self.sizes.tables, "existing.t000000"

        def creating(run: Callable[[int, str, str], Sample]) -> Contender:
            """All of these fill one database, which `large_plan` goes on to use."""
            def contender(port: int) -> Sample:
                names = inputs.table_names(self.created_tables, count)
                self.created_tables += count
                sample = run(port, self.programs.write("create.sql", inputs.kafka_tables("created", names)),
                             self.programs.write("create-names", inputs.lines(names)))
                return expect(self.created_tables, sample, self.limit.run("list", self.port, "created").items)
            return contender

        def flink(port: int) -> Sample:
            script = inputs.kafka_tables("by_flink", inputs.table_names(next(self.serial) * count, count))
            return expect(count, self.flink.run("script", port, self.programs.write("create.sql", script)))

        return Job(f"Create {count:,} tables", {
            "cli": creating(lambda port, script, _: self.cli(port, "apply", script)),
            "library": creating(lambda port, script, _: self.library("apply", port, script)),
            "flink": flink,
            "limit": creating(lambda port, _, names: self.limit.run("create", port, model, "created", names)),
        }, [1.7, 8], server_bound=True)

    def add(self) -> Job:
        count = self.sizes.partitions
        names = self.directories(count)

        def adding(run: Callable[[int, str], Sample]) -> Contender:
            def contender(port: int) -> Sample:
                table = self.empty_table()
                sample = run(port, table)
                return expect(round(count * sample.share), sample, self.limit.run("names", self.port, table).items)
            return contender

        return Job(f"Add {count:,} partitions whose directories exist", {
            "cli": adding(lambda port, table: self.cli(port, "partitions", "add", table, names)),
            "library": adding(lambda port, table: self.library("add", port, table, names)),
            "flink": adding(lambda port, table: self.flink.run("add", port, table, names)),
            "limit": adding(lambda port, table: self.limit.run("add", port, table, names)),
        }, [12], server_bound=True)

    def listing(self, table: str, count: int) -> Contender:
        def command(port: int) -> Sample:
            sample = self.cli(port, "partitions", "list", "--locations", table)
            return expect(count, sample, sample.output.count("\tfile:"))
        return command

    def read(self) -> Job:
        count = self.sizes.partitions
        table = self.filled_table(count)
        return Job(f"Read {count:,} partitions with their locations", {
            "cli": self.listing(table, count),
            "library": lambda port: expect(count, self.library("read", port, table)),
            "flink": lambda port: expect(count, self.flink.run("read", port, table)),
            "limit": lambda port: expect(count, self.limit.run("read", port, table)),
        }, [50], server_bound=True, warm_ups={"limit": 8})

    def large_plan(self) -> Job:
        count = self.sizes.many_tables
        missing = inputs.table_names(self.created_tables, count - self.created_tables)
        if missing:
            self.cli(self.port, "apply", self.programs.write("create.sql", inputs.kafka_tables("created", missing)))
            self.created_tables = count
        path = self.programs.write("large.sql", inputs.kafka_tables("created", inputs.table_names(0, count)))
        return Job(f"`plan` {count:,} unchanged tables", {
            "cli": lambda port: self.cli(port, "plan", "--check", path),
        }, large=True)

    def large_list(self) -> Job:
        count = self.sizes.many_partitions
        return Job(f"List {count:,} partitions with their locations", {
            "cli": self.listing(self.filled_table(count), count),
        }, large=True)


ROWS: dict[str, Callable[[Jobs], Job]] = {
    "cold": Jobs.cold, "translate": Jobs.translate, "varied": Jobs.translate_varied, "script": Jobs.script,
    "apply": Jobs.apply, "export": Jobs.export, "read": Jobs.read, "create": Jobs.create, "add": Jobs.add,
    "large-plan": Jobs.large_plan, "large-list": Jobs.large_list,
}
