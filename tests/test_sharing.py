"""The Delta Sharing endpoint, as the real client and a plain HTTP client see it."""

import io
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import httpx
import pyarrow.parquet as pq
import pytest

from harness import every_type
from harness.clustered import Clustered
from harness.program import PATIENCE_SECONDS, ROOT, Answer, Varve
from harness.server import Caller, Server

TABLES = "/delta-sharing/shares/varve/schemas/datasets/tables"
DELTA = {"delta-sharing-capabilities": "responseFormat=delta;readerFeatures=deletionVectors"}
CSV = "id,note\n1,a\n2,b\n3,c\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(Varve(tmp_path_factory.mktemp("sharing"))) as server:
        yield server


def real_client(*calls: tuple[str, str, Answer]) -> list:
    python = ROOT / "build/sharing/bin/python"
    assert python.exists(), "The client is missing: run `make sharing-client`."
    done = subprocess.run(
        [python, "-I", ROOT / "tests/harness/sharing_client.py"],
        input=json.dumps(calls),
        env={"AWS_EC2_METADATA_DISABLED": "true"},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def query(caller: Caller, name: str, headers: Answer | None = None, **body) -> httpx.Response:
    return caller.http.post(f"{TABLES}/{name}/query", json=body, headers=headers)


def files(caller: Caller, name: str, **body) -> list[Answer]:
    response = query(caller, name, **body)
    assert response.status_code == 200, response.text
    return [json.loads(line)["file"] for line in response.text.splitlines()[2:]]


def reader_of(server: Server, name: str) -> Caller:
    """A new dataset, and a user of the same name who reads nothing else."""
    server.owner.load(name, CSV, key=["id"])
    return server.add_user(name, "viewer", dataset=name)


def check_the_real_client(server: Server, folder: Path) -> None:
    owner = server.owner
    reader = reader_of(server, "orders")
    owner.load("orders", "id,note,more\n2,B,x\n", mode="upsert")
    owner.load("private", CSV)
    owner.load("thinned", CSV, key=["id"])
    owner("proposals.alter", name="thinned", deletion_vectors=True)
    owner("datasets.edit", sql="DELETE FROM thinned WHERE id = 2")
    owner.load("narrowed", CSV)
    owner("proposals.alter", name="narrowed", drop=["note"], add=["later"])
    parquet = io.BytesIO()
    pq.write_table(every_type.TABLE.drop_columns(["day", "moment"]), parquet)
    owner("datasets.load", name="types", files=[owner.upload("a.parquet", parquet.getvalue())])
    for name in ("thinned", "narrowed", "types"):
        owner("grants.set", role="viewer", user="orders", dataset=name)
    first_at = owner("versions.list", name="orders")["versions"][-1]["committed_at"]
    profile = folder / "orders.share"
    profile.write_text(json.dumps(reader("sharing.profile", name="bi", days=1)["profile"]))

    def load(name: str, **options: object) -> tuple[str, str, Answer]:
        return "load_as_pandas", f"{profile}#varve.datasets.{name}", options

    listed, version, latest, first, dated, as_delta, thinned, blind, narrowed, types, private = (
        real_client(
            ("list", str(profile), {}),
            ("get_table_version", f"{profile}#varve.datasets.orders", {}),
            load("orders"),
            load("orders", version=1),
            load("orders", timestamp=first_at),
            load("orders", version=1, use_delta_format=True),
            load("thinned"),
            load("thinned", use_delta_format=False),
            load("narrowed", limit=2),
            load("types"),
            load("private"),
        )
    )

    assert listed == [f"varve.datasets.{n}" for n in ("narrowed", "orders", "thinned", "types")]
    assert version == 2
    assert sorted(zip(*latest.values(), strict=True)) == [
        ("1", "a", "None"),
        ("2", "B", '{"more":"x"}'),
        ("3", "c", "None"),
    ]
    assert first == dated == as_delta == {"id": ["1", "2", "3"], "note": ["a", "b", "c"]}
    assert thinned == {"id": ["1", "3"], "note": ["a", "c"]}
    assert "has deletion vectors" in blind["error"]
    assert narrowed == {"id": ["1", "2"], "later": ["None", "None"]}
    for name in ("words", "price", "huge", "flag", "raw"):
        assert types[name] == [str(value) for value in every_type.TABLE[name].to_pylist()]
    assert "404" in private["error"]
    reads = [each for each in owner("audit.list")["entries"] if each["operation"] == "sharing.read"]
    assert {(each["actor"], each["subject"], each["outcome"]) for each in reads} >= {
        ("orders", "orders", "done"),
        ("orders", "thinned", "not_shareable"),
    }


def test_the_real_client_reads_a_share(server: Server, tmp_path: Path) -> None:
    check_the_real_client(server, tmp_path)


def test_a_bucket_is_shared_through_any_node(clustered: Clustered, tmp_path: Path) -> None:
    with Server(clustered) as server, Server(clustered.node("other"), set_up=False) as other:
        check_the_real_client(server, tmp_path)
        reader = reader_of(server, "moved")
        url = files(reader, "moved")[0]["url"].replace(server.url, other.url)
        assert other.nobody.http.get(url, headers={"Range": "bytes=-4"}).content == b"PAR1"
        server.owner("grants.delete", user="moved", dataset="moved")
        assert other.nobody.http.get(url).status_code == 403


def test_the_command_prints_only_the_profile(server: Server) -> None:
    reader_of(server, "printed")
    profile = json.loads(server.varve.run("share", "profile", "bi", "--user", "printed").stdout)
    assert profile["endpoint"] == f"{server.url}/delta-sharing"
    assert len(files(Caller(server, key=profile["bearerToken"]), "PRINTED")) == 1


def test_tables_come_in_pages(server: Server) -> None:
    reader = reader_of(server, "page_a")
    server.owner.load("page_c", CSV)
    server.owner("datasets.create", name="page_b", kind="object")
    for name in ("page_b", "page_c"):
        server.owner("grants.set", role="viewer", user="page_a", dataset=name)
    pages, token = [], ""
    for size in (0, 1, 1):
        page = reader.http.get(TABLES, params={"maxResults": size, "pageToken": token}).json()
        pages.append([item["name"] for item in page["items"]])
        token = page.get("nextPageToken")
    assert (pages, token) == ([[], ["page_a"], ["page_c"]], None)


def test_a_file_comes_whole_or_in_part(server: Server) -> None:
    (file,) = files(reader_of(server, "parts"), "parts")
    http, size = server.nobody.http, file["size"]
    whole = http.get(file["url"]).content
    assert pq.read_table(io.BytesIO(whole))["id"].to_pylist() == [1, 2, 3]
    assert http.head(file["url"]).headers["Content-Length"] == str(size) == str(len(whole))
    ranges = {"4-9": whole[4:10], "10-": whole[10:], "-8": whole[-8:], "0-99999999": whole}
    for wanted, content in ranges.items():
        part = http.get(file["url"], headers={"Range": f"bytes={wanted}"})
        assert (part.status_code, part.content) == (206, content)
    assert part.headers["Content-Range"] == f"bytes 0-{size - 1}/{size}"
    assert http.get(file["url"], headers={"Range": f"bytes={size}-"}).status_code == 416
    assert http.get(file["url"].replace("?", "A?")).status_code == 403
    assert file["url"].split("/")[-1][:40] not in server.log_file.read_text()


@pytest.mark.parametrize(
    ("end", "status"),
    [("key", 401), ("grant", 404), ("policy", 403), ("tag", 403), ("trash", 404), ("erasure", 200)],
)
def test_an_address_ends_with_the_right_to_it(server: Server, end: str, status: int) -> None:
    name, owner = f"ends_by_{end}", server.owner
    reader = reader_of(server, name)
    (file,) = files(reader, name)
    assert server.nobody.http.get(file["url"]).status_code == 200
    match end:
        case "key":
            owner("keys.revoke", id=reader("keys.list")["keys"][0]["id"])
        case "grant":
            owner("grants.delete", user=name, dataset=name)
        case "policy":
            owner("policies.set", name=name, user=name, filter="id = 1")
        case "tag":
            owner("tagged.add", name=name, tag="email", field="note")
            owner("tag_masks.set", tag="email", user=name, mask="hash")
        case "trash":
            owner("datasets.trash", name=name)
        case "erasure":
            owner("datasets.erase", name=name, where="id = 1", yes=True)
    assert server.nobody.http.get(file["url"]).status_code == 403
    assert query(reader, name).status_code == status
    for call in ("version", "metadata"):
        assert reader.http.get(f"{TABLES}/{name}/{call}").status_code == status
    assert (name in reader.http.get(TABLES).text) == (status == 200)


@pytest.mark.parametrize("hidden", ["rows", "column"])
def test_files_never_carry_what_only_an_expired_version_had(server: Server, hidden: str) -> None:
    name, owner = f"hides_{hidden}", server.owner
    reader = reader_of(server, name)
    if hidden == "rows":
        owner("proposals.alter", name=name, deletion_vectors=True)
        owner("datasets.edit", sql=f"DELETE FROM {name} WHERE id = 2")
    else:
        owner("proposals.alter", name=name, drop=["note"])
        owner("datasets.edit", sql=f"INSERT INTO {name} VALUES (4)")
    assert query(reader, name, DELTA).status_code == 200
    owner("datasets.vacuum", name=name, keep=1)

    assert query(reader, name, DELTA).json()["errorCode"] == "not_shareable"
    assert query(reader, name, version=1).json()["errorCode"] == "expired_version"
    owner("datasets.optimize", name=name)
    for file in files(reader, name):
        content = io.BytesIO(server.nobody.http.get(file["url"]).content)
        assert "'b'" not in repr(pq.read_table(content).to_pylist())


def test_what_is_not_offered_is_refused_in_the_protocols_words(server: Server) -> None:
    reader = reader_of(server, "asked")
    pusher = server.owner.with_key(kind="push", datasets=["asked"])
    version = f"{TABLES}/asked/version"
    refusals = [
        (401, server.nobody.http.get("/delta-sharing/shares")),
        (401, query(pusher, "asked")),
        (401, server.sign_in("asked").http.get(version)),
        (404, reader.http.get("/delta-sharing/shares/other/schemas")),
        (404, query(reader, "asked", version=9)),
        (404, reader.http.get(version, params={"startingTimestamp": "2999-01-01T00:00:00Z"})),
        (405, reader.http.get(f"{TABLES}/asked/query")),
        (400, reader.http.get(TABLES, params={"maxResults": -1})),
        (400, reader.http.get(f"{TABLES}/asked/changes")),
        (400, query(reader, "asked", startingVersion=1)),
        (400, query(reader, "asked", version=[1])),
        (400, query(reader, "asked", timestamp="soon")),
        (400, query(reader, "asked", version=1, timestamp="2024-01-01T00:00:00Z")),
    ]
    for status, response in refusals:
        assert (response.status_code, set(response.json())) == (status, {"errorCode", "message"})
    since = reader.http.get(version, params={"startingTimestamp": "2000-01-01T00:00:00Z"})
    assert since.headers["Delta-Table-Version"] == "1"
