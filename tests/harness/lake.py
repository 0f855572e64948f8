"""Short ways to make and look at a source called `lake`."""

from harness.program import Answer, Varve


def scanned(varve: Varve, files: dict[str, str | bytes], *flags: object) -> Answer:
    """Writes the files into the folder `lake`, adds that as a source, and scans it."""
    for path, content in files.items():
        varve.write(f"lake/{path}", content)
    varve("sources", "add", "lake", varve.folder / "lake", *flags)
    return varve("sources", "scan", "lake")


def totals(scan: Answer) -> tuple[int, ...]:
    return scan["resources"], scan["file_sets"], scan["failed"]


def by_path(listing: Answer) -> dict[str, Answer]:
    return {resource["path"]: resource for resource in listing["resources"]}


def by_field(details: Answer) -> dict[str, Answer]:
    return {field["name"]: field for field in details["schema"]}
