"""--metastore, --hive-conf-dir, profiles and the environment, and the `config` command."""

import json
import socket

import pytest


def conf_dir(folder, **settings):
    folder.mkdir(parents=True)
    properties = "".join(
        f"<property><name>hive.metastore.{key}</name><value>{value}</value></property>\n"
        for key, value in settings.items()
    )
    (folder / "hive-site.xml").write_text(f"<configuration>\n{properties}</configuration>")
    return folder


def write_profiles(hivelink, text):
    folder = hivelink.folder / "config/hivelink"
    folder.mkdir(parents=True)
    (folder / "profiles.ini").write_bytes(text.encode())
    return folder


def test_the_first_way_that_is_given_wins(hivelink, tmp_path):
    write_profiles(hivelink, "[p]\nmetastore = thrift://127.0.0.1:3\n")
    conf_dir(tmp_path / "home/conf", uris="thrift://127.0.0.1:5")
    env = {
        "HIVE_CONF_DIR": str(conf_dir(tmp_path / "env", uris="thrift://127.0.0.1:4")),
        "HIVE_HOME": str(tmp_path / "home"),
    }
    options = [
        "--metastore",
        "thrift://127.0.0.1:1",
        "--hive-conf-dir",
        conf_dir(tmp_path / "dir", uris="thrift://127.0.0.1:2"),
        "--profile",
        "p",
    ]
    for port in range(1, 6):
        given = env | ({"HIVE_CONF_DIR": ""} if port == 5 else {})
        skipped = 2 * (port - 1)
        done = hivelink("config", "hive.metastore.uris", *options[skipped:], env=given)
        assert done.stdout == f"thrift://127.0.0.1:{port}\n"
    assert hivelink("config", "metastore").stdout == "sqlite:.hivelink/metastore.db\n"


def test_uris_beside_a_folder_keep_its_other_settings(hivelink, tmp_path):
    folder = conf_dir(tmp_path / "dir", **{"use.SSL": "true"})
    done = hivelink(
        "config", "hive.metastore.use.SSL", "--metastore", "thrift://127.0.0.1:1", "--hive-conf-dir", folder
    )
    assert done.stdout == "true\n"


def test_a_site_file_without_a_uri_is_never_the_embedded_store(hivelink, tmp_path):
    done = hivelink("sql", "-e", "CREATE DATABASE d", env={"HIVE_CONF_DIR": str(conf_dir(tmp_path / "dir"))}, status=1)
    assert "hive.metastore.uris" in done.stderr
    assert not (tmp_path / ".hivelink").exists()


def test_config_shows_sources_and_masks_secrets(hivelink, tmp_path):
    folder = conf_dir(tmp_path / "dir", uris="thrift://127.0.0.1:1", **{"truststore.password": "hunter2"})
    for options in ([], ["--all"], ["--json"], ["hive.metastore.truststore.password"]):
        shown = hivelink("config", "--hive-conf-dir", folder, *options).stdout
        assert "******" in shown and "hunter2" not in shown
    settings = json.loads(hivelink("config", "--hive-conf-dir", folder, "--json", "--show-secrets").stdout)
    assert {
        "key": "hive.metastore.truststore.password",
        "value": "hunter2",
        "source": str(folder / "hive-site.xml"),
        "line": 3,
    } in settings
    assert "no.such.key is not set" in hivelink("config", "--hive-conf-dir", folder, "no.such.key", status=1).stderr


def test_a_profile_as_people_write_it(hivelink):
    folder = write_profiles(
        hivelink, '\ufeff# mine\r\n[ Dev ]\r\n  Metastore = "sqlite:a b.db"  ; local\r\ncatalog-name=\u00a0lake # x\r\n'
    )
    done = hivelink("sql", "--profile", "dev", "--json", "-e", "CREATE DATABASE d; SHOW CURRENT CATALOG")
    assert json.loads(done.stdout) == [{"current catalog name": "lake"}]
    assert (folder / "a b.db").exists()


@pytest.mark.parametrize(
    "text, message",
    [
        ("[other]\nuser = a\n", "the profiles are: other"),
        ("[p]\nuser = a\n", "names no metastore"),
        ("[p]\nmetastor = sqlite:x\n", "unknown key `metastor`"),
        ("[p]\nuser = a\nmetastore\n", "profiles.ini:3: error"),
    ],
)
def test_a_bad_profile_is_explained(hivelink, text, message):
    write_profiles(hivelink, text)
    assert message in hivelink("config", "--profile", "p", status=1).stderr


def test_an_unreachable_metastore_is_status_3(hivelink):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"thrift://127.0.0.1:{closed.getsockname()[1]}"
        assert uri in hivelink("sql", "--metastore", uri, "-e", "SHOW TABLES", status=3).stderr


def test_the_user_owns_what_is_created_and_calls_are_logged(hivelink, metastore, database_name):
    script = f"CREATE DATABASE {database_name}; DESCRIBE DATABASE {database_name}; DROP DATABASE {database_name}"
    done = hivelink(
        "sql", "--hive-conf-dir", metastore.conf_dir, "-v", "--json", "-e", script, env={"HADOOP_USER_NAME": "etl"}
    )
    assert {"info name": "owner", "info value": "etl"} in json.loads(done.stdout)
    assert f"metastore: {metastore.uri}" in done.stderr
    assert f"call create_database {metastore.uri} " in done.stderr
