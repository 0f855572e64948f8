"""A workspace whose tables lie in a MinIO bucket, and whose catalog is in PostgreSQL."""

from pathlib import Path

from harness.program import Varve
from harness.sources.minio import Minio
from harness.sources.postgres import Postgres

PREFIX = "team/workspace"


class Clustered(Varve):
    """It gets a new bucket and database, or with `beside` is another machine on that one's."""

    def __init__(
        self, root: Path, minio: Minio, postgres: Postgres, beside: "Clustered | None" = None
    ) -> None:
        self.minio, self.postgres = minio, postgres
        self.bucket: str = beside.bucket if beside else minio.new_bucket()
        self.database: str = beside.database if beside else postgres.new_database()
        self.storage = f"s3://{self.bucket}/{PREFIX}"
        places = {"VARVE_STORAGE": self.storage, "VARVE_CATALOG": postgres.url(self.database)}
        super().__init__(root, variables=minio.variables | places)
        self.storage_options = minio.variables | {"AWS_ALLOW_HTTP": "true"}

    def node(self, name: str) -> "Clustered":
        """Another machine, with folders of its own."""
        return Clustered(self.folder.parent / name, self.minio, self.postgres, beside=self)

    def stored(self, folder: str = "") -> list[str]:
        """The storage keys that start with `folder`."""
        pages = self.minio.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.bucket, Prefix=f"{PREFIX}/{folder}"
        )
        keys = (found["Key"] for page in pages for found in page.get("Contents", []))
        return [key.removeprefix(f"{PREFIX}/") for key in keys]

    def place_of(self, key: str) -> dict[str, str]:
        """A storage key, as boto3's calls take it."""
        return {"Bucket": self.bucket, "Key": f"{PREFIX}/{key}"}
