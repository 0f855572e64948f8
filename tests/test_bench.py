"""The benchmark runs, and its guards hold. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest

from capped import run_capped
from harness.program import ROOT, find_program
from measure import Bench, Measure, as_fast

pytestmark = pytest.mark.release_only


@pytest.mark.parametrize(
    ("work", "target"),
    [
        ("load", "Met: load, MiB of memory"),
        ("scattered", "scattered upsert, varve with deletion vectors: 10 times"),
        ("append", "append, old over young"),
        ("lookups", "a diff of one row, growth"),
    ],
)
def test_all_tools_have_the_same_result(tmp_path: Path, work: str, target: str) -> None:
    command = [sys.executable, ROOT / "bench/run.py", find_program(), tmp_path, "--only", work]
    sizes = ["--rows=2000", "--runs=1", "--versions=2"]
    done = subprocess.run([*command, *sizes], capture_output=True, text=True)
    assert target in done.stdout, done.stderr
    assert done.returncode == ("MISSED" in done.stdout)


def test_no_time_counts_if_results_differ(tmp_path: Path) -> None:
    bench = Bench(find_program(), tmp_path, rows=1, runs=1, versions=1, cap_bytes=1)
    contenders = {
        "a": lambda: Measure(1, 0, 0, lambda: 1),
        "b": lambda: Measure(1, 0, 0, lambda: 2),
    }
    with pytest.raises(SystemExit, match="the results differ"):
        bench.compare("Work", contenders)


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


@pytest.mark.parametrize(("seconds", "met"), [(1.0, True), (1.1, False)])
def test_varve_is_held_to_the_fastest_rival(seconds: float, met: bool) -> None:
    rivals = {"slow": Measure(3.0, 0), "fast": Measure(2.0, 0)}
    assert list(as_fast("load", 2, Measure(seconds, 0), rivals).values()) == [met]
