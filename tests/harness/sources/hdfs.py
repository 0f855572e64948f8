"""Hadoop's mini cluster, reached by WebHDFS."""

from pathlib import Path
from urllib.parse import quote

import httpx

from harness.program import PATIENCE_SECONDS
from harness.sources.service import Service, free_port, java


class Hdfs(Service):
    """`port` is WebHDFS's. Anyone may read and write."""

    user = "tester"

    def prepare(self) -> None:
        self.rpc_port = free_port()

    def command(self) -> list[object]:
        main = Path(__file__).with_name("MiniHdfs.java")
        return java("jars/hdfs", f"-Djava.io.tmpdir={self.folder}", main, self.port, self.rpc_port)

    def start(self) -> None:
        if not self.process:
            (self.folder / "ready").unlink(missing_ok=True)
        super().start()

    def answers(self) -> bool:
        return (self.folder / "ready").exists()

    def call(self, method: str, path: str, op: str, content: bytes = b"") -> httpx.Response:
        """A WebHDFS operation on an absolute path, which must succeed."""
        response = httpx.request(
            method,
            f"http://{self.host}:{self.port}/webhdfs/v1{quote(path)}",
            params={"op": op, "user.name": self.user, "overwrite": "true", "recursive": "true"},
            content=content,
            follow_redirects=True,
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )
        assert response.is_success, f"{response.status_code} {response.url} {response.text}"
        return response

    def write(self, path: str, content: bytes) -> None:
        self.call("PUT", path, "CREATE", content)

    def read(self, path: str) -> bytes:
        return self.call("GET", path, "OPEN").content

    def delete(self, path: str) -> None:
        self.call("DELETE", path, "DELETE")
