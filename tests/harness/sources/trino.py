"""A Trino coordinator with one separate worker. Both read local files and MinIO.

The catalog `hive` has a file metastore. So has `delta`, which is for `--engine trino`.
"""

from typing import Any

import httpx

from harness.program import LOCALE, PATIENCE_SECONDS
from harness.sources.minio import Minio
from harness.sources.service import Service, installed, java

HOME = "opt/trino-server"


class Node(Service):
    """A worker, which takes its plugins and catalogs from the coordinator's folder."""

    def __init__(self, coordinator: "Trino") -> None:
        super().__init__()
        self.coordinator = coordinator
        self.environment |= {"AWS_EC2_METADATA_DISABLED": "true", "TZ": LOCALE["TZ"]}

    def settings(self) -> dict[str, object]:
        return {
            "coordinator": "false",
            "node.environment": "test",
            "node.bind-ip": self.host,
            "node.internal-address": self.host,
            "http-server.http.port": self.port,
            "http-server.log.enabled": "false",
            "discovery.uri": self.coordinator.url,
            "plugin.dir": self.coordinator.folder / "plugins",
            "catalog.config-dir": self.coordinator.folder / "catalogs",
            "shutdown.grace-period": "0s",
        }

    def prepare(self) -> None:
        self.write_settings("config.properties", self.settings())

    def command(self) -> list[object]:
        flags = ["-Xmx2g", "-Dconfig=config.properties", f"-Djava.io.tmpdir={self.folder}"]
        return java(f"{HOME}/lib", *flags, "io.trino.server.TrinoServer")

    def answers(self) -> bool:
        return "SERVER STARTED" in self.log_file.read_text().rpartition("Java version")[2]


class Trino(Node):
    user, catalog = "tester", "hive"

    def __init__(self, minio: Minio) -> None:
        super().__init__(self)
        self.minio, self.url = minio, f"http://{self.host}:{self.port}"
        self.worker = Node(self)

    def settings(self) -> dict[str, object]:
        return super().settings() | {
            "coordinator": "true",
            "node-scheduler.include-coordinator": "false",
            "web-ui.enabled": "false",
            "query.max-history": 10_000,
        }

    def prepare(self) -> None:
        super().prepare()
        (self.folder / "plugins").mkdir()
        for plugin in ("hive", "delta-lake"):
            (self.folder / "plugins" / plugin).symlink_to(installed(f"{HOME}/plugin/{plugin}"))
        stores = {
            "hive.metastore": "file",
            "hive.s3.endpoint": self.minio.endpoint,
            "hive.s3.region": self.minio.region,
            "hive.s3.path-style-access": "true",
            "hive.s3.aws-access-key": self.minio.access_key,
            "hive.s3.aws-secret-key": self.minio.secret_key,
        }
        hive = {
            "connector.name": "hive",
            "hive.metastore.catalog.dir": (self.folder / "metastore").as_uri(),
            "hive.security": "allow-all",
            "hive.timestamp-precision": "MICROSECONDS",
        }
        delta = {
            "connector.name": "delta_lake",
            "hive.metastore.catalog.dir": (self.folder / "delta-metastore").as_uri(),
            "delta.register-table-procedure.enabled": "true",
            "delta.parquet.time-zone": "UTC",
            # So that a small file is read in parts, as a large one would be.
            "delta.max-initial-split-size": "1MB",
            "delta.max-split-size": "1MB",
        }
        self.write_settings(f"catalogs/{self.catalog}.properties", stores | hive)
        self.write_settings("catalogs/delta.properties", stores | delta)
        self.worker.prepare()

    def start(self) -> None:
        self.process = self.process or self._spawn(self.command())
        self.worker.start()
        super().start()

    def __exit__(self, *_: object) -> None:
        self.worker.__exit__()
        super().__exit__()

    def answers(self) -> bool:
        """Once it has started, and has found its worker."""
        if not super().answers():
            return False
        try:
            return self.rows("SELECT count(*) FROM system.runtime.nodes") == [[2]]
        except (AssertionError, httpx.TransportError):
            return False

    def rows(self, sql: str) -> list[list[Any]]:
        """The answer to a statement, which must succeed."""
        headers = {"X-Trino-User": self.user, "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME"}
        with httpx.Client(headers=headers, timeout=PATIENCE_SECONDS, trust_env=False) as http:
            response, rows = http.post(f"{self.url}/v1/statement", content=sql), []
            while True:
                assert response.is_success, response.text
                page = response.json()
                assert "error" not in page, page["error"]["message"]
                rows += page.get("data", [])
                if "nextUri" not in page:
                    return rows
                response = http.get(page["nextUri"])
