"""The folders under src/ show the architecture: each includes only from the rows below its own."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch

import pytest

from harness.program import ROOT

SOURCE = ROOT / "src"

# From the top down. Folders in one row do not know each other.
LAYERS = [
    {"cli"},
    {"http"},
    {"mcp"},
    {"operations"},
    {"sync", "lake", "models", "assist", "custody"},
    {"datasets"},
    {"trino"},
    {"query", "jobs", "connectors"},
    {"access"},
    {"formats", "delta", "engine", "catalog"},
    {"storage"},
    {"net"},
    {"base"},
]
DEPTHS = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}

# The files that may include a library's headers, directly or through one of ours.
HOMES = {
    "duckdb": ["engine/*"],
    "aws/": ["storage/s3/aws.cc"],
    "CLI/": ["cli/arguments.cc"],
    "httplib": ["http/wire/listener.cc"],
    "curl/": ["net/fetch.cc", "net/links.cc"],
    "libpq": ["catalog/postgres/link.cc", "connectors/postgres/link.cc"],
    "librdkafka/": ["connectors/kafka.cc"],
    "mariadb/": ["connectors/mysql.cc"],
    "jwt-cpp/": ["http/sign_in/id_token.cc"],
    "toml++/": ["http/settings.cc"],
    "prometheus/": ["http/metrics.cc"],
    "sodium": [
        "access/*",
        "connectors/sealing.cc",
        "sync/webhooks.cc",
        "http/*",
        "datasets/objects/blobs.cc",
        "engine/restriction.cc",
    ],
    "nlohmann/": ["base/json_parse.cc"],
    "sqlite3": ["catalog/sqlite.cc", "connectors/sqlite.cc"],
    "simdjson": ["formats/*"],
    "parquet/": ["formats/*", "delta/*"],
    "arrow/api.h": [],
}

INCLUDES = {
    str(path.relative_to(SOURCE)): re.findall(
        r'^\s*#\s*include\s*[<"](.*?)[>"]', path.read_text(encoding="utf-8"), re.MULTILINE
    )
    for path in [*SOURCE.rglob("*.h"), *SOURCE.rglob("*.cc")]
}


def folder_of(file: str) -> str:
    return file.split("/")[0]


def reached_from(file: str, seen: set[str]) -> Iterator[str]:
    for header in INCLUDES.get(file, []):
        if header not in seen:
            seen.add(header)
            yield header
            yield from reached_from(header, seen)


def test_every_folder_has_a_layer() -> None:
    assert {folder_of(file) for file in INCLUDES} - set(DEPTHS) <= {"main.cc"}


def test_a_folder_includes_only_from_below() -> None:
    upward = [
        f"{file} includes {header}"
        for file, headers in INCLUDES.items()
        for header in headers
        if ".." in header
        or header in INCLUDES
        and folder_of(header) != folder_of(file)
        and DEPTHS[folder_of(header)] <= DEPTHS.get(folder_of(file), -1)
    ]
    assert upward == []


@pytest.mark.parametrize("library", HOMES)
def test_a_library_stays_in_its_place(library: str) -> None:
    strays = [
        file
        for file in INCLUDES
        if not any(fnmatch(file, home) for home in HOMES[library])
        and any(header.startswith(library) for header in reached_from(file, set()))
    ]
    assert strays == []
