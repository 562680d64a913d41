"""PostgreSQL and MariaDB from Debian's packages, in scratch folders on loopback."""

import os
import pwd
import secrets
import signal
from pathlib import Path
from typing import Any

from .files import Failure, program, run
from .service import Recipe, Service, free_port

USER = "hivelink"


def postgres_program(name: str) -> str:
    return program(name, "postgresql", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


def unprivileged_account(folder: Path) -> dict[str, Any]:
    """PostgreSQL refuses to run as root. Hands `folder` to the account that it will run as."""
    if os.getuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def prepare_postgres(folder: Path, encoding: str) -> Recipe:
    port, password, data = free_port(), secrets.token_hex(8), folder / "data"
    data.mkdir()
    account = unprivileged_account(data)
    (folder / "password").write_text(password)
    run([postgres_program("initdb"), "--no-sync", "--locale=C", f"--encoding={encoding}", "--auth=md5",
         f"--username={USER}", f"--pwfile={folder / 'password'}", data], cwd=folder, **account)
    settings = ["listen_addresses=127.0.0.1", f"port={port}", "unix_socket_directories=", "fsync=off",
                "max_connections=200", "dynamic_shared_memory_type=mmap"]
    # PostgreSQL takes a killed server that init has not yet reaped for a live one.
    without_stale_lock = ["sh", "-c", 'rm -f data/postmaster.pid && exec "$@"', "sh"]
    return Recipe(
        command=[*without_stale_lock, postgres_program("postgres"), "-D", str(data),
                 *(f"--{setting}" for setting in settings)],
        port=port, account=account, stop_signal=signal.SIGINT,
        probe=[postgres_program("pg_isready"), "-h", "127.0.0.1", "-p", str(port), "-U", USER, "-d", "postgres"],
        facts={"kind": "postgres", "url": f"jdbc:postgresql://127.0.0.1:{port}", "user": USER, "password": password,
               "database": "postgres"})


def prepare_mariadb(folder: Path, server_options: list[str]) -> Recipe:
    port, password = free_port(), secrets.token_hex(8)
    common = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=8M", "--skip-name-resolve",
              *(["--user=root"] if os.getuid() == 0 else [])]
    run([program("mariadb-install-db", "mariadb-server-core"), *common, "--skip-test-db", "--force"])
    (folder / "init.sql").write_text(
        f"CREATE USER IF NOT EXISTS {USER}@'127.0.0.1' IDENTIFIED BY '{password}';\n"
        f"GRANT ALL ON *.* TO {USER}@'127.0.0.1' WITH GRANT OPTION;\n")
    facts = {"kind": "mariadb", "url": f"jdbc:mysql://127.0.0.1:{port}", "user": USER, "password": password,
             "database": "mysql"}
    return Recipe(
        command=[program("mariadbd", "mariadb-server-core"), *common, "--bind-address=127.0.0.1", f"--port={port}",
                 "--socket=socket", f"--init-file={folder / 'init.sql'}", "--character-set-server=utf8mb4",
                 "--innodb-flush-log-at-trx-commit=0", *server_options],
        port=port, probe=[*mariadb_client(port, password), "--execute=SELECT 1"], facts=facts)


def mariadb_client(port: int, password: str) -> list[str]:
    return [program("mariadb", "mariadb-client-core"), "--no-defaults", "--host=127.0.0.1", f"--port={port}",
            f"--user={USER}", f"--password={password}", "--default-character-set=utf8mb4", "--batch",
            "--skip-column-names"]


def execute(server: Service, script: str, database: str | None = None) -> str:
    """Returns the rows, one a line, with tabs between values."""
    recipe = server.recipe()
    facts = recipe.facts
    if facts["kind"] == "mariadb":
        return run([*mariadb_client(recipe.port, facts["password"]), database or facts["database"]], script)
    if facts["kind"] == "postgres":
        return run([postgres_program("psql"), "-XqAt", "-F\t", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1",
                    "-p", str(recipe.port), "-U", USER, "-d", database or facts["database"]], script,
                   env=os.environ | {"PGPASSWORD": facts["password"], "PGCLIENTENCODING": "UTF8"})
    raise Failure(f"{server.name} is not a database server")
