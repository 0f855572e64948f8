"""PostgreSQL, ready for logical replication, with its ODBC driver."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import psycopg

from harness.sources.service import Service, installed

# PostgreSQL refuses to run as root. Unlike another user, a namespace can still read root's cache.
NOT_ROOT = ["unshare", "--user"] if os.geteuid() == 0 else []


class Postgres(Service):
    user, password = "tester", "postgres-secret-7c1f"

    def __init__(self, **settings: object) -> None:
        super().__init__()
        self.settings = {
            "listen_addresses": self.host,
            "port": self.port,
            "unix_socket_directories": "",
            "dynamic_shared_memory_type": "mmap",
            "shared_memory_type": "mmap",
            "wal_level": "logical",
            "max_replication_slots": 64,
            "max_wal_senders": 64,
            "max_connections": 200,
            "fsync": "off",  # Only the process is ever killed.
            "jit": "off",
        } | settings

    def prepare(self) -> None:
        (self.folder / "password").write_text(self.password)
        access = [f"--username={self.user}", "--pwfile=password", "--auth=scram-sha-256"]
        rest = ["--encoding=UTF8", "--no-locale", "--no-sync", "data"]
        self.run([*NOT_ROOT, installed("bin/initdb"), *access, *rest])

    def command(self) -> list[object]:
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        return [*NOT_ROOT, installed("bin/postgres"), "-D", "data", *settings]

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), self.connect():
            return True
        return False

    def kill(self) -> None:
        """With every backend, each of which would keep the next start from its memory."""
        if not self.process:
            return
        pid = self.process.pid
        self.process.send_signal(signal.SIGSTOP)  # Stopped, it neither forks nor reaps.
        children = [
            int(entry.name) for entry in Path("/proc").glob("[0-9]*") if _stat(entry)[1] == str(pid)
        ]
        for child in children:
            os.kill(child, signal.SIGKILL)
        while any(_stat(Path(f"/proc/{child}"))[0] != "Z" for child in children):
            os.sched_yield()
        super().kill()

    def __exit__(self, *_: object) -> None:
        self._end(signal.SIGQUIT)  # At once, but it gives back its shared memory.
        super().__exit__()

    def new_database(self) -> str:
        """The name of an empty one."""
        name = self.fresh_name()
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return name

    def drop_database(self, name: str) -> None:
        with self.connect() as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")

    def connect(self, database: str = "postgres") -> psycopg.Connection[tuple[Any, ...]]:
        """Each statement commits, outside `with connection.transaction()`."""
        return psycopg.connect(self.url(database), autocommit=True)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://{self.user}:{self.password}@{self.host}:{self.port}/{database}"

    def odbc_settings(self, database: str) -> str:
        """The lines of a data source in odbc.ini."""
        return (
            f"Driver={installed('lib/psqlodbcw.so')}\nBoolsAsChar=0\n"
            f"Servername={self.host}\nPort={self.port}\nDatabase={database}\n"
        )


def _stat(process: Path) -> list[str]:
    """Its state, then its parent's id."""
    try:
        return (process / "stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z", ""]
