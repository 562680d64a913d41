"""The catalog types that CREATE CATALOG can make."""

import pytest


def create(options):
    return "CREATE CATALOG c WITH (" + ", ".join(f"'{key}' = '{value}'" for key, value in options.items()) + ");"


@pytest.mark.parametrize("kind", ["postgres", "mariadb"])
def test_a_jdbc_table_is_copied_with_its_password_masked(kind, peers, hivelink, database_name):
    server = peers.shared(kind, f"jdbc-{kind}")
    peers.run("sql", server.name, stdin=f"CREATE DATABASE {database_name}")
    peers.run("sql", server.name, "--database", database_name,
              stdin="CREATE TABLE orders (id BIGINT PRIMARY KEY, total DECIMAL(10, 2))")
    catalog = create({"type": "jdbc", "base-url": server.url, "username": server.user, "password": server.password,
                      "default-database": database_name})
    done = hivelink("sql", "-e", f"{catalog} CREATE TABLE copy LIKE c.{database_name}.orders; SHOW CREATE TABLE copy;"
                    "USE CATALOG c; SHOW TABLES; SHOW CREATE TABLE orders; DROP TABLE orders", status=1)
    peers.run("sql", server.name, stdin=f"DROP DATABASE {database_name}")
    assert done.stdout.count("`total` DECIMAL(10, 2)") == done.stdout.count("PRIMARY KEY (`id`)") == 2
    assert "'password' = '******'" in done.stdout
    assert server.password not in done.stdout + done.stderr
    assert "read-only" in done.stderr


def test_hive(peers, hivelink):
    conf_dir = peers.metastore("3.1").conf_dir
    show = "USE CATALOG c; SHOW CURRENT DATABASE"
    options = {"type": "hive", "hive-conf-dir": f"file://{conf_dir}", "hive-version": "2.3.6", "property-version": 1}
    assert "default |" in hivelink("sql", "-e", create(options) + show).stdout
    assert "default |" in hivelink("sql", "-e", create({"type": "hive"}) + show, env={"HIVE_CONF_DIR": conf_dir}).stdout
    missing = hivelink("sql", "-e", create(options | {"default-database": "missing"}), status=1)
    assert "database `missing` does not exist" in missing.stderr


def test_in_memory(hivelink):
    script = create({"type": "generic_in_memory", "default-database": "Mine"}) + "USE CATALOG c; SHOW DATABASES"
    assert "Mine |" in hivelink("sql", "-e", script).stdout


@pytest.mark.parametrize("options, message", [
    ({"type": "hive", "hive-conf-dri": "x"}, "did you mean `hive-conf-dir`"),
    ({"type": "hive"}, "needs the option `hive-conf-dir`"),
    ({"type": "hive", "hive-conf-dir": " "}, "`hive-conf-dir` is empty"),
    ({"type": "hive", "hive-conf-dir": "hdfs://localhost/conf"}, "must be a local directory"),
    ({"type": "generic_in_memory", "size": "1"}, "has no option `size`"),
    ({"type": "jdbc", "username": "u", "password": "p"}, "needs the option `base-url`"),
    ({"type": "jdbc", "base-url": "jdbc:mysql://localhost", "username": "u", "password": "p"}, "`default-database`"),
])
def test_bad_options_are_named(hivelink, options, message):
    assert message in hivelink("sql", "-e", create(options), status=1).stderr
