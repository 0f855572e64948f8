"""Usage: install.py PROGRAM ENVIRONMENT PREFIX.

Installs the program with its own copy of every library that it takes from the build environment.
What it leaves names neither that nor the checkout, and works wherever PREFIX is moved.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# How the MySQL client signs in. It loads these by name, from beside itself.
PLUGINS = ["caching_sha2_password", "sha256_password", "client_ed25519"]

COMPLETIONS = {
    "bash": "share/bash-completion/completions/varve",
    "zsh": "share/zsh/site-functions/_varve",
    "fish": "share/fish/vendor_completions.d/varve.fish",
}

# A library looks for settings, certificates and plugins under the folder where conda put it. On
# another machine anyone might own that path, so it gets one that only root could make.
NOWHERE = b"/nonexistent"


def libraries_of(program: Path, environment: Path) -> dict[str, Path]:
    """The files that it takes from the environment, by where each goes under lib/varve."""
    listing = subprocess.check_output(["ldd", program], env={"PATH": "/usr/bin:/bin"}, text=True)
    if "not found" in listing:
        sys.exit(f"{program} lacks a library. Run `make build` again.\n{listing}")
    linked = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.*) \(", listing)}
    own = {name: path for name, path in linked.items() if path.is_relative_to(environment)}
    plugins = environment / "lib/mariadb/plugin"
    return own | {f"plugin/{name}.so": plugins / f"{name}.so" for name in PLUGINS}


def without_paths(binary: bytes, environment: Path) -> bytes:
    """Each C string that names the environment is rewritten, and padded to its old length."""
    place = bytes(environment)
    if len(place) < len(NOWHERE):
        sys.exit(f"{environment} is too short a path to rewrite. Choose another VARVE_CACHE.")

    def rewritten(found: re.Match[bytes]) -> bytes:
        text = found[0]
        if text.startswith(b"$ORIGIN"):
            return text.partition(b":")[0].ljust(len(text), b"\0")
        return text.replace(place, NOWHERE).ljust(len(text), b"\0")

    for start in (b"$ORIGIN/../lib/varve:" + place, place):
        binary = re.sub(re.escape(start) + b"[^\0]*", rewritten, binary)
    return binary


def write(target: Path, content: bytes, mode: int) -> None:
    """As a new file, so that a server which is running keeps the old one."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.new")
    draft.write_bytes(content)
    draft.chmod(mode)
    draft.replace(target)


def install(program: Path, environment: Path, prefix: Path) -> None:
    libraries = libraries_of(program, environment.resolve())
    for folder in ("lib/varve", "share/varve"):
        if (prefix / folder).exists():
            shutil.rmtree(prefix / folder)
    binaries = {f"lib/varve/{name}": path for name, path in libraries.items()}
    for name, path in (binaries | {"bin/varve": program}).items():
        write(prefix / name, without_paths(path.read_bytes(), environment), 0o755)

    for shell, name in COMPLETIONS.items():
        write(prefix / name, subprocess.check_output([program, "completions", shell]), 0o644)
    shared = ["README.md", "LICENSE", "docs/*", "examples/*", "packaging/varve.service"]
    for path in (path for pattern in shared for path in ROOT.glob(pattern) if path.is_file()):
        mode = 0o755 if path.suffix == ".sh" else 0o644
        write(prefix / "share/varve" / path.relative_to(ROOT), path.read_bytes(), mode)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    program, environment, prefix = (Path(word).absolute() for word in sys.argv[1:])
    install(program, environment, prefix)
    print(f"Installed {prefix / 'bin/varve'}")
