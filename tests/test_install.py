"""What is installed or packed needs neither the checkout nor the build environment.

With VARVE_INSTALLED naming a prefix, such as a conda environment, that is tested for the archive.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import install
import licences
import pytest

from harness.program import ROOT, Varve, find_program
from harness.server import Server

pytestmark = [pytest.mark.release_only, pytest.mark.xdist_group("install")]

GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|util|nss_\w+))\.so\.\d")


@pytest.fixture(scope="module")
def environment() -> Path:
    cache = (find_program().parent / "CMakeCache.txt").read_text()
    return Path(re.findall(r"^VARVE_ENV:\w+=(.*)", cache, re.MULTILINE)[0])


@pytest.fixture(scope="module")
def prefix(environment: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    if installed := os.environ.get("VARVE_INSTALLED"):
        yield Path(installed).resolve()
        return
    folder = tmp_path_factory.mktemp("installed")
    archive = folder / "varve-1.tar.zst"
    script = ROOT / "scripts/archive.py"
    subprocess.run([sys.executable, script, find_program(), environment, archive], check=True)
    zstd = environment / "bin/zstd"
    subprocess.run(["tar", "-I", zstd, "-xf", archive], cwd=folder, check=True)
    yield (folder / "varve-1").rename(folder / "my programs")
    shutil.rmtree(folder)


@pytest.fixture
def installed(varve: Varve, prefix: Path) -> Varve:
    varve.environment["PATH"] = str(prefix / "bin")
    return varve


def test_no_file_names_the_machine_that_built_it(prefix: Path, environment: Path) -> None:
    files = [prefix / "bin/varve", *prefix.glob("*/varve/**/*")]
    assert len(files) > 50
    paths = [bytes(environment.parent), bytes(ROOT) + b"/"]
    for file in filter(Path.is_file, files):
        content = file.read_bytes()
        assert not any(path in content for path in paths), file


def test_it_knows_zones_and_encodings(installed: Varve) -> None:
    text = "Größe;Zeit\nmäßig süß;2025-07-01 12:00\n"
    file = installed.write("a.csv", text.encode("cp1252"))
    installed("load", "t", file, "--zone", "Europe/Berlin")
    sql = "SELECT *, hour(Zeit AT TIME ZONE 'Asia/Tokyo') FROM t"
    assert installed.rows(sql) == [["mäßig süß", "2025-07-01T10:00:00Z", 19]]


def test_it_serves_with_its_own_libraries_and_glibc(installed: Varve, prefix: Path) -> None:
    with Server(installed) as server:
        server.owner.load("t", "id\n1\n2\n")
        assert server.owner("query.run", sql="SELECT max(id) FROM t")["rows"] == [[2]]
        assert "<script" in server.nobody.http.get("/", headers={"Accept": "text/html"}).text
        maps = Path(f"/proc/{server.process.pid}/maps").read_text()
    code = {Path(path) for path in re.findall(r" r-xp [^/\n]*(/.*)", maps)}
    assert prefix / "bin/varve" in code
    borrowed = {path.name for path in code if not path.is_relative_to(prefix)}
    assert [name for name in borrowed if not GLIBC.fullmatch(name)] == []


def test_it_has_completions_and_the_manual(prefix: Path) -> None:
    for name in [*install.COMPLETIONS.values(), "share/varve/docs/tutorial.md"]:
        assert "varve" in (prefix / name).read_text()


def test_it_has_the_licences_of_libraries_headers_and_the_web_app(prefix: Path) -> None:
    def texts(name: str) -> str:
        files = prefix.glob(f"share/varve/third-party/{name}-[0-9]*/*")
        return "".join(file.read_text() for file in files if file.is_file())

    assert "Apache Arrow" in texts("arrow")
    assert "DuckDB" in texts("libduckdb")
    assert "GNU GENERAL PUBLIC LICENSE" in texts("libstdcxx")
    assert "May you do good" in texts("libsqlite")
    for name in ("cli11", "picojson", "fast_float", "react", "@mantine/core", "leaflet"):
        assert "Copyright" in texts(name), name
    assert texts("gtest") == texts("eslint") == ""


def test_what_has_no_licence_is_not_packed(environment: Path, tmp_path: Path) -> None:
    with pytest.raises(licences.Unlicensed, match="libstray"):
        list(licences.native_works([environment / "lib/libstray.so"], environment))

    (tmp_path / "node_modules/bare").mkdir(parents=True)
    lock = '{"packages": {"node_modules/bare": {"version": "1", "license": "MIT"}}}'
    (tmp_path / "package-lock.json").write_text(lock)
    with pytest.raises(licences.Unlicensed, match="bare"):
        licences.write(list(licences.web_works(tmp_path)), tmp_path / "texts")
