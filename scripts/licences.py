"""The licence of everything of others' that a package holds.

Nothing is listed by hand: libraries come from what the program links, header-only ones from what
the compiler read, and the web app's from its lock file.
"""

import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# These state their licence, and leave its text to another package of the same makers.
CONDA_TEXT_IN = {"libgcc": "binutils_impl_linux-64", "libstdcxx": "binutils_impl_linux-64"}
NPM_TEXT_IN = {"react-compiler-runtime": "react"}

# The bundler adds a little code of its own.
NPM_BUNDLERS = {"vite", "rolldown"}


class Unlicensed(Exception):
    pass


@dataclass(frozen=True)
class Work:
    name: str
    version: str
    licence: str
    origin: str
    texts: dict[str, bytes]  # By file name.


def _texts_under(folder: Path) -> dict[str, bytes]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def headers_read(build: Path, environment: Path) -> set[Path]:
    """Those of the environment's libraries that went into the program, and not only its tests."""
    listing = subprocess.check_output([environment / "bin/ninja", "-C", build, "-t", "deps"])
    lines: set[bytes] = set()
    for entry in listing.split(b"\n\n"):
        target, *headers = entry.split(b"\n")
        if not re.search(rb"_tests?\.dir/", target):
            lines.update(headers)
    paths = {(build / line.strip().decode()).resolve() for line in lines}
    if found := {path for path in paths if path.is_relative_to(environment / "include")}:
        return found
    raise Unlicensed(f"{build} does not say which headers were read. Run `make build`.")


def _conda_work(name: str, packages: dict[str, Any], environment: Path) -> Work:
    def unpacked(name: str) -> dict[str, bytes]:
        return _texts_under(Path(packages[name]["extracted_package_dir"]) / "info/licenses")

    package = packages[name]
    texts = unpacked(name)
    if name in CONDA_TEXT_IN and (licence := unpacked(CONDA_TEXT_IN[name]).get("COPYING3")):
        texts |= {"COPYING3": licence} | _texts_under(environment / "share/licenses/gcc-libs")
    if name == "libsqlite":  # It has no licence but the blessing at the top of its header.
        texts["BLESSING"] = (environment / "include/sqlite3.h").read_bytes().partition(b"****")[0]
    origin = f"conda-forge, build {package['build']}"
    return Work(name, package["version"], package["license"], origin, texts)


def _arrow(environment: Path) -> Work:
    config = (environment / "include/arrow/util/config.h").read_text()
    [version] = re.findall(r'ARROW_VERSION_STRING "(.*)"', config)
    texts = _texts_under(environment / "share/licenses/arrow")
    return Work("arrow", version, "Apache-2.0", "PyPI, pyarrow", texts)


def native_works(files: Iterable[Path], environment: Path) -> Iterator[Work]:
    """The packages that these files of the environment belong to."""
    records = (json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json"))
    packages = {record["name"]: record for record in records}
    owners = {file: str(name) for name, package in packages.items() for file in package["files"]}

    def owner_of(file: str) -> str:
        if file in owners:
            return owners[file]
        if re.match(r"(include/|lib/lib)(arrow|parquet)\b", file):
            return "arrow"
        if file.startswith("include/duckdb"):
            return "libduckdb"
        raise Unlicensed(f"No package owns {file}, so its licence is unknown.")

    for name in sorted({owner_of(str(file.relative_to(environment))) for file in files}):
        yield _arrow(environment) if name == "arrow" else _conda_work(name, packages, environment)


def web_works(web: Path) -> Iterator[Work]:
    """All that the app depends on, which is a little more than its bundle holds."""
    for place, package in json.loads((web / "package-lock.json").read_text())["packages"].items():
        name = place.rpartition("node_modules/")[2]
        if not name or (package.get("dev") and name not in NPM_BUNDLERS):
            continue
        folder = web / "node_modules" / NPM_TEXT_IN[name] if name in NPM_TEXT_IN else web / place
        texts = {
            path.name: path.read_bytes()
            for path in sorted(folder.iterdir())
            if path.is_file() and re.match("licen[cs]e|copying|notice", path.name, re.IGNORECASE)
        }
        yield Work(name, package["version"], package.get("license", "See its text"), "npm", texts)


def write(works: list[Work], folder: Path) -> None:
    """A folder of texts for each, and an index. Refuses if any has no text."""
    if lacking := [work.name for work in works if not any(work.texts.values())]:
        raise Unlicensed(
            f"No licence was found for {', '.join(lacking)}. If conda's package cache has been "
            "cleaned, remove the build environment and run make again."
        )
    index = [
        "# What varve includes\n",
        "The libraries under `lib/varve` can be replaced. Each is as its origin gives it, but for",
        "the paths in it, and the recipe in a conda-forge package names its source.\n",
        "| Name | Version | Licence | From | Texts |",
        "|---|---|---|---|---|",
    ]
    for work in works:
        place = f"{work.name}-{work.version}"
        index.append(f"| {work.name} | {work.version} | {work.licence} | {work.origin} | {place} |")
        for name, text in work.texts.items():
            (folder / place / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / place / name).write_bytes(text)
    (folder / "README.md").write_text("\n".join(index) + "\n")
