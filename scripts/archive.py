"""Usage: archive.py PROGRAM ENVIRONMENT ARCHIVE.

Packs what install.py leaves, and the licences of all that it includes, as a .tar.zst with one
folder of the archive's own name.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import install
import licences


def pack(program: Path, environment: Path, archive: Path) -> None:
    home = environment.resolve()
    included = {
        *install.libraries_of(program, home).values(),
        *licences.headers_read(program.parent, home),
    }
    works = [*licences.native_works(included, home), *licences.web_works(install.ROOT / "web")]

    name = archive.name.removesuffix(".tar.zst")
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        install.install(program, environment, Path(scratch, name))
        licences.write(works, Path(scratch, name, "share/varve/third-party"))
        subprocess.run(
            ["tar", "--create", "--file", "draft", "--use-compress-program", "zstd -3 -T0"]
            + ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=u=rwX,go=rX"]
            + [name],
            cwd=scratch,
            env=os.environ | {"PATH": f"{os.environ['PATH']}{os.pathsep}{environment / 'bin'}"},
            check=True,
        )
        Path(scratch, "draft").replace(archive)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        pack(*(Path(word).absolute() for word in sys.argv[1:]))
    except licences.Unlicensed as error:
        sys.exit(str(error))
    print(f"Packed {sys.argv[3]}")
