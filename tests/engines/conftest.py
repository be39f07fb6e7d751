"""Real engines: a PostgreSQL server and a Spark session, both on loopback and started here."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import duckdb
import psycopg
import pyarrow as pa
import pytest
from psycopg import sql

import basketsql

PASSWORD = "s3cret-Passw0rd"
POSTGRES_TYPES = {
    "string": 'text COLLATE "any_case"',
    "int64": "bigint",
    "double": "float8",
    "bool": "boolean",
    "float": "float4",
    "decimal128(9, 2)": "numeric(9, 2)",
    "timestamp[us]": "timestamp",
    "date32[day]": "date",
    "list<item: string>": 'varchar[] COLLATE "any_case"',
    "list<item: int64>": "bigint[]",
}
SETUP = f"""
    CREATE ROLE analyst LOGIN PASSWORD '{PASSWORD}';
    CREATE SCHEMA sales;
    GRANT USAGE ON SCHEMA sales TO analyst;
    ALTER DEFAULT PRIVILEGES IN SCHEMA sales GRANT SELECT ON TABLES TO analyst;
    REVOKE CREATE ON SCHEMA public FROM PUBLIC;
    CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level1', deterministic = false)
"""
numbers = count()


@dataclass
class Server:
    """`url` is for a role that may only read the schema sales and make temporary tables."""

    admin: psycopg.Connection
    port: int
    password: str = PASSWORD

    @property
    def url(self):
        return f"postgresql://analyst:{PASSWORD}@127.0.0.1:{self.port}/postgres"

    @property
    def keywords(self):
        return f"host=127.0.0.1 port={self.port} dbname=postgres user=analyst password={PASSWORD}"

    def connected(self, database):
        """As the administrator."""
        return psycopg.connect(self.admin.info.dsn, dbname=database, autocommit=True)

    def store(self, rows, name=None):
        """Text gets a collation that ignores case and accents, which must change nothing."""
        name = name or f"lines_{next(numbers)}"
        table = sql.Identifier("sales", name)
        columns = (sql.Identifier(c.name) + sql.SQL(" " + POSTGRES_TYPES[str(c.type)]) for c in rows.schema)
        self.admin.execute(sql.SQL("CREATE TABLE {} ({})").format(table, sql.SQL(", ").join(columns)))
        with self.admin.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(table)) as copy:
            for row in zip(*(column.to_pylist() for column in rows.columns), strict=True):
                copy.write_row(row)
        return f"sales.{name}"


def free_port():
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        return free.getsockname()[1]


@pytest.fixture(scope="session")
def server(absent):
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if not found[-1]:
        absent("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(found[-1]).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-E", "UTF8", "--locale=C", "-N", "--auth-local=trust", "--auth-host=md5")
        settings = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        run("pg_ctl", "-o", settings, "-l", f"{folder}/log", "-w", "start")
        try:
            with psycopg.connect(host=folder, port=port, user="postgres", autocommit=True) as admin:
                admin.execute(SETUP)
                yield Server(admin, port)
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@pytest.fixture
def pooled(server, absent):
    """The URL of a PgBouncer in transaction mode, whose clients all share one connection to the server."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        absent("PgBouncer is not installed")
    port, user = free_port(), "postgres" if os.geteuid() == 0 else None
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as settings:
        settings.write(
            f"[databases]\npostgres = {server.keywords}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
            "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        settings.flush()
        Path(settings.name).chmod(0o644)
        with subprocess.Popen([program, settings.name], user=user, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert any("process up" in line for line in process.stderr)
                yield f"postgresql://analyst@127.0.0.1:{port}/postgres"
            finally:
                process.kill()


@pytest.fixture(scope="session")
def java(absent):
    """Also keeps every Spark that the tests start on loopback."""
    if not shutil.which("java"):
        absent("Java is not installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def spark(java, tmp_path_factory):
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.memory": "2g",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(free_port()),
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    yield session
    session.stop()


@pytest.fixture
def connect_url(spark):
    """The same Spark is a Connect server too."""
    return f"sc://127.0.0.1:{spark.conf.get('spark.connect.grpc.binding.port')}"


@pytest.fixture(params=["duckdb", "postgres", "streamed", "spark"])
def engine(request):
    return request.param


@pytest.fixture
def source_on(request, engine):
    """Puts columns where the engine can read them, and returns the options that say so."""

    def store(columns):
        rows = pa.table(columns)
        if engine == "duckdb":
            return {"source": rows}
        if engine == "spark":
            frame = request.getfixturevalue("spark").createDataFrame(
                rows.rename_columns([f"c{at}" for at in range(len(columns))])
            )
            blind = {"string": "STRING COLLATE UNICODE_CI_AI", "array<string>": "ARRAY<STRING COLLATE UNICODE_CI_AI>"}
            casts = [frame[at].cast(blind.get(kind, kind)) for at, (_, kind) in enumerate(frame.dtypes)]
            return {"source": frame.select(casts).toDF(*columns)}
        server = request.getfixturevalue("server")
        return {"engine" if engine == "postgres" else "source": server.url, "table": server.store(rows)}

    return store


@pytest.fixture
def mine(source_on):
    return lambda columns, **options: basketsql.mine(**source_on(columns), **options)


@pytest.fixture(scope="session")
def long():
    """Baskets as the columns of the long layout."""

    def columns(baskets):
        lines = [(number, item) for number, basket in enumerate(baskets) for item in basket]
        return {"basket": [number for number, _ in lines], "item": [item for _, item in lines]}

    return columns


@pytest.fixture(scope="session")
def groceries(data):
    lines = (data / "real/groceries.csv").read_text().splitlines()
    return [[item.strip() for item in line.split(",")] for line in lines]


class Company:
    """A database to publish to. Calling it runs a statement there."""

    def __init__(self, server):
        self.server, self.name = server, f"company_{next(numbers)}"
        self.to = "basketsql.duckdb"
        if server:
            server.admin.execute(f"CREATE DATABASE {self.name} OWNER analyst")
            self.to = server.url.removesuffix("postgres") + self.name

    @contextmanager
    def connected(self):
        with psycopg.connect(self.to, autocommit=True) if self.server else duckdb.connect(self.to) as connection:
            yield connection

    def __call__(self, statement):
        with self.connected() as connection:
            done = connection.execute(statement)
            return done.fetchall() if done.description else None


@pytest.fixture(params=["duckdb", "postgres"])
def company(request):
    return Company(request.getfixturevalue("server") if request.param == "postgres" else None)


@pytest.fixture
def warehouse(server):
    return Company(server)


@pytest.fixture(scope="module")
def shop(fixtures):
    return basketsql.mine(fixtures / "shop.csv", item="sku", label="product", value="quantity * unit_price")
