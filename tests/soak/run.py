"""One soak: start everything, keep it busy, hurt it, let it settle, and check."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from harness.clustered import Clustered
from harness.nodes import Nodes
from harness.sources.kafka import Kafka
from harness.sources.minio import Minio
from harness.sources.postgres import Postgres
from soak.check import check_stream, check_table
from soak.faults import LEASE_SECONDS, Faults
from soak.proxy import Ambush
from soak.traffic import Traffic


@dataclass
class Report:
    sections: dict[str, Counter[str]]
    seconds: float

    def __str__(self) -> str:
        lines = []
        for title, counts in self.sections.items():
            lines.append(f"{title}: {counts.total():,}")
            lines += [f"{count:>9,}  {what}" for what, count in sorted(counts.items())]
        return "\n".join(
            [*lines, f"Nothing lost, doubled or partly seen, in {self.seconds:.0f} s."]
        )


def soak(root: Path, kafka: Kafka, seed: int, faults: int) -> Report:
    """The seed fixes each writer's rows and the faults' order, though not how they interleave."""
    began = time.monotonic()
    with Postgres() as postgres, Minio() as minio, Ambush(minio) as proxy:
        workspace = Clustered(root, minio, postgres)
        variables = {"AWS_ENDPOINT_URL": proxy.url, "AWS_MAX_ATTEMPTS": "4"}
        with Nodes(workspace, variables) as nodes:
            flags = ("--lease-seconds", LEASE_SECONDS, "--no-log-requests")
            servers = [nodes.add(*flags), nodes.add(*flags)]
            traffic = Traffic(servers, kafka, seed)
            with traffic.flowing(), Faults(Random(seed), traffic, postgres, proxy) as hurt:
                hurt.strike(faults)
            traffic.settle()
            for table in traffic.tables:
                check_table(servers[0].owner, table, Random(seed))
            check_stream(servers[0].owner, traffic.sent)
            workspace("verify")
    sections = {"Faults": hurt.struck, **traffic.counts()}
    return Report(sections, time.monotonic() - began)
