"""Lets hivelink, Flink and Hive write to one metastore, and hivelink and Flink describe what they find there."""

import ast
import json
import re
import subprocess
import uuid
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent


class Exchange:
    """Each writer has a database and a folder of its own. A description maps each object to its facts."""

    def __init__(self, server, peers, hivelink):
        self.server, self.peers, self.hivelink = server, peers, hivelink
        self.prefix = f"interop_{uuid.uuid4().hex[:8]}_"
        self.folder = hivelink.folder / self.prefix
        self.folder.mkdir()
        self.java_results = {}
        self.library_descriptions = {}

    def database(self, writer):
        return self.prefix + writer

    def statements(self, writer, *scripts):
        text = "".join((HERE / f"{script}.sql").read_text(encoding="utf-8") for script in scripts)
        text = re.sub(r"(?m)^--.*\n", "", text)
        text = Template(text).substitute(db=self.database(writer), dir=self.folder / writer)
        return [statement.strip() for statement in text.split(";\n") if statement.strip()]

    def sql_arguments(self, writer, *statements):
        use = [f"USE {self.database(writer)}"] if writer else []
        return ["sql", "--hive-conf-dir", self.server.conf_dir, "-e", ";\n".join([*use, *statements])]

    def sql(self, writer, *statements, **options):
        return self.hivelink(*self.sql_arguments(writer, *statements), **options)

    def library(self, action, writer):
        program = self.hivelink.binary.with_name("interop_library_side")
        return subprocess.run([program, action, self.server.host, self.server.port, self.database(writer)],
                              stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    def run_java(self, steps):
        """See FlinkSide.java."""
        steps_file, results_file = self.folder / "steps.json", self.folder / "results.json"
        steps_file.write_text(json.dumps(steps))
        client = "2.3" if self.server.version == "2.3" else "3.1"
        self.peers.run("java", "--java-option=-Djava.system.class.loader=UrlSystemLoader",
                       f"flink-dialect,{client},hadoop", HERE / "FlinkSide.java", self.server.conf_dir, steps_file,
                       results_file, cwd=self.folder)
        self.java_results = json.loads(results_file.read_text(encoding="utf-8"))

    def java(self, step):
        assert "value" in self.java_results[step], self.java_results[step]["error"]
        return self.java_results[step]["value"]

    def flink_reads(self, writer):
        return self.neutral(writer, self.java(f"describe {writer}"))

    def hivelink_reads(self, writer):
        if writer not in self.library_descriptions:
            facts = {}
            for name, key, value in map(ast.literal_eval, self.library("describe", writer).splitlines()):
                facts.setdefault(name, {})[key] = value
            self.library_descriptions[writer] = self.neutral(writer, facts)
        return self.library_descriptions[writer]

    def neutral(self, writer, facts):
        """Puts one word in place of the writer's database and folder, so that descriptions compare."""
        text = json.dumps(facts).replace(self.database(writer), "DB").replace(str(self.folder / writer), "DIR")
        return json.loads(text)
