"""The Python package works once pip has installed it, far from the checkout."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from harness.program import PATIENCE_SECONDS, ROOT, Varve
from harness.server import Server

ROUND_TRIP = """
import pathlib, sys
import every_type, varve

url, key, site = sys.argv[1:]
assert pathlib.Path(varve.__file__).is_relative_to(site), varve.__file__
for name, workspace in (("near", varve.connect()), ("far", varve.connect(url, key=key))):
    workspace.load(name, every_type.TABLE)
    every_type.check(workspace.query(f"FROM {name} ORDER BY id").to_arrow())
"""


def run(*command: object, **options) -> None:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr


def pip(command: str, *words: object) -> None:
    """With no index: pyarrow and setuptools are this environment's."""
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    run(sys.executable, "-m", "pip", "--disable-pip-version-check", command, *offline, *words)


def wheel_of(source: Path) -> str:
    pip("wheel", "--wheel-dir", source / "wheels", source / "python")
    (wheel,) = source.glob("wheels/varve-*-py3-none-any.whl")
    return str(wheel)


def git_url_of(source: Path) -> str:
    git = ["git", "-C", source, "-c", "user.name=tests", "-c", "user.email=tests@example.org"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "The package"]):
        run(*git, *words)
    return f"git+{source.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("requirement_of", [wheel_of, git_url_of])
def test_an_installed_package_round_trips_every_type(
    varve: Varve, tmp_path, requirement_of
) -> None:
    source, site = tmp_path / "source", tmp_path / "site"
    leavings = shutil.ignore_patterns("__pycache__", "build", "*.egg-info")
    shutil.copytree(ROOT / "python", source / "python", ignore=leavings)
    pip("install", "--no-compile", "--target", site, requirement_of(source))
    shutil.rmtree(source)
    assert (site / "varve/py.typed").is_file()

    shutil.copy(ROOT / "tests/harness/every_type.py", varve.folder)
    with Server(varve) as server:
        script = [sys.executable, "-c", ROUND_TRIP, server.url, server.owner.key, site]
        run(*script, cwd=varve.folder, env=varve.environment | {"PYTHONPATH": str(site)})
    assert [dataset["rows"] for dataset in varve("list")["datasets"]] == [5, 5]


def test_the_package_has_the_programs_version_and_licence(varve: Varve) -> None:
    project = tomllib.loads((ROOT / "python/pyproject.toml").read_text())["project"]
    assert varve.run("--version").stdout.split() == ["varve", project["version"]]
    assert (ROOT / "python/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
