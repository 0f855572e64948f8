"""MinIO, an S3 store."""

from functools import cached_property
from typing import Any

import boto3
import httpx
from botocore.config import Config

from harness.sources.service import Service, installed


class Minio(Service):
    access_key, secret_key, region = "tester", "minio-secret-90ad", "us-east-1"

    @property
    def endpoint(self) -> str:
        return f"http://{self.host}:{self.port}"

    @property
    def variables(self) -> dict[str, str]:
        """The environment in which an AWS SDK finds this store, and looks for nothing else."""
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_REGION": self.region,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    @cached_property
    def client(self) -> Any:
        return self._client_of("s3")

    def temporary_keys(self) -> dict[str, str]:
        """AccessKeyId, SecretAccessKey and SessionToken."""
        role = {"RoleArn": "arn:xxx:xxx:xxx:xxxx", "RoleSessionName": "tests"}
        keys = self._client_of("sts").assume_role(**role)["Credentials"]
        return {name: keys[name] for name in ("AccessKeyId", "SecretAccessKey", "SessionToken")}

    def _client_of(self, service: str) -> Any:
        return boto3.client(
            service,
            endpoint_url=self.endpoint,
            aws_access_key_id=self.access_key,
            aws_secret_access_key=self.secret_key,
            region_name=self.region,
            config=Config(s3={"addressing_style": "path"}, proxies={}),
        )

    def prepare(self) -> None:
        self.environment |= {
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_SCANNER_SPEED": "slowest",
            "MINIO_CI_CD": "on",  # It then sets little memory aside, and takes any disk.
        }

    def command(self) -> list[object]:
        return [installed("bin/minio"), "server", "--address", f"{self.host}:{self.port}", "data"]

    def answers(self) -> bool:
        health = f"{self.endpoint}/minio/health/cluster"
        return httpx.get(health, trust_env=False, timeout=None).is_success

    def new_bucket(self) -> str:
        """The name of an empty one."""
        name = self.fresh_name()
        self.client.create_bucket(Bucket=name)
        return name
