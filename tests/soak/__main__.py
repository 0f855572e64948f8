"""Runs the soak, and says what it did. It fails at the first promise that was broken."""

import argparse
import shutil
import tempfile
from pathlib import Path

from harness.sources.kafka import Kafka
from soak.run import soak

parser = argparse.ArgumentParser(prog="soak", description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--faults", type=int, default=1000)
options = parser.parse_args()

root = Path(tempfile.mkdtemp(prefix="varve-soak-"))
print(f"Seed {options.seed}. If it fails, the nodes' logs are under {root}.", flush=True)
with Kafka() as kafka:
    print(soak(root, kafka, options.seed, options.faults))
shutil.rmtree(root)
