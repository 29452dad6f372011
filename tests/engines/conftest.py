"""Real engines, which `make test-engines` needs and `make test` does not.

Each server listens on loopback, keeps its data in a temporary folder, and stops with the tests.
"""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psycopg
import pymysql
import pytest
from pyspark.sql import SparkSession

from tests.driving import free_port

# Neither server runs as root.
OWNER = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def postgres():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    assert found, "Install Debian's package postgresql."
    port, password = free_port(), secrets.token_hex()
    with _folder() as folder:
        (folder / "password").write_text(password)
        initdb = [found[-1], "-D", "data", "-U", "test", "-E", "UTF8", "--locale=C.UTF-8", "-N"]
        initdb += ["--auth=scram-sha-256", "--pwfile=password"]
        subprocess.run(initdb, cwd=folder, check=True, capture_output=True, **OWNER)
        server = [found[-1].with_name("postgres"), "-D", "data", "-F", "-k", ""]
        server += ["-h", "127.0.0.1", "-p", str(port)]
        address = f"postgresql://test:{password}@127.0.0.1:{port}/postgres"
        connect = partial(psycopg.connect, address, autocommit=True)
        with _serving(server, folder, connect, signal.SIGINT) as connection:
            yield connection


@pytest.fixture(scope="session")
def mariadb():
    mariadbd = shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")
    assert mariadbd, "Install Debian's packages mariadb-server-core and mariadb-client-core."
    port, password = free_port(), secrets.token_hex()
    with _folder() as folder:
        options = ["--no-defaults", f"--datadir={folder / 'data'}", f"--tmpdir={folder}"]
        install = ["mariadb-install-db", *options, "--skip-test-db", "--skip-name-resolve"]
        subprocess.run(install, cwd=folder, check=True, capture_output=True, **OWNER)
        (folder / "init.sql").write_text(
            "CREATE DATABASE test CHARACTER SET utf8mb4;\n"
            f"GRANT ALL ON test.* TO test@'127.0.0.1' IDENTIFIED BY '{password}';\n"
        )
        server = [mariadbd, *options, "--bind-address=127.0.0.1", f"--port={port}"]
        server += [f"--socket={folder / 'socket'}", f"--init-file={folder / 'init.sql'}"]
        server += ["--skip-name-resolve"]
        login = {"user": "test", "password": password, "database": "test", "autocommit": True}
        connect = partial(pymysql.connect, host="127.0.0.1", port=port, **login)
        with _serving(server, folder, connect, signal.SIGTERM) as connection:
            yield connection


@contextmanager
def _folder():
    """Not pytest's own, which another user cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        if OWNER:
            shutil.chown(folder, OWNER["user"])
        yield Path(folder)


@contextmanager
def _serving(command, folder, connect, stop):
    log = folder / "log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **OWNER) as server,
    ):
        try:
            connection = None
            for _ in range(1200):
                assert server.poll() is None, log.read_text()
                with suppress(psycopg.OperationalError, pymysql.OperationalError):
                    connection = connect()
                    break
                time.sleep(0.1)
            assert connection, log.read_text()
            with connection:
                yield connection
        finally:
            server.send_signal(stop)
