"""One Trino node. Its catalog `hive` has a file metastore, and reads local files and MinIO."""

from typing import Any

import httpx

from harness.program import PATIENCE_SECONDS
from harness.sources.minio import Minio
from harness.sources.service import Service, installed, java

HOME = "opt/trino-server"


class Trino(Service):
    user, catalog = "tester", "hive"

    def __init__(self, minio: Minio) -> None:
        super().__init__()
        self.minio, self.url = minio, f"http://{self.host}:{self.port}"

    def prepare(self) -> None:
        self.environment["AWS_EC2_METADATA_DISABLED"] = "true"
        (self.folder / "plugins").mkdir()
        (self.folder / "plugins/hive").symlink_to(installed(f"{HOME}/plugin/hive"))
        node = {
            "node.environment": "test",
            "node.bind-ip": self.host,
            "node.internal-address": self.host,
            "http-server.http.port": self.port,
            "http-server.log.enabled": "false",
            "discovery.uri": self.url,
            "plugin.dir": self.folder / "plugins",
            "catalog.config-dir": self.folder / "catalogs",
            "web-ui.enabled": "false",
            "shutdown.grace-period": "0s",
        }
        hive = {
            "connector.name": "hive",
            "hive.metastore": "file",
            "hive.metastore.catalog.dir": (self.folder / "metastore").as_uri(),
            "hive.security": "allow-all",
            "hive.timestamp-precision": "MICROSECONDS",
            "hive.s3.endpoint": self.minio.endpoint,
            "hive.s3.region": self.minio.region,
            "hive.s3.path-style-access": "true",
            "hive.s3.aws-access-key": self.minio.access_key,
            "hive.s3.aws-secret-key": self.minio.secret_key,
        }
        self.write_settings("config.properties", node)
        self.write_settings(f"catalogs/{self.catalog}.properties", hive)

    def command(self) -> list[object]:
        flags = ["-Xmx2g", "-Dconfig=config.properties", f"-Djava.io.tmpdir={self.folder}"]
        return java(f"{HOME}/lib", *flags, "io.trino.server.TrinoServer")

    def answers(self) -> bool:
        """Once it has started, and has found itself as a worker."""
        if "SERVER STARTED" not in self.log_file.read_text().rpartition("Java version")[2]:
            return False
        try:
            return self.rows("SELECT count(*) FROM system.runtime.nodes") == [[1]]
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
