"""The fixtures that every end-to-end test may ask for."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness.program import Varve  # noqa: E402


@pytest.fixture
def varve(tmp_path: Path) -> Varve:
    """The program, with an empty folder and workspace. Parametrize here to add a catalog."""
    return Varve(tmp_path)


@pytest.fixture(scope="session")
def corpus() -> Path:
    """A folder of public data, listed by its index.tsv."""
    if not os.environ.get("VARVE_CORPUS"):
        pytest.skip("VARVE_CORPUS names no folder of public data")
    return Path(os.environ["VARVE_CORPUS"]).resolve()
