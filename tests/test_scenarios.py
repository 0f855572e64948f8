"""Runs each script under scenarios/. harness/scenario.py describes their format."""

import os
from pathlib import Path

import pytest

from harness import delta_rs, scenario
from harness.clustered import Clustered
from harness.program import Varve

SCENARIOS = Path(__file__).parent / "scenarios"
NAMES = sorted(str(path.relative_to(SCENARIOS)) for path in SCENARIOS.rglob("*.txt"))


@pytest.mark.parametrize("name", NAMES)
def test_scenario(varve: Varve, name: str) -> None:
    scenario.run(varve, SCENARIOS / name, record=os.environ.get("VARVE_RECORD") == "1")
    delta_rs.check_workspace(varve)


@pytest.mark.parametrize("name", NAMES)
def test_scenario_on_minio_and_postgres(clustered: Clustered, name: str) -> None:
    scenario.run(clustered, SCENARIOS / name)
    delta_rs.check_workspace(clustered)
