"""MySQL, with one user who may do everything."""

import os
import signal
from contextlib import suppress

import pymysql

from harness.sources.service import Service, installed


class Mysql(Service):
    user, password = "tester", "mysql-secret-52be"

    def prepare(self) -> None:
        (self.folder / "users.sql").write_text(
            f"CREATE USER {self.user} IDENTIFIED BY '{self.password}';\n"
            f"GRANT ALL ON *.* TO {self.user} WITH GRANT OPTION;\n"
        )
        self.run([*self.command(), "--initialize", f"--init-file={self.folder}/users.sql"])

    def command(self) -> list[object]:
        return [
            installed("bin/mysqld"),
            "--no-defaults",
            *(["--user=root"] if os.geteuid() == 0 else []),
            *(f"--datadir={self.folder}/data", f"--socket={self.folder}/socket"),
            *(f"--bind-address={self.host}", f"--port={self.port}", "--mysqlx=off"),
            *("--skip-log-bin", "--skip-name-resolve", "--performance-schema=off"),
            *("--innodb-buffer-pool-size=32M", "--innodb-redo-log-capacity=8M"),
            # Only the process is ever killed.
            *("--innodb-flush-method=nosync", "--innodb-doublewrite=off"),
            "--innodb-use-native-aio=off",
        ]

    def answers(self) -> bool:
        with suppress(pymysql.OperationalError), self.connect():
            return True
        return False

    def stop(self) -> None:
        self._end(signal.SIGTERM)

    def new_database(self) -> str:
        """The name of an empty one."""
        name = self.fresh_name()
        with self.connect() as connection:
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return name

    def connect(self, database: str | None = None) -> pymysql.Connection:
        """Each statement commits, unless `begin` was called."""
        access = {"user": self.user, "password": self.password, "database": database}
        return pymysql.connect(host=self.host, port=self.port, autocommit=True, **access)

    def url(self, database: str) -> str:
        return f"mysql://{self.user}:{self.password}@{self.host}:{self.port}/{database}"
