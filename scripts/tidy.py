"""Run clang-tidy, skipping each file that has passed with the same inputs.

Usage: tidy.py CLANG_ENVIRONMENT CACHE_FOLDER PATH...
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRECOMPILED = ROOT / "cmake/precompiled.h"
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


def own_inputs(source: Path) -> set[Path]:
    """The file and every header of ours that it includes. The pins fix all other headers."""
    found, waiting = {source}, [source]
    while waiting:
        for name in INCLUDE.findall(waiting.pop().read_text()):
            header = ROOT / "src" / name
            if header.exists() and header not in found:
                found.add(header)
                waiting.append(header)
    return found


def compiler_flags() -> list[str]:
    """The build's flags, with those that make clang read GCC's standard library."""
    commands = json.loads((ROOT / "build/release/compile_commands.json").read_text())
    # The command line's files have every definition that the others have, and the version.
    entry = next(entry for entry in commands if "/src/cli/" in entry["file"])
    compiler, *words = shlex.split(entry["command"])
    environment = Path(compiler).parent.parent
    target = Path(compiler).name.removesuffix("-g++")
    return [
        *(word for word in words if word.startswith(("-D", "-std"))),
        f"--target={target}",
        f"--gcc-toolchain={environment}",
        f"--sysroot={environment / target / 'sysroot'}",
        f"-isystem{environment / 'include'}",
        f"-I{ROOT / 'src'}",
    ]


def precompile(clang: Path, flags: list[str]) -> Path:
    output = ROOT / "build/precompiled.pch"
    command = [str(clang / "bin/clang++"), "--no-default-config", "-fpch-instantiate-templates"]
    subprocess.run([*command, *flags, "-xc++-header", PRECOMPILED, "-o", output], check=True)
    return output


def stamp_of(source: Path, clang: Path, cache: Path, flags: list[str]) -> Path:
    """The file whose existence says that `source` has passed as it is now."""
    digest = hashlib.sha256(f"{clang} {flags}".replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", PRECOMPILED, *sorted(own_inputs(source))]:
        digest.update(path.read_bytes())
    return cache / digest.hexdigest()


def passes(source: Path, stamp: Path, clang: Path, flags: list[str]) -> bool:
    command = [str(clang / "bin/clang-tidy"), "--quiet", str(source), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    clang, cache, *paths = (Path(argument).resolve() for argument in sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    flags = compiler_flags()
    sources = [
        source
        for path in paths
        for source in (sorted(path.rglob("*.cc")) if path.is_dir() else [path])
    ]
    stamps = {source: stamp_of(source, clang, cache, flags) for source in sources}
    due = [source for source in sources if not stamps[source].exists()]
    if due:
        flags += ["-include-pch", str(precompile(clang, flags))]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: passes(source, stamps[source], clang, flags), due))
    print(f"clang-tidy: {len(sources) - results.count(False)} of {len(sources)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
