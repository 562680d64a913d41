"""The launcher's command line. Facts are printed as `key=value` lines."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import databases, java, kerberos, metastore
from .files import Failure
from .service import Recipe, Service


def setting(text: str) -> list[str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"'{text}' is not KEY=VALUE")
    return text.split("=", 1)


def add_jvm_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jit", choices=java.JIT_OPTIONS, default="quick", help="use full for benchmarks")
    parser.add_argument("--java-option", action="append", default=[], help="as in --java-option=-Dkey=value")


def add_start(start: argparse.ArgumentParser) -> None:
    kinds = start.add_subparsers(dest="kind", required=True)
    parsers = {kind: kinds.add_parser(kind) for kind in ("metastore", "postgres", "mariadb", "kdc", "zookeeper")}
    for parser in parsers.values():
        parser.add_argument("name")
    parsers["postgres"].add_argument("--encoding", default="UTF8")
    parsers["mariadb"].add_argument("--server-option", action="append", default=[], help="as in --server-option=--ssl")
    hive = parsers["metastore"]
    hive.add_argument("--hive", choices=java.HIVE_VERSIONS, required=True)
    hive.add_argument("--set", type=setting, action="append", default=[], help="KEY=VALUE for its hive-site.xml")
    hive.add_argument("--set-core", type=setting, action="append", default=[], help="KEY=VALUE for its core-site.xml")
    hive.add_argument("--postgres", metavar="NAME", help="keep its data in this running server instead of Derby")
    hive.add_argument("--database", help="in that server; metastores may share one (default: the metastore's name)")
    add_jvm_options(hive)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="peers", description="Real servers and engines to test hivelink against.")
    commands = parser.add_subparsers(dest="command", required=True)
    add_start(commands.add_parser("start", help="start a server unless it runs, wait for it, and print its facts"))
    stop = commands.add_parser("stop", help="stop servers; their data stays unless --remove is given")
    stop.add_argument("names", nargs="*")
    stop.add_argument("--all", action="store_true")
    stop.add_argument("--remove", action="store_true")
    commands.add_parser("kill", help="end a server with SIGKILL").add_argument("name")
    commands.add_parser("restart", help="start a server afresh with its port and data").add_argument("name")
    commands.add_parser("list", help="show each server and whether it runs")
    sql = commands.add_parser("sql", help="run standard input on a database server")
    sql.add_argument("name")
    sql.add_argument("--database")
    keytab = commands.add_parser("keytab", help="add a principal to a KDC and print the path of its keytab")
    keytab.add_argument("name")
    keytab.add_argument("principal")
    keytab.add_argument("--ticket-seconds", type=int)
    stack_help = f"one of {', '.join(java.STACKS)}, with any further profiles of pom.xml after commas"
    commands.add_parser("classpath", help="print a class path").add_argument("stack", help=stack_help)
    run = commands.add_parser("java", help="run a class or a source file; CLASSPATH is added")
    add_jvm_options(run)
    run.add_argument("stack", help=stack_help)
    run.add_argument("main")
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    return parser


def prepare(args: argparse.Namespace, folder: Path) -> Recipe:
    match args.kind:
        case "postgres":
            return databases.prepare_postgres(folder, args.encoding)
        case "mariadb":
            return databases.prepare_mariadb(folder, args.server_option)
        case "kdc":
            return kerberos.prepare_kdc(folder)
        case "zookeeper":
            return metastore.prepare_zookeeper(folder)
    return metastore.prepare_metastore(folder, metastore.Options(
        version=args.hive, settings=dict(args.set), core_settings=dict(args.set_core), postgres=args.postgres,
        database=args.database, jit=args.jit, java_options=args.java_option))


def print_facts(name: str) -> None:
    for key, value in Service(name).facts().items():
        print(f"{key}={value}")


def stop(args: argparse.Namespace) -> None:
    if args.all == bool(args.names):
        raise Failure("give either names or --all")
    services = Service.all() if args.all else list(map(Service, args.names))
    with ThreadPoolExecutor() as pool:
        list(pool.map(Service.remove if args.remove else Service.stop, services))


def dispatch(args: argparse.Namespace) -> None:
    match args.command:
        case "start":
            Service(args.name).start(vars(args), lambda folder: prepare(args, folder))
            print_facts(args.name)
        case "restart":
            Service(args.name).restart()
            print_facts(args.name)
        case "stop":
            stop(args)
        case "kill":
            Service(args.name).kill()
        case "list":
            for facts in map(Service.facts, Service.all()):
                print(facts["name"], facts["kind"], facts["port"], "running" if facts["pid"] else "stopped", sep="\t")
        case "sql":
            print(databases.execute(Service(args.name), sys.stdin.read(), args.database), end="")
        case "keytab":
            print(kerberos.keytab(Service(args.name), args.principal, args.ticket_seconds))
        case "classpath":
            print(":".join(java.jars(args.stack)))
        case "java":
            command = java.program_command(args.stack, args.main, args.jit, args.java_option)
            os.execv(command[0], [*command, *args.arguments])


def main() -> int:
    os.umask(0o022)  # Under root, PostgreSQL runs as another user and must reach its folder.
    try:
        dispatch(make_parser().parse_args())
    except Failure as failure:
        print(f"peers: {failure}", file=sys.stderr)
        return 1
    return 0
