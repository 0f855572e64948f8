"""What `make install` leaves needs neither the checkout nor the build environment."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.program import ROOT, Varve, find_program

pytestmark = pytest.mark.release_only


def libraries(program: Path) -> dict[str, Path]:
    listing = subprocess.check_output(["ldd", program], env={"PATH": "/usr/bin:/bin"}, text=True)
    assert "not found" not in listing
    return {name: Path(path) for name, path in re.findall(r"(\S+) => (.*) \(0x", listing)}


def test_the_installed_program_brings_its_own_libraries(varve: Varve, tmp_path: Path) -> None:
    [arrow] = [path for name, path in libraries(find_program()).items() if "libarrow.so" in name]
    environment = arrow.parents[1]
    prefix = tmp_path / "my programs"
    subprocess.run([ROOT / "scripts/install.sh", find_program(), environment, prefix], check=True)
    try:
        borrowed = [
            path
            for path in libraries(prefix / "bin/varve").values()
            if path.resolve().is_relative_to(environment.resolve())
        ]
        assert borrowed == []

        # Zones and encodings need data that a library might look for where it was built.
        varve.environment["PATH"] = str(prefix / "bin")
        text = "Größe;Zeit\nmäßig süß;2025-07-01 12:00\n"
        varve("load", "t", varve.write("a.csv", text.encode("cp1252")), "--zone", "Europe/Berlin")
        sql = "SELECT *, hour(Zeit AT TIME ZONE 'Asia/Tokyo') FROM t"
        assert varve.rows(sql) == [["mäßig süß", "2025-07-01T10:00:00Z", 19]]
    finally:
        shutil.rmtree(prefix)
