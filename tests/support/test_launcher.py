"""What the other tests rely on the launcher for."""

import os
from concurrent.futures import ThreadPoolExecutor


def test_one_server_is_shared_and_survives_a_kill(peers, database_name):
    peers.private.append(database_name)
    with ThreadPoolExecutor() as pool:
        servers = list(pool.map(lambda _: peers.shared("postgres", database_name), range(3)))
    assert len({(server.pid, server.port) for server in servers}) == 1
    peers.run("start", "postgres", database_name, "--encoding", "LATIN1", status=1)

    peers.run("sql", database_name, stdin="CREATE TABLE t AS SELECT 7")
    peers.run("kill", database_name)
    assert f"{database_name}\tpostgres\t{servers[0].port}\tstopped" in peers.run("list")
    assert f"port={servers[0].port}\n" in peers.run("restart", database_name)
    assert peers.run("sql", database_name, stdin="SELECT * FROM t") == "7\n"


def test_a_folder_that_is_no_server_is_left_alone(peers, tmp_path):
    (tmp_path / "mine").mkdir()
    env = os.environ | {"HIVELINK_PEERS_DIR": str(tmp_path)}
    peers.run("start", "kdc", "mine", env=env, status=1)
    peers.run("stop", "--remove", "mine", env=env, status=1)
    peers.run("stop", "--all", "--remove", env=env)
    assert (tmp_path / "mine").is_dir()
