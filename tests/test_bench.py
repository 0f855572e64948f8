"""The benchmark runs, and its guards hold. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest

import run as bench
from capped import run_capped
from harness.program import ROOT, find_program


def test_all_tools_store_the_same_orders(tmp_path: Path) -> None:
    command = [sys.executable, ROOT / "bench/run.py", find_program(), tmp_path]
    done = subprocess.run([*command, "--rows=2000", "--runs=1"], capture_output=True, text=True)
    assert "Met: under 1,024 MiB." in done.stdout, done.stderr
    assert done.returncode == ("MISSED" in done.stdout)


def test_the_server_is_measured(tmp_path: Path) -> None:
    command = [sys.executable, ROOT / "bench/serve.py", find_program(), tmp_path]
    sizes = ["--seconds=2", "--rows=100", "--upload-rows=2000"]
    done = subprocess.run([*command, *sizes], capture_output=True, text=True)
    for target in ("no errors under the crowd", "no row lost or doubled", "the upload lands whole"):
        assert f"Met: {target}." in done.stdout, done.stdout + done.stderr
    assert done.returncode == ("MISSED" in done.stdout)


def test_search_and_listing_are_measured(tmp_path: Path) -> None:
    command = [sys.executable, ROOT / "bench/many.py", find_program(), tmp_path, "--datasets=30"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "a word with a typo" in done.stdout, done.stderr
    assert done.returncode == ("MISSED" in done.stdout)


def test_an_import_and_capture_are_measured(tmp_path: Path) -> None:
    command = [sys.executable, ROOT / "bench/feeds.py", find_program(), tmp_path]
    sizes = [
        "--only=import",
        "--only=capture",
        "--rows=2000",
        "--runs=1",
        "--scale=1",
        "--seconds=1",
    ]
    done = subprocess.run([*command, *sizes], capture_output=True, text=True)
    for part in ("an import", "capture"):
        assert f"Met: {part} under 1,024 MiB." in done.stdout, done.stdout + done.stderr
    assert done.returncode == ("MISSED" in done.stdout)


def test_scans_are_measured(tmp_path: Path) -> None:
    command = [sys.executable, ROOT / "bench/scan.py", find_program(), tmp_path, "--files=50"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "an unchanged rescan" in done.stdout, done.stderr
    assert done.returncode == ("MISSED" in done.stdout)


def test_a_process_past_its_cap_is_stopped() -> None:
    hoard = "import signal; memory = b'x' * (200 << 20); signal.pause()"
    with pytest.raises(SystemExit, match="Passed the cap of 100 MiB"):
        run_capped([sys.executable, "-c", hoard], 100 << 20)


@pytest.mark.parametrize(
    ("seconds", "mebibytes", "met"), [(2.0, 1023, True), (2.1, 500, False), (1.0, 1024, False)]
)
def test_varve_is_held_to_the_faster_delta_rs(seconds: float, mebibytes: int, met: bool) -> None:
    peers = {"delta-rs with pyarrow": 3.0, "delta-rs with polars": 2.0, "DuckDB to Parquet": 0.5}
    measures = {who: [bench.Measure(time, 0, 0)] for who, time in peers.items()}
    measures[bench.VARVE] = [bench.Measure(seconds, mebibytes << 20, 0)]
    assert bench.report(measures) == met
