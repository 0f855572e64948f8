"""A workspace with some of everything, and all that a copy of it must give back."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.clustered import Clustered
from harness.program import Varve
from harness.sources.minio import Minio
from harness.store_proxy import Fault, StoreProxy


def stock(varve: Varve) -> None:
    """`t` has a checkpoint, deletion vectors, two structures, a named version and expired ones."""
    varve("load", "owners", varve.write("owners.csv", "owner\n1\n2\n"), "--key", "owner")
    for version in range(1, 5):
        rows = ([id, f"word {version}", 1] for id in range(10))
        file = varve.write_csv("t.csv", ["id", "word", "owner"], rows)
        varve("load", "t", file, "--key", "id", "--mode", "replace")
    varve("name", "t", "first", "--at", 1)
    varve("vacuum", "t", "--keep", 1)
    varve("alter", "t", "--deletion-vectors", "--relationship", "owner=owners")
    for id in range(4):
        varve("edit", f"DELETE FROM t WHERE id = {id}")
    varve("create", "files", "--kind", "object")
    for content in ("old", "new"):
        varve("load", "files", varve.write("note.txt", content))
    varve("derive", "total", "SELECT count(*) AS n FROM t")


def contents(varve: Varve) -> dict[str, Any]:
    """Each dataset's kind, structure and history, and the rows of each kept version."""
    found = {}
    for name in (dataset["name"] for dataset in varve("list")["datasets"]):
        shown, history = varve("show", name), varve("history", name)["versions"]
        rows = {
            version["version"]: varve.rows(
                f"FROM {name} ORDER BY ALL", "--at", f"{name}={version['version']}"
            )
            for version in history
            if not version["expired"]
        }
        for version in history:
            if version["external"]:
                del version["id"]  # Only the catalog has it.
        found[name] = (shown["kind"], shown["structure"], history, rows)
    return found


def opened(varve: Varve, folder: Path) -> Varve:
    """The same person, at a plain folder workspace."""
    other = copy.copy(varve)
    other.workspace, other.storage_options = folder, {}
    other.environment = varve.environment | {"VARVE_WORKSPACE": str(folder)}
    for place in ("VARVE_STORAGE", "VARVE_CATALOG"):
        other.environment.pop(place, None)
    return other


def files_in(folder: Path, pattern: str = "**/*") -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.glob(pattern) if path.is_file()}


def flipped(content: bytes, at: int | None = None) -> bytes:
    """With one bit changed: by default, in the middle."""
    changed = bytearray(content)
    changed[len(changed) // 2 if at is None else at] ^= 1
    return bytes(changed)


def flip(file: Path, at: int | None = None) -> None:
    file.write_bytes(flipped(file.read_bytes(), at))


def flip_stored(varve: Clustered, key: str) -> None:
    content = varve.minio.client.get_object(**varve.place_of(key))["Body"].read()
    varve.minio.client.put_object(**varve.place_of(key), Body=flipped(content))


class Intercepting(StoreProxy):
    """Lets `before` act while a request waits, so that a race goes one way every time."""

    def __init__(self, minio: Minio, before: Callable[[str], None]) -> None:
        super().__init__(minio)
        self.before = before

    def fault_for(self, request: str) -> Fault:
        self.before(request)
        return super().fault_for(request)

    def handle_error(self, *_: object) -> None:
        """A client that was killed has hung up."""

    def used_by(self, varve: Varve) -> Varve:
        other = copy.copy(varve)
        other.environment = varve.environment | {"AWS_ENDPOINT_URL": self.url}
        return other
