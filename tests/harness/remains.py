"""Looks for a text in every byte that a workspace holds."""

import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress

import psycopg
import pyarrow.parquet as pq

from harness.clustered import Clustered
from harness.program import Varve


def everything_in(varve: Varve) -> Iterator[tuple[str, bytes]]:
    """Its folder's files and, if it has them, its bucket's objects and its database's tables."""
    for path in sorted(varve.workspace.rglob("*")):
        with suppress(FileNotFoundError, IsADirectoryError):  # A server's locks come and go.
            yield str(path.relative_to(varve.workspace)), path.read_bytes()
    if not isinstance(varve, Clustered):
        return
    for key in varve.stored():
        yield key, varve.minio.client.get_object(**varve.place_of(key))["Body"].read()
    with psycopg.connect(varve.postgres.url(varve.database)) as catalog:
        tables = "SELECT relid::regclass::text FROM pg_stat_user_tables"
        for (table,) in catalog.execute(tables).fetchall():
            yield f"catalog/{table}", repr(catalog.execute(f"TABLE {table}").fetchall()).encode()


def holders(files: Iterable[tuple[str, bytes]], text: str) -> list[str]:
    """The names of those that have the text: in their name, as they are, or once unpacked."""
    return [name for name, content in files if text.encode() in name.encode() + _opened(content)]


def _opened(content: bytes) -> bytes:
    if content[:4] == b"PAR1" == content[-4:]:
        return content + repr(pq.read_table(io.BytesIO(content)).to_pylist()).encode()
    return gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
